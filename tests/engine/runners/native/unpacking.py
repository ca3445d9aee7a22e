"""The slow, obvious reading of packed weights, written from `kernels/blocks.h`."""

import torch


def hadamard(size):
    matrix = torch.ones(1, 1)
    while len(matrix) < size:
        matrix = torch.kron(torch.tensor([[1.0, 1], [1, -1]]), matrix)
    return matrix


def unpack(matrix, build):
    """The weights [outputs, inputs] and the bias of the linear layer that `matrix` computes."""
    shape, panel = matrix.struct, build.panel
    groups, data, rows = -(-shape.inputs // build.group), matrix.blocks.view(torch.uint8), []
    for index in range(-(-shape.outputs // panel)):
        nibbles = index < shape.nibble_panels
        size = groups * (build.nibble_block if nibbles else build.byte_block)
        blocks, data = data[:size].view(groups, -1), data[size:]
        scales, quads = blocks[:, : 2 * panel].contiguous(), blocks[:, 2 * panel :]
        quads = quads.reshape(groups, -1, panel, 4)
        if nibbles:
            levels = torch.stack([quads % 16, quads // 16], dim=2).flatten(1, 2).float() - 8
            scales = scales.view(torch.int8).view(groups, panel, 2).repeat_interleave(32, dim=2)
        else:
            levels, scales = quads.view(torch.int8).float(), scales.view(torch.int16)[..., None]
        rows.append((levels.transpose(1, 2).flatten(2) * scales).transpose(0, 1))
    mixed = torch.cat(rows)[: shape.outputs] * matrix.units[: shape.outputs, None, None]
    weights = (mixed @ hadamard(build.group)).flatten(1)[:, : shape.inputs]
    weights = weights / matrix.spread[: shape.inputs]
    return weights, matrix.bias[: shape.outputs] - weights @ matrix.mean[: shape.inputs]


def round_inputs(inputs, matrix, build):
    """inputs[tokens, width] as they come back from 8 bits, where the width is whole groups."""
    scaled = ((inputs - matrix.mean) / matrix.spread).unflatten(1, (-1, build.group))
    mixed = scaled @ hadamard(build.group)
    steps = mixed.abs().amax(2, keepdim=True).clamp(min=1e-30) / 127
    rounded = ((mixed / steps).round() * steps) @ hadamard(build.group) / build.group
    return rounded.flatten(1) * matrix.spread + matrix.mean


def round_like(packing, array):
    """Give the network's own model the weights that the kernels see."""
    for projection, matrix in zip(
        packing.network.projections, packing.matrices(array), strict=True
    ):
        sizes = [linear.out_features for linear in projection.linears]
        weights, biases = (part.split(sizes) for part in unpack(matrix, packing.kernels.build))
        for linear, weight, bias in zip(projection.linears, weights, biases, strict=True):
            linear.weight, linear.bias = torch.nn.Parameter(weight), torch.nn.Parameter(bias)
