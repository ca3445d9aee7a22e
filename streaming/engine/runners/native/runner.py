"""The CPU runner: int8 weights, a float16 cache, and the C kernels beside this file."""

from collections.abc import Sequence
from ctypes import byref, c_bool, c_int, c_void_p

import torch
from torch import Tensor

from streaming.engine.cache import StreamingCache
from streaming.engine.runners.base import Forward, ModelRunner, advance, require_valid
from streaming.engine.runners.native.compiler import load_kernels
from streaming.engine.runners.native.layout import CCache, PackedNetwork
from streaming.engine.runners.network import Network, UnsupportedError

LANES = 8


class NativeRunner(ModelRunner):
    """Keeps none of the network's matrices but the embedding, so the others can be freed."""

    def __init__(self, network: Network) -> None:
        self._geometry = network.geometry
        sizes = (network.geometry.head_dim, *network.layers[0].down.linears[0].weight.shape)
        if any(size % LANES for size in sizes):
            raise UnsupportedError(f"the model's widths {sizes} are not multiples of {LANES}")
        self._kernels = load_kernels()
        self._kernels.run_layers.restype = self._kernels.run_head.restype = c_bool
        self._embedding = network.embedding
        self._packed = PackedNetwork(network)
        if not all(layer.rotates for layer in network.layers):
            raise UnsupportedError("some layers have no rotary positions")
        self.device, self._rotary = torch.device("cpu"), network.rotary
        self.can_splice, self.token_bytes, self.token_budget = True, self.new_cache(1).nbytes, 64

    def new_cache(self, capacity: int) -> StreamingCache:
        return StreamingCache(self._cache_shape(capacity), torch.float16, self.device, self._rotary)

    @torch.inference_mode()
    def forward(self, batch: Sequence[Forward]) -> list[Tensor]:
        require_valid(batch, len(self._geometry.cos))
        logits = [self._run(item) for item in batch]
        advance(batch)
        return logits

    def _run(self, item: Forward) -> Tensor:
        cache, tokens, rows, parents = item.cache, item.tokens, item.rows, item.parents
        count = len(tokens)
        chain = range(-1, count - 1) if parents is None else parents
        self._require_own(cache)
        hidden = self._embedding.index_select(0, torch.tensor(tokens)).float()
        stores = CCache(
            cache.key_store.data_ptr(), cache.value_store.data_ptr(), cache.capacity, cache.length
        )
        self._call("run_layers", byref(stores), _pointer(hidden), (c_int * count)(*chain), count)

        picked = hidden[list(rows)]
        logits = picked.new_empty(len(rows), self._packed.struct.head.outputs)
        if rows:
            self._call("run_head", _pointer(picked), _pointer(logits), len(rows))
        return logits

    def _require_own(self, cache: StreamingCache) -> None:
        """C checks no bounds."""
        store = cache.key_store
        if store.dtype != torch.float16 or store.shape != self._cache_shape(cache.capacity):
            raise ValueError("the cache was made by another runner")

    def _cache_shape(self, capacity: int) -> tuple[int, ...]:
        return self._geometry.cache_shape(self._packed.struct.depth, capacity)

    def _call(self, name: str, *arguments: object) -> None:
        kernel = getattr(self._kernels, name)
        if not kernel(byref(self._packed.struct), *arguments, torch.get_num_threads()):
            raise MemoryError("there is no room for the activations")


def _pointer(tensor: Tensor) -> c_void_p:
    return c_void_p(tensor.data_ptr())
