"""Keys written as `/pattern/flags` in JavaScript's syntax, and the limits on their cost."""

import re
import time
from contextlib import suppress

import regex

SEARCH_SECONDS = 0.05
SCAN_SECONDS = 0.25  # for all the searches of one turn
MAX_LENGTH = 2_000
MAX_BOOK_SIZE = 250_000  # characters in a book's patterns, with counted repeats written out

Pattern = regex.Pattern[str]

_SLASHED = re.compile(r"/((?:\\.|[^\\/])++)/([gimsuy]*)", re.DOTALL)
_PIECE = re.compile(
    r"""\[(?:\\.|[^\]\\])*+\]        # a class
      | \\u\{[0-9a-fA-F]+\} | \\k<\w+> | \\[pP]\{[\w=]+\} | \\.
      | \(\?[:=!<]? | \{\d+(?:,\d*)?\} | .""",
    re.VERBOSE | re.DOTALL,
)
_IN_CLASS = {r"\w": "A-Za-z0-9_", r"\d": "0-9", "[": r"\["}
_OUTSIDE_CLASS = {
    **{rf"\{letter}": rf"(?a:\{letter})" for letter in "wWdDbB"},
    "[^]": r"[\s\S]",
    "[]": "(?!)",
    "{": r"\{",  # the regex module would read {e<3} as a fuzzy match
}
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}


class BadPattern(Exception):
    """Says what is wrong with a pattern."""


def split_slashed(key: str) -> tuple[str, str] | None:
    """The pattern and flags of a key that is written as a pattern."""
    match = _SLASHED.fullmatch(key)
    return (match[1], match[2]) if match else None


class Compiler:
    """Compiles one book's patterns. The time-out does not cover compiling, so size must."""

    def __init__(self) -> None:
        self._room = MAX_BOOK_SIZE

    def compile(self, source: str, flags: str) -> Pattern:
        if len(source) > MAX_LENGTH:
            raise BadPattern(f"is longer than {MAX_LENGTH:,} characters")
        self._take(len(source))
        pieces = _PIECE.findall(source)
        if "(?" in pieces:  # one of the regex module's own constructs
            raise BadPattern("is not valid JavaScript")
        self._take(_written_out(pieces) - len(source))
        translated = "".join(_translate(piece, "m" in flags) for piece in pieces)
        options = sum(value for flag, value in _FLAGS.items() if flag in flags)
        try:
            return regex.compile(rf"\A(?:{translated})" if "y" in flags else translated, options)
        except (regex.error, RecursionError, OverflowError, ValueError):
            raise BadPattern("is not valid JavaScript") from None

    def _take(self, size: int) -> None:
        if size > self._room:
            raise BadPattern("repeats too much, or follows too many other patterns")
        self._room -= size


class Searcher:
    """Runs one turn's searches. A pattern that runs away is not tried a second time."""

    def __init__(self, timed_out: set[Pattern]) -> None:
        self.timed_out = timed_out
        self._seconds_left = SCAN_SECONDS

    def search(self, pattern: Pattern, text: str) -> bool:
        if self._seconds_left <= 0:
            self.timed_out.add(pattern)
        if pattern in self.timed_out:
            return False
        began = time.thread_time()
        try:
            # The module's clock is the whole process's, so it also counts the model's threads.
            while time.thread_time() - began < SEARCH_SECONDS / 2:
                with suppress(TimeoutError):
                    return pattern.search(text, timeout=SEARCH_SECONDS) is not None
            self.timed_out.add(pattern)
            return False
        finally:
            self._seconds_left -= time.thread_time() - began


def _translate(piece: str, multiline: bool) -> str:
    if piece in _OUTSIDE_CLASS:
        return _OUTSIDE_CLASS[piece]
    if piece == "$" and not multiline:
        return r"\Z"
    if piece.startswith("[") and piece != "[":
        return "[" + re.sub(r"\\u\{\w+\}|\\.|\[", lambda m: _in_class(m[0]), piece[1:])
    if piece.startswith(r"\k<"):
        return rf"\g{piece[2:]}"
    return _code_point(piece)


def _in_class(piece: str) -> str:
    return _IN_CLASS.get(piece) or _code_point(piece)


def _code_point(piece: str) -> str:
    return rf"\U{piece[3:-1]:0>8}" if piece.startswith(r"\u{") else piece


def _written_out(pieces: list[str]) -> int:
    """The pattern's size once compiled: the regex module copies x for each x in x{1000}."""
    groups: list[list[int]] = [[0]]  # for each open group, the sizes of its items
    for piece in pieces:
        if piece.startswith("("):
            groups.append([len(piece) + 1])
        elif piece == ")" and len(groups) > 1:
            size = sum(groups.pop())
            groups[-1].append(size)
        elif piece == "+":
            groups[-1][-1] *= 2
        elif piece.startswith("{") and piece != "{":
            groups[-1][-1] *= int(piece[1:-1].partition(",")[0]) + 1
        else:
            groups[-1].append(len(piece))
    return sum(map(sum, groups))
