"""A network as the C kernels hold it: int8 weights, and the structures that point at them."""

from ctypes import POINTER, Structure, c_bool, c_float, c_int, c_void_p
from math import ceil

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from streaming.engine.runners.network import Layer, Network, Projection

GROUP = 64  # inputs that share a scale
PANEL = 16  # outputs that are stored together
_PANELS_AT_ONCE = 16  # few enough for the temporaries to stay in the processor's caches


class CProjection(Structure):
    _fields_ = (
        ("blocks", c_void_p),
        ("bias", c_void_p),
        ("norm", c_void_p),
        ("inputs", c_int),
        ("outputs", c_int),
        ("gated", c_bool),
    )


class CLayer(Structure):
    _fields_ = (
        ("qkv", CProjection),
        ("out", CProjection),
        ("gate_up", CProjection),
        ("down", CProjection),
        ("head_norm", c_void_p),
    )


class CGeometry(Structure):
    _fields_ = (
        ("cos", c_void_p),
        ("sin", c_void_p),
        ("heads", c_int),
        ("kv_heads", c_int),
        ("head_dim", c_int),
        ("rotary_dim", c_int),
        ("scale", c_float),
        ("eps", c_float),
    )


class CNetwork(Structure):
    _fields_ = (
        ("layers", POINTER(CLayer)),
        ("depth", c_int),
        ("geometry", CGeometry),
        ("head", CProjection),
    )


class CCache(Structure):
    _fields_ = (("keys", c_void_p), ("values", c_void_p), ("capacity", c_int), ("length", c_int))


def quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Round [outputs, groups, GROUP] to int8, with the float16 magnitude that 127 stands for."""
    largest = weight.abs().amax(-1, keepdim=True).half()
    steps = weight * (127 / largest.float().clamp_(min=1e-12))
    return steps.round_().clamp_(-127, 127).to(torch.int8), largest


def pack(weight: Tensor) -> Tensor:
    """Turn [outputs, inputs] into `WeightBlock[panels, groups]`, seen as int16."""
    padded = pad(weight.float(), (0, -weight.shape[1] % GROUP, 0, -len(weight) % PANEL))
    steps, largest = quantise(padded.unflatten(1, (-1, GROUP)))
    # Two int8 or one float16 make an int16: [outputs, groups, 1 + GROUP / 2].
    words = torch.cat([largest.view(torch.int16), steps.view(torch.int16)], dim=-1)
    return torch.unflatten(words, 0, (-1, PANEL)).permute(0, 2, 3, 1)


def _packed_shape(projection: Projection) -> torch.Size:
    outputs = sum(linear.out_features for linear in projection.linears)
    inputs = projection.linears[0].in_features
    return torch.Size([ceil(outputs / PANEL), ceil(inputs / GROUP), 1 + GROUP // 2, PANEL])


class PackedNetwork:
    """Owns the memory that `struct` points into."""

    def __init__(self, network: Network) -> None:
        self._tensors: list[Tensor] = []
        matrices = [*(p for layer in network.layers for p in layer.projections), network.head]
        # One array from NumPy, which asks Linux for huge pages: decoding is a tenth faster on them.
        words = sum(_packed_shape(matrix).numel() for matrix in matrices)
        self._unused = torch.from_numpy(np.empty(words, np.int16))

        shape = network.geometry
        geometry = CGeometry(
            self._floats(shape.cos),
            self._floats(shape.sin),
            shape.heads,
            shape.kv_heads,
            shape.head_dim,
            shape.cos.shape[1],
            shape.scale,
            shape.eps,
        )
        layers = (CLayer * len(network.layers))(*map(self._layer, network.layers))
        self.struct = CNetwork(layers, len(layers), geometry, self._projection(network.head))

    def _layer(self, layer: Layer) -> CLayer:
        return CLayer(*map(self._projection, layer.projections), self._floats(layer.head_norm))

    def _projection(self, projection: Projection) -> CProjection:
        weight = torch.cat([linear.weight.detach() for linear in projection.linears])
        biases = [linear.bias.detach() for linear in projection.linears if linear.bias is not None]
        outputs, inputs = weight.shape
        shape = _packed_shape(projection)
        blocks, self._unused = self._unused.tensor_split([shape.numel()])
        parts = blocks.view(shape).split(_PANELS_AT_ONCE)
        for part, rows in zip(parts, weight.split(_PANELS_AT_ONCE * PANEL), strict=True):
            part.copy_(pack(rows))
        bias = pad(torch.cat(biases), (0, -outputs % PANEL)) if biases else None
        return CProjection(
            self._address(blocks),
            self._floats(bias),
            self._floats(projection.norm),
            inputs,
            outputs,
            projection.gated,
        )

    def _floats(self, tensor: Tensor | None) -> int | None:
        return None if tensor is None else self._address(tensor.float().contiguous())

    def _address(self, tensor: Tensor) -> int:
        self._tensors.append(tensor)
        return tensor.data_ptr()
