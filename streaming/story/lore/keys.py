"""Plain keys, found as SillyTavern finds them, in time that hardly grows with their number."""

import string
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

# Only ASCII ends a word, which is what lets keys match inside Chinese and Japanese text.
_WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_")
_PREFIX = 4


class Phrase(NamedTuple):
    text: str
    case_sensitive: bool
    whole_word: bool

    @classmethod
    def of(cls, key: str, case_sensitive: bool, whole_words: bool) -> "Phrase":
        is_one_word = len(key.split()) == 1
        return cls(
            key if case_sensitive else key.lower(), case_sensitive, whole_words and is_one_word
        )

    def occurs_in(self, text: str) -> bool:
        """`text` is in lower case unless the phrase is case-sensitive."""
        start = text.find(self.text)
        while start >= 0 and self.whole_word:
            end = start + len(self.text)
            if _WORD_CHARACTERS.isdisjoint((text[start - 1 : start], text[end : end + 1])):
                break
            start = text.find(self.text, start + 1)
        return start >= 0


class PhraseIndex:
    """Files phrases under their first few characters, so that most are never looked at."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        # (case-sensitive, length of prefix) -> prefix -> phrases
        self._tables: dict[tuple[bool, int], dict[str, list[Phrase]]] = defaultdict(dict)
        for phrase in set(phrases):
            prefix = phrase.text[:_PREFIX]
            self._tables[phrase.case_sensitive, len(prefix)].setdefault(prefix, []).append(phrase)

    def find(self, text: str) -> set[Phrase]:
        found: set[Phrase] = set()
        lowered = text.lower()
        for (case_sensitive, size), table in self._tables.items():
            searched = text if case_sensitive else lowered
            starts = {searched[at : at + size] for at in range(len(searched) - size + 1)}
            for prefix in starts & table.keys():
                found.update(phrase for phrase in table[prefix] if phrase.occurs_in(searched))
        return found
