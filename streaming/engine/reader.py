"""Asking a model without sampling: how likely are these continuations, and what fits this mask."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import partial

import torch
from llguidance import LLMatcher
from torch import Tensor

from streaming.context.vocabulary import Tokens
from streaming.engine.fields import allowed, checked
from streaming.engine.loading import Engine
from streaming.engine.runners.base import Cache, Forward
from streaming.engine.sampling import broken_logits
from streaming.engine.steps import Steps, offload
from streaming.engine.trie import cut_trie
from streaming.errors import LongplayError

Scores = dict[Tokens, float]


class Reader:
    """Continues what a cache holds, and counts the tokens for a turn's usage."""

    def __init__(self, engine: Engine, cache: Cache) -> None:
        self.cache = cache
        self.prefilled = self.generated = 0
        self._engine = engine

    @property
    def room(self) -> int:
        return self.cache.capacity - self.cache.length

    def read(self, tokens: Tokens) -> Steps[None]:
        self.prefilled += len(tokens)
        if tokens:
            yield from self._forward(tokens, rows=())

    def score(self, stem: Tokens, paths: Iterable[Tokens]) -> Steps[Scores]:
        """The log-probability after `stem` of each path and each prefix of one.

        The paths are read as a tree: a shared prefix is read once, a last token never, and no
        path sees another, so there is no padding to mask. `stem[:-1]` stays in the cache.
        """
        yield from self.read(stem[:-1])
        start, budget = self.cache.length, self._engine.runner.token_budget
        scores: Scores = {(): 0.0}
        for piece in (yield from offload(partial(cut_trie, paths, budget, self.room))):
            self.cache.truncate(start + len(piece.nodes[0]))
            tokens = [(node or stem)[-1] for node in piece.nodes]
            logits = yield from self._forward(tokens, range(len(tokens)), piece.parents)
            self.prefilled += len(tokens)
            rows, columns = map(list, zip(*piece.edges, strict=True))
            chances = _finite(logits[rows, columns] - logits.logsumexp(-1)[rows])
            for (row, token), chance in zip(piece.edges, chances.tolist(), strict=True):
                scores[*piece.nodes[row], token] = scores[piece.nodes[row]] + chance
        self.cache.truncate(start)
        return scores

    def write(self, stem: Tokens, matcher: LLMatcher) -> Steps[Tokens]:
        """The greedy text after `stem`, to the grammar's end or to a line's end that it accepts.

        It is cut off where the cache is full. Text that the grammar forces is read in one batch,
        and none of it stays cached.
        """
        start, unread = self.cache.length, list(stem)
        self.prefilled += len(stem)
        written: list[int] = []
        while True:
            forced = matcher.compute_ff_tokens()
            matcher.consume_tokens(forced)
            written += forced
            line_ended = self._engine.vocabulary.bytes_of(written[-1:]).endswith(b"\n")
            is_full = self.cache.length > start and len(unread + forced) > self.room
            if is_full or matcher.is_stopped() or (line_ended and matcher.is_accepting()):
                checked(matcher)  # One that has failed is stopped too.
                self.cache.truncate(start)
                return tuple(written)
            logits = _finite((yield from self._forward(unread + forced))[0].cpu())
            unread = [int(logits.where(allowed(matcher, len(logits)), -torch.inf).argmax())]
            matcher.consume_tokens(unread)
            written += unread
            self.prefilled += len(forced)
            self.generated += 1

    def line(self, stem: Tokens, pattern: str) -> Steps[str]:
        """The one group of `pattern`, in the model's best ending for the line `stem`."""
        vocabulary = self._engine.vocabulary
        # The model may end its answer, its line or its paragraph. If the end that it wants were
        # masked, it would go on with digits instead.
        whole = f" ?{pattern}\n{{0,2}}"
        grammar = LLMatcher.grammar_from_regex(whole)
        matcher = yield from offload(partial(LLMatcher, vocabulary.guide, grammar, log_level=0))
        written = yield from self.write(stem, matcher)
        text = vocabulary.text_of([token for token in written if token not in vocabulary.control])
        if not (match := re.fullmatch(whole, text)):
            raise too_long()
        return match[1]

    def _forward(
        self,
        tokens: Sequence[int],
        rows: Sequence[int] = (-1,),
        parents: Sequence[int] | None = None,
    ) -> Steps[Tensor]:
        if len(tokens) > self.room:
            raise too_long()
        logits: Tensor = yield Forward(self.cache, tokens, rows, parents, self._engine.runner)
        return logits  # [rows, vocabulary]


def too_long() -> LongplayError:
    return LongplayError(
        "prompt_too_long",
        "a status field does not fit in the window; shorten its label, its options or the card's "
        "status prompt, or raise window",
    )


def whole_options(scores: Scores, options: Sequence[Tokens]) -> list[float]:
    """Each option's log-probability, less the share that goes on to spell a longer option."""
    wholes = []
    for option in options:
        size = len(option)
        longer = {other[: size + 1] for other in options if other[:size] == option} - {option}
        goes_on = sum(math.exp(scores[node] - scores[option]) for node in longer)
        wholes.append(scores[option] + math.log(max(1 - goes_on, 1e-6)))
    return wholes


def _finite(values: Tensor) -> Tensor:
    if not values.isfinite().all():
        raise broken_logits()
    return values
