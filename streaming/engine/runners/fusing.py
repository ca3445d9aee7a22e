"""Joining the linear layers of a projection, so that one matrix product does the work of all."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from streaming.engine.runners.memory import release_freed_memory
from streaming.engine.runners.network import Projection


@dataclass(frozen=True)
class FusedProjection:
    weight: Tensor  # [outputs, inputs]
    bias: Tensor | None
    norm: Tensor | None
    gated: bool


def fuse(projection: Projection) -> FusedProjection:
    """The model goes on working, and shares its weights with the result."""
    biases = [linear.bias for linear in projection.linears if linear.bias is not None]
    return FusedProjection(
        _join([linear.weight for linear in projection.linears]),
        _join(biases) if biases else None,
        projection.norm,
        projection.gated,
    )


def _join(parameters: Sequence[Tensor]) -> Tensor:
    """Concatenate parameters and make each a view of the result, so that none is held twice."""
    if len(parameters) == 1:
        return parameters[0].detach()
    joined = torch.cat([parameter.detach() for parameter in parameters])
    for parameter, view in zip(parameters, joined.split(list(map(len, parameters))), strict=True):
        parameter.data = view
    release_freed_memory()
    return joined
