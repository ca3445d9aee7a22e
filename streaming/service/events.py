"""What a turn yields as it runs."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Token:
    """One sampled token. A reply's `text`s, joined, are its `generated_text`."""

    action: str
    id: int
    text: str
    logprob: float


@dataclass(frozen=True)
class Progress:
    """Work that gave no token, after which other turns may have a go."""

    advanced: bool = False  # Whether the answer grew, so that a slice may end here.


@dataclass(frozen=True)
class Answer:
    """Always last: the object that the handler returns."""

    reply: dict[str, Any]


Event = Token | Progress | Answer
