"""From a transformers model to a checked native runner, whose weights a later start can map."""

import contextlib
import hashlib
import mmap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor
from tqdm import tqdm

from streaming.engine.runners.base import ModelRunner
from streaming.engine.runners.native.calibration import observing, sample_tokens
from streaming.engine.runners.native.compiler import load_kernels
from streaming.engine.runners.native.packing import Packing
from streaming.engine.runners.native.runner import NativeRunner
from streaming.engine.runners.native.storage import cache_folder, keep, mark_used
from streaming.engine.runners.network import Network, UnsupportedError
from streaming.engine.runners.reference import TransformersRunner

# Mean KL divergence from the reference, by bits: well above rounding, well below a fault.
TOLERANCES = {8: 0.05, 4: 0.3}
_CHECKED_TOKENS, _ROW_STEP, _SEAL_TOKENS, _SEAL_BYTES = 128, 8, 8, 32
_RECIPE = ("calibration.py", "packing.py", "sample.txt")


class DivergenceError(UnsupportedError):
    """The packed model failed its check."""


def build_native(
    model: Any, tokenizer: Any, network: Network, bits: int, files: Sequence[Path] = ()
) -> NativeRunner:
    """With the `files` that `model` came from, its packed weights are kept for the next start."""
    packing = Packing(network, bits, load_kernels())
    file = _file(files, bits) if files else None
    source = _source(files, packing)
    if file and (runner := _reopen(file, packing, source)):
        mark_used(file)
        return runner

    sample = sample_tokens(tokenizer)
    steps = len(network.projections)
    with tqdm(desc=f"Packing at {bits} bits, once", total=2 * steps, disable=not files) as progress:
        with observing(network, progress.update) as calibration:
            expected = _read(TransformersRunner(model), sample)
        array = packing.pack(calibration, progress.update)
    runner = NativeRunner(packing, array)
    got = _read(runner, sample[: min(_CHECKED_TOKENS, len(network.geometry.cos))])
    wanted = expected[: len(got)]
    divergence = (wanted.exp() * (wanted - got)).sum(1).mean()
    if not divergence <= TOLERANCES[bits]:
        raise DivergenceError(f"its predictions differ from the reference's (KL {divergence:.2f})")
    if file:
        keep(file, array.data, _seal(runner, source))
    return runner


def _read(runner: ModelRunner, tokens: Sequence[int]) -> Tensor:
    rows = range(_ROW_STEP - 1, len(tokens), _ROW_STEP)
    return runner.forward_one(runner.new_cache(len(tokens)), tokens, rows).log_softmax(1)


def _file(files: Sequence[Path], bits: int) -> Path:
    """One for each model and width, so that a stale file is replaced and not left beside it."""
    folder = files[0].parent.resolve()
    model = folder.parents[1] if folder.parent.name == "snapshots" else folder  # Any revision.
    place = hashlib.sha256(bytes(model)).hexdigest()[:8]
    return cache_folder() / "weights" / f"{model.name[-100:]}-{place}-int{bits}"


def _source(files: Sequence[Path], packing: Packing) -> bytes:
    """All that the packed weights are made from. A change of config shows in the seal's logits."""
    weights = [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    recipe = [Path(__file__).with_name(name).read_bytes() for name in _RECIPE]
    return repr((weights, recipe, packing.kernels.key)).encode()


def _seal(runner: NativeRunner, source: bytes) -> bytes:
    """A digest of the source, and of logits that every weight has a part in.

    The kernels are exact to the last bit. So the same seal means the same runner that passed the
    check, with no need to run the reference again.
    """
    tokens = range(_SEAL_TOKENS)
    logits = runner.forward_one(runner.new_cache(len(tokens)), tokens, rows=tokens)
    return hashlib.sha256(source + logits.numpy().tobytes()).digest()


def _reopen(file: Path, packing: Packing, source: bytes) -> NativeRunner | None:
    with contextlib.suppress(OSError), file.open("rb") as stream:
        if file.stat().st_size == packing.nbytes + _SEAL_BYTES:
            mapped = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)
            with contextlib.suppress(AttributeError, OSError):  # Only some systems have them.
                mapped.madvise(mmap.MADV_HUGEPAGE)
            runner = NativeRunner(packing, np.frombuffer(mapped, np.uint8))
            if _seal(runner, source) == mapped[-_SEAL_BYTES:]:
                return runner
    return None
