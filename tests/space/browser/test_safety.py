import base64
import io
import json

import httpx
import pytest
from PIL import Image, PngImagePlugin
from playwright.sync_api import expect

from tests.space.browser.conftest import TOKEN

pytestmark = pytest.mark.browser


def card(**data):
    return json.dumps({"spec": "chara_card_v2", "spec_version": "2.0", "data": data}).encode()


def png_with_card_last(data):
    """As SillyTavern writes them: the card just before IEND."""
    Image.new("RGB", (300, 450), "teal").save(picture := io.BytesIO(), "PNG")
    PngImagePlugin.putchunk(chunk := io.BytesIO(), b"tEXt", b"chara\0" + base64.b64encode(data))
    return picture.getvalue()[:-12] + chunk.getvalue() + picture.getvalue()[-12:]


def test_a_dropped_png_card_plays_and_is_kept(visit, model):
    ann = visit()
    name = ann.page.get_by_role("heading", level=1)
    ann.upload("Load a character card", "notes.png", b"\x89PNG, but not for long")
    expect(ann.notice).to_contain_text("could not be read as a character card")
    ann.settle()

    mira = png_with_card_last(card(name="Mira", first_mes="Mind the stairs, {{user}}."))
    ann.drop("mira.png", mira)
    expect(name).to_have_text("Mira")
    ann.settle()
    ann.reload()
    ann.say("Is the lamp lit?")
    assert model.turns[0]["inputs"]["character"]["data"]["name"] == "Mira"
    assert ann.texts()[0] == "Mind the stairs, User."
    expect(ann.page.locator("#header img.portrait")).to_be_visible()
    ann.click("New chat")
    expect(ann.page.locator("#header img.portrait")).to_be_visible()
    ann.click("Back to the page’s character")
    expect(name).to_have_text("Odile")


def test_markup_stays_text(visit, model, host):
    """Every link points at the test's own host, which would note a fetch."""
    markup = (
        f"""'"></textarea><img src={host.url}/a onerror=window.ran=1>"""
        "<script>window.ran=1</script>"
        f"![b]({host.url}/b) <style>@import '{host.url}/c';</style> ${{window.ran=1}} `$$x$$`"
        '__i18n__{"key":"<img src=d>"}'
    )
    short = "'\"><img src=e onerror=window.ran=1>"
    fields = [
        {"name": short, "label": markup, "type": "choice", "options": [markup, "b"]},
        {
            "name": "mood",
            "label": markup,
            "type": "choice",
            "options": ["calm", short],
            "initial": short,
        },
        {"name": "path", "type": "text", "max_length": 500, "initial": markup},
        {"name": "n", "type": "int", "prefix": short, "unit": short, "max": 9, "initial": 1},
    ]
    data = card(
        name=short,
        first_mes=f'*{markup}* "{markup}"',
        character_book={"entries": [{"keys": ["lamp"], "content": markup, "enabled": True}]},
        extensions={"longplay": {"status": fields}},
        assets=[{"type": "icon", "name": "main", "ext": "png", "uri": f"{host.url}/f"}],
    )
    ann = visit()
    ann.upload("Load a character card", "card.json", data)
    expect(ann.page.get_by_role("heading", level=1)).to_have_text(short)
    ann.settle()
    expect(ann.field("path")).to_have_value(markup)
    expect(ann.field("mood")).to_have_value(short)  # drawn over a list with other options
    ann.click("Lock: path")
    ann.unfold("What the character sees")
    ann.say(f"{short} lamp {markup}")
    assert ann.texts()[1] == f"{short} lamp {markup}"
    expect(ann.page.locator("#insight .note")).to_contain_text("<script>")
    assert ann.page.locator("#longplay :is(img, script, style, a)").count() == 0
    ann.click("Undo")
    ann.click("Restore")
    ann.reload()
    assert ann.texts()[1] == f"{short} lamp {markup}"
    assert ann.page.evaluate("window.ran") is None
    assert host.fetched == []


def test_two_visitors_at_once_see_neither_each_other_nor_the_token(visit, model, host, server):
    ann, bea = visit(), visit(url="about:blank", wait=False)
    requests = []
    bea.page.on("request", lambda request: requests.append(request.url))
    bea.page.goto(server.url)
    bea.arrive()
    host.sessions.clear()
    with host.lock:  # both turns are under way before either is answered
        for visitor, text in [(ann, "Ann's password is teapot."), (bea, "Bea's is walrus.")]:
            visitor.type(text)
            expect(visitor.page.get_by_role("button", name="Stop")).to_be_visible()
    for visitor in (ann, bea):
        expect(visitor.turns).to_have_count(3)
        visitor.settle()

    assert len(set(host.sessions)) == 2
    assert sorted(turn["inputs"]["messages"][-1]["content"][:3] for turn in model.turns) == [
        "Ann",
        "Bea",
    ]
    public = httpx.get(f"{server.url}/config").text + server.log.read_text()
    for visitor, others in [(ann, "walrus"), (bea, "teapot")]:
        seen = public + visitor.page.content() + visitor.download().decode()
        assert not [word for word in (others, TOKEN, host.url, "nineteen years") if word in seen]
    assert all(url.startswith((server.url, "blob:", "data:")) for url in requests)


@pytest.mark.parametrize(
    ("kind", "body", "status"),
    [
        ("text/plain", {"id": "0" * 32, "command": {"do": "house"}}, 415),
        ("application/json", {"id": "0" * 32, "command": {"do": "a private word"}}, 400),
        ("application/json", {"id": "0" * 32, "command": {"do": "open"}, "copy": "guess"}, 409),
    ],
)
def test_a_call_that_is_not_the_pages_own_is_refused(server, tracker, kind, body, status):
    url = f"{server.url}/longplay/command"
    response = httpx.post(url, content=json.dumps(body), headers={"Content-Type": kind})
    assert (response.status_code, tracker.bodies) == (status, [])
    assert "private" not in response.text + server.log.read_text()
