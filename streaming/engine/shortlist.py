"""Bringing the logits that matter to the host, with one synchronisation."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad

from streaming.errors import LongplayError

Scores = NDArray[np.float32]
Places = NDArray[np.intp]

_BLOCK = 64
_LOWEST = float(np.finfo(np.float32).min)


@dataclass(frozen=True)
class Shortlist:
    ids: Places  # Ascending.
    logits: Scores  # Minus infinity, if listed, for a token that must not be chosen.
    total: float  # The log-sum-exp of the whole vocabulary.

    def find(self, tokens: list[int]) -> Places:
        """The places of those `tokens` that are listed."""
        places = self.ids.searchsorted(tokens).clip(max=len(self.ids) - 1)
        return places.compress(self.ids[places] == tokens)


def shortlist(logits: Tensor, banned: Tensor, count: int) -> Shortlist:
    """At least the best `count` of `logits` [vocabulary] that are not `banned`."""
    total = logits.logsumexp(0, keepdim=True)
    allowed = pad(logits, (0, -len(logits) % _BLOCK), value=-math.inf)  # A copy.
    blocks = allowed.index_fill_(0, banned, -math.inf).view(-1, _BLOCK)
    if count >= len(blocks):
        host = _to_host(allowed, total)
        return Shortlist(np.arange(len(allowed)), host[:-1], float(host[-1]))

    # The best tokens lie in the blocks with the best tops, and are no worse than the last of those
    # tops. Finding them so is three times as fast as a top-k of the whole vocabulary.
    tops, rows = blocks.amax(1).topk(count, sorted=False)
    rows = rows.sort().values
    host = _to_host(rows.float(), tops, blocks.index_select(0, rows).view(-1), total)
    values = host[2 * count : -1]
    places = at_least(values, host[count : 2 * count].min())
    ids = host[places // _BLOCK].astype(np.intp) * _BLOCK + places % _BLOCK
    return Shortlist(ids, values[places], float(host[-1]))


def at_least(scores: Scores, floor: float = -math.inf) -> Places:
    """The places of the scores that reach `floor`, and are not minus infinity."""
    return np.flatnonzero(scores >= max(floor, _LOWEST))


def _to_host(*parts: Tensor) -> Scores:
    """The last part is the log-sum-exp, which any broken logit spoils."""
    host: Scores = torch.cat(parts).cpu().numpy()
    if not math.isfinite(host[-1]):
        raise LongplayError(
            "nan_logits", "the model gave NaN or infinite logits; try a wider dtype"
        )
    return host
