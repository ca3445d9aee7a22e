"""Bringing the logits that matter to the host, with one synchronisation for a whole batch."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad

from streaming.engine.transfer import upload_indices

Scores = NDArray[np.float32]
Places = NDArray[np.intp]

_BLOCK = 64
_LOWEST = float(np.finfo(np.float32).min)


@dataclass(frozen=True)
class Search:
    """For at least the best `count` of `logits` that are not `banned`."""

    logits: Tensor  # [vocabulary]
    banned: Places
    count: int


@dataclass(frozen=True)
class Shortlist:
    ids: Places  # Ascending.
    logits: Scores  # Minus infinity, if listed, for a token that must not be chosen.
    total: float  # The log-sum-exp of the whole vocabulary, which any broken logit spoils.

    def find(self, tokens: list[int]) -> Places:
        """The places of those `tokens` that are listed."""
        wanted = np.array(tokens, np.intp)
        places = self.ids.searchsorted(wanted)
        return places.compress(self.ids.take(places, mode="clip") == wanted)


def shortlists(searches: Sequence[Search]) -> list[Shortlist]:
    """The result of each search. Their logits are all on one device."""
    if not searches:
        return []
    groups = _group(searches)
    tables = [_search([searches[index] for index in group]) for group in groups]
    found = {
        index: _read_row(row, searches[index])
        for group, table in zip(groups, _to_host(tables), strict=True)
        for index, row in zip(group, table, strict=True)
    }
    return [found[index] for index in range(len(searches))]


def at_least(scores: Scores, floor: float = -math.inf) -> Places:
    """The places of the scores that reach `floor`, and are not minus infinity."""
    return (scores >= max(floor, _LOWEST)).nonzero()[0]


def _group(searches: Sequence[Search]) -> list[list[int]]:
    """On a GPU, searches of about one size share their launches.

    On a CPU each goes alone: a row then stays in the processor's cache, and how its sum rounds
    does not depend on the batch.
    """
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, search in enumerate(searches):
        size = search.logits.shape, _takes_all(search), search.count.bit_length()
        groups[index if search.logits.is_cpu else size].append(index)
    return list(groups.values())


def _takes_all(search: Search) -> bool:
    return search.count * _BLOCK >= search.logits.shape[0]


def _search(group: Sequence[Search]) -> Tensor:
    """A row for each search: its total, and then all its logits or its best blocks of them."""
    rows = [search.logits for search in group]
    logits = torch.stack(rows) if len(rows) > 1 else rows[0][None]
    # This is `logsumexp`, which takes a quarter longer on a CPU.
    totals = (logits.amax(1) - logits.log_softmax(1).amax(1))[:, None]
    allowed = pad(logits, (0, -logits.shape[1] % _BLOCK), value=-math.inf)  # A copy.
    banned = [row * allowed.shape[1] + search.banned for row, search in enumerate(group)]
    allowed.view(-1).index_fill_(
        0, upload_indices(np.concatenate(banned), logits.device), -math.inf
    )
    if _takes_all(group[0]):
        return torch.cat([totals, allowed], 1)

    # The best tokens lie in the blocks with the best tops, and are no worse than the last of those
    # tops. Finding them so is three times as fast as a top-k of the whole vocabulary.
    blocks = allowed.view(len(group), -1, _BLOCK)
    tops, numbers = blocks.amax(2).topk(max(search.count for search in group), sorted=False)
    numbers = numbers.sort().values  # [searches, count]
    best = blocks.gather(1, numbers[..., None].expand(-1, -1, _BLOCK))
    return torch.cat([totals, tops.amin(1, keepdim=True), numbers.float(), best.flatten(1)], 1)


def _to_host(tables: Sequence[Tensor]) -> list[Scores]:
    if len(tables) == 1 or tables[0].is_cpu:
        return [table.cpu().numpy() for table in tables]
    joined = torch.cat([table.flatten() for table in tables]).cpu().numpy()
    parts = np.split(joined, list(accumulate(table.numel() for table in tables[:-1])))
    return [part.reshape(table.shape) for part, table in zip(parts, tables, strict=True)]


def _read_row(row: Scores, search: Search) -> Shortlist:
    total = float(row[0])
    if _takes_all(search):
        return Shortlist(np.arange(len(row) - 1), row[1:], total)
    floor, count = float(row[1]), (len(row) - 2) // (1 + _BLOCK)
    numbers, logits = row[2 : 2 + count], row[2 + count :]
    places = at_least(logits, floor)
    blocks, offsets = np.divmod(places, _BLOCK)
    return Shortlist(numbers[blocks].astype(np.intp) * _BLOCK + offsets, logits[places], total)
