import asyncio
import json
from pathlib import Path

import httpx
import pytest

from page.endpoint import Endpoint
from tests.space.conftest import URL, Tab

FORMAT_1 = Path(__file__).with_name("chat-format-1.json")


def test_a_chat_stored_in_format_1_still_plays(script):
    tab = Tab(script)
    tab.stored = json.loads(FORMAT_1.read_text(encoding="utf-8"))
    assert tab.do("open").report["patch"] is None
    assert (tab.html["name"], tab.texts[-1], tab.gold) == ("Ann", "Reply 2.", 7)
    assert tab.do("send", text="Still here.").gold == 4


@pytest.mark.parametrize(
    ("change", "words"),
    [({"format": 2}, "a newer version"), ({"messages": [{"role": "user"}]}, "cannot be read")],
)
def test_a_chat_that_cannot_be_read_is_left_alone(tab, change, words):
    tab.stored |= change
    assert tab.do("open").report["patch"] is None
    assert words in tab.html["notice"]


def test_a_stale_tab_may_send_but_not_point_at_a_message(tab):
    assert tab.do("delete", at=0, stale=True).report["patch"] is None
    assert len(tab.do("send", text="Hi", stale=True).texts) == 3


def test_only_what_changed_is_sent_back(tab):
    for number in range(30):
        tab.do("send", text=f"Line {number}.")
    patch = tab.report["patch"]
    assert (patch["keep"], len(patch["add"]), "character" in patch["set"]) == (59, 2, False)
    assert (tab.html["history"] + tab.html["latest"]).count("<article") == 40


@pytest.mark.parametrize("how", ["stop", "leave"])
def test_stopping_or_leaving_ends_the_call_to_the_endpoint(tab, script, how):
    async def play():
        ended = asyncio.Event()

        async def respond(request):
            body = json.loads(request.content)
            if "describe" in body["inputs"]["actions"]:
                return httpx.Response(200, json=script(body))
            if "resume" not in body["inputs"]:
                piece = {"generated_text": "Once", "finish_reason": "paused", "resume": "next"}
                return httpx.Response(200, json=[piece])
            try:
                await asyncio.Event().wait()
            finally:
                ended.set()

        tab.bridge._endpoint = Endpoint(URL, "", httpx.MockTransport(respond))
        frames = tab.frames("send", text="Hi")
        while "Once" not in (frame := await anext(frames)).get("latest", ""):
            pass
        if how == "stop":
            tab.bridge.stop("tab")
            frame = await anext(frames)
        await frames.aclose()
        await asyncio.wait_for(ended.wait(), 30)
        return json.loads(frame["report"])

    report = asyncio.run(play())
    assert report["patch"]["add"][-1]["versions"] == [{"text": "Once"}]
    assert report["done"] == (how == "stop")
