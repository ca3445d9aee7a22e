"""Decoding with fixed shapes and fixed buffers, so that CUDA can replay a token as one graph."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from cachetools import LRUCache
from torch import Tensor

from streaming.engine.cache import StreamingCache
from streaming.engine.runners.base import Forward, ModelRunner, require_valid
from streaming.engine.runners.eager import TorchRunner

SPAN_STEP = 256  # Attention covers a multiple of this many slots, with one graph for each.
MOST_GRAPHS = 256

Work = Callable[[], object]
Recorder = Callable[[Work], Work]


class CudaRecorder:
    """Turns work into a CUDA graph. The graphs share their memory, as only one runs at a time."""

    def __init__(self, device: torch.device) -> None:
        self._stream = torch.cuda.Stream(device)
        self._pool = torch.cuda.graph_pool_handle()

    def __call__(self, work: Work) -> Work:
        # `torch.cuda.graph` would also empty the allocator's cache, which stalls a reply.
        graph = torch.cuda.CUDAGraph()
        self._stream.wait_stream(torch.cuda.current_stream(self._stream.device))
        with torch.cuda.stream(self._stream):
            work()  # cuBLAS sets up for each thread and stream, and cannot while it is recorded.
            self._stream.synchronize()
            graph.capture_begin(pool=self._pool, capture_error_mode="thread_local")
            try:
                work()
            finally:
                graph.capture_end()
        return graph.replay


class GraphRunner(ModelRunner):
    """Replays single tokens, and leaves longer reads to the torch runner.

    A graph holds the addresses of a cache's buffers and nothing of their contents. Eviction moves
    keys within those buffers and the pool recycles them, so graphs outlive both.
    """

    def __init__(self, runner: TorchRunner, record: Recorder) -> None:
        self._runner = runner
        self.device, self.can_splice = runner.device, True
        self.token_bytes, self.token_budget = runner.token_bytes, runner.token_budget
        self._record = record
        self._graphs: LRUCache[tuple[int, ...], Work] = LRUCache(MOST_GRAPHS)
        self._token = torch.zeros(1, dtype=torch.long, device=runner.device)
        self._slot = torch.zeros_like(self._token)
        self._logits = torch.zeros(1, len(runner.head.weight), device=runner.device)

    def new_cache(self, capacity: int) -> StreamingCache:
        return self._runner.new_cache(capacity)

    @torch.inference_mode()
    def forward(self, batch: Sequence[Forward]) -> list[Tensor]:
        cache, tokens = batch[0].cache, batch[0].tokens
        if not len(batch) == len(tokens) == len(batch[0].rows) == 1 or batch[0].parents is not None:
            return self._runner.forward(batch)
        require_valid(batch, len(self._runner.network.geometry.cos))
        span = min((cache.length // SPAN_STEP + 1) * SPAN_STEP, cache.capacity)
        # A mask does not hide NaN, which a failed turn may have left past the end.
        cache.key_store[:, :, cache.length : span].zero_()
        cache.value_store[:, :, cache.length : span].zero_()
        self._token.fill_(tokens[0])  # Unlike a copy from the host, this does not wait.
        self._slot.fill_(cache.length)

        key = (cache.key_store.data_ptr(), cache.value_store.data_ptr(), cache.capacity, span)
        if key not in self._graphs:
            self._graphs[key] = self._record(partial(self._decode, cache, span))
        self._graphs[key]()
        cache.length += 1
        return [self._logits.clone()]

    def _decode(self, cache: StreamingCache, span: int) -> None:
        visible = torch.arange(span, device=self._slot.device) <= self._slot[:, None]
        hidden = self._runner.run_layers(cache, self._token, self._slot, visible)
        self._logits.copy_(self._runner.logits(hidden))
