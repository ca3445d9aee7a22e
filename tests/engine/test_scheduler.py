"""What goes into each pass, on a runner with no model."""

from unittest.mock import patch

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from streaming.context.vocabulary import Vocabulary
from streaming.engine import scheduler as scheduling
from streaming.engine.runners.base import Forward
from streaming.engine.sampling import Sample, Sampler
from streaming.engine.scheduler import MOVES_PER_READ, Scheduler, Task
from streaming.engine.steps import Emit, MoveKeys, Offload
from streaming.errors import LongplayError
from streaming.parameters import Parameters
from tests.engine.scripted import WIDTH, ScriptedRunner, TokenCache
from tests.tiny import tiny_tokenizer

BUDGET = 8


class Bench:
    """A scheduler, with the events of each turn and the steps that it was asked to offload."""

    def __init__(self, max_running=99, fault=None):
        self.runner, self.offloaded = ScriptedRunner(BUDGET, fault), []
        self.scheduler = Scheduler(
            self.runner, max_running, lambda *call: self.offloaded.append(call)
        )

    def add(self, turn):
        events = []
        self.newest = Task(turn, events.append)
        self.scheduler.add(self.newest)
        return events

    def run(self):
        while self.scheduler.has_work:
            self.scheduler.run_pass()
        return self.runner.passes


def decoding(token, count):
    cache = TokenCache(999)
    for _ in range(count):
        token = int((yield Forward(cache, [token])).argmax())
    return token


def reading(tokens, cache=None, **options):
    logits = yield Forward(cache or TokenCache(999), tokens, **options)
    return logits.argmax(1).tolist()


def test_all_waiting_decodes_share_a_pass_however_many_they_are():
    bench = Bench()
    results = [bench.add(decoding(10 * chat, 3)) for chat in range(2 * BUDGET)]
    assert [len(batch) for batch in bench.run()] == [2 * BUDGET] * 3
    assert results == [[10 * chat + 3] for chat in range(2 * BUDGET)]


@given(st.lists(st.integers(2, 5 * BUDGET), min_size=1, max_size=6))
def test_reads_arrive_whole_and_in_order_and_delay_no_decode(lengths):
    bench, caches = Bench(), [TokenCache(999) for _ in lengths]
    texts = [range(100 + chat, 100 + chat + length) for chat, length in enumerate(lengths)]
    results = [bench.add(reading(*pair)) for pair in zip(texts, caches, strict=True)]
    bench.add(decoding(0, 40))
    passes = bench.run()
    assert [cache.tokens for cache in caches] == [list(text) for text in texts]
    assert results == [[[text.stop]] for text in texts]
    assert [batch[0] for batch in passes] == [[token] for token in range(40)]
    sizes = [size for batch in passes if (size := sum(map(len, batch[1:])))]
    assert sizes[:-1] == [BUDGET] * (len(sizes) - 1)
    assert sizes[-1] <= BUDGET


def test_a_short_read_waits_for_one_piece_of_a_long_one():
    bench = Bench()
    long, short = bench.add(reading([1] * 50 * BUDGET)), bench.add(reading([2, 3]))
    for _ in range(2):
        bench.scheduler.run_pass()
    assert (long, short) == ([], [[4]])


@pytest.mark.parametrize("options", [{"parents": [-1] * 6}, {"rows": (0, -1)}], ids=str)
def test_a_read_that_cannot_be_cut_waits_for_a_pass_with_room(options):
    bench = Bench()
    bench.add(reading([1] * 5))
    bench.add(reading([2] * 6, **options))
    bench.add(reading([3] * 4))
    assert bench.run() == [[[1] * 5], [[2] * 6, [3] * 2], [[3] * 2]]


def test_moving_keys_spends_the_budget_and_the_read_after_it_keeps_its_place():
    def moving(token):
        yield MoveKeys(6 * MOVES_PER_READ)
        yield from reading([token] * 2)

    bench = Bench()
    for token in (1, 2, 3):
        bench.add(moving(token))
    assert bench.run() == [[[1, 1]], [[2, 2]], [[3, 3]]]


def test_a_move_larger_than_any_budget_is_still_made():
    bench = Bench()
    events = bench.add(step for step in [MoveKeys(10**6), Emit("moved")])
    bench.run()
    assert events == ["moved", None]


def test_turns_past_the_limit_wait_in_order():
    bench = Bench(max_running=2)
    for chat, count in enumerate([1, 3, 1, 1]):
        bench.add(decoding(10 * chat, count))
    assert [sorted(batch) for batch in bench.run()] == [[[0], [10]], [[11], [20]], [[12], [30]]]


