"""A LoRA in peft's format, added to a model's own weights so that every runner can serve it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import load_file

from streaming.engine.hub import find_file
from streaming.engine.stored import StoredLinear
from streaming.model_files import ADAPTER_CONFIG, ADAPTER_WEIGHTS

_VARIANTS = ("use_dora", "use_rslora", "alpha_pattern", "rank_pattern", "fan_in_fan_out")
_PREFIX, _DOWN, _UP = "base_model.model.", ".lora_A.weight", ".lora_B.weight"


@dataclass(frozen=True)
class Adapter:
    base: str
    file: Path
    config: Path
    scale: float

    @classmethod
    def open(cls, name: str) -> Self:
        """From a folder or the Hub. Raises `OSError` or `ValueError`."""
        config = find_file(name, ADAPTER_CONFIG)
        match keys := json.loads(config.read_bytes()):
            case {
                "peft_type": "LORA",
                "base_model_name_or_path": str(base),
                "r": int(rank),
                "lora_alpha": int(alpha) | float(alpha),
            } if rank > 0 and not any(map(keys.get, _VARIANTS)):
                return cls(base, find_file(name, ADAPTER_WEIGHTS), config, alpha / rank)
        raise ValueError("it is not a plain LoRA that names its base model")

    @torch.no_grad()
    def merge_into(self, model: Any) -> None:
        weights = {
            name.removeprefix(_PREFIX): w.float() for name, w in load_file(self.file).items()
        }
        for path, linear in model.named_modules():
            if path + _DOWN not in weights or path + _UP not in weights:
                continue
            # [outputs, rank] and [rank, inputs]
            up, down = weights.pop(path + _UP) * self.scale, weights.pop(path + _DOWN)
            if (len(up), down.shape[1]) != linear.weight.shape:
                raise ValueError(f"its {path} has another shape than the base model's")
            if isinstance(linear, StoredLinear):
                linear.low_rank = up, down
            else:
                linear.weight += (up @ down).to(linear.weight.device)
        if weights:
            raise ValueError(f"the base model has no place for its {min(weights)}")
