"""What is asked of a model at load, so that it runs rightly or not at all."""

import logging
from typing import Any

import torch

from streaming.engine.rotary import Rotary, fit_rotary
from streaming.engine.runners.reference import TransformersRunner
from streaming.errors import LongplayError

logger = logging.getLogger(__name__)

_PROBE = "The kettle is on, and 3 cups wait by the door."
_ATTENTION_LAYERS = {"full_attention", "sliding_attention", "attention"}


def longest_window(config: Any) -> int | None:
    """The most tokens over which positions mean one thing and every layer sees the sink."""
    config = config.get_text_config()
    limits = [getattr(config, "max_position_embeddings", None)]
    rope = getattr(config, "rope_parameters", None) or getattr(config, "rope_scaling", None) or {}
    if rope.get("rope_type", rope.get("type")) == "longrope":  # Its frequencies switch there.
        name = "original_max_position_embeddings"
        limits.append(getattr(config, name, None) or rope.get(name))
    if getattr(config, "use_sliding_window", True):
        limits.append(getattr(config, "sliding_window", None))
    return min(filter(None, limits), default=None)


@torch.inference_mode()
def check_model(runner: TransformersRunner, tokenizer: Any, window: int) -> Rotary | None:
    """Refuse a model that cannot use our cache. Return its shift, or None if it has none."""
    tokens = tokenizer.encode(_PROBE)[:12]
    try:
        _check_cache(runner, tokens)
    except (LongplayError, torch.OutOfMemoryError):
        raise
    except Exception as error:  # Any architecture may be loaded, and each fails in its own way.
        raise LongplayError(
            "unsupported_model",
            f"{type(runner.model).__name__} cannot use a key-value cache that is cut and reused "
            f"({error}); choose a model whose layers all use attention",
        ) from error

    near, far = runner.new_cache(len(tokens)), runner.new_cache(len(tokens))
    shift = window - len(tokens)
    runner.run_at(near, tokens, torch.arange(len(tokens)))
    runner.run_at(far, tokens, torch.arange(len(tokens)) + shift)
    rotary = fit_rotary(runner.model, near.key_store, far.key_store, shift)
    if rotary is None:
        logger.warning(
            "The keys of %s cannot be moved to new positions. It will read its window again at "
            "each eviction, which is right but slow.",
            type(runner.model).__name__,
        )
    return rotary


def _check_cache(runner: TransformersRunner, tokens: list[int]) -> None:
    """Reading in pieces through the cache, with a false start, must equal reading at once."""
    kinds = set(getattr(runner.model.config.get_text_config(), "layer_types", None) or ())
    if kinds - _ATTENTION_LAYERS:
        raise ValueError(f"it has {', '.join(sorted(kinds - _ATTENTION_LAYERS))} layers")
    whole = torch.tensor([tokens], device=runner.model.device)
    wanted = runner.model(input_ids=whole, use_cache=False).logits[0, -1].float()
    if not wanted.isfinite().all():
        raise LongplayError(
            "nan_logits", f"the model overflows in {runner.model.dtype}; set a wider dtype"
        )
    half = len(tokens) // 2
    cache = runner.new_cache(len(tokens))
    runner.forward_one(cache, tokens[:half] + tokens[:2], rows=())
    cache.truncate(half)
    got = runner.forward_one(cache, tokens[half:])[0]
    if not cache.key_store.flatten(1).any(dim=1).all():
        raise ValueError("some layers wrote nothing to the cache")
    tolerance = 0.001 if runner.model.dtype == torch.float32 else 0.1
    if not (got - wanted).norm() <= tolerance * wanted.norm():
        raise ValueError("its logits change when it reads through the cache")
