"""The model that runs when the settings name none: the best that this machine can play."""

import contextlib
from pathlib import Path

import psutil
from transformers import CONFIG_MAPPING

from streaming.engine.runners.native.compiler import load_kernels
from streaming.engine.runners.network import UnsupportedError
from streaming.settings import Settings

GPU_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
LARGE_MODEL = "HuggingFaceTB/SmolLM3-3B"
MEDIUM_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"

# Each model's type, and the memory that holds it at either width beside a few chats and the page.
_ON_KERNELS = ((LARGE_MODEL, "smollm3", 7e9), (MEDIUM_MODEL, "llama", 3.7e9))
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def default_model(device: str, settings: Settings) -> str:
    if device == "cuda":
        return GPU_MODEL
    if settings.fast == "auto" and _has_kernels():  # In float32 the others are too slow to play.
        for name, model_type, memory in _ON_KERNELS:
            if model_type in CONFIG_MAPPING and memory <= total_memory():
                return name
    return SMALL_MODEL


def total_memory() -> int:
    """Not what is free just now, since every start on one machine should choose alike."""
    limits = [psutil.virtual_memory().total]
    for file in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):  # With no limit, it says "max".
            limits.append(int(Path(file).read_bytes()))
    return min(limits)


def _has_kernels() -> bool:
    with contextlib.suppress(UnsupportedError):
        return bool(load_kernels())
    return False
