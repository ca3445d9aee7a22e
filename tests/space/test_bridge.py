import asyncio
import json
from pathlib import Path

import httpx
import pytest

from page.bridge import CopyMissing
from page.calls import Call, Command
from page.copies import MAX_SECONDS, Copies, Copy
from page.endpoint import Endpoint
from tests.space.conftest import CALL, URL, Tab

FORMAT_1 = Path(__file__).with_name("chat-format-1.json")


def test_a_chat_stored_in_format_1_still_plays(script):
    tab = Tab(script)
    tab.stored = json.loads(FORMAT_1.read_text(encoding="utf-8"))
    assert not tab.do("open").changed
    assert (tab.chat.profile.name, tab.texts[-1], tab.gold) == ("Ann", "Reply 2.", 7)
    assert tab.do("send", text="Still here.").gold == 4


@pytest.mark.parametrize(
    ("change", "words"),
    [({"format": 2}, "a newer version"), ({"messages": [{"role": "user"}]}, "cannot be read")],
)
def test_a_chat_that_cannot_be_read_is_left_alone(tab, change, words):
    tab.stored |= change
    assert not tab.do("open").changed
    assert words in tab.notice


def test_only_what_changed_is_sent_back(tab):
    tab.say(*(f"Line {number}." for number in range(30)))
    patches = [frame["patch"] for frame in tab.received if frame["patch"]]
    assert min(patch["keep"] for patch in patches) == 59
    assert not any("character" in patch["set"] for patch in patches)
    assert tab.transcript.count("<article") == 40


def last_frame(tab, command, **call):
    async def drain():
        return [f async for f in tab.bridge.frames(Call(CALL, command, **call), tab.words, "ann")]

    return asyncio.run(drain())[-1]


def test_parts_on_screen_are_not_sent_again(tab):
    tab.say("One.").do("open")
    drawn = frozenset(part["digest"] for part in tab.received[0]["parts"].values())
    command = Command("lock", name="gold")
    parts = last_frame(tab, command, copy=tab.report["copy"], drawn=drawn)["parts"]
    assert set(parts) == {"header", "panel"}


def test_a_message_with_an_open_editor_stays_drawn(tab):
    tab.say("One.", "Two.")
    editing = (tab.chat.messages[1].id,)
    frame = last_frame(tab, Command("open"), copy=tab.report["copy"], shown=2, editing=editing)
    assert len(frame["turns"]) == 4


def test_a_key_stands_for_one_revision_of_one_chat(tab, script):
    old = tab.say("One.").report["copy"]
    assert last_frame(tab, Command("open"), copy=old)["copy"] == old
    new = last_frame(tab, Command("send", text="Two."), copy=old)["copy"]
    assert len(script.turns[-1]["inputs"]["messages"]) == 4
    assert len(last_frame(tab, Command("open"), copy=new)["turns"]) == 5
    for key in (old, tab.chat.id):
        with pytest.raises(CopyMissing):
            last_frame(tab, Command("open"), copy=key)


def test_copies_are_bounded_by_size_and_age(tab):
    now = 0
    copies = Copies(most=100, clock=lambda: now)
    first, second, third = (copies.keep(Copy(tab.chat, size), None) for size in (60, 60, 101))
    assert (copies.find(first), copies.find(second).chat, third) == (None, tab.chat, None)
    now = MAX_SECONDS + 1
    assert copies.find(second) is None


def interrupt(tab, script, how, do, awaited, **fields):
    """Give a command to an endpoint that says one word and hangs, until a frame has `awaited`."""

    async def play():
        hung, ended = asyncio.Event(), asyncio.Event()

        async def respond(request):
            body = json.loads(request.content)
            if "describe" in body["inputs"]["actions"]:
                return httpx.Response(200, json=script(body))
            if "resume" not in body["inputs"]:
                piece = {"generated_text": "Once", "finish_reason": "paused", "resume": "next"}
                return httpx.Response(200, json=[piece])
            try:
                hung.set()
                await asyncio.Event().wait()
            finally:
                ended.set()

        tab.bridge._endpoint = Endpoint(URL, "", httpx.MockTransport(respond))
        frames = tab.frames(do, **fields)
        async for frame in frames:
            tab.take(frame)
            if awaited in json.dumps(frame):
                break
        await hung.wait()
        if how == "stop":
            assert tab.bridge.stop(CALL)
            async for frame in frames:
                tab.take(frame)
        await frames.aclose()
        await ended.wait()
        tab.bridge._endpoint = working

    working = tab.bridge._endpoint
    asyncio.run(asyncio.wait_for(play(), 60))


@pytest.mark.parametrize("how", ["stop", "leave"])
def test_stopping_or_leaving_ends_the_call_to_the_endpoint(tab, script, how):
    interrupt(tab, script, how, "send", "Once", text="Hi")
    assert (tab.texts[-1], "done" in tab.report) == ("Once", how == "stop")
    assert "This turn did not finish" in tab.transcript
    assert "did not finish" not in tab.do("continue").transcript


def test_continue_that_is_stopped_keeps_the_narration(tab, script):
    tab.configure(narrate=True).say("Hi")
    interrupt(tab, script, "stop", "continue", "Once")
    version = tab.chat.messages[-1].version
    assert (version.text, version.narration) == ("Reply 1.Once", "Rain 1.")


def test_a_model_that_hangs_is_called_slow_beside_what_is_awaited(tab, script, monkeypatch):
    monkeypatch.setattr("page.telling.SLOW_SECONDS", 0.1)
    words = "Still to come: Status, Suggestions. The model is slow"
    interrupt(tab, script, "leave", "send", words, text="Hi")
    assert words in tab.report["wait"]["text"]
