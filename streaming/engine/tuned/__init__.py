"""Faster steps for Llama-shaped models. One serves only if it agrees with the reference."""

import functools
import logging
from collections.abc import Callable
from typing import TypeVar

import torch
from torch import Tensor

from streaming.engine.step import PlainStep, Step
from streaming.engine.tuned.graphs import CudaRecorder, GraphStep
from streaming.engine.tuned.native import NativeStep
from streaming.engine.tuned.network import UnsupportedError, read_network
from streaming.engine.tuned.torch_step import TorchStep

logger = logging.getLogger(__name__)

# The largest relative error of the probe's logits: well above rounding, well below a fault.
TOLERANCES = {torch.float32: 1e-3, torch.float16: 0.05, torch.bfloat16: 0.2}
INT8_TOLERANCE = 0.2
PROBE_TOKENS = 16

T = TypeVar("T", bound=Step)


def tune(reference: PlainStep, window: int, fast: str) -> Step:
    """Choose the fastest step that `fast` ("auto", "exact" or "off") allows and that works here."""
    if fast == "off":
        return reference
    model, rounding = reference.model, TOLERANCES[reference.model.dtype]
    expected = functools.cache(lambda: _probe(reference, model.config.vocab_size))

    def checked(name: str, build: Callable[[], T], tolerance: float) -> T | None:
        try:
            return _require_agreement(build(), expected(), tolerance)
        except Exception as error:  # Whatever a new library or driver raises, a slower step works.
            reason = error if isinstance(error, UnsupportedError) else repr(error)
            logger.warning("%s is not used, so replies will be slower: %s", name, reason)
            return None

    step = checked("The tuned step", lambda: TorchStep(read_network(model, window)), rounding)
    if step is None:
        return reference
    faster: Step | None = None
    if step.device.type == "cuda":
        faster = checked("The graph", lambda: GraphStep(step, CudaRecorder(step.device)), rounding)
    elif step.device.type == "cpu" and fast == "auto":
        faster = checked("The int8 step", lambda: NativeStep(step.network), INT8_TOLERANCE)
    return faster or step


def _require_agreement(step: T, expected: Tensor, tolerance: float) -> T:
    errors = (_probe(step, expected.shape[1]) - expected).norm(dim=1) / expected.norm(dim=1)
    if not errors.max() <= tolerance:
        raise UnsupportedError(f"its logits differ from the reference's by {errors.max():.1%}")
    return step


def _probe(step: Step, vocabulary: int) -> Tensor:
    """Logits from each kind of read: a batch, a tree, and single tokens."""
    tokens = [(index * 97 + 261) % vocabulary for index in range(PROBE_TOKENS)]
    cache = step.new_cache(PROBE_TOKENS)
    reads = [
        step.read(cache, tokens[:-3], rows=(-3, -2, -1)),
        step.read(cache, tokens[-3:], rows=(1, 2), parents=(-1, 0, 0)),
        *(step.read(cache, [token]) for token in tokens[-3:]),
    ]
    logits = torch.cat(reads)
    return logits - logits.mean(dim=1, keepdim=True)
