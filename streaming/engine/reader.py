"""Asking a model without sampling: how likely are these continuations, and what fits this mask."""

from collections.abc import Iterable, Iterator, Sequence

import torch
from llguidance import LLMatcher
from torch import Tensor

from streaming.context.vocabulary import Tokens
from streaming.engine.cache import StreamingCache
from streaming.engine.fields import allowed
from streaming.engine.step import Step
from streaming.errors import LongplayError

_CHUNK = 256  # Tokens in one pass, which bounds its attention mask and its rows of logits.


class Reader:
    """Continues what a cache holds, and counts the tokens for a turn's usage."""

    def __init__(self, step: Step, cache: StreamingCache) -> None:
        self.cache = cache
        self.prefilled = self.generated = 0
        self._step = step

    @property
    def room(self) -> int:
        return self.cache.capacity - self.cache.length

    def read(self, tokens: Tokens) -> None:
        for begin in range(0, len(tokens), _CHUNK):
            self._read(tokens[begin : begin + _CHUNK], rows=())

    def score(self, stem: Tokens, paths: Iterable[Tokens]) -> dict[Tokens, float]:
        """Log-probabilities after `stem` of `paths` and all their prefixes. `stem` stays cached.

        The paths are read as a tree: a shared prefix is read once, a last token never, and no
        path sees another, so there is no padding to mask.
        """
        self.read(stem[:-1])
        nodes = sorted({path[:n] for path in paths for n in range(1, len(path) + 1)})
        scores: dict[Tokens, float] = {(): 0.0}
        for batch in _batches(nodes, min(self.room, _CHUNK)):
            read = sorted({node[:n] for node in batch for n in range(len(node))})
            index = {node: i for i, node in enumerate(read)}
            tokens = [(stem + node)[-1] for node in read]
            parents = [index[node[:-1]] if node else -1 for node in read]
            logits = self._read(tokens, range(len(read)), parents)  # [len(read), vocabulary]
            rows, columns = [index[node[:-1]] for node in batch], [node[-1] for node in batch]
            steps = _finite(logits[rows, columns] - logits.logsumexp(-1)[rows])
            for node, step in zip(batch, steps.tolist(), strict=True):
                scores[node] = scores[node[:-1]] + step
        return scores

    def write(self, stem: Tokens, matcher: LLMatcher) -> Tokens:
        """The greedy text after `stem` up to the grammar's first possible end."""
        written: list[int] = []
        unread = list(stem)
        while True:
            forced = matcher.compute_ff_tokens()  # Read in one batch with what came before.
            matcher.consume_tokens(forced)
            written += forced
            if matcher.is_accepting():
                return tuple(written)
            logits = _finite(self._read(unread + forced)[0].cpu())
            token = int(logits.where(allowed(matcher, len(logits)), -torch.inf).argmax())
            matcher.consume_token(token)
            written.append(token)
            unread = [token]
            self.generated += 1

    def _read(
        self, tokens: Sequence[int], rows: Sequence[int] = (-1,), parents: list[int] | None = None
    ) -> Tensor:
        if len(tokens) > self.room:
            raise LongplayError("prompt_too_long", "a status field does not fit; raise window")
        self.prefilled += len(tokens)
        return self._step.read(self.cache, tokens, rows, parents)


def _batches(nodes: list[Tokens], size: int) -> Iterator[list[Tokens]]:
    """Runs of sorted nodes that take at most `size` tokens to read, ancestors included."""
    batch: list[Tokens] = []
    read: set[Tokens] = set()
    for node in nodes:
        if batch and node[:-1] not in read and len(read) >= size:
            yield batch
            batch, read = [], set()
        read.update(node[:n] for n in range(len(node)))
        batch.append(node)
    if batch:
        yield batch


def _finite(values: Tensor) -> Tensor:
    if not values.isfinite().all():
        raise LongplayError("bad_logits", "the model gave NaN or infinity; try another dtype")
    return values
