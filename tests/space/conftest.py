import asyncio
import html
import json
import re

import httpx
import pytest

from page.bridge import Bridge
from page.calls import Call, Command
from page.chat import load_chat
from page.config import read_config
from page.edits import last_said
from page.endpoint import Endpoint
from page.wording import WORDS
from tests.space.script import Script
from tests.space.tracker import Tracker

URL = "http://127.0.0.1:1"  # never dialled: every test gives the client a transport of its own
CALL = "0" * 32


class Tab:
    """Does the page script's part: sends the stored chat with a command, and applies the frames."""

    def __init__(self, handler, **variables):
        async def respond(request):
            await asyncio.sleep(0)  # as a network would, so that two commands can run at once
            try:
                return httpx.Response(200, json=handler(json.loads(request.content)))
            except Exception as error:
                return httpx.Response(400, json={"error": str(error)})

        rate = {"LONGPLAY_PAGE_VISITOR_RATE": "100"}
        config = read_config({"LONGPLAY_ENDPOINT_URL": URL} | rate | variables)
        self.bridge = Bridge(config, Endpoint(URL, "", httpx.MockTransport(respond)))
        self.stored = None
        self.html = {}
        self.now = None
        self.words = WORDS["en"]

    def frames(self, do, **fields):
        chat = self.stored and json.dumps(self.stored)
        call = Call(CALL, self._command(do, **fields), chat=chat, now=self.now)
        return self.bridge.frames(call, self.words, "ann")

    def _command(self, do, at=None, **fields):
        """A test gives a message's index, or leaves it to the button that the page would draw."""
        if do in ("retry", "continue"):
            at = -1
        elif do == "undo" and at is None:
            at = last_said(self.chat)
        elif do == "restore" and at is None:
            at = self.chat.removed[-1].messages[0].id
        if isinstance(at, int):
            message = self.chat.messages[at]
            at, fields = message.id, {"version": message.chosen} | fields
        return Command(do, at or "", **fields)

    def do(self, do, **fields):
        async def drain():
            return [frame async for frame in self.frames(do, **fields)]

        before, self.received = self.stored, asyncio.run(drain())
        for frame in self.received:
            self.take(frame)
        self.changed = self.stored != before
        return self

    def take(self, frame):
        self.report = frame
        self.html |= {key: part["html"] for key, part in frame["parts"].items()}
        if patch := frame["patch"]:
            old = self.stored or {"messages": []}
            messages = old["messages"][: patch["keep"]] + patch["add"]
            self.stored = old | patch["set"] | {"messages": messages}

    def configure(self, **settings):
        return self.do("configure", settings=settings)

    @property
    def notice(self):
        return self.report["notice"]["text"]

    @property
    def was_refused(self):
        return self.report["notice"]["error"] and not (self.changed or self.report["kept"])

    @property
    def transcript(self):
        return "".join(self.html[key] for key in self.report["turns"])

    @property
    def chat(self):
        return load_chat(json.dumps(self.stored))

    @property
    def texts(self):
        return [message.version.text for message in self.chat.messages]

    @property
    def gold(self):
        return self.chat.status()["gold"]

    @property
    def bag(self):
        return list(self.chat.status()["bag"])

    @property
    def chips(self):
        """The words of each change on the page; in brackets if it has been taken back."""
        drawn = self.transcript
        found = re.findall(r'class="chip".*?aria-pressed="(\w+)".*?<span>(.*?)<', drawn, re.DOTALL)
        return [
            html.unescape(f"({words})" if undone == "true" else words) for undone, words in found
        ]

    def say(self, *texts):
        for text in texts:
            self.do("send", text=text)
        return self


@pytest.fixture
def script():
    return Script()


@pytest.fixture
def tab(script):
    return Tab(script).do("house")


@pytest.fixture
def tracker():
    tracker = Tracker()
    tracker.release.set()
    return tracker


@pytest.fixture
def story(tracker):
    """A tab on an endpoint that judges what it is asked to."""
    return Tab(tracker).do("house")
