import base64
import json
from itertools import repeat

import pytest

from streaming.errors import LongplayError
from tests.service.conftest import PANEL_CARD, card_with
from tests.service.talk import ask, ask_in_slices, history, saying, user

CHAT = [*history(2), user("Hello")]


def joined(slices):
    return "".join(part["generated_text"] for part in slices)


def forgetful(service):
    """The same replica, restarted before each request."""
    while True:
        for slot in service.pool._idle:
            slot.clear()
        yield service


@pytest.mark.parametrize(
    "parameters",
    [
        {"temperature": 0},
        {"temperature": 1.3, "repetition_penalty": 1.3, "frequency_penalty": 0.5},
        {"mirostat": 1, "mirostat_tau": 3, "mirostat_eta": 0.5},
        {"mirostat": 2, "mirostat_tau": 3, "mirostat_eta": 0.5},
        {"xtc_probability": 0.5, "xtc_threshold": 0.03},
    ],
    ids=str,
)
@pytest.mark.parametrize("replicas", [repeat, forgetful])
def test_joined_slices_equal_the_whole_reply(serve, parameters, replicas):
    whole = ask(serve(), CHAT, parameters)
    slices = ask_in_slices(replicas(serve()), CHAT, parameters)
    assert len(slices) == whole["usage"]["generated_tokens"] > 5
    assert joined(slices) == whole["generated_text"]
    assert slices[-1]["finish_reason"] == whole["finish_reason"]


def test_a_warm_slice_reads_nothing_again(serve):
    slices = ask_in_slices(repeat(serve()), CHAT, context="It rains.")
    assert {part["usage"]["prefilled_tokens"] for part in slices[1:]} == {0}


def test_slices_agree_through_an_eviction_in_mid_reply(serve):
    chat, parameters = [*history(20), user("Hello")], {"max_new_tokens": 120, "temperature": 0}
    whole = ask(serve(window=256), chat, parameters)
    assert whole["usage"]["evicted_tokens"] > 0
    slices = ask_in_slices(repeat(serve(window=256)), chat, parameters)
    assert joined(slices) == whole["generated_text"]


@pytest.mark.parametrize("first", ["reply", "continue"])
def test_several_actions_resume_in_slices(serve, first):
    chat = CHAT if first == "reply" else CHAT[:-1]
    inputs = {
        "character": PANEL_CARD,
        "actions": ["suggest", "status", "narrate", first, "inspect"],
    }
    whole = ask(serve(window=1024), chat, **inputs)
    slices = ask_in_slices(repeat(serve(window=1024)), chat, **inputs)
    assert joined(slices) == whole["generated_text"]
    for key in ("narration", "status", "suggestions", "spans", "finish_reason"):
        assert slices[-1][key] == whole[key]


def test_slices_with_no_seed_keep_to_the_one_first_drawn(serve):
    slices = ask_in_slices(repeat(serve()), CHAT, {"seed": None, "details": True})
    (seed,) = {part["details"]["seed"] for part in slices}
    assert joined(slices) == ask(serve(), CHAT, {"seed": seed})["generated_text"]


@pytest.mark.parametrize("limit", range(1, 13))
def test_no_character_is_split_by_a_slice_or_a_length_limit(serve, limit):
    service, parameters = serve(), {"max_new_tokens": limit}
    with saying(service, "灯塔 🦊"):
        text = joined(ask_in_slices(repeat(service), CHAT, parameters))
        assert text == ask(service, CHAT, parameters)["generated_text"]
    assert "灯塔 🦊".startswith(text)
    assert limit < 12 or text == "灯塔 🦊"


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"draft": [10**6]},
        {"draft": [-1]},
        {"draft": [3]},  # <|im_start|>
        {"draft": [50] * 24},
        {"mu": 1e300},
        {"done": ["status"]},
        {"start": 99},
        {"status": {"gold": 1}},
        {"suggestions": ["a", "b", "c"]},
    ],
    ids=str,
)
def test_a_tampered_cursor_is_refused(serve, change):
    service = serve()
    cursor = json.loads(base64.urlsafe_b64decode(ask(service, CHAT, {"max_seconds": 0})["resume"]))
    forged = base64.urlsafe_b64encode(json.dumps(cursor | change).encode()).decode()
    with pytest.raises(LongplayError, match=r"^bad_cursor"):
        ask(service, CHAT, resume=forged)


def test_a_cursor_serves_only_its_own_request(serve):
    service = serve()
    cursor = ask(service, CHAT, {"max_seconds": 0})["resume"]
    for messages, parameters, inputs in [
        ([*CHAT[:-1], user("Goodbye")], {}, {"resume": cursor}),
        (CHAT, {"temperature": 2}, {"resume": cursor}),
        (CHAT, {}, {"resume": cursor, "context": "New"}),
        (CHAT, {}, {"resume": cursor, "memory": ["New"]}),
        (CHAT, {}, {"resume": cursor, "character": card_with(post_history_instructions="Sing.")}),
        (CHAT, {}, {"resume": cursor[:-9]}),
        (CHAT, {}, {"resume": "燈"}),
    ]:
        with pytest.raises(LongplayError, match=r"^bad_cursor"):
            ask(service, messages, parameters, **inputs)
    assert ask(service, CHAT, resume=cursor)["finish_reason"] != "paused"


@pytest.mark.parametrize("length", [70, 110])
def test_slices_agree_when_a_narration_reaches_the_windows_end(serve, length):
    chat, parameters = [*history(30), user("Hello there")], {"max_new_tokens": length}
    one, other = (serve(reserve=200, discard=16) for _ in range(2))
    whole = ask(one, chat, parameters, actions=["reply", "narrate"])
    slices = ask_in_slices(repeat(other), chat, parameters, actions=["reply", "narrate"])
    assert slices[-1]["narration"] == whole["narration"]
