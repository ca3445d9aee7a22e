"""What the character saw when it last replied, cut down to what is worth storing with the chat."""

import math
from collections import Counter
from dataclasses import dataclass

from page.answers import Answer, Note, Usage

_NOTE_KINDS = {"context", "instruction", "lore", "recall", "status"}


@dataclass(frozen=True)
class Insight:
    window: int
    sizes: dict[str, int]  # tokens of "sink", "turns" and "notes"
    notes: tuple[Note, ...]
    usage: Usage
    tokens: tuple[tuple[str, float], ...]  # the reply's pieces, each with its probability

    @property
    def tokens_per_second(self) -> float:
        """Over all the turn's actions, from its first token on."""
        milliseconds = self.usage.total_ms - (self.usage.first_token_ms or 0)
        return 1000 * max(self.usage.generated_tokens - 1, 0) / max(milliseconds, 1)


def take_insight(answer: Answer, window: int) -> Insight:
    sizes = Counter(sink=0, turns=0, notes=0)
    for span in answer.spans:
        part = "sink" if span.kind == "sink" else "notes" if span.kind in _NOTE_KINDS else "turns"
        sizes[part] += span.tokens
    tokens = tuple(
        (token.text, round(math.exp(token.logprob), 3))
        for token in answer.details.tokens
        if token.text and token.logprob is not None and not token.special
    )
    return Insight(window, dict(sizes), answer.notes, answer.usage, tokens)
