"""All that lies between a layer's first product and its attention, as one launch."""

import triton
import triton.language as tl
from torch import Tensor

from streaming.engine.runners.cuda.columns import (
    CAPACITY,
    COUNT,
    HELD,
    INDEX,
    KEYS,
    POSITION,
    VALUES,
    WIDTH,
    address,
)
from streaming.engine.runners.fusing import FusedLayer
from streaming.engine.runners.network import Geometry

_HEADS_AT_ONCE = 8


def rotate_and_store(
    qkv: Tensor, table: Tensor, index: int, layer: FusedLayer, shape: Geometry
) -> Tensor:
    """Write the keys and values of layer `index` to their caches, and return the queries.

    `qkv` is [n, (heads + 2 * kv_heads) * head_dim], and the queries are [n, heads, head_dim].
    """
    queries = qkv.new_empty(len(qkv), shape.heads, shape.head_dim)
    _rotate_and_store[len(qkv), triton.cdiv(shape.heads + 2 * shape.kv_heads, _HEADS_AT_ONCE)](
        qkv,
        queries,
        table,
        layer.head_norm,
        shape.cos,
        shape.sin,
        index,
        eps=shape.eps,
        heads=shape.heads,
        kv_heads=shape.kv_heads,
        head_dim=shape.head_dim,
        rotary_dim=shape.cos.shape[1] if layer.rotates else 0,
        head_block=_HEADS_AT_ONCE,
        channel_block=triton.next_power_of_2(shape.head_dim),
    )
    return queries


@triton.jit(do_not_specialize=["layer"])
def _rotate_and_store(
    qkv: tl.tensor,
    queries: tl.tensor,
    table: tl.tensor,
    head_norm: tl.tensor,
    cos: tl.tensor,
    sin: tl.tensor,
    layer: tl.tensor,
    eps: tl.constexpr,
    heads: tl.constexpr,
    kv_heads: tl.constexpr,
    head_dim: tl.constexpr,
    rotary_dim: tl.constexpr,
    head_block: tl.constexpr,
    channel_block: tl.constexpr,
) -> None:
    token = tl.program_id(0)
    row = table + token * WIDTH
    head = tl.program_id(1) * head_block + tl.arange(0, head_block)[:, None]
    channel = tl.arange(0, channel_block)[None, :]
    partner = tl.where(channel < rotary_dim // 2, rotary_dim // 2, -(rotary_dim // 2)) + channel
    inside = (head < heads + 2 * kv_heads) & (channel < head_dim) & (tl.load(row + COUNT) > 0)
    is_qk, turns = inside & (head < heads + kv_heads), channel < rotary_dim

    source = qkv + (token * (heads + 2 * kv_heads) + head) * head_dim
    plain = tl.load(source + channel, inside, 0.0)  # [head_block, channel_block]
    x, y = plain.to(tl.float32), tl.load(source + partner, is_qk & turns, 0.0).to(tl.float32)
    if head_norm is not None:
        factor = tl.rsqrt(tl.sum(x * x, 1) / head_dim + eps)[:, None]
        x *= factor * tl.load(head_norm + head * head_dim + channel, is_qk, 0.0)
        y *= factor * tl.load(head_norm + head * head_dim + partner, is_qk & turns, 0.0)
    angle = tl.load(row + POSITION) * rotary_dim + channel
    y = tl.where(channel < rotary_dim // 2, -y, y)
    x = x * tl.load(cos + angle, turns, 1.0) + y * tl.load(sin + angle, turns, 0.0)

    slot = tl.load(row + HELD) + tl.load(row + INDEX)
    kv_head = tl.where(head < heads + kv_heads, head - heads, head - heads - kv_heads)
    place = ((layer * kv_heads + kv_head) * tl.load(row + CAPACITY) + slot) * head_dim + channel
    tl.store(queries + (token * heads + head) * head_dim + channel, x, inside & (head < heads))
    tl.store(address(row + KEYS, qkv) + place, x, is_qk & (head >= heads))
    tl.store(address(row + VALUES, qkv) + place, plain, inside & (head >= heads + kv_heads))
