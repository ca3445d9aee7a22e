import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from torch.nn.functional import pad

from streaming.engine.runners.native.layout import GROUP, quantise
from streaming.engine.runners.native.runner import NativeRunner
from streaming.engine.runners.network import read_network
from streaming.engine.runners.reference import TransformersRunner
from tests.engine.runners.helpers import (
    SERVED,
    WINDOW,
    error,
    needs_kernels,
    play,
    reference_of,
    rough_model,
    some_tokens,
)

pytestmark = needs_kernels

SHAPES = {
    "ragged": {"hidden_size": 72, "intermediate_size": 136, "vocab_size": 507, "head_dim": 24},
    "biased": {"attention_bias": True, "mlp_bias": True},
    "ungrouped": {"num_key_value_heads": 4},
    "seven to a group": {"hidden_size": 112, "num_attention_heads": 7, "num_key_value_heads": 1},
    "wide heads": {"head_dim": 128},
}


def native(model):
    return NativeRunner(read_network(model, WINDOW))


def round_to_int8(model):
    """Give the reference the weights that the kernels see, so that only arithmetic differs."""
    for linear in model.modules():
        if isinstance(linear, torch.nn.Linear):
            weight = linear.weight.data
            groups = pad(weight, (0, -linear.in_features % GROUP)).unflatten(1, (-1, GROUP))
            steps, largest = quantise(groups)
            weight.copy_((steps * (largest.float() / 127)).flatten(1)[:, : linear.in_features])
    return model


@pytest.fixture
def threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


@pytest.mark.parametrize(
    ("family", "shape"),
    [pytest.param(family, {}, id=family) for family in SERVED]
    + [pytest.param("llama", shape, id=name) for name, shape in SHAPES.items()],
)
def test_logits_are_the_references_for_the_same_weights(family, shape):
    model = round_to_int8(rough_model(family, **shape))
    assert error(play(native(model)), play(reference_of(model))) < 5e-3


def test_a_weight_moves_by_half_a_step_at_most():
    weight = torch.randn(8, 4, GROUP, generator=torch.Generator().manual_seed(0))
    weight *= torch.tensor([0, 1e-3, 1, 100])[:, None]
    steps, largest = quantise(weight)
    runner = largest.float() / 127
    assert ((steps * runner - weight).abs() <= 0.501 * runner).all()


@pytest.mark.parametrize(("chunk", "count"), [(1, 1), (7, 2), (130, 3)])
def test_logits_do_not_depend_on_chunks_or_threads_to_the_last_bit(threads, chunk, count):
    runner, tokens = native(rough_model("qwen3")), some_tokens(260)
    threads(1)
    whole = runner.forward_one(runner.new_cache(WINDOW), tokens, range(260))
    threads(count)
    cache = runner.new_cache(WINDOW)
    pieces = [tokens[start : start + chunk] for start in range(0, 260, chunk)]
    assert torch.equal(
        torch.cat([runner.forward_one(cache, p, range(len(p))) for p in pieces]), whole
    )


def test_a_read_may_come_from_another_thread():
    runner = native(rough_model())
    with ThreadPoolExecutor() as pool:
        there = pool.submit(runner.forward_one, runner.new_cache(8), [5, 6]).result()
    assert torch.equal(there, runner.forward_one(runner.new_cache(8), [5, 6]))


def test_what_lies_past_the_end_of_the_cache_has_no_influence():
    runner = native(rough_model())
    used = runner.new_cache(WINDOW)
    used.key_store.fill_(torch.nan)
    used.value_store.fill_(torch.nan)
    assert torch.equal(
        runner.forward_one(used, [5, 6, 7]), runner.forward_one(runner.new_cache(3), [5, 6, 7])
    )


@pytest.mark.parametrize("fault", [torch.nan, torch.inf])
def test_quantising_does_not_hide_a_broken_activation(fault):
    model = rough_model()
    model.model.embed_tokens.weight.data[5, 3] = fault
    runner = native(model)
    assert runner.forward_one(runner.new_cache(8), [5, 6]).isnan().all()


@pytest.mark.parametrize(
    ("capacity", "tokens", "parents"),
    [
        (2, [5, 6, 7], None),
        (WINDOW + 1, [5] * (WINDOW + 1), None),
        (8, [], None),
        (8, [5, 6], [-1]),
        (8, [5, 6], [-1, 1]),
        (8, [5, 6], [-1, -2]),
    ],
)
def test_a_read_that_would_leave_its_buffers_is_refused(capacity, tokens, parents):
    runner = native(rough_model())
    cache = runner.new_cache(capacity)
    with pytest.raises(ValueError, match=r"do not fit|each after its parent"):
        runner.forward_one(cache, tokens, parents=parents)
    assert cache.length == 0


def test_another_steps_cache_is_refused():
    model = rough_model()
    with pytest.raises(ValueError, match="another runner"):
        native(model).forward_one(TransformersRunner(model).new_cache(8), [5])


def test_the_float_matrices_can_be_freed():
    network = read_network(rough_model(), WINDOW)
    matrix = weakref.ref(network.layers[0].gate_up.linears[0].weight)
    runner = NativeRunner(network)
    before = runner.forward_one(runner.new_cache(8), [5])
    del network
    gc.collect()
    assert matrix() is None
    assert torch.equal(runner.forward_one(runner.new_cache(8), [5]), before)
