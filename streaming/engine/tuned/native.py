"""The CPU step: int8 weights, a float16 cache, and the C kernels beside this file."""

from collections.abc import Sequence
from ctypes import byref, c_bool, c_int, c_void_p

import torch
from torch import Tensor

from streaming.engine.cache import StreamingCache
from streaming.engine.tuned.compiler import load_kernels
from streaming.engine.tuned.layout import CCache, PackedNetwork
from streaming.engine.tuned.network import Network, UnsupportedError

LANES = 8


class NativeStep:
    """Keeps none of the network's matrices but the embedding, so the others can be freed."""

    def __init__(self, network: Network) -> None:
        self._geometry = network.geometry
        sizes = (network.geometry.head_dim, *network.layers[0].down.weight.shape)
        if any(size % LANES for size in sizes):
            raise UnsupportedError(f"the model's widths {sizes} are not multiples of {LANES}")
        self._kernels = load_kernels()
        self._kernels.run_layers.restype = self._kernels.run_head.restype = c_bool
        self._embedding = network.embedding
        self._packed = PackedNetwork(network)

    def new_cache(self, capacity: int) -> StreamingCache:
        return StreamingCache(self._cache_shape(capacity), torch.float16, torch.device("cpu"))

    @torch.inference_mode()
    def read(
        self,
        cache: StreamingCache,
        tokens: Sequence[int],
        rows: Sequence[int] = (-1,),
        parents: Sequence[int] | None = None,
    ) -> Tensor:
        count = len(tokens)
        chain = range(-1, count - 1) if parents is None else parents
        self._require_safe(cache, count, chain)
        hidden = self._embedding.index_select(0, torch.tensor(tokens)).float()
        stores = CCache(
            cache.key_store.data_ptr(), cache.value_store.data_ptr(), cache.capacity, cache.length
        )
        self._call("run_layers", byref(stores), _pointer(hidden), (c_int * count)(*chain), count)

        picked = hidden[list(rows)]
        logits = picked.new_empty(len(rows), self._packed.struct.head.outputs)
        if rows:
            self._call("run_head", _pointer(picked), _pointer(logits), len(rows))
        if parents is None:
            cache.length += count
        return logits

    def _require_safe(self, cache: StreamingCache, count: int, parents: Sequence[int]) -> None:
        """C checks no bounds."""
        self._geometry.require_room(cache, count)
        store = cache.key_store
        if store.dtype != torch.float16 or store.shape != self._cache_shape(cache.capacity):
            raise ValueError("the cache was made by another step")
        if not 0 < count == len(parents) or any(not -1 <= p < i for i, p in enumerate(parents)):
            raise ValueError("a read takes one token or more, each after its parent")

    def _cache_shape(self, capacity: int) -> tuple[int, ...]:
        return self._geometry.cache_shape(self._packed.struct.depth, capacity)

    def _call(self, name: str, *arguments: object) -> None:
        kernel = getattr(self._kernels, name)
        if not kernel(byref(self._packed.struct), *arguments, torch.get_num_threads()):
            raise MemoryError("there is no room for the activations")


def _pointer(tensor: Tensor) -> c_void_p:
    return c_void_p(tensor.data_ptr())
