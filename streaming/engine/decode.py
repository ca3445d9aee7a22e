"""A text being written, one sampled token at a time."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from streaming.engine.fields import GrammarProcessor
from streaming.engine.loading import Engine
from streaming.engine.phrases import PhraseMask
from streaming.engine.sampling import Sample, Sampler
from streaming.engine.text import TextStream

Finish = Literal["stop", "length"]


@dataclass
class Generation:
    """The tokens so far, and the rules by which the next is chosen. It may start with some."""

    engine: Engine
    tokens: list[int]
    limit: int
    sampler: Sampler
    stream: TextStream
    phrases: PhraseMask | None = None
    constraint: GrammarProcessor | None = None  # It sees the logits before the sampler does.
    unwanted_first: Collection[int] = ()
    finish: Finish | None = None

    def __post_init__(self) -> None:
        for token in self.tokens:
            self._feed(token)

    def next_sample(self, logits: Tensor) -> Sample:
        """The step that chooses the next token from `logits` [vocabulary]."""
        if self.constraint is not None:
            logits = self.constraint(torch.tensor([self.tokens], dtype=torch.long), logits[None])[0]
        elif self.phrases is not None:
            logits = self.phrases(logits)
        return Sample(self.sampler, logits, self.tokens, () if self.tokens else self.unwanted_first)

    def append(self, token: int) -> str:
        """Return the text that `token` settles: perhaps none, perhaps earlier tokens' too."""
        if token in self.engine.end_tokens:
            self.finish = "stop"
            return self.stream.feed(b"", last=True)
        self.tokens.append(token)
        full = len(self.tokens) >= self.limit
        text = self._feed(token, full)
        self.finish = "stop" if self.stream.stopped else "length" if full else None
        return text

    def _feed(self, token: int, full: bool = False) -> str:
        if self.phrases is not None:
            self.phrases.append(token)
        return self.stream.feed(self.engine.vocabulary.bytes_of([token]), last=full, cut=full)
