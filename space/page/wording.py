"""The page's words in each language."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Words:
    language: str
    labels: dict[str, str]

    def __call__(self, label: str, /, **values: object) -> str:
        return self.labels[label].format(**values)


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield prefix + key, value
        else:
            yield from _flatten(value, f"{prefix}{key}.")


WORDS = {
    path.stem: Words(path.stem, dict(_flatten(tomllib.loads(path.read_text(encoding="utf-8")))))
    for path in (Path(__file__).parent / "labels").glob("*.toml")
}


def can_word(label: str, values: Mapping[str, object]) -> bool:
    """Whether the label exists and `values` fill it. Every language has the same blanks."""
    try:
        WORDS["en"](label, **values)
    except (KeyError, TypeError, ValueError):
        return False
    return True


def choose_words(accept_language: str) -> Words:
    """The first language on the browser's list that the page speaks."""
    for entry in accept_language.lower().split(","):
        language, *subtags = entry.partition(";")[0].strip().split("-")
        if language == "zh":
            traditional = "hans" not in subtags and {"hant", "tw", "hk", "mo"} & set(subtags)
            return WORDS["zh-Hant" if traditional else "zh-Hans"]
        if language == "en":
            break
    return WORDS["en"]
