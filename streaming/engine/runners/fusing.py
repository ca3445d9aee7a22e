"""Joining the linear layers of a projection, so that one matrix product does the work of all.

The model's parameters become views of the result. So it goes on working, and nothing is held twice.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from streaming.engine.runners.memory import release_freed_memory
from streaming.engine.runners.network import Layer, Projection


@dataclass(frozen=True)
class Matrix:
    weight: Tensor  # [outputs, inputs]
    bias: Tensor | None

    def __call__(self, x: Tensor) -> Tensor:
        return functional.linear(x, self.weight, self.bias)

    def add_to(self, hidden: Tensor, x: Tensor) -> None:
        """`hidden += self(x)`, with the sum done by the product's own kernel."""
        hidden.addmm_(x, self.weight.T)
        if self.bias is not None:
            hidden += self.bias


@dataclass(frozen=True)
class FusedLayer:
    qkv: Matrix
    out: Matrix
    gate_up: Matrix
    down: Matrix
    attention_norm: Tensor
    mlp_norm: Tensor
    head_norm: Tensor | None  # [heads + kv_heads, head_dim]
    rotates: bool


def fuse_layers(layers: Sequence[Layer]) -> list[FusedLayer]:
    """In order of address, so that what one layer leaves free adjoins what the next one frees."""
    by_address = sorted(layers, key=lambda layer: _weights(layer.qkv)[0].data_ptr())
    fused = {id(layer): _fuse_layer(layer) for layer in by_address}
    return [fused[id(layer)] for layer in layers]


def _fuse_layer(layer: Layer) -> FusedLayer:
    """The whole layer goes to the host and back, so that it fills the gap that it left.

    transformers loads a model into one block of GPU memory. Matrices that were joined there would
    leave gaps that are too small for a cache, and that cannot be given back to the driver.
    """
    device = _weights(layer.qkv)[0].device
    on_host = [_join(_weights(projection), "cpu") for projection in layer.projections]
    torch.cuda.empty_cache()
    matrices = []
    for projection, joined in zip(layer.projections, on_host, strict=True):
        biases = [linear.bias for linear in projection.linears if linear.bias is not None]
        weight = _share(_weights(projection), joined.to(device))
        matrices.append(Matrix(weight, _join(biases, device) if biases else None))
    release_freed_memory()
    qkv, out, gate_up, down = matrices
    norms = norm_of(layer.qkv), norm_of(layer.gate_up)
    return FusedLayer(qkv, out, gate_up, down, *norms, layer.head_norm, layer.rotates)


def norm_of(projection: Projection) -> Tensor:
    if projection.norm is None:
        raise ValueError("the projection has no norm before it")
    return projection.norm


def _weights(projection: Projection) -> list[Tensor]:
    return [linear.weight for linear in projection.linears]


def _join(parameters: Sequence[Tensor], device: torch.device | str) -> Tensor:
    parts = [parameter.detach().to(device) for parameter in parameters]
    return _share(parameters, torch.cat(parts) if len(parts) > 1 else parts[0])


def _share(parameters: Sequence[Tensor], joined: Tensor) -> Tensor:
    for parameter, view in zip(parameters, joined.split(list(map(len, parameters))), strict=True):
        parameter.data = view
    return joined
