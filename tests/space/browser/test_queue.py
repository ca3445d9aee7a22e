"""No click is ignored, whatever this tab or another is doing."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def begin_turn(visitor, tracker, text):
    """Its words arrive, and it goes on until `tracker.finish()`."""
    tracker.hold()
    tracker.says = f"You said {text}"
    visitor.type(text)
    expect(visitor.last).to_contain_text(tracker.says)


def test_a_note_and_a_lock_during_a_reply_count_afterwards_even_after_a_reload(visit, tracker):
    ann = visit()
    ann.unfold("Steer the story")
    note = ann.labelled("Note for the next reply")
    note.fill("A bell.")
    begin_turn(ann, tracker, "One.")
    note.fill("A knock.")
    ann.press("Lock: Purse")
    for typed in ("5", "6", "5"):
        ann.field("gold").fill(typed)
        ann.field("gold").press("Enter")
    expect(ann.queue).to_contain_text(["change a lock", *["change the status"] * 3])
    expect(ann.last.locator(".interrupted")).to_be_hidden()
    tracker.finish()
    ann.settle()
    begin_turn(ann, tracker, "Two.")
    inputs = tracker.turns[-1]["inputs"]
    assert (inputs["context"], inputs["locked"]) == ("A knock.", ["gold"])
    assert inputs["status"]["gold"] == 5

    ann.press("Lock: Bag")
    ann.type("Three.")
    expect(ann.queue).to_have_count(2)
    ann.reload()
    expect(ann.labelled("Lock: Bag")).to_have_attribute("aria-pressed", "true")
    assert (ann.said(), ann.box.input_value()) == (["One.", "Two."], "Three.")


def test_a_double_click_sends_and_enter_applies_a_checkbox(visit, tracker):
    ann = visit()
    ann.unfold("With each message")
    ann.labelled("Narration").press("Enter")
    tracker.hold()
    ann.box.fill("Hello.")
    send = ann.page.locator("#send").bounding_box()
    ann.page.mouse.click(send["x"] + 20, send["y"] + 20)
    expect(ann.last).to_contain_text("Very well.")
    ann.page.mouse.click(send["x"] + 20, send["y"] + 20, click_count=2)
    tracker.finish()
    expect(ann.last.locator(".voice-over")).to_have_text("Rain.")
    assert ann.said() == ["Hello."]


def test_files_and_other_chats_wait_in_view_for_a_reply(visit, tracker):
    ann = visit()
    ann.say("Old chat.")
    ann.click("New chat")
    begin_turn(ann, tracker, "Busy chat.")
    ann.drop("nia.json", b'{"name": "Nia"}')
    expect(ann.queue).to_have_count(1)
    ann.upload("Import a chat", "letters.txt", b'{"mes": "From a file."}')
    expect(ann.queue).to_have_count(2)
    ann.remove("Old chat.")
    ann.press("New chat")
    ann.open("Busy chat.")
    ann.type("Still here.")
    waiting = ["Still here.", "nia.json", "letters.txt", "Old chat.", "start a chat", "Busy chat."]
    expect(ann.queue).to_contain_text(waiting)
    ann.press("Cancel", ann.queue.nth(4))
    tracker.finish()
    ann.settle()
    expect(ann.chats).to_have_text(["letters", "Untitled chat", "Busy chat."])
    assert ann.said() == ["Busy chat.", "Still here."]


def test_a_failure_stays_told_when_a_waiting_change_is_applied(visit, tracker):
    ann = visit()
    begin_turn(ann, tracker, "One.")
    ann.press("Lock: Purse")
    ann.type("Two.")
    tracker.stalls = True
    tracker.release.set()
    tracker.finish()
    ann.settle()
    expect(ann.labelled("Lock: Purse")).to_have_attribute("aria-pressed", "true")
    expect(ann.notice).to_contain_text("could not answer")
    expect(ann.last.get_by_text("This turn did not finish.")).to_be_visible()
    expect(ann.box).to_have_value("Two.")


def test_another_tab_waits_to_rename_or_delete_a_chat_that_is_in_play(visit, tracker):
    first = visit()
    first.say("One.")
    second = visit(beside=first)
    begin_turn(first, tracker, "Two.")
    second.labelled("Name of this chat").fill("Renamed")
    second.box.click()
    expect(second.queue).to_contain_text("When another tab is done")
    tracker.finish()
    for tab in (first, second):
        expect(tab.chats).to_have_text(["Renamed"])
        expect(tab.last).to_contain_text("You said Two.")

    begin_turn(first, tracker, "Three.")
    first.box.fill("Unsent.")
    second.remove("Renamed")
    expect(second.queue).to_contain_text("When another tab is done")
    tracker.finish()
    expect(first.notice).to_contain_text("deleted in another tab")
    first.box.press("Enter")
    expect(first.notice.last).to_contain_text("That was not done")
    for tab in (first, second):
        expect(tab.chats).to_have_text(["Untitled chat"])
    first.page.reload()
    expect(first.box).to_have_value("Unsent.")
    first.click("New chat", first.notice)
    assert (first.said(), first.box.input_value()) == ([], "Unsent.")
    assert len(tracker.turns) == 3


def test_a_frozen_tab_without_locks_never_overwrites_newer_turns(visit, tracker):
    first = visit()
    first.say("One.")
    first.page.context.add_init_script(
        "window.BroadcastChannel = class { postMessage() {} }; delete Navigator.prototype.locks"
    )
    stale = visit(beside=first)
    first.say("Two.")
    stale.click("Undo")
    expect(stale.notice).to_contain_text("had changed")
    assert stale.said() == ["One.", "Two."]

    begin_turn(first, tracker, "Three.")
    stale.click("Lock: Purse")
    tracker.finish()
    expect(first.notice).to_contain_text("had changed")
    first.reload()
    assert (first.said(), first.chats.count()) == (["One.", "Two.", "Three."], 1)
    expect(first.labelled("Lock: Purse")).to_have_attribute("aria-pressed", "true")


def test_a_new_character_is_asked_about_and_the_message_kept(visit, tracker):
    ann = visit()
    tracker.house = {"name": "Tom"}
    ann.type("Hello.")
    ann.click("Carry on with Tom")
    ann.click("Send")
    expect(ann.page.locator(".turn h3")).to_have_text(["Mira", "You", "Tom"])
