"""Attention for a whole batch in two launches, whatever it holds: decodes, reads or trees.

A program takes a tile of queries that share a key head, and one split of their keys. A second
kernel merges the splits. Without them one chat would give the GPU only `kv_heads` programs
(Dao et al., "Flash-Decoding for long-context inference", 2023).
"""

import math
from dataclasses import dataclass

import torch
import triton
import triton.language as tl
from torch import Tensor

from streaming.engine.runners.cuda.columns import (
    CAPACITY,
    COUNT,
    HELD,
    INDEX,
    KEYS,
    SUBTREE_START,
    SUBTREE_STOP,
    VALUES,
    WIDTH,
    address,
)
from streaming.engine.runners.network import Geometry

MOST_SPLITS = 32
_PROGRAMS_PER_PROCESSOR = 4
_LONG_PASS = 64  # A pass of more tokens is mostly reads, whose queries fill larger tiles.
_KEY_BLOCK_BYTES = 16 * 1024  # With values and queries, this fits a T4's 64 KB of shared memory.
_STAGES = 2
_WARPS = 4


@dataclass(frozen=True)
class Tiling:
    rows: int  # Queries in a tile: the heads of a group, for as many tokens as fit.
    splits: int


def choose_tiling(tokens: int, shape: Geometry, processors: int) -> Tiling:
    """Enough programs to fill the GPU. It depends on no depth, so that it can be recorded."""
    group = shape.heads // shape.kv_heads
    rows = max(64 if tokens > _LONG_PASS else 16, triton.next_power_of_2(group))
    tiles = triton.cdiv(tokens * group, rows) if tokens > _LONG_PASS else tokens
    splits = triton.cdiv(_PROGRAMS_PER_PROCESSOR * processors, tiles * shape.kv_heads)
    return Tiling(rows, min(splits, MOST_SPLITS))


