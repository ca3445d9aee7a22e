"""The norm and the gate, each as one launch. The arithmetic is float32, rounded once."""

import triton
import triton.language as tl
from torch import Tensor

_GATE_BLOCK = 1024


def normalise(hidden: Tensor, weight: Tensor, eps: float) -> Tensor:
    """The RMS norm of `hidden` [n, width]."""
    count, width = hidden.shape
    normal = hidden.new_empty(count, width)
    block = triton.next_power_of_2(width)
    _normalise[(count,)](hidden, weight, normal, eps, width, block, num_warps=8)
    return normal


def gate(gate_up: Tensor) -> Tensor:
    """silu(gate) * up, from [n, 2 * width]."""
    count, width = len(gate_up), gate_up.shape[1] // 2
    gated = gate_up.new_empty(count, width)
    _gate[count, triton.cdiv(width, _GATE_BLOCK)](gate_up, gated, width, _GATE_BLOCK)
    return gated


@triton.jit
def _normalise(
    hidden: tl.tensor,
    weight: tl.tensor,
    normal: tl.tensor,
    eps: tl.constexpr,
    width: tl.constexpr,
    block: tl.constexpr,
) -> None:
    channels = tl.arange(0, block)
    inside, places = channels < width, tl.program_id(0) * width + channels
    x = tl.load(hidden + places, inside, 0.0).to(tl.float32)
    scales = tl.load(weight + channels, inside, 0.0).to(tl.float32)
    tl.store(normal + places, x * tl.rsqrt(tl.sum(x * x) / width + eps) * scales, inside)


@triton.jit
def _gate(gate_up: tl.tensor, gated: tl.tensor, width: tl.constexpr, block: tl.constexpr) -> None:
    row = tl.program_id(0).to(tl.int64)
    channels = tl.program_id(1) * block + tl.arange(0, block)
    inside, source = channels < width, gate_up + row * 2 * width + channels
    x = tl.load(source, inside, 0.0).to(tl.float32)
    up = tl.load(source + width, inside, 0.0).to(tl.float32)
    tl.store(gated + row * width + channels, x * tl.sigmoid(x) * up, inside)
