import json

import pytest

CARD = {
    "spec": "chara_card_v2",
    "data": {
        "name": "Mira",
        "description": "Mira, 40, keeps the lamp.",
        "system_prompt": "You are {{char}}.",
        "first_mes": "Who goes there?",
    },
}
PANEL = [
    {"name": "gold", "type": "int", "min": 0, "max": 99, "initial": 10},
    {"name": "mood", "type": "choice", "options": ["calm", "calm but wary"]},
]


def card_with(**fields):
    return {"spec": CARD["spec"], "data": CARD["data"] | fields}


PANEL_CARD = card_with(extensions={"longplay": {"status": PANEL}})


@pytest.fixture(scope="session")
def card_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("card") / "mira.json"
    path.write_text(json.dumps(CARD))
    return path


@pytest.fixture(scope="session")
def serve(make_service, card_path):
    """A service that hosts Mira, whose persona is short, in a small window with no recall."""

    def make(**changes):
        return make_service(**{"character": card_path, "window": 512, "recall_tokens": 0} | changes)

    return make
