"""Each test runs twice: with real graphs on CUDA, and on the CPU with a tape that acts like one."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from streaming.engine.runners.choice import choose_runner
from streaming.engine.runners.eager import TorchRunner
from streaming.engine.runners.graphs import CudaRecorder, GraphRunner
from streaming.engine.runners.network import read_network
from streaming.engine.runners.reference import TransformersRunner
from tests.engine.runners.helpers import WINDOW, error, play, reference_of, rough_model, some_tokens

TOLERANCES = {"cpu": 1e-4, "cuda": 0.02}
NEEDS_THE_HOST = {"item", "is_nonzero", "_local_scalar_dense", "nonzero", "lift_fresh"}


class Tape(TorchDispatchMode):
    """Like a CUDA graph, replays operations on the same memory and runs none of the Python."""

    def __init__(self, work):
        super().__init__()
        self.calls = []
        with self:
            work()

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        assert operation.overloadpacket.__name__ not in NEEDS_THE_HOST
        result = operation(*args, **(kwargs or {}))
        self.calls.append((operation, args, kwargs or {}, result))
        return result

    def __call__(self):
        for operation, args, kwargs, result in self.calls:
            again = operation(*args, **kwargs)
            for old, new in zip(tree_leaves(result), tree_leaves(again), strict=True):
                if isinstance(old, torch.Tensor) and old.data_ptr() != new.data_ptr():
                    old.copy_(new)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def device(request):
    return request.param


def build(device, family="llama"):
    """A model, its graph runner, and a list that grows with each recording."""
    dtype = torch.float16 if device == "cuda" else torch.float32
    model = rough_model(family, dtype=dtype).to(device)
    recorder = CudaRecorder(model.device) if device == "cuda" else Tape
    recordings = []

    def record(work):
        recordings.append(recorder(work))
        return recordings[-1]

    return model, GraphRunner(TorchRunner(read_network(model, WINDOW)), record), recordings


@pytest.mark.parametrize("family", ["llama3", "qwen2", "qwen3", "phi3-partial"])
def test_two_graphs_serve_a_chat_through_eviction_and_retry(device, family):
    model, runner, recordings = build(device, family)
    assert error(play(runner), play(reference_of(model))) < TOLERANCES[device]
    assert len(recordings) == 2


def test_chats_that_take_turns_keep_their_own_graphs(device):
    model, runner, recordings = build(device)
    chats = [some_tokens(12, seed) for seed in range(3)]
    caches = [runner.new_cache(WINDOW) for _ in chats]
    rounds = [
        [
            runner.forward_one(cache, [chat[index]])
            for cache, chat in zip(caches, chats, strict=True)
        ]
        for index in range(12)
    ]
    reference = TransformersRunner(model)
    for chat, got in zip(chats, zip(*rounds, strict=True), strict=True):
        wanted = reference.forward_one(reference.new_cache(12), chat, range(12))
        assert error(torch.cat(got), wanted) < TOLERANCES[device]
    assert len(recordings) == len(chats)


def test_nan_left_by_a_failed_turn_does_not_spread(device):
    _, runner, _ = build(device)
    cache = runner.new_cache(WINDOW)
    wanted = runner.forward_one(cache, [5])
    cache.key_store.fill_(torch.nan)
    cache.value_store.fill_(torch.nan)
    cache.truncate(0)
    assert torch.equal(runner.forward_one(cache, [5]), wanted)


def test_a_graph_recorded_on_one_thread_replays_on_another(device):
    _, runner, _ = build(device)
    cache = runner.new_cache(WINDOW)
    with ThreadPoolExecutor() as pool:
        wanted = pool.submit(runner.forward_one, cache, [5]).result()
    cache.truncate(0)
    assert torch.equal(runner.forward_one(cache, [5]), wanted)


def test_a_full_cache_takes_no_more(device):
    _, runner, _ = build(device)
    cache = runner.new_cache(1)
    runner.forward_one(cache, [5])
    with pytest.raises(ValueError, match="do not fit"):
        runner.forward_one(cache, [6])


@pytest.mark.cuda
def test_graphs_are_chosen_on_cuda():
    model = rough_model("qwen3", dtype=torch.float16, head_dim=128).cuda()
    assert isinstance(choose_runner(TransformersRunner(model), WINDOW, "auto"), GraphRunner)


@pytest.mark.cuda
def test_a_reply_waits_for_the_device_once_a_token(make_service):
    service = make_service(rough_model(dtype=torch.float16).cuda())

    def waits_and_tokens(limit):
        parameters = {"max_new_tokens": limit, "seed": 0, "stop_at_user": False}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            torch.cuda.set_sync_debug_mode("warn")
            try:
                [reply] = service.answer({"inputs": "Hello.", "parameters": parameters})
            finally:
                torch.cuda.set_sync_debug_mode("default")
        waits = sum("synchronizing" in str(warning.message) for warning in caught)
        return waits, reply["usage"]["generated_tokens"]

    waits_and_tokens(40)  # Recording waits too.
    (few_waits, few), (more_waits, more) = waits_and_tokens(2), waits_and_tokens(40)
    assert 0 < more_waits - few_waits <= more - few
