"""Whatever a visitor typed or set stays until they change it."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

NOTE, FACTS = "Note for the next reply", "Pinned facts, one a line"


def test_boxes_outlast_a_reload_and_stay_with_their_chat(visit, tracker):
    ann = visit()
    ann.say("First chat.")
    ann.unfold("Steer the story")
    ann.box.fill("Half a thou")
    ann.labelled(NOTE).fill("A bell")
    ann.labelled(FACTS).fill("Ann has a k")
    ann.reload()
    boxes = [ann.box, ann.labelled(NOTE), ann.labelled(FACTS)]
    typed = ["Half a thou", "A bell", "Ann has a k"]
    assert [box.input_value() for box in boxes] == typed
    ann.click("New chat")
    assert [box.input_value() for box in boxes] == ["", "", ""]
    ann.open("First chat.")
    ann.settle()
    assert [box.input_value() for box in boxes] == typed
    ann.say("Hello.")
    inputs = tracker.turns[-1]["inputs"]
    assert (inputs["context"], inputs["memory"]) == ("A bell", ["Ann has a k"])


def test_an_editor_stays_open_whatever_else_is_done(visit):
    ann = visit()
    ann.say("One.")
    ann.click("Edit", ann.turns.nth(1))
    editor = ann.page.locator(".user.editing textarea")
    editor.fill("Uno")
    ann.say("Two.")
    ann.click("Delete", ann.turns.first)
    ann.click("Edit", ann.last)
    ann.last.get_by_label("Message").fill("Mended.")
    ann.click("Save", ann.last)
    ann.reload()
    expect(editor).to_have_value("Uno")
    ann.click("Save")
    assert (ann.texts(), editor.count()) == (["Uno", "Very well.", "Two.", "Mended."], 0)


def test_what_is_done_offline_is_applied_on_coming_back(visit, tracker):
    ann = visit()
    ann.unfold("Steer the story")
    ann.page.context.set_offline(True)
    ann.press("Edit")
    ann.last.get_by_label("Message").fill("Mended.")
    ann.press("Save")
    ann.labelled(FACTS).fill("A key.")
    ann.labelled(NOTE).fill("A bell.")
    expect(ann.queue.first).to_contain_text("When the connection is back: save the edit")
    ann.page.context.set_offline(False)
    ann.settle()
    ann.say("Hello.")
    inputs = tracker.turns[0]["inputs"]
    told = inputs["messages"][0]["content"], inputs["memory"], inputs["context"]
    assert told == ("Mended.", ["A key."], "A bell.")


def test_what_is_typed_while_the_model_wakes_is_used(visit, tracker, host):
    host.asleep = True
    ann = visit(wait=False)
    expect(ann.wait).to_contain_text("waking up")
    ann.type("Anyone there?")
    expect(ann.queue).to_contain_text("Anyone there?")
    ann.unfold("Who you are")
    ann.labelled("Your name").fill("Ann")
    ann.labelled("About you").fill("A mapmaker.")
    host.asleep = False
    expect(ann.turns).to_have_count(3)
    ann.settle()
    assert tracker.turns[0]["inputs"]["user"] == {"name": "Ann", "description": "A mapmaker."}


def test_send_starts_the_chat_that_a_first_visit_could_not(visit, host):
    host.stop()
    try:
        ann = visit(wait=False)
        expect(ann.notice).to_contain_text("cannot be reached")
        ann.type("Anyone there?")
        expect(ann.box).to_have_value("Anyone there?")
    finally:
        host.start()
    ann.box.press("Enter")
    expect(ann.turns).to_have_count(3)
    assert ann.said() == ["Anyone there?"]


def test_undo_hands_back_message_and_note_and_restore_takes_them_again(visit):
    ann = visit()
    ann.unfold("Steer the story")
    ann.labelled(NOTE).fill("A bell.")
    ann.say("One.")
    ann.say("Two.")
    ann.click("Undo")
    ann.click("Undo")
    assert (ann.box.input_value(), ann.labelled(NOTE).input_value()) == ("One.\nTwo.", "A bell.")
    ann.click("Lock: Purse")
    ann.reload()
    ann.click("Restore what was removed (2)")
    ann.click("Restore what was removed (1)")
    assert (ann.said(), ann.box.input_value()) == (["One.", "Two."], "")


def test_typing_that_ends_where_it_began_does_not_hide_the_next_value(visit):
    ann = visit()
    ann.field("gold").click()
    ann.field("gold").press("1")
    ann.field("gold").press("Backspace")
    ann.say("[gold -3]")
    assert ann.status()["gold"] == "17"
