"""Spans, the unit in which a prompt is planned, cached and cut; and a plan, a list of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

from streaming.context.vocabulary import Tokens
from streaming.story.notes import NoteKind
from streaming.transcript import PrefixHash, Role, Transcript

Kind = Literal["sink", "frame", "prompt", "draft"] | Role | NoteKind
NOTES = frozenset(get_args(NoteKind))
SINK = -1  # The `turn` of the sink and the summary, which are never evicted.


@dataclass(frozen=True, slots=True)
class Span:
    """A run of tokens with one origin.

    A `frame` is the chat template's own text, a `prompt` asks for an action, and a `draft` is
    text that is still being written.
    """

    kind: Kind
    tokens: Tokens
    prefix: PrefixHash  # The messages that these tokens come after, or end with.
    turn: int  # The index of the first message of its turn.


@dataclass(frozen=True)
class Plan:
    """What a cache must hold: the sink, any summary, then whole turns from `start` on."""

    transcript: Transcript
    spans: tuple[Span, ...]
    expired: frozenset[PrefixHash] = frozenset()  # Narrations in the window, no longer shown.

    @property
    def start(self) -> int:
        return next((span.turn for span in self.spans if span.turn != SINK), 0)

    @cached_property
    def size(self) -> int:
        return sum(len(span.tokens) for span in self.spans)

    @property
    def tokens(self) -> list[int]:
        return [token for span in self.spans for token in span.tokens]

    @property
    def least_size(self) -> int:
        """Its size with all but the last turn evicted."""
        return self.starting_at(self.spans[-1].turn).size

    def starting_at(self, start: int) -> "Plan":
        spans = tuple(span for span in self.spans if span.turn == SINK or span.turn >= start)
        return replace(self, spans=spans)

    def within(self, size: int, discard: int) -> "Plan":
        """Evict whole turns, at least `discard` tokens at a time, until `size` tokens remain.

        The steps do not depend on `size`, so a reply that grows evicts the same turns as one
        that is resumed at its full length. The last turn stays, whether or not it fits.
        """
        if self.size <= size:
            return self
        start, left, step = self.start, self.size, 0
        for span in (span for span in self.spans if span.turn != SINK):
            if span.turn != start:
                start = span.turn
                if step >= discard:
                    if left <= size:
                        break
                    step = 0
            left -= len(span.tokens)
            step += len(span.tokens)
        return self.starting_at(start)

    def followed_by(self, kind: Kind, tokens: Tokens) -> "Plan":
        if not tokens:
            return self
        added = replace(self.spans[-1], kind=kind, tokens=tokens)
        return replace(self, spans=(*self.spans, added))
