"""A lorebook in play: its constant entries for the sink, and the rest as notes for one turn.

Sticky and cooldown make a turn depend on earlier ones, and no state travels with a request. So the
last turns are scanned again, from a point that depends on the chat's length alone. That bounds the
work, and every replica comes to the same result.
"""

import math
import time
from collections.abc import Callable
from functools import cache, partial
from random import Random

from cachetools import LRUCache

from streaming.story.cards.fields import Book
from streaming.story.cast import Cast
from streaming.story.lore.entries import Entry, EntryReader
from streaming.story.lore.patterns import Searcher
from streaming.story.lore.scan import Catalogue, Effects, Scan
from streaming.story.lore.sightings import Passage, Sightings
from streaming.story.notes import Note, TokenCounter
from streaming.transcript import BLOCK, Transcript

MAX_EFFECT_MESSAGES = 1_024
MAX_SCAN_CHARACTERS = 100_000  # of the newest messages; far more than a window holds
REPLAY_SECONDS = 3.0

_Reader = Callable[[int], Passage]  # a message by its index


class Lorebook:
    def __init__(self, book: Book, cast: Cast, count_tokens: TokenCounter, budget: int) -> None:
        self._cast, self._count_tokens = cast, count_tokens
        steady, rehearsal = cast.steady(), cast.rehearsal()
        reader = EntryReader(book, steady)
        entries = sorted(reader.entries(), key=_prompt_order)
        self._permanent = [entry for entry in entries if entry.is_permanent]
        self.entries = [entry for entry in entries if not entry.is_permanent]
        self.budget = min(budget, book.token_budget or budget) if self.entries else 0
        feeding = (entry for entry in self._permanent if not entry.options.prevent_recursion)
        self._catalogue = Catalogue(
            self.entries,
            permanent=(steady.expand(entry.content, show_hidden=True) for entry in feeding),
            recursive=book.recursive_scanning,
        )
        self._depth = max((entry.scan_depth for entry in self.entries), default=0)
        longest = max((entry.duration for entry in self.entries), default=0)
        self._stride = min(math.ceil(4 * longest / BLOCK) * BLOCK, MAX_EFFECT_MESSAGES)
        self._effects: LRUCache[tuple[int, bytes], Effects] = LRUCache(1_024)

        for entry in self.entries:
            rehearsal.expand(entry.content)
        self.warnings = reader.warnings | steady.warnings | rehearsal.warnings
        if longest > MAX_EFFECT_MESSAGES:
            self.warnings.add(f"sticky and cooldown may end after {MAX_EFFECT_MESSAGES:,} messages")

    def constants(self, before_character: bool) -> list[str]:
        return [e.content for e in self._permanent if e.before_character == before_character]

    def notes(self, transcript: Transcript) -> list[Note]:
        if not self.entries:
            return []
        read, length = cache(partial(self._read, transcript)), len(transcript)
        scan = self._scan(transcript, length, self._replay(transcript, read), read)
        macros = self._cast.at_turn(transcript, length)
        return [
            Note("lore", text, scan.verdicts[entry])
            for entry in sorted(scan.verdicts, key=_prompt_order)
            if (text := macros.expand(entry.content).strip())
        ]

    def _replay(self, transcript: Transcript, read: _Reader) -> Effects:
        """The effects left by the replies in the last one to two strides of messages."""
        if not self._stride:
            return {}
        start = max(0, len(transcript) // self._stride - 1) * self._stride
        effects: Effects = {}
        unknown = []
        for length in reversed(range(max(start, 1), len(transcript))):
            if transcript.messages[length]["role"] == "assistant":
                if (key := (start, transcript.digest(length))) in self._effects:
                    effects = self._effects[key]
                    break
                unknown.append((length, key))
        deadline = time.thread_time() + REPLAY_SECONDS
        for length, key in reversed(unknown):
            if time.thread_time() > deadline:
                break
            effects = self._effects[key] = self._scan(transcript, length, effects, read).effects
        return effects

    def _scan(self, transcript: Transcript, length: int, effects: Effects, read: _Reader) -> Scan:
        messages, room = [], MAX_SCAN_CHARACTERS
        for index in reversed(range(max(0, length - self._depth), length)):
            messages.append(read(index))
            if (room := room - len(messages[-1].text)) <= 0:
                break
        return Scan(
            self._catalogue,
            Sightings(messages, Searcher()),
            effects,
            length,
            self._cast.at_turn(transcript, length),
            Random(transcript.digest(length)),
            self._count_tokens,
            self.budget,
        )

    def _read(self, transcript: Transcript, index: int) -> Passage:
        message = transcript.messages[index]
        speaker = {"user": self._cast.user_name, "assistant": self._cast.name}.get(message["role"])
        text = message["content"][-MAX_SCAN_CHARACTERS:]
        return self._catalogue.passage(f"{speaker}: {text}" if speaker else text)


def _prompt_order(entry: Entry) -> tuple[float, int]:
    return entry.order, entry.index
