"""Attention over one cache with torch's own kernels, masked only where nothing else will do."""

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention.bias import causal_lower_right

from streaming.engine.runners.base import Forward, ancestry
from streaming.engine.transfer import upload


class CacheAttention:
    """Serves one `Forward` in every layer of a pass."""

    def __init__(self, item: Forward, scale: float) -> None:
        cache, count = item.cache, len(item.tokens)
        self._new = slice(cache.length, cache.length + count)
        self._keys = cache.key_store[:, :, : self._new.stop]  # [layers, kv_heads, span, head_dim]
        self._values = cache.value_store[:, :, : self._new.stop]
        self._scale = scale
        self._causal = item.parents is None and not cache.length
        self._mask = None if self._causal or count == 1 else _mask(item)

    def __call__(self, layer: int, queries: Tensor, new_keys: Tensor, new_values: Tensor) -> Tensor:
        """Store the keys and values, and attend. All are [n, their heads, head_dim]."""
        keys, values = self._keys[layer], self._values[layer]
        keys[:, self._new] = new_keys.transpose(0, 1)
        values[:, self._new] = new_values.transpose(0, 1)
        grouped = queries.unflatten(1, (len(keys), -1))  # [n, kv_heads, group, head_dim]
        if len(queries) == 1:
            # The heads of a group stand in for queries of their key head, which is then read once.
            mixed = functional.scaled_dot_product_attention(
                grouped, keys[None], values[None], scale=self._scale
            )
            return mixed.flatten(1)
        # Expanding copies nothing, and every backend takes it. Only some take `enable_gqa`.
        shape = (-1, grouped.shape[2], -1, -1)
        mixed = functional.scaled_dot_product_attention(
            grouped.permute(1, 2, 0, 3),
            keys[:, None].expand(shape),
            values[:, None].expand(shape),
            self._mask,
            is_causal=self._causal,
            scale=self._scale,
        )  # [kv_heads, group, n, head_dim]
        return mixed.permute(2, 0, 1, 3).flatten(1)


def _mask(item: Forward) -> Tensor:
    """[n, span], to be added to the scores."""
    count, held, store = len(item.tokens), item.cache.length, item.cache.key_store
    parents = item.parents
    if parents is None and store.is_cuda:
        return causal_lower_right(count, held + count)  # Never built: the kernels know this shape.
    sees = torch.ones(count, count).tril().bool() if parents is None else ancestry(parents)
    mask: Tensor = store.new_zeros(count, held + count)
    mask[:, held:].masked_fill_(upload(~sees, store.device), -torch.inf)
    return mask
