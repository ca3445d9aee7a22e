"""The loop's thread: what runs on it, what does not, and how it ends."""

import threading
from queue import SimpleQueue

import pytest
import torch

from streaming.engine.loop import AbandonedError, Loop
from streaming.engine.runners.base import Forward
from streaming.engine.steps import Emit, offload
from tests.engine.scripted import ScriptedRunner, TokenCache


@pytest.fixture
def loop():
    loop = Loop(ScriptedRunner(), max_running=2)
    yield loop
    loop.close()


def outcome(loop, turn):
    events = SimpleQueue()
    with loop.submit(turn, events.put):
        return events.get(timeout=60)


def where():
    yield Forward(TokenCache(1), [0])
    return threading.current_thread(), torch.is_inference_mode_enabled()


def endless(closed_on):
    try:
        yield Emit("started")
        while True:
            yield Forward(TokenCache(1), [0])
    finally:
        closed_on.put(threading.current_thread())


def test_every_turn_runs_on_one_thread_which_alone_is_in_inference_mode(loop):
    ((thread, is_inference),) = {outcome(loop, where()) for _ in range(3)}
    assert thread is not threading.current_thread()
    assert is_inference
    assert not torch.is_inference_mode_enabled()


def test_other_turns_run_while_work_is_offloaded(loop):
    gate, events = SimpleQueue(), SimpleQueue()
    with loop.submit(offload(gate.get), events.put):
        assert outcome(loop, where())
        gate.put("done")
        assert events.get(timeout=60) == "done"


def test_an_error_in_offloaded_work_is_the_turns_own(loop):
    assert isinstance(outcome(loop, offload(lambda: 1 / 0)), ZeroDivisionError)


def test_leaving_the_block_closes_the_turn_on_the_loops_thread(loop):
    closed_on = SimpleQueue()
    assert outcome(loop, endless(closed_on)) == "started"
    assert closed_on.get(timeout=60) is outcome(loop, where())[0]


def test_closing_tells_running_and_waiting_turns_and_ends_the_thread():
    loop, running, waiting = Loop(ScriptedRunner(), max_running=1), SimpleQueue(), SimpleQueue()
    thread, _ = outcome(loop, where())
    with loop.submit(endless(SimpleQueue()), running.put), loop.submit(where(), waiting.put):
        assert running.get(timeout=60) == "started"
        loop.close()
        assert {type(each.get_nowait()) for each in (running, waiting)} == {AbandonedError}
    assert not thread.is_alive()
    with pytest.raises(AbandonedError):
        outcome(loop, where())
