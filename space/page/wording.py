"""The page's words in each language."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Words:
    language: str
    labels: dict[str, str]

    def __call__(self, label: str, /, **values: object) -> str:
        return self.labels[label].format(**values)


WORDS = {
    path.stem: Words(path.stem, tomllib.loads(path.read_text(encoding="utf-8")))
    for path in (Path(__file__).parent / "labels").glob("*.toml")
}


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
