import json

import pytest
from playwright.sync_api import expect

from tests.space.browser.visitor import as_shown

pytestmark = pytest.mark.browser


def said(visitor):
    return visitor.page.locator(".turn.user .words").all_text_contents()


def test_named_chats_outlast_a_reload(visit):
    ann = visit()
    ann.page.get_by_label("What are you called?").fill("Ann")
    ann.say("To the market.")
    market = ann.texts(), ann.status()
    ann.click("New chat")
    ann.say("To the harbour.")
    ann.page.get_by_label("Name of this chat").fill("The harbour run")
    ann.box.fill("Half a thou")
    ann.settle()

    ann.reload()
    entries = ann.page.locator("#shelf .entry b")
    expect(entries).to_have_text(["The harbour run", "To the market."])
    expect(ann.box).to_have_value("Half a thou")
    ann.unfold("Who you are")
    expect(ann.page.get_by_label("Your name")).to_have_value("Ann")
    assert said(ann) == ["To the harbour."]

    ann.page.on("dialog", lambda dialog: dialog.accept())
    ann.page.get_by_label("Delete this chat").first.click()
    expect(entries).to_have_text(["To the market."])
    assert (ann.texts(), ann.status()) == market


def test_an_old_tab_carries_on_after_both_servers_restart(visit, model, host, server, load_handler):
    ann = visit()
    lines = [f"Line {number}." for number in range(1, 7)]
    for line in lines[:5]:
        ann.say(line)
    status = ann.status()

    server.stop()
    host.stop()
    model.handler = load_handler()
    host.start()
    server.start()
    ann.say(lines[5])
    assert said(ann) == lines
    assert as_shown(model.turns[5]["inputs"]["status"]) == status

    server.stop()
    ann.type("Still there?")
    expect(ann.notice).to_contain_text("did not answer")
    expect(ann.box).to_have_value("Still there?")
    with ann.page.expect_navigation():  # Gradio reloads the page once it has reconnected
        server.start()
    ann.arrive()
    assert said(ann) == lines
    expect(ann.box).to_have_value("Still there?")


def test_a_stale_tab_never_overwrites_newer_turns(visit, model):
    first = visit()
    first.say("One.")
    # A tab that the browser has frozen hears nothing from the others.
    first.page.context.add_init_script("window.BroadcastChannel = class { postMessage() {} }")
    stale = visit(beside=first)
    first.say("Two.")
    stale.click("Undo")
    expect(stale.notice).to_contain_text("changed in another tab")
    assert said(stale) == ["One.", "Two."]

    first.say("Three.")
    stale.type("Four.")
    expect(stale.turns).to_have_count(9)
    stale.settle()
    first.reload()
    assert said(first) == ["One.", "Two.", "Three.", "Four."]


def test_two_tabs_writing_at_once_both_keep_their_turns(visit, model, host):
    first = visit()
    second = visit(beside=first)
    host.asleep = True
    first.type("From the first.")
    expect(first.notice).to_contain_text("waking up")
    second.page.get_by_label("Name of this chat").fill("Renamed")
    second.box.click()
    expect(second.page.locator("#shelf .entry b")).to_have_text("Renamed")
    second.settle()
    host.asleep = False

    expect(first.notice).to_contain_text("Both were kept")
    expect(first.turns).to_have_count(3)
    for tab in (first, second):
        expect(tab.page.locator("#shelf .entry b")).to_have_text(["From the first. (2)", "Renamed"])


def test_full_storage_is_told_and_the_download_offered(visit, server):
    full = visit(url="about:blank", wait=False)
    devtools = full.page.context.new_cdp_session(full.page)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": server.url, "quotaSize": 1})
    full.page.goto(server.url)
    full.arrive()
    full.say("Keep this.")
    full.say("And this.")
    expect(full.notice).to_contain_text("storage is full")
    lines = [json.loads(line) for line in full.download("#notice").split(b"\n")[1:]]
    assert [line["mes"] for line in lines if line["is_user"]] == ["Keep this.", "And this."]

    devtools.send("Storage.overrideQuotaForOrigin", {"origin": server.url})
    full.say("Room again.")
    expect(full.notice).to_have_count(0)
    full.reload()
    assert said(full) == ["Keep this.", "And this.", "Room again."]


def test_a_jsonl_round_trip_keeps_swipes_and_status(visit):
    ann = visit()
    ann.unfold("With each message")
    ann.page.get_by_label("Narration").check()
    ann.say("One loaf, please.")
    first = ann.texts(), ann.status()
    ann.click("Retry")
    data = ann.download()

    bea = visit()
    bea.upload("Import a chat", "loaf.jsonl", data)
    expect(bea.notice).to_contain_text("Chat imported")
    bea.settle()
    assert (bea.texts(), bea.status()) == (ann.texts(), ann.status())
    assert bea.download() == data
    bea.click("Previous version", bea.last)
    assert (bea.texts(), bea.status()) == first


def test_a_long_chat_shows_its_end_and_sends_all(visit, model):
    lines = [{"name": "Ann", "is_user": n % 2 == 0, "mes": f"Line {n}."} for n in range(2000)]
    ann = visit()
    ann.upload("Import a chat", "long.jsonl", "\n".join(map(json.dumps, lines)).encode())
    expect(ann.last).to_contain_text("Line 1999.")
    expect(ann.last).to_be_in_viewport()
    ann.click("Show earlier messages (1,960)")
    expect(ann.turns).to_have_count(80)
    ann.unfold("With each message")
    ann.page.get_by_role("checkbox", name="Status").uncheck()  # or its backlog is judged first
    ann.type("Line 2000.")
    expect(ann.page.locator("[data-index='2001']")).to_be_in_viewport()
    assert len(model.turns[0]["inputs"]["messages"]) == 2001
