"""The reminder, pronouns, dates, and the parameters that shape a reply's text."""

from itertools import repeat

import pytest

from streaming.errors import LongplayError
from tests.service.conftest import card_with
from tests.service.talk import ask, ask_in_slices, character, history, saying, user

ASKED = [*history(1), user("Well?")]


@pytest.fixture(scope="module")
def service(serve):
    return serve(window=4096)


def seen(service, **inputs):
    spans = ask(service, ASKED, actions=["inspect"], **inputs)["spans"]
    return {span["kind"]: span["text"] for span in spans}


@pytest.mark.parametrize(
    ("prompt", "reminds"), [("", True), ("{{original}} Be brief.", True), ("Narrate.", False)]
)
def test_a_cards_own_system_prompt_takes_the_place_of_the_reminder(service, prompt, reminds):
    spans = seen(service, character=card_with(system_prompt=prompt))
    assert ("Mira" in spans.get("instruction", "")) == reminds


def test_the_reminder_gives_way_in_a_small_window(serve):
    assert "instruction" not in seen(serve(window=256), character=card_with(system_prompt=""))


@pytest.mark.parametrize(
    ("question", "reminds"),
    [("Where is my kayak?", False), ("Will you write a poem on my kayak?", True)],
)
def test_recalls_advice_takes_the_place_of_the_reminder(serve, question, reminds):
    past = [user("My kayak is in the barn."), *history(600), user(question)]
    service = serve(window=4096, recall_tokens=512)
    spans = ask(service, past, character=card_with(system_prompt=""), actions=["inspect"])["spans"]
    assert any("barn" in span["text"] for span in spans)
    (instruction,) = (span["text"] for span in spans if span["kind"] == "instruction")
    assert ("Stay in the story" in instruction) == reminds


def test_pronouns_join_the_sink(service):
    sink = seen(service, user={"name": "Ann", "pronouns": "she/\nher"})["sink"]
    assert "Ann's pronouns: she/ her" in sink


@pytest.mark.parametrize("date", ["2026-03-02", "2026-03-02T18:30:05.120Z", "20260302T1830", None])
def test_a_date_changes_nothing_in_the_window(service, date):
    dated = [message | {"date": date} for message in ASKED]
    assert ask(service, dated)["generated_text"] == ask(service, ASKED)["generated_text"]


def test_a_date_in_another_spelling_is_refused_by_its_place(service):
    with pytest.raises(LongplayError, match=r"messages.0.date.*ISO 8601"):
        ask(service, [user("Hi") | {"date": "3/2/2026"}])


def test_a_reply_at_its_limit_ends_on_a_sentence_whole_or_in_slices(service):
    said = "Come in. Sit down. And then " + "the door " * 40
    options = {"finish_sentence": True, "max_new_tokens": 40}
    with saying(service, said):
        whole, slices = ask(service, ASKED, options), ask_in_slices(repeat(service), ASKED, options)
    assert (whole["generated_text"], whole["finish_reason"]) == ("Come in. Sit down.", "length")
    assert "".join(each["generated_text"] for each in slices) == "Come in. Sit down."


def test_a_banned_phrase_never_appears_whole_or_in_slices(service):
    options = {"banned_strings": ["THE DOOR"], "max_new_tokens": 12}
    with saying(service, "At the door, the door, the door, the door, the door, the door."):
        text = ask(service, ASKED, options)["generated_text"]
        slices = ask_in_slices(repeat(service), ASKED, options)
    assert text.startswith("At the")
    assert "the door" not in text.lower()
    assert "".join(each["generated_text"] for each in slices) == text


def test_a_continuation_cannot_finish_a_banned_phrase(service):
    messages, options = [*ASKED, character("At the")], {"max_new_tokens": 5}
    with saying(service, " door, the door, the door."):
        free = ask(service, messages, options, actions=["continue"])
        bound = ask(
            service, messages, options | {"banned_strings": "the door"}, actions=["continue"]
        )
    assert free["generated_text"].startswith(" door")
    assert not bound["generated_text"].startswith(" door")