def test_a_failed_batch_ends_only_the_turn_at_fault():
    bench, cache = Bench(fault=21), TokenCache(999)
    sound, faulty = bench.add(decoding(0, 3)), bench.add(decoding(20, 3))
    read = bench.add(reading(range(100, 130), cache))
    bench.run()
    assert (sound, read, cache.tokens) == ([3], [[130]], list(range(100, 130)))
    assert [type(event) for event in faulty] == [RuntimeError]


def test_a_turn_is_thrown_the_error_of_a_piece_and_the_rest_is_not_read():
    def recovering():
        try:
            yield from reading([1] * BUDGET + [7] + [2] * 2 * BUDGET)
        except RuntimeError:
            return "recovered"

    bench = Bench(fault=7)
    events = bench.add(recovering())
    assert len(bench.run()) == 2
    assert events == ["recovered"]


def sampling(logits, count=1, **parameters):
    sampler = Sampler(Parameters(**parameters), Vocabulary(tiny_tokenizer()), seed="0")
    for _ in range(count):
        yield Forward(TokenCache(1), [0])
        choice = yield Sample(sampler, logits, [])
    return choice.token, sampler.mu


def test_the_tokens_of_a_pass_are_sampled_in_one_call():
    bench = Bench()
    results = [bench.add(sampling(torch.eye(WIDTH)[n], 3, temperature=0)) for n in range(5)]
    with patch.object(scheduling, "sample_together", wraps=scheduling.sample_together) as calls:
        bench.run()
    assert [len(call.args[0]) for call in calls.mock_calls] == [5, 5, 5]
    assert [token for ((token, _),) in results] == list(range(5))


def test_nan_in_one_turns_logits_changes_nothing_for_the_others():
    logits, alone, crowd = torch.linspace(0, 9, WIDTH), Bench(), Bench()
    expected = alone.add(sampling(logits, mirostat=2))
    sound = crowd.add(sampling(logits, mirostat=2))
    broken = crowd.add(sampling(logits * torch.nan))
    alone.run(), crowd.run()
    assert sound == expected
    assert isinstance(broken[0], LongplayError)


def test_a_panic_or_a_failing_callback_ends_only_its_own_turn():
    class Panic(BaseException):
        pass

    def panicking():
        yield from decoding(0, 1)
        raise Panic

    def emitting():
        try:
            yield Emit("lost")
        finally:
            closed.append(True)

    bench, closed = Bench(), []
    panicked = bench.add(panicking())
    bench.scheduler.add(Task(emitting(), lambda event: 1 / 0))
    sound = bench.add(decoding(0, 3))
    bench.run()
    assert (type(panicked[0]), closed, sound) == (Panic, [True], [3])


@pytest.mark.parametrize("turn", [decoding(100, 99), reading([100] * 99)], ids=["decode", "read"])
def test_a_turn_that_is_ended_is_in_no_later_pass_and_frees_its_place(turn):
    bench = Bench(max_running=1)
    ended, task = bench.add(turn), bench.newest
    bench.add(decoding(0, 1))
    bench.scheduler.run_pass()
    for _ in range(2):
        bench.scheduler.end(task, "left")
    assert bench.run()[1:] == [[[0]]]
    assert ended == ["left"]


def test_offloaded_work_keeps_no_other_turn_waiting_and_may_outlive_its_turn():
    def offloading():
        return (yield Offload(list))

    bench = Bench()
    stays, leaves = bench.add(offloading()), bench.add(offloading())
    other = bench.add(decoding(0, 3))
    bench.run()
    assert (stays, leaves, other) == ([], [], [3])
    bench.scheduler.end(bench.offloaded[1][0], "left")
    for task, _ in bench.offloaded:
        bench.scheduler.resume(task, "done")
    assert (stays, leaves) == (["done"], ["left"])


def test_a_second_model_shares_the_passes_and_the_budget():
    bench, other = Bench(), ScriptedRunner()

    def reading():
        return int((yield Forward(TokenCache(99), range(20), runner=other)).argmax())

    chat, update = bench.add(decoding(100, 3)), bench.add(reading())
    assert bench.run() == [[[100]], [[101]], [[102]]]
    assert [len(tokens) for (tokens,) in other.passes] == [BUDGET, BUDGET, 4]
    assert (chat, update) == ([103], [20])
