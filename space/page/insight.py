"""What the character saw when it last replied, cut down to what is worth storing with the chat."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace

from page.answers import Answer, Note, Usage

_NOTE_KINDS = ("context", "instruction", "lore", "recall", "status")
_PARTS = {"sink": "sink", "summary": "summary"} | dict.fromkeys(_NOTE_KINDS, "notes")


@dataclass(frozen=True)
class Insight:
    """An interrupted turn has no `usage`, and no `sizes` until the endpoint is asked for them."""

    window: int
    sizes: dict[str, int] = field(default_factory=dict)  # tokens, by part of the prompt
    notes: tuple[Note, ...] = ()
    usage: Usage | None = None
    tokens: tuple[tuple[str, float], ...] = ()  # the reply's pieces, each with its probability


def take_insight(answer: Answer, window: int) -> Insight:
    tokens = tuple(
        (token.text, round(math.exp(token.logprob), 3))
        for token in answer.details.tokens
        if token.text and token.logprob is not None and not token.special
    )
    if answer.finish_reason == "paused":
        return Insight(window, notes=answer.notes, tokens=tokens)
    return with_view(Insight(window, usage=answer.usage, tokens=tokens), answer)


def with_view(insight: Insight, answer: Answer) -> Insight:
    """Add the results of the action `inspect`."""
    sizes = Counter(sink=0, turns=0, notes=0)
    for span in answer.spans:
        sizes[_PARTS.get(span.kind, "turns")] += span.tokens
    return replace(insight, sizes=dict(sizes), notes=insight.notes or answer.notes)
