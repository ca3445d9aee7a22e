"""From settings to a checked model that is ready to read and write."""

import logging
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from streaming.context.template import END_THINK, THINK, ChatFormat, derive_format
from streaming.context.vocabulary import Vocabulary
from streaming.engine.checks import check_model, longest_window
from streaming.engine.runners.base import ModelRunner
from streaming.engine.runners.choice import choose_runner
from streaming.engine.runners.memory import release_freed_memory
from streaming.engine.runners.reference import TransformersRunner
from streaming.errors import LongplayError
from streaming.settings import DEFAULT_DTYPES, DEFAULT_MODELS, DEFAULT_WINDOWS, Settings

logger = logging.getLogger(__name__)

_BEFORE_5 = transformers.__version__.startswith("4.")


@dataclass(frozen=True)
class Engine:
    """All that chats share. None of it changes from one request to the next."""

    name: str
    device: torch.device
    window: int
    runner: ModelRunner
    tokenizer: Any
    vocabulary: Vocabulary
    format: ChatFormat
    end_tokens: frozenset[int]
    banned_tokens: frozenset[int]  # Control tokens that have no place in a reply.


def load_engine(settings: Settings) -> Engine:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    name = settings.model or DEFAULT_MODELS[device]
    # Loaded in its dtype, since a cast afterwards would round the rotary frequencies too.
    dtype_keyword = "torch_dtype" if _BEFORE_5 else "dtype"
    options = {dtype_keyword: getattr(torch, settings.dtype or DEFAULT_DTYPES[device])}
    trust = settings.trust_remote_code
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=trust)
        config = AutoConfig.from_pretrained(name, trust_remote_code=trust)
        if _BEFORE_5:
            _spell_rope_as_before_5(config)
        model = AutoModelForCausalLM.from_pretrained(
            name, config=config, trust_remote_code=trust, device_map=device, **options
        )
    except (OSError, ValueError) as error:
        raise LongplayError("bad_model", f"{name} did not load: {error}") from error
    except torch.OutOfMemoryError as error:
        raise LongplayError(
            "out_of_memory", f"{name} does not fit; choose a smaller model or a larger GPU"
        ) from error
    engine = build_engine(model, tokenizer, settings)
    del model  # A tuned runner may have made its own, smaller weights.
    release_freed_memory()
    return engine


def _spell_rope_as_before_5(config: Any) -> None:
    """transformers 4 ignores the `rope_parameters` that 5 saves, and would use a wrong base."""
    if rope := dict(getattr(config, "rope_parameters", None) or {}):
        for name in rope.keys() & {"rope_theta", "partial_rotary_factor"}:
            setattr(config, name, rope.pop(name))
        config.rope_scaling = None if rope.get("rope_type", "default") == "default" else rope


def build_engine(model: Any, tokenizer: Any, settings: Settings) -> Engine:
    vocabulary = Vocabulary(tokenizer)
    chat_format = derive_format(tokenizer, vocabulary)
    window = _window(model, settings)
    rotary = check_model(TransformersRunner(model.eval()), tokenizer, window)
    reference = TransformersRunner(model, rotary)
    # A model that starts the user's turn has ended its own, whatever its config lists.
    ends = _end_tokens(model, tokenizer) | vocabulary.control.intersection(chat_format.to_user)
    return Engine(
        name=model.name_or_path or type(model).__name__,
        device=model.device,
        window=window,
        runner=choose_runner(reference, window, settings.fast),
        tokenizer=tokenizer,
        vocabulary=vocabulary,
        format=chat_format,
        end_tokens=ends,
        banned_tokens=vocabulary.control - ends - vocabulary.control_named(THINK, END_THINK),
    )


def _window(model: Any, settings: Settings) -> int:
    wanted = settings.window or DEFAULT_WINDOWS[model.device.type]
    window = min(wanted, longest_window(model.config) or wanted)
    if window < wanted:
        logger.warning("The window is %d tokens, the most that this model attends to.", window)
    return window


def _end_tokens(model: Any, tokenizer: Any) -> frozenset[int]:
    ends: set[int] = set()
    for source in (tokenizer, model.config, model.generation_config):
        listed = getattr(source, "eos_token_id", None)
        if listed is not None:
            ends.update([listed] if isinstance(listed, int) else listed)
    return frozenset(ends)
