"""What is taught and what is asked. All of it is invented, and model-labelled."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from streaming.home import bundled_root
from streaming.settings import Settings
from streaming.story.characters import hosted_card
from streaming.teach.chats import read_chats
from streaming.teach.facts import read_facts
from streaming.teach.lesson import Lesson

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
CARD = bundled_root() / "model_card" / "characters" / "odile.json"
HERE = Path(__file__).parent
FACTS, CHATS = HERE / "facts.csv", HERE / "chats.jsonl"
CHATS_KEPT_ASIDE = HERE / "chats_kept_aside.jsonl"


@dataclass(frozen=True)
class Probe:
    key: str  # A reply gives the fact if it has this word.
    rewordings: list[str]
    similar: list[str]  # Untaught, so the key is a wrong answer.


def read_probes(name: str) -> tuple[list[Probe], list[str]]:
    """One probe for each fact, and the unrelated prompts."""
    data = yaml.safe_load((HERE / f"{name}.yaml").read_bytes())
    return [Probe(**probe) for probe in data["facts"]], data["unrelated"]


def load_lesson() -> Lesson:
    settings = Settings(model=BASE, character=CARD)
    return Lesson(settings, read_facts(FACTS), read_chats(CHATS, hosted_card(settings)))
