"""Choosing the next token.

Only a shortlist of the logits leaves the device, in one copy, and every sampler then works on
that. Random numbers are a hash of the seed and the step, so a reply can resume on any replica.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from torch import Tensor
from transformers import (
    MinPLogitsWarper,
    RepetitionPenaltyLogitsProcessor,
    TopPLogitsWarper,
    TypicalLogitsWarper,
)

from streaming.context.vocabulary import Vocabulary
from streaming.engine import warpers
from streaming.engine.penalties import count_penalties, dry_penalties, recent
from streaming.errors import LongplayError
from streaming.parameters import Parameters

MU_LIMIT = 256.0  # Keeps 2 ** mu finite however long a reply stays too predictable.


@dataclass(frozen=True)
class Choice:
    token: int
    logprob: float  # Under the model's own distribution, before any penalty or sampler.


class Sampler:
    """Samples one text. Its only state is Mirostat's `mu`."""

    def __init__(
        self,
        options: Parameters,
        vocabulary: Vocabulary,
        *,
        seed: str,
        end_tokens: Collection[int] = (),
        banned: Collection[int] = (),
        history: Sequence[int] = (),
        mu: float | None = None,
    ) -> None:
        self.mu = 2 * options.mirostat_tau if mu is None else mu
        self._options = options
        self._size = vocabulary.size
        self._seed = seed
        self._ends = torch.tensor(sorted(end_tokens), dtype=torch.long)
        self._banned = sorted(banned)
        self._mask: Tensor | None = None
        self._history = list(history)
        self._filters = _filters(options)
        breakers = [breaker.encode() for breaker in options.dry_sequence_breakers]
        self._breaks = cache(lambda t: any(b in vocabulary.bytes_of([t]) for b in breakers))

    def __call__(
        self, logits: Tensor, written: Sequence[int], unwanted: Collection[int] = ()
    ) -> Choice:
        """Choose what follows `written` from `logits` [vocabulary], avoiding `unwanted`."""
        options = self._options
        history = [*self._history, *written]
        penalties: Counter[int] = Counter()
        penalties.update(count_penalties(history, options))
        penalties.update(dry_penalties(history, options, self._breaks))
        penalties.update(dict.fromkeys(unwanted, 1e30))
        repeated = set(recent(history, options.repeat_last_n))
        if options.repetition_penalty == 1:
            repeated.clear()

        wanted = 1 if options.greedy else 0 if options.mirostat else options.top_k
        lifts = options.repetition_penalty < 1 or any(value < 0 for value in penalties.values())
        # Penalties only lower tokens, so the best k after them are among this many before.
        listed = wanted + len(repeated | penalties.keys()) if wanted and not lifts else self._size
        ids, logits, total = self._shortlist(logits, listed)

        scores = self._penalise(ids, logits[None], repeated, penalties)
        scores, order = scores.topk(min(wanted or len(ids), len(ids)))
        candidates = ids[order[0]]
        pick = 0 if options.greedy else self._draw(scores, candidates, len(written))
        return Choice(int(candidates[pick]), float(logits[order[0, pick]] - total))

    def _shortlist(self, logits: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
        """The best ids, their logits, and the log-sum-exp of all, in one copy to the host."""
        logits = logits[: self._size]  # Models pad their output past the tokenizer.
        if self._mask is None:
            self._mask = torch.zeros_like(logits)
            self._mask[[token for token in self._banned if token < len(logits)]] = -math.inf
        if count < len(logits):
            best, ids = (logits + self._mask).topk(count, sorted=False)
        else:
            best, ids = logits + self._mask, torch.arange(len(logits), device=logits.device)
        # Ids below 2 ** 24 are exact in fp32.
        packed = torch.cat([best, ids.float(), logits.logsumexp(0, keepdim=True)]).cpu()
        best, ids, total = packed.split([len(best), len(best), 1])
        if not total.isfinite():
            raise LongplayError(
                "nan_logits", "the model gave NaN or infinite logits; try a wider dtype"
            )
        allowed = best > -math.inf
        return ids.long()[allowed], best[allowed], total[0]

    def _penalise(
        self, ids: Tensor, scores: Tensor, repeated: set[int], penalties: Counter[int]
    ) -> Tensor:
        if repeated:
            places = torch.isin(ids, torch.tensor(list(repeated))).nonzero().T
            penalise: Any = RepetitionPenaltyLogitsProcessor(self._options.repetition_penalty)
            scores = penalise(places, scores)
        if penalties:
            places = torch.isin(ids, torch.tensor(list(penalties))).nonzero()[:, 0]
            amounts = torch.tensor([float(penalties[token]) for token in ids[places].tolist()])
            scores = scores.index_add(1, places, -amounts[None])
        return scores

    def _draw(self, scores: Tensor, candidates: Tensor, step: int) -> int:
        """Filter `scores` [1, candidates], in descending order, and draw one of them."""
        options = self._options
        for narrow in self._filters:
            scores = narrow(None, scores)
        if not options.mirostat and self._uniform(step, "xtc") < options.xtc_probability:
            ends = torch.isin(candidates, self._ends)
            scores = warpers.exclude_top_choices(scores, options.xtc_threshold, ends)
        scores = (scores - scores.max()).double() / options.temperature
        if options.mirostat == 1:
            scores = warpers.mirostat_1(scores, self.mu, self._size)
        elif options.mirostat == 2:
            scores = warpers.mirostat_2(scores, self.mu)

        chances = scores[0].softmax(0)
        # In order of id, so that rounding which swaps two near-equal tokens changes no draw.
        possible = chances.nonzero()[:, 0]
        possible = possible[candidates[possible].argsort()]
        edges = chances[possible].cumsum(0)
        pick = int(possible[(edges[:-1] <= self._uniform(step, "token")).sum()])
        if options.mirostat:
            error = -math.log2(chances[pick]) - options.mirostat_tau
            self.mu = max(-MU_LIMIT, min(MU_LIMIT, self.mu - options.mirostat_eta * error))
        return pick

    def _uniform(self, step: int, purpose: str) -> float:
        digest = hashlib.sha256(f"{self._seed}/{step}/{purpose}".encode()).digest()
        return int.from_bytes(digest[:6]) / 2**48


def _filters(options: Parameters) -> list[Any]:
    """In llama.cpp's order, which role-players' presets assume. Mirostat replaces them all."""
    filters: list[Any] = []
    if options.mirostat:
        return filters
    if options.tfs_z < 1:
        filters.append(warpers.TailFree(options.tfs_z))
    if options.typical_p < 1:
        filters.append(TypicalLogitsWarper(options.typical_p))
    if options.top_p < 1:
        filters.append(TopPLogitsWarper(options.top_p))
    if options.min_p > 0:
        filters.append(MinPLogitsWarper(options.min_p))
    return filters
