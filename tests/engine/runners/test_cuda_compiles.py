"""Triton needs no GPU to compile, so the kernels are built here for the cards that hosts offer."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest
import torch

from streaming.engine.runners.eager import TorchRunner
from streaming.engine.runners.network import read_network
from tests.engine.runners.helpers import WINDOW, rough_model

triton = pytest.importorskip("triton")

T4_CAPABILITY, T4_SHARED_BYTES = 75, 64 * 1024


@pytest.mark.skipif(torch.cuda.is_available(), reason="Triton would keep these for the real GPU")
def test_every_kernel_builds_for_a_t4_and_fits_its_shared_memory():
    from triton.backends.compiler import GPUTarget

    from streaming.engine.runners.cuda.runner import GraphRunner

    t4 = SimpleNamespace(
        get_current_device=lambda: 0,
        get_current_stream=lambda device: 0,
        get_current_target=lambda: GPUTarget("cuda", T4_CAPABILITY, 32),
    )
    kernels, run = [], triton.JITFunction.run

    def build(function, *arguments, warmup, **options):
        kernels.append(run(function, *arguments, warmup=True, **options))

    model = rough_model("qwen3", layers=1, dtype=torch.float16, head_dim=128, num_key_value_heads=1)
    with (
        patch("triton.runtime.jit.driver", SimpleNamespace(active=t4)),
        patch.object(triton.JITFunction, "run", build),
    ):
        GraphRunner(TorchRunner(read_network(model, WINDOW)), lambda work, _: work, (1, 128))
    assert 0 < max(kernel.metadata.shared for kernel in kernels) <= T4_SHARED_BYTES
