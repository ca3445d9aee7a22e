"""Turns one call from the browser into a stream of frames: what to draw, and what to store."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import asdict, replace
from typing import Any, get_args

from page.calls import BlindVerb, Call, PageState
from page.chat import load_chat, make_patch
from page.config import Config
from page.controller import Controller
from page.endpoint import Endpoint
from page.limits import RateLimit
from page.notices import PageError
from page.views import Renderer
from page.wording import Words

FRAME_SECONDS = 0.05

# New values by output: a region's HTML, a form field's value, and "report", for the page's script.
Frame = dict[str, Any]


class Bridge:
    def __init__(self, config: Config, endpoint: Endpoint) -> None:
        self._config = config
        self._endpoint = endpoint
        self._rate = RateLimit(config.visitor_rate, config.total_rate)
        self._running: dict[str, asyncio.Task[bool]] = {}  # by tab

    async def frames(
        self, call: Call, form: Mapping[str, Any], words: Words, *, tab: str, visitor: str
    ) -> AsyncIterator[Frame]:
        """The command runs as a task of its own: it can be stopped, and drawing never slows it."""
        state = PageState(shown=call.shown, note=str(form.get("note") or ""))
        try:
            state.chat = load_chat(call.chat) if call.chat else None
        except PageError as error:
            state.notice = error.notice
        frames = _FrameBuilder(call, replace(state), words)
        if state.notice:
            yield frames.build(state, done=True)
            return
        controller = Controller(self._config, self._endpoint, self._rate, visitor, state)
        self.stop(tab)
        task = self._running[tab] = asyncio.create_task(_perform(controller, call, form))
        try:
            while not (await asyncio.wait([task], timeout=FRAME_SECONDS))[0]:
                if state != frames.last:
                    yield frames.build(state, done=False)
            completed = not task.cancelled() and task.result()
            final = replace(state, busy=False, waking=None)
            yield frames.build(final, done=True, completed=completed)
        finally:
            task.cancel()  # the visitor has left, so the owner stops paying
            if self._running.get(tab) is task:
                del self._running[tab]

    def stop(self, tab: str) -> None:
        if task := self._running.get(tab):
            task.cancel()


async def _perform(controller: Controller, call: Call, form: Mapping[str, Any]) -> bool:
    try:
        if call.stale and call.command.do not in get_args(BlindVerb):
            raise PageError("stale")
        await controller.run(call.command, form)
    except PageError as error:
        controller.state.notice = error.notice
        return False
    return True


class _FrameBuilder:
    def __init__(self, call: Call, start: PageState, words: Words) -> None:
        self.last = start
        self._call = call
        self._stored = start.chat
        self._renderer = Renderer(words, call.shelf)
        # The form is the visitor's to type in, and is filled only when it may be out of date.
        outdated = call.stale or call.command.do in ("open", "introduce")
        self._form_of = None if outdated else start.chat

    def build(self, state: PageState, *, done: bool, completed: bool = False) -> Frame:
        chat = state.chat
        frame: Frame = dict(self._renderer.changes(state))
        if chat and (self._form_of is None or self._form_of.id != chat.id):
            self._form_of = chat
            frame |= asdict(chat.profile)
        if state.note != self.last.note:
            frame["note"] = state.note
        self.last = replace(state)
        # Each report stands alone, as Gradio may show the script only the last of a burst. It is a
        # string because Gradio searches dictionaries for files to serve.
        report = {
            "number": self._call.number,
            "done": done,
            "completed": completed,  # neither stopped nor refused
            "busy": state.busy,
            "id": chat and chat.id,
            "patch": chat and make_patch(self._stored, chat),
            "shown": state.shown,
            "draft": state.draft,
            "download": state.download and asdict(state.download),
        }
        return frame | {"report": json.dumps(report, ensure_ascii=False)}
