"""Every message is judged once, however its turn ended."""

import base64
import json
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.space.conftest import Tab
from tests.space.tracker import EDIT, Tracker

PAY = "I pay. [gold -3]"


@contextmanager
def cut_short(tracker):
    tracker.stalls = True
    yield
    tracker.stalls = False


def judged(tracker):
    return [turn["inputs"].get("judged") for turn in tracker.turns]


def test_the_greeting_is_reflected_and_narration_counts_as_a_message(story, tracker):
    story.configure(narrate=True).say(PAY, PAY).do("retry")
    assert (judged(tracker), story.gold) == ([1, 4, 4], 14)


def test_an_earlier_release_is_not_sent_the_key():
    tracker = Tracker(max_unjudged=None)
    story = Tab(tracker).do("house").say(PAY).configure(reply=False).say(PAY).do("retry")
    assert (judged(tracker), story.gold) == ([None] * 3, 14)
    assert story.chips == ["Purse −3"] * 2


@pytest.mark.parametrize("then", [(), ("Fine weather.",)])
def test_a_payment_without_a_reply_counts_once(story, then):
    assert story.configure(reply=False).say(PAY).gold == 17
    assert story.say(*then).gold == 17
    assert story.do("retry").gold == 17
    assert story.do("retry").gold == 17
    assert story.configure(reply=True).say("Goodbye.").gold == 17
    assert story.chips == ["Purse −3"]


def test_a_turn_that_ends_before_its_status_counts_with_the_next(story, tracker):
    with cut_short(tracker):
        assert story.say(PAY).gold == 20
    assert story.say(PAY).gold == 14
    assert story.do("retry").gold == 14
    assert story.say("Goodbye.").gold == 14


def test_what_continue_adds_is_counted_even_if_it_is_cut_short(story, tracker):
    story.say(PAY)
    tracker.says = " A tip. [gold -1]"
    assert story.do("continue").gold == 16
    with cut_short(tracker):
        story.do("continue")
    tracker.says = "Goodbye."
    assert story.say("Goodbye.").gold == 15


def test_an_edit_replaces_what_its_turn_changed(story, tracker):
    assert story.say(PAY).do("retry").do("edit", at=1, text="[gold -5]").gold == 15
    assert story.do("swipe", at=2, step=1).say("Goodbye.").gold == 15
    with cut_short(tracker):
        story.do("edit", at=3, text="[gold -1]")
    assert story.say("Goodbye.").gold == 14


def test_with_the_status_off_the_panel_stands_still_and_later_catches_up(story, tracker):
    story.say(PAY).configure(status=False)
    assert story.do("continue").do("edit", at=2, text="Thanks.").say(PAY).gold == 17
    assert judged(tracker)[1:] == [None] * 3
    assert story.configure(status=True).say("Goodbye.").gold == 14


def test_what_came_before_a_value_set_by_hand_is_not_charged_on_top_of_it(story, tracker):
    with cut_short(tracker):
        story.say("[gold -3] [day +1] [bag +bread]")
    story.do("set", name="gold", text="17").do("set", name="bag", text="map").say("[gold -1]")
    assert (story.gold, story.bag) == (16, ["rope", "map", "bread"])
    assert story.chat.status()["day"] == 2


def imported(lines):
    return base64.b64encode("\n".join(map(json.dumps, lines)).encode()).decode()


@pytest.mark.parametrize("most", [200, 7])
def test_no_more_is_left_unjudged_than_the_endpoint_takes(most):
    lines = [
        {"mes": "[doubt +1]", "is_user": n % 2 == 0, "is_system": n == 398} for n in range(400)
    ]
    story = Tab(Tracker(most)).do("import", file=imported(lines)).say(PAY, PAY)
    # Room is left for the new message, the reply and its narration.
    assert (story.gold, story.chat.status()["doubt"]) == (14, most - 3)


def test_a_long_backlog_is_judged_in_whole_exchanges_and_a_failure_keeps_what_is_done(tracker):
    def failing_once(body):
        tracker.stalls = len(tracker.turns) == 2
        return tracker(body)

    lines = [{"mes": "[doubt +1]", "is_user": n % 3 == 0} for n in range(60)]
    story = Tab(failing_once).do("import", file=imported(lines)).say(PAY)
    assert (len(story.texts), story.chat.status()["doubt"]) == (60, 21)
    assert (story.say(PAY).gold, story.chat.status()["doubt"]) == (17, 60)
    assert judged(tracker) == [0, 21, 21, 42]


MOVES = ["send", "aside", "retry", "continue", "edit", "undo", "swipe"]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(MOVES), st.booleans()), max_size=8))
def test_the_panel_is_the_sum_of_the_story_on_screen_however_it_was_played(moves):
    tracker = Tracker()
    tracker.release.set()
    story = Tab(tracker).do("house").say("Hello.")
    for number, (move, stalls) in enumerate(moves, 1):
        tracker.stalls, tracker.says = stalls, f"[doubt +{100 * number}]"
        last = len(story.texts) - 1
        if move in ("send", "aside"):
            story.configure(reply=move == "send").say(f"[doubt +{number}]")
        elif last:
            said = max(i for i, m in enumerate(story.chat.messages) if m.role == "user")
            story.do(move, at=said if move == "edit" else last, step=1, text=f"[doubt -{number}]")
    tracker.stalls = False
    story.configure(reply=True).say("Goodbye.")
    edits = EDIT.findall("".join(story.texts[1:]))
    assert story.chat.status()["doubt"] == sum(int(sign + amount) for _, sign, amount in edits)
