from itertools import repeat

import pytest

from streaming.errors import LongplayError
from streaming.service.request import parse_request
from tests.service.talk import (
    ask,
    ask_in_slices,
    cached_text,
    character,
    history,
    saying,
    user,
)

SAID = "I walk to the door, and I walk to the door again, and then I knock on the door."


@pytest.fixture
def service(serve):
    return serve(window=1024)


def summary(text, through=2):
    return {"text": text, "through": through}


def prepared(service, messages, **inputs):
    return service.prepare(parse_request({"inputs": {"messages": messages, **inputs}}))


def play(service, messages, **inputs):
    """One more turn, with a reply that is long enough to prove who got it."""
    messages.append(user(f"And then {len(messages)}?"))
    with saying(service, SAID):
        reply = ask(service, messages, {"max_new_tokens": 99}, **inputs)
    messages.append(character(reply["generated_text"]))
    return reply


def test_one_is_due_once_enough_has_left_the_window_and_no_more_after_it_is_made(service):
    assert not ask(service, history(3), actions=["inspect"])["summary_due"]
    messages = history(90)
    assert ask(service, messages, actions=["inspect"])["summary_due"]
    with saying(service, "Ann came in."):
        made = ask(service, messages, actions=["summarize"])["summary"]
    assert made == summary("Ann came in.", prepared(service, messages).view.start)
    assert not ask(service, messages, actions=["inspect"], summary=made)["summary_due"]


def test_with_nothing_new_the_old_one_comes_back_and_the_model_rests(service):
    reply = ask(service, history(3), actions=["summarize"], summary=summary("Mine."))
    assert (reply["summary"], reply["usage"]["prefilled_tokens"]) == (summary("Mine."), 0)


@pytest.mark.parametrize("turns", [50, 5000])
def test_the_prompt_has_the_old_summary_and_both_ends_of_any_backlog(service, turns):
    recap = prepared(service, history(turns), summary=summary("Ann knocked.", 21)).recap
    plan = recap.plan()
    text = service.engine.vocabulary.text_of(plan.tokens)
    last = history(turns)[recap.result("x").through - 1]["content"]
    assert all(part in text for part in ("Ann knocked.", "User: I walk to the door 10\n", last))
    assert "door 9\n" not in text
    assert plan.size + recap.tokens <= service.engine.window


def test_a_blank_one_covers_nothing(service):
    recap = prepared(service, history(50), summary=summary(" ", 21)).recap
    assert "Who goes there?" in service.engine.vocabulary.text_of(recap.plan().tokens)


def test_the_longest_that_is_written_fits_when_it_is_sent_back(service):
    with saying(service, "the door " * 400):
        made = ask(service, history(90), actions=["summarize"])["summary"]
    spans = ask(service, history(90), actions=["inspect"], summary=made)["spans"]
    assert [span["kind"] for span in spans[:2]] == ["sink", "summary"]


def test_a_new_one_is_spliced_in_and_the_window_is_not_read_again(service):
    messages = history(90)
    play(service, messages)
    for text in ("Ann came.", "Ann came in, and went to the door.", "Ann came in, and", "Gone."):
        ask(service, messages, actions=["summarize"])
        usage = play(service, messages, summary=summary(text))["usage"]
        assert usage["prefilled_tokens"] < 80 < 400 < usage["reused_tokens"]
        assert usage["prefilled_tokens"] + usage["reused_tokens"] == usage["context_tokens"]
        assert cached_text(service).count("so far") == cached_text(service).count(text + "]") == 1


def test_it_can_be_replaced_after_a_retry(service):
    messages = history(90)
    for _ in range(2):
        play(service, messages, summary=summary("Ann came."))
    assert play(service, messages[:-2], summary=summary("Gone."))["usage"]["reused_tokens"] > 400


def test_tokens_that_saw_a_summary_serve_nobody_who_lacks_it_and_its_reply(service):
    messages = history(90)
    play(service, list(messages), summary=summary("The key is under the pot."))
    sink = prepared(service, messages).view.sink
    assert play(service, messages, summary=summary("The"))["usage"]["reused_tokens"] == len(sink)


def test_summarising_after_a_reply_keeps_the_chats_cache(service):
    messages = history(90)
    assert play(service, messages, actions=["reply", "summarize"])["summary"]["text"]
    assert play(service, messages)["usage"]["prefilled_tokens"] < 40


def test_a_summary_can_be_written_in_slices(service):
    with saying(service, "Ann came in."):
        *paused, last = ask_in_slices(repeat(service, 99), history(90), actions=["summarize"])
    assert len(paused) > 2
    assert last["summary"]["text"] == "Ann came in."


def test_the_window_never_goes_back_for_a_summary(service):
    starts = [
        [prepared(service, history(turns), **given).view.start for turns in range(20, 70)]
        for given in ({}, {"summary": summary("A")}, {"summary": summary("the door " * 20)})
    ]
    assert starts[1] == starts[2] == sorted(starts[1]) != starts[0]
    assert all(plain <= beside for plain, beside in zip(starts[0], starts[1], strict=True))


def test_one_that_is_too_long_is_left_out_with_a_reason(service):
    reply = play(service, history(3), summary=summary("the door " * 400))
    [note] = reply["notes"]
    assert (note["kind"], note["used"]) == ("summary", False)


def test_one_that_runs_past_the_chat_is_refused(service):
    with pytest.raises(LongplayError, match=r"^bad_request: the summary is through 8"):
        ask(service, history(3), summary=summary("Ann came.", 8))
