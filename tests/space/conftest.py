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
from page.endpoint import Endpoint
from page.wording import WORDS
from tests.space.script import Script
from tests.space.tracker import Tracker

URL = "http://127.0.0.1:1"  # never dialled: every test gives the client a transport of its own


class Tab:
    """Does the page script's part: sends the stored chat with a command, and applies the patch."""

    def __init__(self, handler, **variables):
        def respond(request):
            try:
                return httpx.Response(200, json=handler(json.loads(request.content)))
            except Exception as error:
                return httpx.Response(400, json={"error": str(error)})

        rate = {"LONGPLAY_PAGE_VISITOR_RATE": "100"}
        config = read_config({"LONGPLAY_ENDPOINT_URL": URL} | rate | variables)
        self.bridge = Bridge(config, Endpoint(URL, "", httpx.MockTransport(respond)))
        self.stored = None
        self.form = {}
        self.html = {}
        self.words = WORDS["en"]

    def frames(self, do, stale=False, **fields):
        call = Call(1, Command(do, **fields), self.stored and json.dumps(self.stored), stale)
        return self.bridge.frames(call, self.form, self.words, tab="tab", visitor="ann")

    def do(self, do, **fields):
        async def drain():
            async for frame in self.frames(do, **fields):
                self.html |= frame

        asyncio.run(drain())
        self.report = json.loads(self.html["report"])
        if patch := self.report["patch"]:
            old = self.stored or {"messages": []}
            messages = old["messages"][: patch["keep"]] + patch["add"]
            self.stored = old | patch["set"] | {"messages": messages}
        return self

    def configure(self, **form):
        self.form |= form
        return self.do("configure")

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
        drawn = self.html["history"] + self.html["latest"]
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
    return Tab(script).do("open")


@pytest.fixture
def tracker():
    tracker = Tracker()
    tracker.release.set()
    return tracker


@pytest.fixture
def story(tracker):
    """A tab on an endpoint that judges what it is asked to."""
    return Tab(tracker).do("open")