def attend(queries: Tensor, table: Tensor, layer: int, shape: Geometry, tiling: Tiling) -> Tensor:
    """From `queries` [n, heads, head_dim] to [n, heads * head_dim]."""
    count, heads, head_dim = queries.shape
    channel_block = max(16, triton.next_power_of_2(head_dim))  # The least that `tl.dot` takes.
    parts = queries.new_empty(count, heads, tiling.splits, head_dim, dtype=torch.float32)
    weights = parts.new_empty(count, heads, tiling.splits)
    _attend_split[count, shape.kv_heads, tiling.splits](
        queries,
        table,
        parts,
        weights,
        layer,
        scale=shape.scale * math.log2(math.e),  # Scores are in bits, since exp2 is cheaper.
        heads=heads,
        kv_heads=shape.kv_heads,
        head_dim=head_dim,
        row_block=tiling.rows,
        key_block=min(64, _KEY_BLOCK_BYTES // (channel_block * queries.element_size())),
        channel_block=channel_block,
        num_stages=_STAGES,
        num_warps=_WARPS,
    )
    mixed = queries.new_empty(count, heads * head_dim)
    split_block = triton.next_power_of_2(tiling.splits)
    _merge_splits[(count * heads,)](
        parts,
        weights,
        mixed,
        tiling.splits,
        head_dim,
        split_block,
        channel_block,
        num_warps=4 if split_block > 4 else 1,
    )
    return mixed


@triton.jit(do_not_specialize=["layer"])
def _attend_split(
    queries: tl.tensor,
    table: tl.tensor,
    parts: tl.tensor,
    weights: tl.tensor,
    layer: tl.tensor,
    scale: tl.constexpr,
    heads: tl.constexpr,
    kv_heads: tl.constexpr,
    head_dim: tl.constexpr,
    row_block: tl.constexpr,
    key_block: tl.constexpr,
    channel_block: tl.constexpr,
) -> None:
    """Write each query's attention over one split, and the log of that split's softmax sum."""
    first, kv_head, split = tl.program_id(0), tl.program_id(1), tl.program_id(2)
    group: tl.constexpr = heads // kv_heads
    tile_tokens: tl.constexpr = row_block // group
    row = table + first * WIDTH
    index, count = tl.load(row + INDEX).to(tl.int32), tl.load(row + COUNT).to(tl.int32)
    held = tl.load(row + HELD).to(tl.int32)
    start = (layer * kv_heads + kv_head) * tl.load(row + CAPACITY) * head_dim
    keys, values = address(row + KEYS, queries) + start, address(row + VALUES, queries) + start
    # There is a program for every token, and the first of each tile does the work.
    if (index % tile_tokens != 0) | (count == 0):
        return

    tokens = tl.minimum(tile_tokens, count - index)
    offset, channel = tl.arange(0, row_block) // group, tl.arange(0, channel_block)[None, :]
    query = (first + offset) * heads + kv_head * group + tl.arange(0, row_block) % group
    inside = (offset < tokens)[:, None] & (channel < head_dim)
    q = tl.load(queries + query[:, None] * head_dim + channel, inside, 0.0)
    number = tl.load(row + offset * WIDTH + SUBTREE_START, offset < tokens, 0).to(tl.int32)[:, None]

    span = held + index + tokens
    share = tl.cdiv(span, tl.num_programs(2) * key_block) * key_block
    begin, end = split * share, tl.minimum(span, (split + 1) * share)
    border = tl.maximum(begin, tl.minimum(end, held // key_block * key_block))
    top = tl.full([row_block], -1e30, tl.float32)  # Finite, as a query may see none of a split.
    total = tl.zeros([row_block], tl.float32)
    mixed = tl.zeros([row_block, channel_block], tl.float32)
    # Blocks before the border hold only cached tokens, which every query sees. They have a loop of
    # their own, since Triton 3.1 cannot load ahead in a loop that has a branch.
    for masked in tl.static_range(2):
        for block in range(border if masked else begin, end if masked else border, key_block):
            slot = block + tl.arange(0, key_block)
            places = slot[:, None] * head_dim + channel
            present = (slot < span)[:, None] & (channel < head_dim)
            k, v = tl.load(keys + places, present, 0.0), tl.load(values + places, present, 0.0)
            scores = tl.dot(q, tl.trans(k), input_precision="ieee") * scale  # [rows, keys]
            if masked:
                seen = _sees(number, row - index * WIDTH, slot - held, index + tokens)
                scores = tl.where(seen, scores, float("-inf"))
            higher = tl.maximum(top, tl.max(scores, 1))
            odds, fade = tl.exp2(scores - higher[:, None]), tl.exp2(top - higher)
            top, total = higher, total * fade + tl.sum(odds, 1)
            mixed = tl.dot(odds.to(v.dtype), v, mixed * fade[:, None], input_precision="ieee")

    total = tl.where(total == 0, 1.0, total)
    part = query * tl.num_programs(2) + split
    tl.store(parts + part[:, None] * head_dim + channel, mixed / total[:, None], inside)
    tl.store(weights + part, top + tl.log2(total), offset < tokens)


@triton.jit
def _sees(number: tl.tensor, rows: tl.tensor, index: tl.tensor, count: tl.tensor) -> tl.tensor:
    """[queries, keys]: whether a key is cached, or is among the query's ancestors.

    `number` [queries, 1] is each query's in the walk of its tree. `index` [keys] is each key's
    among the `count` tokens of `rows`, and is negative for a cached one.
    """
    new = (index >= 0) & (index < count)
    low = tl.load(rows + index * WIDTH + SUBTREE_START, new, 0).to(tl.int32)[None, :]
    high = tl.load(rows + index * WIDTH + SUBTREE_STOP, new, 0).to(tl.int32)[None, :]
    return (index < 0)[None, :] | ((low <= number) & (number < high))


@triton.jit(do_not_specialize=["splits"])
def _merge_splits(
    parts: tl.tensor,
    weights: tl.tensor,
    mixed: tl.tensor,
    splits: tl.tensor,
    head_dim: tl.constexpr,
    split_block: tl.constexpr,
    channel_block: tl.constexpr,
) -> None:
    query, split, channel = tl.program_id(0), tl.arange(0, split_block), tl.arange(0, channel_block)
    part = query * splits + split
    logs = tl.load(weights + part, split < splits, float("-inf"))
    inside = (split < splits)[:, None] & (channel < head_dim)[None, :]
    each = tl.load(parts + part[:, None] * head_dim + channel[None, :], inside, 0.0)
    odds = tl.exp2(logs - tl.max(logs))
    merged = tl.sum(each * odds[:, None], 0) / tl.sum(odds)
    tl.store(mixed + query * head_dim + channel, merged, channel < head_dim)
