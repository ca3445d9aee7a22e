"""Plain keys, found as SillyTavern finds them, in time that does not grow with their number."""

import string
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Self

MAX_KEY_LENGTH = 200

# Only ASCII continues a word, which is what lets keys match inside Chinese and Japanese text.
_WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_")
_PREFIX = 4


class Phrase(NamedTuple):
    text: str
    case_sensitive: bool
    whole_word: bool

    @classmethod
    def of(cls, key: str, case_sensitive: bool, whole_words: bool) -> Self:
        text = key if case_sensitive else key.lower()
        return cls(text, case_sensitive, whole_words and len(key.split()) == 1)


class PhraseIndex:
    """At each place in a text, the next few characters say which lengths are worth looking up."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._phrases = set(phrases)
        self._texts = {phrase.text for phrase in self._phrases}
        # (case-sensitive, size of the prefix) -> prefix -> lengths of the phrases that have it
        self._tables: dict[tuple[bool, int], dict[str, set[int]]] = defaultdict(dict)
        for phrase in self._phrases:
            prefix = phrase.text[:_PREFIX]
            table = self._tables[phrase.case_sensitive, len(prefix)]
            table.setdefault(prefix, set()).add(len(phrase.text))

    def find(self, passage: str) -> set[Phrase]:
        found = set()
        for (cased, size), table in self._tables.items():
            text = passage if cased else passage.lower()
            for at in [at for at in range(len(text)) if text[at : at + size] in table]:
                for length in table[text[at : at + size]]:
                    if (piece := text[at : (end := at + length)]) not in self._texts:
                        continue
                    found.add(Phrase(piece, cased, whole_word=False))
                    if _WORD_CHARACTERS.isdisjoint((text[at - 1 : at], text[end : end + 1])):
                        found.add(Phrase(piece, cased, whole_word=True))
        return found & self._phrases
