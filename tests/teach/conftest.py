import json

import pytest

from streaming.engine.loading import build_engine
from streaming.settings import Settings
from streaming.teach.examples import Script
from tests.tiny import tiny_model, tiny_tokenizer

CARD = {
    "name": "Mira",
    "system_prompt": "You are {{char}}.",
    "first_mes": "Come in.",
    "alternate_greetings": ["Who goes there?"],
    "mes_example": "<START>\n{{user}}: Is it night?\n{{char}}: It is night.",
    "character_book": {"entries": [{"keys": ["lamp"], "content": "The lamp is in the room."}]},
    "extensions": {"longplay": {"status": [{"name": "day", "type": "int", "initial": 1}]}},
}


@pytest.fixture(scope="session")
def card_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("card") / "mira.json"
    file.write_text(json.dumps({"spec": "chara_card_v2", "data": CARD}))
    return file


@pytest.fixture(scope="session")
def make_script(card_file):
    """Returns a script, its engine and its settings."""

    def make(model=None, tokenizer=None, character=card_file, **changes):
        settings = Settings(character=character, embedder="off", fast="off", **changes)
        engine = build_engine(model or tiny_model(), tokenizer or tiny_tokenizer(), settings)
        return Script(engine, settings), engine, settings

    return make
