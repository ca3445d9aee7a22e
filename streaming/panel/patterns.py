"""Regular expressions that both llguidance and Python's `re` can read."""

import re
from collections.abc import Iterable, Iterator

NOT_IN_A_LINE = r"\x00-\x1f\x7f-\x9f\u2028\u2029"  # The inside of a character class.


def any_of(texts: Iterable[str]) -> str:
    # `re` would stop at a text with which another begins, and would try each copy of one.
    longest_first = sorted(dict.fromkeys(texts), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


def text_pattern(max_length: int, until: str = "") -> str:
    """A line that is not empty and holds none of `until`. It counts characters, not bytes."""
    return rf"[^{NOT_IN_A_LINE}{until}\s][^{NOT_IN_A_LINE}{until}]{{0,{max_length - 1}}}"


def int_pattern(low: int, high: int) -> str:
    """Exactly the integers from `low` to `high`, with no leading zero and no "-0"."""
    negatives = (f"-{block}" for block in _blocks(max(1, -high), -low))
    return "|".join([*negatives, *_blocks(max(0, low), high)])


def _blocks(low: int, high: int) -> Iterator[str]:
    """Cover a range with round blocks: 8 to 121 is 8, 9, 1x ... 11x, 120, 121."""
    while low <= high:
        free = 0
        while low and low % (size := 10 ** (free + 1)) == 0 and low + size - 1 <= high:
            free += 1
        yield f"{low // 10**free}{'[0-9]' * free}"
        low += 10**free
