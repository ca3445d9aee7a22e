import asyncio
import base64
import json

import pytest

from page.calls import Call, Command, NewSummary
from tests.space.conftest import Tab
from tests.space.servers import SPACE
from tests.space.teller import Teller


@pytest.fixture
def teller():
    return Teller()


@pytest.fixture
def due(teller):
    return Tab(teller).do("house").say("One.", "Two.", "Three.")


@pytest.fixture
def told(due):
    return keep(due, write(due))


def aside(tab):
    call = Call("1" * 32, Command("summarize"), copy=tab.report["copy"])
    return tab.bridge.frames(call, tab.words, "ann")


async def drain(frames):
    return [frame async for frame in frames]


def write(tab):
    frames = asyncio.run(drain(aside(tab)))
    assert not any(frame.get(key) for frame in frames for key in ("patch", "parts", "copy"))
    return frames[-1].get("summary")


def keep(tab, summary):
    return tab.do("keep_summary", summary=NewSummary(**summary))


def sent(tab, teller):
    tab.say("Next.")
    return teller.turns[-1]["inputs"].get("summary")


def test_a_summary_is_wanted_once_the_endpoint_says_so_and_until_it_is_kept(teller):
    tab = Tab(teller).do("house")
    assert [tab.say(text).report["wants_summary"] for text in "abc"] == [False, False, True]
    assert tab.do("open").report["wants_summary"]
    assert not keep(tab, write(tab)).report["wants_summary"]
    assert 'data-stored="a"' in tab.html["summary"]


def test_every_kind_of_request_carries_it(told, teller):
    teller.bodies.clear()
    told.say("Four.").do("retry").do("continue").do("edit", at=-1, text="So.")
    told.configure(reply=False).say("Five.")
    assert [turn["inputs"]["summary"] for turn in teller.turns] == [
        {"text": "One.", "through": 2}
    ] * 5
    assert write(told)["text"] == "One. Two."


def test_through_counts_the_lines_as_they_are_sent(teller):
    tab = Tab(teller).do("house").configure(narrate=True).say("One.", "Two.", "Three.", "Four.")
    tab.stored["messages"][0]["hidden"] = True
    keep(tab, write(tab.do("open")))
    assert (tab.chat.summary.text, tab.chat.summary.through) == ("One. Two.", 6)
    assert not tab.do("edit", at=5, text="Drei.").chat.summary.is_stale
    assert tab.do("edit", at=4, text="Very well.", narration="Snow.").chat.summary.is_stale


def test_judging_that_ends_before_through_goes_without_it(teller):
    tab = Tab(teller).do("house").configure(status=False).say(*["[gold -1]"] * 14)
    keep(tab, write(tab)).configure(status=True).say("And now?")
    assert ["summary" in turn["inputs"] for turn in teller.turns[-2:]] == [False, True]
    assert tab.gold == 6


def test_turns_played_while_it_was_written_do_not_spoil_it(due, teller):
    summary = write(due)
    assert sent(keep(due.do("retry").say("Four."), summary), teller)["text"] == "One."


@pytest.mark.parametrize(
    ("do", "fields", "anew"),
    [("edit", {"at": 1, "text": "Uno."}, "Uno. Two."), ("delete", {"at": 1}, "Two.")],
)
def test_a_change_before_through_has_it_written_anew(told, teller, do, fields, anew):
    assert told.do(do, **fields).report["wants_summary"]
    assert "no longer sees this summary" in told.html["summary"]
    assert sent(told, teller) is None
    assert sent(keep(told, write(told)), teller)["text"] == anew
    assert "no longer sees" not in told.html["summary"]


def test_undoing_into_it_makes_it_stale(told, teller):
    assert not told.do("undo").do("undo").chat.summary.is_stale
    assert sent(told.do("undo"), teller) is None
    assert keep(told, write(told)).chat.summary is None


def test_no_retry_can_rewrite_a_message_that_it_tells_of(due, teller):
    keep(due.say("Four."), write(due)).do("undo").do("undo").do("delete", at=-1)
    assert due.chat.summary.is_stale
    assert due.do("delete", at=-1).do("retry").report["completed"]


def test_restore_and_a_swipe_back_return_it_to_use(teller):
    tab = Tab(teller).do("house").say("One.")
    teller.says = "Quite."
    tab.do("retry").say("Two.", "Three.", "Four.")
    keep(tab, write(tab))
    assert tab.do("swipe", at=2, step=1).chat.summary.is_stale
    assert not tab.do("swipe", at=2, step=1).chat.summary.is_stale
    assert tab.do("delete", at=0).chat.summary.is_stale
    assert not tab.do("restore").report["wants_summary"]


def test_an_edit_made_while_it_was_written_discards_it(due):
    summary = write(due)
    keep(due.do("edit", at=1, text="Uno."), summary)
    assert (due.chat.summary, due.report["wants_summary"]) == (None, True)


