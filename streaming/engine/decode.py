"""The one decode loop."""

from collections.abc import Callable, Collection, Generator
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor

from streaming.engine.loading import Engine
from streaming.engine.sampling import Sampler
from streaming.engine.text import TextStream

Finish = Literal["stop", "length"]


@dataclass(frozen=True)
class Sampled:
    token: int
    text: str  # What this token settles: perhaps nothing, perhaps earlier tokens' text too.
    logprob: float
    finish: Finish | None


@dataclass
class Draft:
    """A text being written, and the rules by which it is."""

    tokens: list[int]
    limit: int
    sampler: Sampler
    stream: TextStream
    constraint: Any = None  # A `LogitsProcessor`; it sees the logits before any sampler does.
    unwanted_first: Collection[int] = ()


def decode(
    engine: Engine, draft: Draft, logits: Tensor, read_last: Callable[[], Tensor]
) -> Generator[Sampled, None, None]:
    """Extend `draft` from `logits` [vocabulary] until it finishes or the caller stops asking.

    `read_last` gives the model the draft's last token, and is called only if another is wanted.
    """
    for token in draft.tokens:
        draft.stream.feed(engine.vocabulary.bytes_of([token]))
    while True:
        if draft.constraint is not None:
            logits = draft.constraint(torch.tensor([draft.tokens], dtype=torch.long), logits[None])[
                0
            ]
        choice = draft.sampler(logits, draft.tokens, () if draft.tokens else draft.unwanted_first)
        ended = choice.token in engine.end_tokens
        if not ended:
            draft.tokens.append(choice.token)
        last = ended or len(draft.tokens) >= draft.limit
        data = b"" if ended else engine.vocabulary.bytes_of([choice.token])
        text = draft.stream.feed(data, last=last)
        finish: Finish | None = "stop" if ended or draft.stream.stopped else None
        if last and finish is None:
            finish = "length"
        yield Sampled(choice.token, text, choice.logprob, finish)
        if finish:
            return
        logits = read_last()
