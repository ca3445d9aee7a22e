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


@dataclass(frozen=True)
class Shortlist:
    ids: Places  # Ascending.
    logits: Scores  # Minus infinity for a token that must not be chosen.
    total: float  # The log-sum-exp of the whole vocabulary.

    def find(self, tokens: list[int]) -> Places:
        """The places of those `tokens` that are listed."""
        places = self.ids.searchsorted(tokens).clip(max=len(self.ids) - 1)
        return places.compress(self.ids[places] == tokens)


def shortlist(logits: Tensor, banned: Tensor, count: int) -> Shortlist:
    """The best `count` of `logits` [vocabulary] that are not `banned`."""
    total = logits.logsumexp(0, keepdim=True)
    allowed = pad(logits, (0, -len(logits) % _BLOCK), value=-math.inf)  # A copy.
    allowed.index_fill_(0, banned, -math.inf)
    if count >= len(logits):
        host = torch.cat([allowed, total]).cpu().numpy()
        ids, best = np.arange(len(allowed)), host[:-1]
    else:
        # The best tokens lie in the best blocks, and finding those first is three times as fast.
        blocks = allowed.view(-1, _BLOCK)
        rows = blocks.amax(1).topk(min(count, len(blocks)), sorted=False).indices
        # Indices below 2 ** 24 are exact in float32.
        host = torch.cat([rows.float(), blocks.index_select(0, rows).view(-1), total]).cpu().numpy()
        starts, values = host[: len(rows)].astype(np.intp) * _BLOCK, host[len(rows) : -1]
        places = values.argpartition(-count)[-count:]
        ids = starts[places // _BLOCK] + places % _BLOCK
        order = ids.argsort()
        ids, best = ids[order], values[places[order]]
    if not math.isfinite(host[-1]):
        raise LongplayError(
            "nan_logits", "the model gave NaN or infinite logits; try a wider dtype"
        )
    return Shortlist(ids, best, float(host[-1]))