def test_a_correction_made_while_it_was_written_wins_and_is_built_on(told):
    summary = write(told.say("Four."))
    keep(told.do("correct_summary", text="Ann came."), summary)
    assert (told.chat.summary.text, told.report["wants_summary"]) == ("Ann came.", True)
    assert keep(told, write(told)).chat.summary.text == "Ann came. Two."


def test_what_the_visitor_wrote_outlasts_a_summary_written_anew(told):
    told.do("correct_summary", text="<Ann> came.")
    assert "Your last correction" not in told.html["summary"]
    keep(told.do("edit", at=1, text="Uno."), write(told))
    assert told.chat.summary.text == "Uno."
    assert '"by-hand">&lt;Ann&gt; came.' in told.html["summary"]


def test_the_visitor_can_write_the_first_one(due, teller):
    assert sent(due.do("correct_summary", text="Once."), teller) == {"text": "Once.", "through": 0}
    assert due.do("correct_summary", text="x" * 100_001).was_refused


def test_one_that_did_not_fit_says_so_until_it_is_corrected(told):
    assert told.say("Four.").chat.insight.sizes["summary"] == 17
    assert "The story so far</dt><dd>17" in told.html["insight"]
    assert "did not fit" in told.do("correct_summary", text="x" * 200).say("So.").html["summary"]
    assert "did not fit" not in told.do("correct_summary", text="x").html["summary"]


@pytest.mark.parametrize("is_edited", [False, True])
def test_it_travels_in_the_download_and_notices_another_tools_edit(told, teller, is_edited):
    text = told.do("correct_summary", text="Ann came.").do("export").report["download"]["text"]
    text = text.replace('"mes": "One."', '"mes": "Uno."') if is_edited else text
    other = Tab(teller).do("import", file=base64.b64encode(text.encode()).decode())
    assert (other.chat.summary.by_hand, other.chat.summary.is_stale) == ("Ann came.", is_edited)
    assert (sent(other, teller) is None) == is_edited


def test_a_failure_leaves_the_chat_in_play(due, teller):
    teller.summary_fails = True
    assert write(due) is None
    assert due.say("Four.").report["completed"]


def test_its_slices_wait_for_a_turn_of_the_same_chat(due, teller):
    async def play():
        teller.hold()
        turn = due.frames("send", text="Four.")
        await anext(turn)
        summary = asyncio.create_task(drain(aside(due)))
        await asyncio.sleep(0.3)
        assert teller.summary_slices == 0
        teller.finish()
        await drain(turn)
        return (await summary)[-1]["summary"]["text"]

    assert asyncio.run(asyncio.wait_for(play(), 60)) == "One."


def test_pronouns_and_whole_sentences_are_asked_for(due, teller):
    due.configure(pronouns=" she/her ").do("continue").configure(reply=False).say("Four.")
    continued, judged = teller.turns[-2:]
    assert continued["inputs"]["user"] == judged["inputs"]["user"] == {"pronouns": "she/her"}
    assert continued["parameters"]["finish_sentence"] is True
    assert "100 are allowed" in due.configure(pronouns="x" * 101).notice


def test_an_earlier_endpoint_is_sent_none_of_the_new_keys(told, tracker):
    tab = Tab(tracker)
    tab.stored = told.configure(pronouns="she/her").stored
    assert write(tab.say("Four.")) is None
    asked = repr(tracker.bodies)
    assert not [key for key in ("date", "pronouns", "finish_sentence", "summar") if key in asked]


def test_the_real_endpoint_takes_all_that_the_page_sends(tiny_folder, monkeypatch):
    from handler import EndpointHandler

    settings = {"MODEL": str(tiny_folder), "WINDOW": "4096", "EMBEDDER": "off", "FAST": "off"}
    for name, value in settings.items():
        monkeypatch.setenv(f"LONGPLAY_{name}", value)
    tab = Tab(EndpointHandler(str(SPACE.parent)), LONGPLAY_PAGE_REPLY_TOKENS="4")
    line = {"mes": "We walked to the weir and back. " * 4, "send_date": "June 19, 2023 2:20pm"}
    file = "\n".join(json.dumps(line | {"is_user": n % 2 == 0}) for n in range(200))
    tab.do("import", file=base64.b64encode(file.encode()).decode())
    tab.configure(pronouns="she/her", status=False, suggest=False).say("Hello.")
    assert tab.report["wants_summary"]
    assert keep(tab, write(tab)).chat.summary.through > 100
    tab.do("correct_summary", text="Ann came.").say("Hello again.")
    assert tab.chat.insight.sizes["summary"] > 0
    assert tab.do("correct_summary", text="Ann came. " * 900).do("retry").chat.summary.left_out
