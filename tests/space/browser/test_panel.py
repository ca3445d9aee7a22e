"""The panel and its changes, on an endpoint whose verdicts are known."""

import pytest
from playwright.sync_api import expect

from tests.space.browser.visitor import PHONE

pytestmark = pytest.mark.browser


def chips(visitor, undone=False):
    return visitor.page.locator(f".chip[aria-pressed='{str(undone).lower()}']")


def bag(visitor):
    return visitor.status()["bag"]


def test_an_older_change_is_taken_back_for_good(visit):
    ann = visit()
    ann.say("[gold -3] [bag +bread] [doubt +1]")
    ann.say("[gold -5]")
    expect(chips(ann)).to_have_text(["Purse −3", "+ bread", "Purse −5"])
    ann.page.get_by_role("button", name="Take back: Purse −3").dblclick()
    expect(ann.field("gold")).to_have_value("15")
    ann.settle()
    ann.reload()
    bea = visit()
    bea.upload("Import a chat", "bread.jsonl", ann.download())
    for visitor in (ann, bea):
        expect(chips(visitor, undone=True)).to_have_text(["Purse −3"])
        visitor.settle()
        visitor.click("Take back: + bread")
        assert (visitor.status()["gold"], bag(visitor)) == ("15", ["rope"])
        assert "doubt" not in visitor.status()
    assert bea.messages()[-1]["extra"]["longplay"]["status"]["doubt"] == 1


def test_turns_that_are_stopped_or_have_no_reply_count_once(visit, tracker):
    ann = visit()
    tracker.stalls = True
    ann.type("[gold -3]")
    expect(ann.last).to_contain_text("Very well.")
    assert tracker.stalled.wait(60)
    ann.click("Stop")
    tracker.stalls = False
    tracker.release.set()
    assert ann.status()["gold"] == "20"
    ann.say("Fine weather.")
    assert ann.status()["gold"] == "17"

    ann.unfold("With each message")
    ann.page.get_by_role("checkbox", name="Reply").uncheck()
    for text in ("[gold -2]", "Goodbye."):
        ann.type(text)
        expect(ann.last).to_contain_text(text)
        ann.settle()
        assert ann.status()["gold"] == "15"
    ann.click("Get a reply")
    expect(ann.last).to_contain_text("Very well.")
    assert ann.status()["gold"] == "15"


def test_a_list_is_edited_and_locked(visit):
    ann = visit()
    add = ann.page.get_by_label("Add to Bag")
    add.press_sequentially("map\nbrass key\nlamp\n", delay=30)
    expect(ann.page.locator("#panel li")).to_have_count(4)
    ann.settle()
    assert bag(ann) == ["rope", "map", "brass key", "lamp"]
    expect(add).to_be_focused()
    add.press_sequentially("anvil\n")
    expect(ann.notice).to_contain_text("at most 4 items")
    expect(add).to_have_value("anvil")
    add.fill("")

    ann.page.get_by_label("Rename: map").fill("chart")
    ann.page.keyboard.press("Enter")
    ann.settle()
    ann.click("Remove: rope")
    assert bag(ann) == ["chart", "brass key", "lamp"]
    ann.click("Lock: Bag")
    ann.say("[bag -lamp]")
    assert bag(ann) == ["chart", "brass key", "lamp"]


def test_markup_in_items_and_changes_stays_text_on_a_narrow_phone(visit):
    markup = "'\"><img src=e onerror=window.ran=1>${window.ran=1}{{x}}WWWWW"
    mei = visit(locale="zh-CN", **PHONE)
    mei.box.fill(f"[bag +{markup}] [place =<b>quay</b>]")
    mei.click("发送")
    expect(chips(mei)).to_have_text(["Place：<b>quay</b>", f"+ {markup}"])
    mei.settle()
    expect(chips(mei).last).to_be_in_viewport(ratio=1)
    assert bag(mei) == ["rope", markup]
    assert mei.page.locator("#longplay :is(img, .chip b)").count() == 0
    mei.click("状态与设置")
    mei.click(f"移除：{markup}")
    assert bag(mei) == ["rope"]
    assert mei.page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 360]
