"""Short user lines for benchmarks that need a long chat."""

import random
from collections.abc import Iterator

_THINGS = [
    "the weather", "this place", "your work", "the road north", "that song", "your family",
    "the old map", "supper", "the market", "last winter", "the stranger", "tomorrow",
    "the river", "your best day", "this tea", "the festival", "my boots", "the stars",
]  # fmt: skip
_LINES = [
    "What do you think of {}?",
    "Tell me about {}.",
    "I keep thinking about {}.",
    "Should I worry about {}?",
    "*I sit back.* And {}?",
    "I like {}. Do you?",
    "Go on.",
    "Really? Why is that?",
]


def user_lines(seed: int = 0) -> Iterator[str]:
    chance = random.Random(seed)
    while True:
        yield chance.choice(_LINES).format(chance.choice(_THINGS))
