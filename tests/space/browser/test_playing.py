import pytest
from playwright.sync_api import expect

from tests.serve.live import live
from tests.space.browser.visitor import as_shown
from tests.space.servers import PageServer

pytestmark = pytest.mark.browser


def test_a_whole_turn(visit, model, host):
    ann = visit()
    expect(ann.page.get_by_role("heading", level=1)).to_have_text("Odile")
    expect(ann.page.locator("#header img.portrait")).to_be_visible()
    ann.click("Next version")
    expect(ann.last).to_contain_text("Greeting 2/3")
    expect(ann.last.locator(".action")).to_contain_text("I look up from a map")

    for fold in ("Steer the story", "Who you are", "With each message", "Length and samplers"):
        ann.unfold(fold)
    ann.page.get_by_label("Your name").fill("Ann")
    ann.page.get_by_label("About you").fill("A mapmaker.")
    ann.page.get_by_label("Pinned facts").fill("Ann fears geese.\nAnn has a key.")
    ann.page.get_by_label("Note for the next reply").fill("A bell rings.")
    ann.labelled("Narration").check()
    ann.page.get_by_label("Set the samplers myself").check()
    ann.page.get_by_role("spinbutton", name="Temperature").fill("1.25")
    ann.say("Is that your goose?")

    [turn] = model.turns
    inputs, reply = turn["inputs"], turn["reply"]
    assert inputs["actions"] == ["reply", "narrate", "status", "suggest", "inspect"]
    assert inputs["user"] == {"name": "Ann", "description": "A mapmaker."}
    assert inputs["memory"] == ["Ann fears geese.", "Ann has a key."]
    assert inputs["context"] == "A bell rings."
    assert "I look up from a map" in inputs["messages"][0]["content"]
    assert (turn["parameters"]["temperature"], turn["parameters"]["max_new_tokens"]) == (1.25, 24)
    assert [line["mes"] for line in ann.messages()[2:]] == [turn["text"], reply["narration"]]
    assert ann.status() == as_shown(reply["status"])
    chips = ann.messages()[2]["extra"]["longplay"].get("changes", [])
    assert {c["name"] for c in chips} == {c["name"] for c in reply["changes"]}
    expect(ann.page.locator("#panel")).to_contain_text("Ann's purse")
    expect(ann.last.locator(".voice-over")).to_be_visible()
    expect(ann.page.get_by_label("Note for the next reply")).to_have_value("")

    ann.unfold("What the character sees")
    expect(ann.page.locator("#insight")).to_contain_text("of 4,096 tokens")
    expect(ann.page.locator("#insight")).to_contain_text("Admiral is Odile's grey goose")
    assert ann.page.locator("#insight .odds").text_content().split() == turn["text"].split()

    ann.page.locator(".suggestions button").first.click()
    expect(ann.turns).to_have_count(5)
    ann.settle()
    assert model.turns[1]["inputs"]["messages"][-1]["content"] == reply["suggestions"][0].strip()
    assert "context" not in model.turns[1]["inputs"]
    assert host.sessions[-1] == ann.page.evaluate("sessionStorage['longplay.chat']")


def test_retry_swipe_edit_delete_and_undo(visit, model):
    ann = visit()
    start = ann.status()
    ann.say("One loaf, please.")
    first = ann.texts(), ann.status()
    ann.click("Retry")
    assert ann.texts() != first[0]
    assert model.turns[1]["inputs"] == model.turns[0]["inputs"]
    ann.box.press("ArrowLeft")
    expect(ann.last).to_contain_text("1/2")
    ann.settle()
    assert (ann.texts(), ann.status()) == first

    ann.click("Continue")
    assert ann.messages()[-1]["mes"] == model.turns[0]["text"] + model.turns[2]["text"]

    ann.click("Edit", ann.last)
    ann.last.get_by_label("Message").fill("*She nods.* Three coins.")
    ann.page.keyboard.press("Control+Enter")
    expect(ann.last.locator(".action")).to_have_text("She nods.")
    ann.settle()
    assert model.turns[3]["inputs"]["messages"][-1]["content"] == "*She nods.* Three coins."
    assert ann.status() == as_shown(model.turns[3]["reply"]["status"])

    edited = ann.texts(), ann.status()
    ann.click("Delete", ann.last)
    assert (ann.texts(), ann.status()) == (edited[0][:2], start)
    ann.click("Restore")
    assert (ann.texts(), ann.status()) == edited
    ann.click("Undo")
    assert (ann.texts(), ann.status()) == (edited[0][:1], start)
    expect(ann.box).to_have_value("One loaf, please.")


