"""Turns one call from the browser into a stream of frames: what to draw, and what to store."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import asdict, replace
from typing import Any, get_args

from page.calls import BlindVerb, Call, Scene
from page.chat import load_chat, make_patch
from page.config import Config
from page.director import Director
from page.endpoint import Endpoint
from page.limits import RateLimit
from page.notices import PageError
from page.views import Painter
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
        scene = Scene(shown=call.shown, note=str(form.get("note") or ""))
        try:
            scene.chat = load_chat(call.chat) if call.chat else None
        except PageError as error:
            scene.notice = error.notice
        projector = _Projector(call, replace(scene), words)
        if scene.notice:
            yield projector.frame(scene, done=True)
            return
        director = Director(self._config, self._endpoint, self._rate, visitor, scene)
        self.stop(tab)
        task = self._running[tab] = asyncio.create_task(_perform(director, call, form))
        try:
            while not (await asyncio.wait([task], timeout=FRAME_SECONDS))[0]:
                if scene != projector.last:
                    yield projector.frame(scene, done=False)
            completed = not task.cancelled() and task.result()
            final = replace(scene, busy=False, waking=None)
            yield projector.frame(final, done=True, completed=completed)
        finally:
            task.cancel()  # the visitor has left, so the owner stops paying
            if self._running.get(tab) is task:
                del self._running[tab]

    def stop(self, tab: str) -> None:
        if task := self._running.get(tab):
            task.cancel()


async def _perform(director: Director, call: Call, form: Mapping[str, Any]) -> bool:
    try:
        if call.stale and call.command.do not in get_args(BlindVerb):
            raise PageError("stale")
        await director.run(call.command, form)
    except PageError as error:
        director.scene.notice = error.notice
        return False
    return True


class _Projector:
    def __init__(self, call: Call, start: Scene, words: Words) -> None:
        self.last = start
        self._call = call
        self._stored = start.chat
        self._painter = Painter(words, call.shelf)
        # The form is the visitor's to type in, and is filled only when it may be out of date.
        outdated = call.stale or call.command.do in ("open", "introduce")
        self._form_of = None if outdated else start.chat

    def frame(self, scene: Scene, *, done: bool, completed: bool = False) -> Frame:
        chat = scene.chat
        frame: Frame = dict(self._painter.changes(scene))
        if chat and (self._form_of is None or self._form_of.id != chat.id):
            self._form_of = chat
            frame |= asdict(chat.profile)
        if scene.note != self.last.note:
            frame["note"] = scene.note
        self.last = replace(scene)
        # Each report stands alone, as Gradio may show the script only the last of a burst. It is a
        # string because Gradio searches dictionaries for files to serve.
        report = {
            "number": self._call.number,
            "done": done,
            "completed": completed,  # neither stopped nor refused
            "busy": scene.busy,
            "id": chat and chat.id,
            "patch": chat and make_patch(self._stored, chat),
            "shown": scene.shown,
            "draft": scene.draft,
            "download": scene.download and asdict(scene.download),
        }
        return frame | {"report": json.dumps(report, ensure_ascii=False)}
