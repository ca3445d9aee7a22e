"""Recording the launches of a pass as a CUDA graph, so that one call repeats them all."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import torch
from torch import Tensor

Work = Callable[[Tensor], Tensor]
Recorder = Callable[[Work, Tensor], Work]

_STOP_RECORDING = ("_cuda_endAllocateToPool", "_cuda_endAllocateCurrentStreamToPool")  # New, old.


@dataclass(frozen=True)
class Graph:
    """Its result lasts until any graph of the same recorder is replayed."""

    recording: torch.cuda.CUDAGraph
    argument: Tensor
    result: Tensor

    def __call__(self, argument: Tensor) -> Tensor:
        self.argument.copy_(argument, non_blocking=True)
        self.recording.replay()
        return self.result


class CudaRecorder:
    """Its graphs share their memory, as only one runs at a time. So record the largest first."""

    def __init__(self, device: torch.device) -> None:
        self._stream = torch.cuda.Stream(device)
        self._pool = torch.cuda.graph_pool_handle()

    def __call__(self, work: Work, argument: Tensor) -> Graph:
        recording = torch.cuda.CUDAGraph()
        self._stream.wait_stream(torch.cuda.current_stream(self._stream.device))
        with torch.cuda.stream(self._stream):
            work(argument)  # cuBLAS sets up for each stream, and cannot while it is recorded.
            self._stream.synchronize()
            # By default, another thread's use of the device would spoil the recording.
            recording.capture_begin(pool=self._pool, capture_error_mode="thread_local")
            try:
                result = work(argument)
            finally:
                self._end(recording)
        return Graph(recording, argument, result)

    def _end(self, recording: torch.cuda.CUDAGraph) -> None:
        try:
            recording.capture_end()
        except RuntimeError:
            # Most versions of torch leave the allocator recording, and then cannot free memory.
            for name in _STOP_RECORDING:
                with suppress(AttributeError, RuntimeError):
                    getattr(torch._C, name)(self._stream.device.index, self._pool)
            raise
