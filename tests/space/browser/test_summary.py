"""The story so far is written between turns, and never at the cost of a reply or a correction."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.space.teller import Teller

pytestmark = pytest.mark.browser


@pytest.fixture
def teller(host, tracker):
    host.handler = Teller()
    return host.handler


def begin(visit, **options):
    ann = visit(**options)
    ann.unfold("The story so far")
    for text in ("One.", "Two.", "Three."):
        ann.say(text)
    return ann, ann.labelled("The story so far")


def wait_until(visitor, condition):
    for _ in range(600):
        if condition():
            return
        visitor.page.wait_for_timeout(100)
    pytest.fail("it did not happen")


def test_a_visitor_chats_on_while_it_is_written_and_then_corrects_it(visit, teller):
    teller.may_summarise.clear()
    ann, box = begin(visit, timezone_id="Pacific/Marquesas")
    wait_until(ann, lambda: teller.summarised)
    ann.say("Four.")
    teller.may_summarise.set()
    expect(box).to_have_value("One.")
    assert len(teller.summarised) == 1

    teller.may_summarise.clear()
    ann.say("Five.")
    wait_until(ann, lambda: len(teller.summarised) == 2)
    box.fill("Ann came.")
    ended = []  # The page stops reading at the last frame, so the call can end in either way.
    ann.page.on("requestfinished", lambda request: ended.append(request))
    ann.page.on("requestfailed", lambda request: ended.append(request))
    teller.may_summarise.set()
    wait_until(ann, lambda: any("summarize" in (request.post_data or "") for request in ended))
    expect(box).to_have_value("Ann came.")
    box.blur()
    expect(box).to_have_value("Ann came. Two. Three.")
    ann.settle()
    ann.reload()
    ann.unfold("Who you are")
    ann.labelled("Your pronouns").fill("she/her")
    ann.say("Six.")
    inputs = teller.turns[-1]["inputs"]
    assert inputs["summary"] == {"text": "Ann came. Two. Three.", "through": 6}
    assert inputs["user"] == {"pronouns": "she/her"}
    written = datetime.fromisoformat(inputs["messages"][-1]["date"])
    assert written.utcoffset() == -timedelta(hours=9, minutes=30)
    assert abs(written - datetime.now(UTC)) < timedelta(minutes=5)


def test_a_failed_one_is_silent_and_a_stale_one_is_written_anew(visit, teller):
    teller.summary_fails = True
    ann, box = begin(visit)
    wait_until(ann, lambda: teller.summarised)
    ann.page.wait_for_timeout(500)
    assert (len(teller.summarised), ann.notice.count()) == (1, 0)
    teller.summary_fails = False
    ann.say("Four.")
    expect(box).to_have_value("One. Two.")

    teller.may_summarise.clear()
    ann.turns.nth(1).hover()
    ann.click("Delete", ann.turns.nth(1))
    expect(box).to_have_accessible_description(
        "An earlier message has changed, so the character no longer sees this summary. "
        "A new one will take its place; what you wrote yourself is kept."
    )
    teller.may_summarise.set()
    expect(box).to_have_value("Two.")
    expect(ann.notice).to_contain_text("Message deleted.")
