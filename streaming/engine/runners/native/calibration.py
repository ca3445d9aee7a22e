"""What a model's layers receive as it reads a sample text, which guides their rounding."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from streaming.context.template import render
from streaming.engine.runners.network import Network

_MOST_TOKENS = 640
_FLOOR = 0.05  # Of the median. A channel that is quiet in the sample may not be elsewhere.


@dataclass(frozen=True)
class Inputs:
    mean: Tensor  # [inputs]
    deviation: Tensor


Calibration = Mapping[nn.Module, Inputs]


def sample_tokens(tokenizer: Any) -> list[int]:
    """A chat of our own, in the model's template, with a little of all that a model may meet."""
    text = Path(__file__).with_name("sample.txt").read_text(encoding="utf-8")
    turns = [
        {"role": "assistant" if index % 2 else "user", "content": turn}
        for index, turn in enumerate(text.strip().split("\n---\n"))
    ]
    return list(tokenizer.encode(render(tokenizer, turns), add_special_tokens=False)[:_MOST_TOKENS])


@contextlib.contextmanager
def observing(network: Network, done: Callable[[], object]) -> Iterator[Calibration]:
    """Describe each projection's inputs, by its first linear layer, in the one read made within."""
    seen: dict[nn.Module, Inputs] = {}

    def note(linear: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        inputs = arguments[0].flatten(0, -2).float()  # [tokens, inputs]
        mean = inputs[1:].mean(0)  # The first token is the sink, and huge in a few channels.
        seen[linear] = Inputs(mean, (inputs - mean).square().mean(0).sqrt())
        done()

    with contextlib.ExitStack() as hooks:
        for projection in network.projections:
            hooks.callback(projection.linears[0].register_forward_pre_hook(note).remove)
        yield seen


def spread(deviation: Tensor, column_sizes: Tensor, group: int) -> Tensor:
    """What to divide each input by, and to multiply its weights by, so that rounding costs least.

    A group's error is its weights' variance times its inputs'. That product is least when each
    channel's two sides are of one size. Groups are then made alike, since a row has one unit.
    """
    deviation, sizes = (x.clamp(min=_FLOOR * x.median() + 1e-12) for x in (deviation, column_sizes))
    factors = (deviation / sizes).sqrt()
    groups = zip(factors.split(group), sizes.split(group), strict=True)
    return torch.cat([part / (part * size).norm() for part, size in groups])