def test_status_is_edited_and_locked(visit, model):
    ann = visit()
    ann.field("coins").fill("501")
    ann.field("coins").press("Enter")
    expect(ann.notice).to_contain_text("a whole number from 0 to 500")
    expect(ann.field("coins")).to_have_value("501")
    ann.field("coins").press("Escape")
    expect(ann.field("coins")).to_have_value("20")
    ann.field("coins").fill("77")
    ann.field("trust").select_option("devoted")
    ann.click("Lock: User's purse")
    ann.say("I buy the barge.")
    inputs = model.turns[0]["inputs"]
    assert (inputs["status"]["trust"], inputs["locked"]) == ("devoted", ["coins"])
    assert ann.status()["coins"] == "77"


def test_stop_keeps_the_words_so_far_and_what_they_were_written_from(visit, model):
    ann = visit()
    model.hold_after = 8
    ann.type("Tell me about your goose.")
    expect(ann.turns).to_have_count(3)
    assert model.holding.wait(60)
    ann.click("Stop")
    expect(ann.notice).to_have_count(0)
    model.hold_after = None
    model.release.set()
    ann.reload()
    assert ann.messages()[-1]["mes"] == model.turns[0]["text"]
    ann.unfold("What the character sees")
    expect(ann.page.locator("#insight")).to_contain_text("of 4,096 tokens")
    expect(ann.page.locator("#insight")).to_contain_text("Admiral is Odile's grey goose")
    assert ann.page.locator("#insight .odds").text_content().split() == ann.texts()[-1].split()
    del model.turns[1]
    ann.say("Go on.")
    ann.say("And then?")
    assert [turn["inputs"]["judged"] for turn in model.turns] == [1, 1, 5]


def test_a_waking_endpoint_is_waited_for(visit, host):
    host.asleep = True
    ann = visit(wait=False)
    expect(ann.wait).to_contain_text("waking up")
    host.asleep = False
    ann.arrive()

    host.asleep = True
    ann.type("Anyone there?")
    expect(ann.wait).to_contain_text("waking up")
    ann.page.keyboard.press("Escape")
    expect(ann.box).to_have_value("Anyone there?")
    expect(ann.turns).to_have_count(1)

    ann.box.press("Enter")
    expect(ann.wait).to_contain_text("waking up")
    ann.type("Hello?")
    expect(ann.queue).to_contain_text("send “Hello?”")
    host.asleep = False
    expect(ann.turns).to_have_count(5)
    expect(ann.notice).to_have_count(0)


def test_an_error_is_explained_and_the_message_kept(visit, model):
    ann = visit()
    for text, words in [("🦊" * 1900, "more than the character can read"), ("a" * 4001, "4,001")]:
        ann.type(text)
        expect(ann.notice).to_contain_text(words)
        expect(ann.box).to_have_value(text)
    ann.reload()
    expect(ann.turns).to_have_count(1)
    expect(ann.box).to_have_value("a" * 4001)


def test_a_phone_in_chinese(visit, model):
    size = {"width": 375, "height": 667}
    mei = visit(locale="zh-HK", viewport=size, has_touch=True, is_mobile=True, color_scheme="dark")
    mei.box.fill("我們去燈塔吧")
    mei.click("送出")
    expect(mei.turns).to_have_count(3)
    expect(mei.box).to_be_in_viewport(ratio=1)
    assert mei.page.evaluate("document.documentElement.scrollWidth") == 375
    expect(mei.field("coins")).to_be_hidden()
    mei.click("狀態與設定")
    expect(mei.field("coins")).to_be_in_viewport()
    mei.unfold("引導劇情")
    expect(mei.page.get_by_label("給下一則回覆的提示")).to_be_visible()
    mei.page.keyboard.press("Escape")
    expect(mei.page.get_by_role("button", name="狀態與設定")).to_be_focused()


def test_server_sent_events_where_the_server_offers_them(visit, model, tmp_path, monkeypatch):
    service, requests = model.handler.service, []
    begin = service.new_turn
    monkeypatch.setattr(service, "new_turn", lambda r, **k: requests.append(r) or begin(r, **k))
    with live(service) as client:
        server = PageServer(str(client.base_url), tmp_path / "log", LONGPLAY_PAGE_REPLY_TOKENS="24")
        try:
            ann = visit(url=server.url)
            ann.say("Good morning.")
            assert [request.stream for request in requests] == [False, False, True]
            assert as_shown(ann.messages()[-1]["extra"]["longplay"]["status"]) == ann.status()
        finally:
            server.stop()
