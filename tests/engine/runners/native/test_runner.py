import gc
import random
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from streaming.engine.runners.base import Forward
from streaming.engine.runners.reference import TransformersRunner
from tests.engine.runners.helpers import (
    WINDOW,
    native_of,
    needs_kernels,
    rough_model,
    some_tokens,
    some_tree,
)

pytestmark = needs_kernels


@pytest.fixture
def threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


@pytest.mark.parametrize("bits", [4, 8])
@pytest.mark.parametrize(("chunk", "count"), [(1, 1), (7, 2), (130, 3)])
def test_logits_do_not_depend_on_chunks_or_threads_to_the_last_bit(threads, bits, chunk, count):
    runner, tokens = native_of(rough_model("qwen3"), bits), some_tokens(260)
    threads(1)
    whole = runner.forward_one(runner.new_cache(WINDOW), tokens, range(260))
    threads(count)
    cache = runner.new_cache(WINDOW)
    pieces = [tokens[start : start + chunk] for start in range(0, 260, chunk)]
    assert torch.equal(
        torch.cat([runner.forward_one(cache, p, range(len(p))) for p in pieces]), whole
    )


@pytest.mark.parametrize("seed", range(4))
def test_logits_are_the_same_alone_and_in_a_crowd_to_the_last_bit(seed):
    runner, dice = native_of(rough_model(), 4), random.Random(seed)
    alone, together = ([runner.new_cache(WINDOW) for _ in range(9)] for _ in range(2))
    for _ in range(5):
        reads = []
        for chat in dice.sample(range(9), dice.randint(2, 9)):
            count = dice.choice([1, 1, 1, 5, 70])
            rows = dice.choices(range(-count, count), k=dice.randint(0, 3))
            parents = some_tree(count, seed) if dice.random() < 0.2 else None
            reads.append((chat, some_tokens(count, dice.random()), rows, parents))
        crowd = runner.forward([Forward(together[chat], *read) for chat, *read in reads])
        for (chat, *read), got in zip(reads, crowd, strict=True):
            assert torch.equal(got, runner.forward_one(alone[chat], *read))


def test_a_read_may_come_from_another_thread():
    runner = native_of(rough_model())
    with ThreadPoolExecutor() as pool:
        there = pool.submit(runner.forward_one, runner.new_cache(8), [5, 6]).result()
    assert torch.equal(there, runner.forward_one(runner.new_cache(8), [5, 6]))


@pytest.mark.parametrize("fault", [torch.nan, torch.inf])
def test_a_broken_activation_shows_in_its_own_chat_and_leaves_no_trace(fault):
    model = rough_model()
    model.model.embed_tokens.weight.data[5, 3] = fault
    runner = native_of(model)
    wanted = runner.forward_one(runner.new_cache(3), [6, 7, 8])
    broken, beside = runner.new_cache(WINDOW), runner.new_cache(WINDOW)
    bad, good = runner.forward([Forward(broken, [5] * 69 + [6]), Forward(beside, [6, 7, 8])])
    assert bad.isnan().all()
    assert torch.equal(good, wanted)
    broken.reset()
    assert torch.equal(runner.forward_one(broken, [6, 7, 8]), wanted)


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
    runner = native_of(rough_model())
    cache = runner.new_cache(capacity)
    with pytest.raises(ValueError, match=r"do not fit|each after its parent"):
        runner.forward_one(cache, tokens, parents=parents)
    assert cache.length == 0


@pytest.mark.parametrize(
    "ranges", [[range(9)], [range(4, 6), range(2)], [range(-1, 2)], [range(99, 101)]]
)
def test_a_copy_that_would_leave_its_buffers_is_refused(ranges):
    runner = native_of(rough_model())
    with pytest.raises(ValueError, match=r"do not fit|must ascend"):
        runner.new_cache(8).keep(ranges, runner.new_cache(100))


def test_another_runners_cache_is_refused():
    model = rough_model()
    for other in (TransformersRunner(model), native_of(rough_model(layers=1))):
        with pytest.raises(ValueError, match="another runner"):
            native_of(model).forward_one(other.new_cache(8), [5])


def test_the_float_matrices_can_be_freed():
    model = rough_model()
    matrix, runner = weakref.ref(model.model.layers[0].mlp.up_proj.weight), native_of(model)
    before = runner.forward_one(runner.new_cache(8), [5])
    del model
    gc.collect()
    assert matrix() is None
    assert torch.equal(runner.forward_one(runner.new_cache(8), [5]), before)
