"""A network's matrices as the C kernels hold them: in one array, at 4 or 8 bits."""

from collections.abc import Callable, Iterator
from ctypes import byref, c_void_p
from dataclasses import dataclass
from math import ceil

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from streaming.engine.runners.native.calibration import Calibration, spread
from streaming.engine.runners.native.compiler import Kernels
from streaming.engine.runners.native.structs import CProjection
from streaming.engine.runners.network import Network, Projection, UnsupportedError

_LANES, _ALIGNMENT = 8, 64
_ROWS_AT_ONCE = 256  # Few enough for their float32 copy to stay in the processor's caches.


@dataclass(frozen=True)
class Matrix:
    """One projection's part of the array. `kernels/blocks.h` says what each piece holds."""

    blocks: Tensor
    units: Tensor
    bias: Tensor
    mean: Tensor
    spread: Tensor
    norm: Tensor | None
    struct: CProjection  # Points into those.


def nibble_rows(network: Network, bits: int) -> Iterator[int]:
    """For each projection, how many of its first rows get 4 bits. The others get 8.

    The values' rows and the head keep 8: they are an eighth of SmolLM2-1.7B's weights, and at
    4 bits they cause two fifths of its divergence from float32.
    """
    shape = network.geometry
    for layer in network.layers:
        rows = [projection.outputs for projection in layer.projections]
        rows[0] -= shape.kv_heads * shape.head_dim
        yield from (count if bits == 4 else 0 for count in rows)
    yield 0


class Packing:
    """Where each matrix lies in the array, and how it gets there."""

    def __init__(self, network: Network, bits: int, kernels: Kernels) -> None:
        widths = network.geometry.head_dim, *{each.inputs for each in network.projections}
        if any(width % _LANES for width in widths):
            raise UnsupportedError(f"the model's widths {widths} are not multiples of {_LANES}")
        self.network, self.bits, self.kernels = network, bits, kernels
        self._nibble_panels = [rows // kernels.build.panel for rows in nibble_rows(network, bits)]
        self._sizes = list(map(self._piece_sizes, network.projections, self._nibble_panels))
        self.nbytes = sum(map(sum, self._sizes))

    def matrices(self, array: NDArray[np.uint8]) -> list[Matrix]:
        """Views of `array`, in the order of the network's projections."""
        parts = torch.from_numpy(array[: self.nbytes]).split(list(map(sum, self._sizes)))
        matrices = []
        for projection, part, sizes, nibble_panels in zip(
            self.network.projections, parts, self._sizes, self._nibble_panels, strict=True
        ):
            blocks, units, bias, mean, factors = (p.view(torch.float32) for p in part.split(sizes))
            norm = None if projection.norm is None else projection.norm.float().contiguous()
            pieces = blocks, units, bias, mean, factors, norm
            shape = projection.inputs, projection.outputs, nibble_panels, projection.gated
            matrices.append(Matrix(*pieces, CProjection(*map(address, pieces), *shape)))
        return matrices

    @torch.inference_mode()
    def pack(
        self, calibration: Calibration, done: Callable[[], object] = lambda: None
    ) -> NDArray[np.uint8]:
        """Round one matrix at a time, and call `done` after each."""
        array = aligned_zeros(self.nbytes)
        pairs = list(zip(self.network.projections, self.matrices(array), strict=True))
        for projection, matrix in reversed(pairs):  # The largest, while the array is still empty.
            self._pack(projection, matrix, calibration)
            done()
        return array

    def _pack(self, projection: Projection, matrix: Matrix, calibration: Calibration) -> None:
        mean, factors = matrix.mean[: projection.inputs], matrix.spread[: projection.inputs]
        deviation = torch.ones(projection.inputs)
        if inputs := calibration.get(projection.linears[0]):
            mean[:], deviation = inputs.mean, inputs.deviation
        squares = sum((rows.square().sum(0) for rows, _ in _rows(projection)), torch.zeros(()))
        factors[:] = spread(deviation, squares.sqrt(), self.kernels.build.group)
        first = 0
        for rows, bias in _rows(projection):
            matrix.bias[first : first + len(rows)] = rows @ mean + bias
            self.kernels.library.pack_rows(
                byref(matrix.struct), first, len(rows), address(rows), torch.get_num_threads()
            )
            first += len(rows)

    def _piece_sizes(self, projection: Projection, nibble_panels: int) -> list[int]:
        build = self.kernels.build
        panels = ceil(projection.outputs / build.panel)
        groups = ceil(projection.inputs / build.group)
        column = nibble_panels * build.nibble_block + (panels - nibble_panels) * build.byte_block
        sizes = [groups * column, *[4 * panels * build.panel] * 2, *[4 * groups * build.group] * 2]
        return [size + -size % _ALIGNMENT for size in sizes]


def _rows(projection: Projection) -> Iterator[tuple[Tensor, Tensor]]:
    """Float32 [rows, inputs] and their biases, a few at a time."""
    for linear in projection.linears:
        bias = torch.zeros(linear.out_features) if linear.bias is None else linear.bias
        chunks = zip(linear.weight.split(_ROWS_AT_ONCE), bias.split(_ROWS_AT_ONCE), strict=True)
        for rows, biases in chunks:
            yield rows.float().contiguous(), biases


def aligned_zeros(size: int) -> NDArray[np.uint8]:
    """From NumPy, which asks Linux for huge pages: decoding is a tenth faster on them."""
    array = np.zeros(size + _ALIGNMENT, np.uint8)
    return array[-array.ctypes.data % _ALIGNMENT :][:size]


def address(tensor: Tensor | None) -> c_void_p:
    return c_void_p(None if tensor is None else tensor.data_ptr())
