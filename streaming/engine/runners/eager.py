"""The network in as few torch operations as will do, on any device and at the model's precision."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from streaming.engine.cache import StreamingCache
from streaming.engine.runners.base import Forward, ModelRunner, advance, ancestry, require_valid
from streaming.engine.runners.fusing import FusedProjection, fuse
from streaming.engine.runners.network import Network

# All but cuDNN, which plans anew for each length.
_BACKENDS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
# In torch 2.5, rms_norm squares float16 values as they are, and they overflow.
_NORM_WIDENS = bool(functional.rms_norm(torch.tensor([1e3], dtype=torch.float16), (1,)) > 0)


class TorchRunner(ModelRunner):
    """Fuses projections, never repeats keys for grouped heads, and writes the cache in place."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._fused = [tuple(map(fuse, layer.projections)) for layer in network.layers]
        self.head = fuse(network.head)
        shape = network.geometry
        self.device, self.dtype = network.embedding.device, network.embedding.dtype
        # A rotation is x * cos + x[partner] * sin, with channels past rotary_dim left as they are.
        half, rest = shape.cos.shape[1] // 2, shape.head_dim - shape.cos.shape[1]
        first, second, still = torch.arange(shape.head_dim).split([half, half, rest])
        self._partner = torch.cat([second, first, still]).to(self.device)
        self._cos = functional.pad(shape.cos, (0, rest), value=1)
        self._sin = functional.pad(shape.sin, (0, rest))
        self._sin[:, :half] *= -1
        self.can_splice, self.token_bytes = True, self.new_cache(1).nbytes
        self.token_budget = 512 if self.device.type == "cuda" else 64

    def new_cache(self, capacity: int) -> StreamingCache:
        shape = self.network.geometry.cache_shape(len(self.network.layers), capacity)
        return StreamingCache(shape, self.dtype, self.device, self.network.rotary)

    @torch.inference_mode()
    def forward(self, batch: Sequence[Forward]) -> list[Tensor]:
        require_valid(batch, len(self._cos))
        logits = [self._run(item) for item in batch]
        advance(batch)
        return logits

    def _run(self, item: Forward) -> Tensor:
        cache, tokens, rows, parents = item.cache, item.tokens, item.rows, item.parents
        count, start = len(tokens), cache.length
        sees = torch.ones(count, count).tril().bool() if parents is None else ancestry(parents)
        visible = functional.pad(sees.to(self.device), (start, 0), value=True)
        hidden = self.run_layers(
            cache,
            torch.tensor(tokens, device=self.device),
            torch.arange(start, start + count, device=self.device),
            visible,
        )
        return self.logits(hidden[list(rows)])

    def run_layers(
        self, cache: StreamingCache, tokens: Tensor, slots: Tensor, visible: Tensor
    ) -> Tensor:
        """Write `tokens` [n] to `slots` [n], and return their last hidden states [n, hidden].

        `visible` [n, span] marks the slots that each token sees, and so gives its position. No
        shape depends on a value and nothing waits for the device, so this can be a CUDA graph.
        """
        shape, span = self.network.geometry, visible.shape[1]
        positions = visible.sum(1) - 1
        cos, sin = self._cos[positions, None], self._sin[positions, None]  # [n, 1, head_dim]
        mask = torch.full_like(visible, -torch.inf, dtype=self.dtype).masked_fill_(visible, 0)
        mask = mask.repeat(shape.heads // shape.kv_heads, 1)[None, None]  # [1, 1, group * n, span]

        hidden = functional.embedding(tokens, self.network.embedding)
        stores = zip(
            self.network.layers, self._fused, cache.key_store, cache.value_store, strict=True
        )
        with sdpa_kernel(_BACKENDS):
            for layer, (attention_in, out, gate_up, down), keys, values in stores:
                qkv = self._project(attention_in, hidden).unflatten(1, (-1, shape.head_dim))
                qk, new_values = qkv[:, : -shape.kv_heads], qkv[:, -shape.kv_heads :]
                if layer.head_norm is not None:
                    qk = self._normalise(qk) * layer.head_norm
                if layer.rotates:
                    qk = (qk * cos).addcmul_(qk[..., self._partner], sin)
                keys.index_copy_(1, slots, qk[:, shape.heads :].transpose(0, 1))
                values.index_copy_(1, slots, new_values.transpose(0, 1))
                mixed = self._attend(qk[:, : shape.heads], keys[:, :span], values[:, :span], mask)
                hidden += self._project(out, mixed)
                hidden += self._project(down, self._project(gate_up, hidden))
        return hidden

    def logits(self, hidden: Tensor) -> Tensor:
        return self._project(self.head, hidden).float()

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
        """The heads that share a key head pose as more queries of that one head."""
        count, _, head_dim = queries.shape
        grouped = queries.transpose(0, 1).reshape(1, len(keys), -1, head_dim)
        mixed = functional.scaled_dot_product_attention(
            grouped, keys[None], values[None], mask, scale=self.network.geometry.scale
        )  # [1, kv_heads, group * n, head_dim]
        return mixed.reshape(-1, count, head_dim).transpose(0, 1).flatten(1)

    def _project(self, projection: FusedProjection, x: Tensor) -> Tensor:
        if projection.norm is not None:
            x = self._normalise(x, projection.norm)
        if projection.gated:
            gate, up = x.chunk(2, dim=-1)
            x = functional.silu(gate).mul_(up)
        return functional.linear(x, projection.weight, projection.bias)

    def _normalise(self, x: Tensor, weight: Tensor | None = None) -> Tensor:
        wide = x if _NORM_WIDENS else x.float()
        return functional.rms_norm(wide, x.shape[-1:], weight, self.network.geometry.eps).to(
            x.dtype
        )
