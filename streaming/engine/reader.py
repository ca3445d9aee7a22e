"""Asking a model without sampling: how likely are these continuations, and what fits this mask."""

import math
from collections.abc import Iterable, Iterator, Sequence

import torch
from llguidance import LLMatcher
from torch import Tensor

from streaming.context.vocabulary import Tokens
from streaming.engine.fields import allowed, text_pattern
from streaming.engine.loading import Engine
from streaming.engine.runners.base import Cache
from streaming.errors import LongplayError

Scores = dict[Tokens, float]

_CHUNK = 256  # New tokens in one pass, which bounds its attention mask and its rows of logits.
_BYTES_IN_A_CHARACTER = 4  # At most, and each may be a token.


class Reader:
    """Continues what a cache holds, and counts the tokens for a turn's usage."""

    def __init__(self, engine: Engine, cache: Cache) -> None:
        self.cache = cache
        self.prefilled = self.generated = 0
        self._engine = engine

    @property
    def room(self) -> int:
        return self.cache.capacity - self.cache.length

    def read(self, tokens: Tokens) -> None:
        self.prefilled += len(tokens)
        for begin in range(0, len(tokens), _CHUNK):
            self._read(tokens[begin : begin + _CHUNK], rows=())

    def score(self, stem: Tokens, paths: Iterable[Tokens]) -> Scores:
        """The log-probability after `stem` of each path and each prefix of one.

        The paths are read as a tree: a shared prefix is read once, a last token never, and no
        path sees another, so there is no padding to mask. `stem[:-1]` stays in the cache.
        """
        self.read(stem[:-1])
        nodes = sorted({path[:n] for path in paths for n in range(1, len(path) + 1)})
        scores: Scores = {(): 0.0}
        for batch, inner in _batches(nodes, self.room):
            index = {node: i for i, node in enumerate(inner)}
            tokens = [(node or stem)[-1] for node in inner]
            parents = [index[node[:-1]] if node else -1 for node in inner]
            row_of = {parent: i for i, parent in enumerate(sorted({node[:-1] for node in batch}))}
            # [len(row_of), vocabulary]
            logits = self._read(tokens, [index[parent] for parent in row_of], parents)
            self.prefilled += len(inner)
            rows, columns = [row_of[node[:-1]] for node in batch], [node[-1] for node in batch]
            steps = _finite(logits[rows, columns] - logits.logsumexp(-1)[rows])
            for node, step in zip(batch, steps.tolist(), strict=True):
                scores[node] = scores[node[:-1]] + step
        return scores

    def write(self, stem: Tokens, matcher: LLMatcher) -> Tokens:
        """The greedy text after `stem`, to the grammar's end or to a line's end that it accepts.

        Text that the grammar forces is read in one batch. None of it stays cached.
        """
        start, unread = self.cache.length, list(stem)
        self.prefilled += len(stem)
        written: list[int] = []
        while True:
            forced = matcher.compute_ff_tokens()
            matcher.consume_tokens(forced)
            written += forced
            line_ended = self._engine.vocabulary.bytes_of(written[-1:]).endswith(b"\n")
            if matcher.is_stopped() or (line_ended and matcher.is_accepting()):
                self.cache.truncate(start)
                return tuple(written)
            logits = _finite(self._read(unread + forced)[0].cpu())
            unread = [int(logits.where(allowed(matcher, len(logits)), -torch.inf).argmax())]
            matcher.consume_tokens(unread)
            written += unread
            self.prefilled += len(forced)
            self.generated += 1

    def line(self, stem: Tokens, pattern: str) -> str:
        """The rest of the line after `stem`: the model's best text that matches `pattern`."""
        vocabulary = self._engine.vocabulary
        # The model may end its answer, its line or its paragraph. If the end that it wants were
        # masked, it would go on with digits instead.
        grammar = LLMatcher.grammar_from_regex(f" ?({pattern})\n{{0,2}}")
        matcher = LLMatcher(vocabulary.guide, grammar, log_level=0)
        written = self.write(stem, matcher)
        return vocabulary.text_of([t for t in written if t not in vocabulary.control]).strip()

    def phrase(self, stem: Tokens, max_length: int) -> str:
        """A line of free text. One that reaches `max_length` loses its unfinished word."""
        limit = min(max_length, max(1, (self.room - len(stem) - 2) // _BYTES_IN_A_CHARACTER))
        text = self.line(stem, text_pattern(limit, until='"'))
        return (text.rsplit(" ", 1)[0] if len(text) == limit else text).rstrip(",.。 ") or text

    def _read(
        self, tokens: Sequence[int], rows: Sequence[int] = (-1,), parents: list[int] | None = None
    ) -> Tensor:
        if len(tokens) > self.room:
            raise LongplayError(
                "prompt_too_long",
                "a status field does not fit in the window; shorten its label, its options or "
                "the card's status prompt, or raise window",
            )
        return self._engine.runner.forward_one(self.cache, tokens, rows, parents)


def whole_options(scores: Scores, options: Sequence[Tokens]) -> list[float]:
    """Each option's log-probability, less the share that goes on to spell a longer option."""
    wholes = []
    for option in options:
        size = len(option)
        longer = {other[: size + 1] for other in options if other[:size] == option} - {option}
        goes_on = sum(math.exp(scores[node] - scores[option]) for node in longer)
        wholes.append(scores[option] + math.log(max(1 - goes_on, 1e-6)))
    return wholes


def _batches(nodes: list[Tokens], room: int) -> Iterator[tuple[list[Tokens], list[Tokens]]]:
    """Runs of a tree's sorted nodes, each with the ancestors that must be read to score it.

    A run reads the way down to its first node, and then a chunk more. If the way down counted
    against the chunk, each token of a long option would take a pass of its own.
    """
    batch: list[Tokens] = []
    inner: set[Tokens] = set()
    for node in nodes:
        if batch and node[:-1] not in inner and len(inner) >= min(room, len(batch[0]) + _CHUNK):
            yield batch, sorted(inner)
            batch = []
        if not batch:
            inner = {node[:n] for n in range(len(node))}
        inner.add(node[:-1])
        batch.append(node)
    if batch:
        yield batch, sorted(inner)


def _finite(values: Tensor) -> Tensor:
    if not values.isfinite().all():
        raise LongplayError("nan_logits", "the model gave NaN or infinity; try a wider dtype")
    return values
