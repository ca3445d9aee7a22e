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

import numpy as np
import torch
from torch import Tensor
from transformers import RepetitionPenaltyLogitsProcessor

from streaming.context.vocabulary import Vocabulary
from streaming.engine import warpers
from streaming.engine.penalties import count_penalties, dry_penalties, recent
from streaming.engine.shortlist import Places, Scores, Shortlist, shortlist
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
        self._ends = list(end_tokens)
        self._banned = list(banned)
        self._banned_on_device: Tensor | None = None
        self._history = list(history)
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
        count = wanted + len(repeated | penalties.keys()) if wanted and not lifts else self._size
        listed = self._shortlist(logits, count)

        scores = self._penalise(listed, repeated, penalties)
        pick = scores.argmax() if options.greedy else self._draw(scores, listed.ids, len(written))
        return Choice(int(listed.ids[pick]), float(listed.logits[pick]) - listed.total)

    def _shortlist(self, logits: Tensor, count: int) -> Shortlist:
        logits = logits[: self._size]  # Models pad their output past the tokenizer.
        if self._banned_on_device is None:
            banned = [token for token in self._banned if token < len(logits)]
            self._banned_on_device = torch.tensor(banned, dtype=torch.long, device=logits.device)
        return shortlist(logits, self._banned_on_device, count)

    def _penalise(self, listed: Shortlist, repeated: set[int], penalties: Counter[int]) -> Scores:
        scores = listed.logits.copy()
        if repeated:
            places = torch.from_numpy(listed.find(list(repeated)))
            penalise: Any = RepetitionPenaltyLogitsProcessor(self._options.repetition_penalty)
            scores = penalise(places[None], torch.from_numpy(scores[None])).numpy()[0]
        if penalties:
            found = listed.find(list(penalties))
            scores[found] -= [penalties[token] for token in listed.ids[found].tolist()]
        return scores

    def _draw(self, scores: Scores, ids: Places, step: int) -> int:
        """In order of id, so that rounding which swaps two near-equal tokens changes no draw."""
        options = self._options
        kept = self._narrow(scores, ids, step)
        chances = warpers.chances(scores[kept], options.temperature)
        edges = chances.cumsum()
        pick = edges.searchsorted(self._uniform(step, "token") * edges[-1], side="right")
        if options.mirostat:
            error = -math.log2(chances[pick]) - options.mirostat_tau
            self.mu = max(-MU_LIMIT, min(MU_LIMIT, self.mu - options.mirostat_eta * error))
        return int(kept[pick])

    def _narrow(self, scores: Scores, ids: Places, step: int) -> Places:
        """Mirostat replaces every other filter."""
        options = self._options
        if options.mirostat == 1:
            return warpers.mirostat_1(scores, options.temperature, self.mu, self._size)
        if options.mirostat == 2:
            return warpers.mirostat_2(scores, options.temperature, self.mu)
        kept = warpers.narrow(scores, options)
        if self._uniform(step, "xtc") < options.xtc_probability:
            ends = np.isin(ids[kept], self._ends)
            return kept[warpers.exclude_top_choices(scores[kept], options.xtc_threshold, ends)]
        return kept

    def _uniform(self, step: int, purpose: str) -> float:
        digest = hashlib.sha256(f"{self._seed}/{step}/{purpose}".encode()).digest()
        return int.from_bytes(digest[:6]) / 2**48
