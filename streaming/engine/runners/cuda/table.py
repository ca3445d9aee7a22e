"""A batch as a table of integers, one row for each token. It is all that the kernels know of it.

The caches' addresses are data here, so one graph serves any caches, of any depth and capacity.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from streaming.engine.runners.base import Forward
from streaming.engine.runners.tree import depths, subtrees

COLUMNS = (
    "token",
    "position",
    "index",  # Among the tokens of its `Forward`.
    "subtree_start",
    "subtree_stop",
    # The rest are the same for all the tokens of a `Forward`.
    "count",  # Zero in a row of padding, which reads and writes no cache.
    "held",  # The cache's length before the pass.
    "capacity",
    "keys",  # The address of [layers, kv_heads, capacity, head_dim].
    "values",
)


def build_table(batch: Sequence[Forward], size: int) -> Tensor:
    """[size, columns] on the host, with the rows past the batch's tokens as padding."""
    cells: list[int] = []
    for item in batch:
        cache = item.cache
        addresses = cache.key_store.data_ptr(), cache.value_store.data_ptr()
        shared = (len(item.tokens), cache.length, cache.capacity, *addresses)
        places = zip(item.tokens, depths(item), subtrees(item), strict=True)
        for index, (token, depth, subtree) in enumerate(places):
            cells += (token, cache.length + depth, index, subtree.start, subtree.stop, *shared)
    table = np.zeros((size, len(COLUMNS)), np.int64)
    table.reshape(-1)[: len(cells)] = cells
    return torch.from_numpy(table)
