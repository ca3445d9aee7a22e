"""Turns step by step, with no model and no thread: the test plays the loop."""

from dataclasses import replace

import pytest

from streaming.context.template import derive_format
from streaming.context.vocabulary import Vocabulary
from streaming.engine.loading import Engine
from streaming.engine.runners.base import Forward
from streaming.engine.sampling import Sample
from streaming.engine.steps import Emit, MoveKeys, Offload
from streaming.errors import LongplayError
from streaming.service.request import parse_request
from streaming.service.service import Service
from streaming.settings import Settings
from tests.engine.scripted import ScriptedRunner, drive, emitted, perform
from tests.service.conftest import PANEL_CARD, card_with
from tests.service.talk import character, history, user
from tests.tiny import tiny_tokenizer

WINDOW = 512
CHAT = [*history(2), user("Hello")]


@pytest.fixture
def service(request, card_path):
    """Its pool has one slot, or as many as the test's parameter says."""
    slots = getattr(request, "param", 1)
    tokenizer, runner = tiny_tokenizer(), ScriptedRunner(token_budget=32)
    vocabulary = Vocabulary(tokenizer)
    engine = Engine(
        name="scripted",
        device=runner.device,
        window=WINDOW,
        runner=runner,
        tokenizer=tokenizer,
        vocabulary=vocabulary,
        format=derive_format(tokenizer, vocabulary),
        end_tokens=frozenset({tokenizer.eos_token_id}),
        banned_tokens=vocabulary.control - {tokenizer.eos_token_id},
    )
    settings = Settings(
        character=card_path, recall_tokens=0, pool_bytes=slots * WINDOW, max_new_tokens=3
    )
    return Service(engine, settings)


def asking(messages=CHAT, parameters=None, **inputs):
    inputs = {"messages": messages} | inputs
    return parse_request({"inputs": inputs, "parameters": {"seed": 0} | (parameters or {})})


def play(service, *arguments, **inputs):
    """A turn's reply, and its steps."""
    log, turn = [], service.new_turn(asking(*arguments, **inputs))
    return drive(turn.run(), service.engine.runner, log).reply, log


def up_to(kind, service, *arguments, **inputs):
    """A turn that waits at its first step of this `kind`, and that step."""
    steps = service.new_turn(asking(*arguments, **inputs)).run()
    step = next(steps)
    while not isinstance(step, kind):
        step = steps.send(perform(step, service.engine.runner))
    return steps, step


def kinds(log):
    return [type(step) for step in log]


def test_a_reply_is_one_read_and_then_one_decode_for_each_further_token(service):
    reply, log = play(service)
    assert kinds(log) == [MoveKeys, *[Forward, Sample, Emit] * 3]
    prompt, ids = service.prepare(asking()).plan.tokens, [token.id for token in emitted(log)]
    assert ids == [prompt[-1] + 1, prompt[-1] + 2, prompt[-1] + 3]
    reads = [list(step.tokens) for step in log if isinstance(step, Forward)]
    assert reads == [prompt, ids[:1], ids[1:2]]
    assert (reply["finish_reason"], reply["usage"]["generated_tokens"]) == ("length", 3)


def test_a_warm_slice_waits_for_nothing_but_one_decode(service):
    parameters = {"max_seconds": 0}
    first, _ = play(service, CHAT, parameters)
    _, log = play(service, CHAT, parameters, resume=first["resume"])
    assert kinds(log) == [Forward, Sample, Emit]
    assert len(log[0].tokens) == 1


def test_preparing_and_describing_touch_neither_the_runner_nor_the_pool(service):
    service.new_turn(asking(actions=["reply", "narrate", "status"], character=PANEL_CARD))
    _, log = play(service, actions=["describe", "inspect"])
    assert kinds(log) == [Offload]
    assert (service.engine.runner.passes, service.pool.bytes) == ([], 0)


def test_an_eviction_asks_for_time_and_leaves_the_plan_in_the_cache(service):
    messages, evictions = history(0), 0
    for turn in range(24):
        messages += [user(f"I walk to the door {turn}")]
        reply, log = play(service, messages)
        if evicted := reply["usage"]["evicted_tokens"]:
            assert isinstance(log[0], MoveKeys)
            assert 0 < log[0].tokens <= WINDOW - evicted
            evictions += 1
        prompt = service.prepare(asking(messages)).plan.tokens
        assert log[-3].cache.tokens[: len(prompt)] == prompt
        messages += [character("Come in.")]
    assert evictions > 1


def test_a_turn_abandoned_in_mid_read_keeps_the_pieces_that_were_read(service):
    steps, read = up_to(Forward, service)
    service.engine.runner.forward([replace(read, tokens=read.tokens[:20], rows=())])
    steps.close()
    assert play(service)[0]["usage"]["reused_tokens"] == 20


def test_a_turn_abandoned_in_mid_reply_gives_back_a_usable_cache(service):
    up_to(Emit, service)[0].close()
    assert play(service)[0]["usage"]["prefilled_tokens"] == 1


def test_a_turn_that_fails_gives_back_an_empty_cache(service):
    steps, _ = up_to(Sample, service)
    with pytest.raises(LongplayError, match=r"^out_of_memory"):
        steps.throw(MemoryError())
    assert play(service)[0]["usage"]["reused_tokens"] == 0


@pytest.mark.parametrize("service", [2], indirect=True)
def test_a_turn_copies_its_beginning_from_one_that_is_still_running(service):
    steps, _ = up_to(Emit, service)
    reply, log = play(service, [*CHAT[:-1], user("Goodbye")])
    assert reply["usage"]["reused_tokens"] > reply["usage"]["prefilled_tokens"]
    cache = next(steps).cache
    assert cache is not log[-3].cache
    assert cache.tokens == service.prepare(asking()).plan.tokens


def test_the_chat_model_as_tracker_needs_no_memory_beyond_the_pool(service):
    reply, log = play(service, actions=["reply", "status", "suggest"], character=PANEL_CARD)
    assert set(reply["status"]) == {"gold", "mood"}
    assert len({step.cache for step in log if isinstance(step, Forward)}) == 1


def test_no_step_of_a_wide_panel_is_too_large_for_a_pass(service):
    fields = [
        {"name": f"lamp {n}", "type": "choice", "options": [f"lit by {n}", "dark", "dim"]}
        for n in range(64)
    ]
    card = card_with(extensions={"longplay": {"status": fields}})
    _, log = play(service, history(1), actions=["status"], character=card)
    whole = [step for step in log if isinstance(step, Forward) and len(step.rows) > 1]
    assert len(whole) >= len(fields)
    assert max(len(step.tokens) for step in whole) <= service.engine.runner.token_budget
