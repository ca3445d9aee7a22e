"""The optimiser's side: one step on a list of tasks, and the state that a resumed run needs."""

from collections.abc import Sequence
from typing import Any

import torch
from accelerate import Accelerator
from torch import Tensor
from torch.nn.functional import kl_div

from streaming.errors import LongplayError
from streaming.teach.course import Task
from streaming.teach.reader import Reader, loss

LEARNING_RATE = 8e-3
WARM_UP = 3  # Steps.


class Trainer:
    """`adapted` is the peft model whose layers `reader` runs."""

    def __init__(self, adapted: Any, reader: Reader, steps: int, rate: float) -> None:
        self._adapted = adapted
        self._reader = reader
        self._steps = steps
        self._rate = rate
        self._weights = {n: p for n, p in adapted.named_parameters() if p.requires_grad}
        # The adapter is float32, but small gradients on their way to it would vanish in float16.
        scaled = adapted.device.type == "cuda" and adapted.dtype == torch.float16
        self._accelerator = Accelerator(mixed_precision="fp16" if scaled else "no")
        adam = torch.optim.Adam(self._weights.values(), rate, betas=(0.8, 0.98))
        self._optimizer = self._accelerator.prepare_optimizer(adam, device_placement=False)
        self.done = 0

    def step(self, tasks: Sequence[Task]) -> float:
        """Returns the loss."""
        total = 0.0
        for batch in self._reader.batches([task.example for task in tasks]):
            part = self._loss(tasks[batch])
            if not part.isfinite():
                raise LongplayError("nan_logits", "the model overflowed; set a wider dtype")
            self._accelerator.backward(part)
            total += part.item()
        self._accelerator.clip_grad_norm_(self._weights.values(), 1.0)
        rise, fall = (self.done + 1) / WARM_UP, 1.5 * (1 - self.done / self._steps)
        self._optimizer.param_groups[0]["lr"] = self._rate * min(1, rise, fall)
        self._optimizer.step()
        self._optimizer.zero_grad()
        self.done += 1
        return total

    def _loss(self, tasks: Sequence[Task]) -> Tensor:
        with self._adapted.disable_adapter():
            before = iter(list(self._reader.each([task.example for task in tasks if task.held])))
        logits = self._reader.logits([task.example for task in tasks])
        losses = [
            task.weight * (_drift(now, next(before)) if task.held else loss(now, task.example))
            for task, now in zip(tasks, logits, strict=True)
        ]
        return torch.stack(losses).sum()

    def state(self) -> dict[str, Any]:
        return {"done": self.done, "weights": self._weights, "adam": self._optimizer.state_dict()}

    @torch.no_grad()
    def restore(self, state: dict[str, Any]) -> None:
        for name, weight in self._weights.items():
            weight.copy_(state["weights"][name])
        self._optimizer.load_state_dict(state["adam"])
        self.done = state["done"]


def _drift(now: Tensor, before: Tensor) -> Tensor:
    """The mean KL divergence from the base model, over rows of logits."""
    return kl_div(now.log_softmax(1), before.log_softmax(1), log_target=True, reduction="batchmean")
