"""A transformers model whose matrices stay in their safetensors files until each is used.

It computes what the float32 model does, slowly, and in the memory of its largest matrix. That is
enough to check the model, and to pack its weights for the CPU kernels.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from accelerate import init_empty_weights
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.functional import linear
from transformers import AutoModelForCausalLM

_ROWS_AT_ONCE = 1024


class StoredLinear(nn.Module):
    def __init__(self, like: nn.Linear, file: Path, name: str, bias: Tensor | None) -> None:
        super().__init__()
        self.in_features, self.out_features = like.in_features, like.out_features
        self.bias, self._file, self._name = bias, file, name
        self.low_rank: tuple[Tensor, Tensor] | None = None  # Their product is added to the matrix.

    @property
    def weight(self) -> Tensor:
        """Mapped anew each time, so that its pages leave this process along with the tensor."""
        weight = _mapped(self._file, self._name)
        return weight if self.low_rank is None else torch.addmm(weight.float(), *self.low_rank)

    def forward(self, inputs: Tensor) -> Tensor:
        parts = [linear(inputs, rows.float()) for rows in self.weight.split(_ROWS_AT_ONCE)]
        outputs = torch.cat(parts, dim=-1)
        return outputs if self.bias is None else outputs + self.bias


class StoredEmbedding(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = weight  # Mapped, so only the rows of tokens that occur take memory.

    def forward(self, tokens: Tensor) -> Tensor:
        return self.weight[tokens].float()


def open_stored(config: Any, files: Sequence[Path]) -> Any | None:
    """The model of `config`, or None unless `files` hold each of its weights, in floats."""
    with init_empty_weights(include_buffers=False):
        model = AutoModelForCausalLM.from_config(config, trust_remote_code=False).eval()
    places, shapes = {}, {}
    for file in files:
        with safe_open(file, "pt") as tensors:
            for name in tensors.keys():  # noqa: SIM118
                if (header := tensors.get_slice(name)).get_dtype() in {"BF16", "F16", "F32"}:
                    places[name], shapes[name] = (file, name), tuple(header.get_shape())
    head, embedding = "lm_head.weight", "model.embed_tokens.weight"
    if config.tie_word_embeddings and head not in places and embedding in places:
        places[head], shapes[head] = places[embedding], shapes[embedding]
    wanted = model.named_parameters(remove_duplicate=False)
    if any(shapes.get(name) != parameter.shape for name, parameter in wanted):
        return None

    for path, module in list(model.named_modules()):
        own = {name: places[f"{path}.{name}"] for name, _ in module.named_parameters(recurse=False)}
        parent, _, child = path.rpartition(".")
        if isinstance(module, nn.Linear):
            bias = _copied(*own["bias"]) if "bias" in own else None
            setattr(model.get_submodule(parent), child, StoredLinear(module, *own["weight"], bias))
        elif isinstance(module, nn.Embedding):
            setattr(model.get_submodule(parent), child, StoredEmbedding(_mapped(*own["weight"])))
        else:
            for name, place in own.items():
                setattr(module, name, nn.Parameter(_copied(*place), requires_grad=False))
    return model


def _mapped(file: Path, name: str) -> Tensor:
    with safe_open(file, "pt") as tensors:
        tensor: Tensor = tensors.get_tensor(name)
    return tensor


def _copied(file: Path, name: str) -> Tensor:
    return _mapped(file, name).to(torch.float32, copy=True)
