"""One forward pass over a cache: the interface, and the plain transformers version of it."""

import inspect
from collections.abc import Sequence
from typing import Any, Protocol

import torch
from torch import Tensor

from streaming.engine.cache import StreamingCache


class Step(Protocol):
    def new_cache(self, capacity: int) -> StreamingCache: ...

    def read(
        self,
        cache: StreamingCache,
        tokens: Sequence[int],
        rows: Sequence[int] = (-1,),
        parents: Sequence[int] | None = None,
    ) -> Tensor:
        """Append `tokens` and return fp32 logits [len(rows), vocabulary] after those in `rows`.

        With `parents` the tokens form a tree: token i follows token `parents[i]`, or the cache
        if that is -1. Each sees only the cache and its ancestors, and none stays in the cache.
        """
        ...


def ancestry(parents: Sequence[int]) -> Tensor:
    """[n, n] booleans: row i marks token i and its ancestors."""
    sees = torch.eye(len(parents), dtype=torch.bool)
    for child, parent in enumerate(parents):
        if parent >= 0:
            sees[child] |= sees[parent]
    return sees


class PlainStep:
    """The reference. What differs between versions of transformers' `forward` is kept here."""

    def __init__(self, model: Any) -> None:
        self.model = model
        config = model.config.get_text_config()
        heads = config.num_attention_heads
        self.layers: int = config.num_hidden_layers
        self.kv_heads: int = getattr(config, "num_key_value_heads", None) or heads
        self.head_dim: int = getattr(config, "head_dim", None) or config.hidden_size // heads
        accepted = inspect.signature(model.forward).parameters
        # Given the wrong keyword, a model ignores the cache and says nothing.
        self._cache_keyword = "cache" if "cache" in accepted else "past_key_values"
        self._selects_rows = "logits_to_keep" in accepted

    def new_cache(self, capacity: int) -> StreamingCache:
        shape = (self.layers, self.kv_heads, capacity, self.head_dim)
        return StreamingCache(shape, self.model.dtype, self.model.device)

    @torch.inference_mode()
    def read(
        self,
        cache: StreamingCache,
        tokens: Sequence[int],
        rows: Sequence[int] = (-1,),
        parents: Sequence[int] | None = None,
    ) -> Tensor:
        if cache.length + len(tokens) > cache.capacity:
            raise ValueError(f"{len(tokens)} more tokens do not fit in the cache")
        if parents is None:
            logits = self.forward(cache, tokens, cache.length + torch.arange(len(tokens)), rows)
            cache.length += len(tokens)
            return logits
        sees = ancestry(parents)
        mask = torch.zeros(len(tokens), cache.length + len(tokens), dtype=self.model.dtype)
        mask[:, cache.length :].masked_fill_(~sees, torch.finfo(mask.dtype).min)
        return self.forward(cache, tokens, cache.length + sees.sum(1) - 1, rows, mask[None, None])

    @torch.inference_mode()
    def forward(
        self,
        cache: StreamingCache,
        tokens: Sequence[int],
        positions: Tensor,
        rows: Sequence[int] = (),
        mask: Tensor | None = None,
    ) -> Tensor:
        """Write `tokens` past the cache's end at any `positions`, and leave its length alone."""
        device = self.model.device
        picked = torch.tensor([row % len(tokens) for row in rows], dtype=torch.long, device=device)
        options: dict[str, Any] = {self._cache_keyword: cache}
        if self._selects_rows:
            options["logits_to_keep"] = picked
        logits: Tensor = self.model(
            input_ids=torch.tensor([tokens], device=device),
            position_ids=positions[None].to(device),
            attention_mask=None if mask is None else mask.to(device),
            use_cache=True,
            **options,
        ).logits[0]
        return (logits if self._selects_rows else logits[picked]).float()
