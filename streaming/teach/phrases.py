"""The wording that teaching adds to an author's own, by language."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Phrases:
    users: list[str]
    around: list[str]  # Each takes a question.
    about: list[str]  # Each takes a question's subject words,
    articles: list[str]  # with one of these before them,
    links: list[str]  # or one of these between them.
    unrelated: list[str]  # The model is held to its old answers to these,
    small_talk: list[str]  # and to these, if there are no chats to learn from.
    unseen: list[str]  # Unrelated too, but kept for measuring locality.


def phrases_for(language: str) -> Phrases:
    file = files("streaming.teach") / "wording" / f"{language}.toml"
    return Phrases(**tomllib.loads(file.read_text(encoding="utf-8")))
