"""One replica: a model, its pool of caches, and the turns that run on them."""

import math
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import torch

from streaming.engine.embedder import DEFAULT_EMBEDDER, Embedder
from streaming.engine.fields import json_processor
from streaming.engine.loading import Engine, load_engine
from streaming.errors import LongplayError
from streaming.service import report
from streaming.service.actions import Actions
from streaming.service.cursor import open_cursor
from streaming.service.events import Answer, Event, Token
from streaming.service.pool import Pool
from streaming.service.request import Inputs, Request, parse_request
from streaming.service.scene import Scene, Stage
from streaming.service.status import StatusTracker
from streaming.service.turn import Turn
from streaming.settings import Settings, load_settings
from streaming.story.characters import hosted_card
from streaming.story.recall import Recall
from streaming.story.status import parse_panel

_REPLIES = ("reply", "continue")


class Service:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self.engine = engine
        self.settings = settings
        embedder = None
        if settings.recall_tokens and settings.embedder != "off":
            embedder = Embedder(settings.embedder or DEFAULT_EMBEDDER, engine.device)
        self._stage = Stage(engine, settings, Recall(engine.vocabulary.count, embedder))
        self._stage.set(Inputs(actions=("describe",)))  # A card that cannot play fails the load.
        self._tracker = StatusTracker(engine)
        self.pool = Pool(engine, settings.pool_bytes)
        # Re-entrant, as the garbage collector may close an abandoned turn inside another's step.
        self._lock = threading.RLock()

    @classmethod
    def load(cls, root: Path, **overrides: Any) -> Self:
        settings = load_settings(root, **overrides)
        parse_panel(hosted_card(settings).longplay.get("status"))  # Fail before the long download.
        return cls(load_engine(settings), settings)

    def answer(self, body: object) -> list[dict[str, Any]]:
        """The handler's whole job."""
        began = time.perf_counter()
        request = parse_request(body)
        if request.stream:
            raise LongplayError(
                "stream_unsupported",
                "this host cannot stream; use max_seconds and resume, or `longplay serve`",
            )
        events = self._guarded(self._run(request, None, None, began))
        return [event.reply for event in events if isinstance(event, Answer)]

    def stream(
        self,
        request: Request,
        *,
        system: str | None = None,
        json_schema: dict[str, Any] | None = None,
    ) -> Generator[Event, None, None]:
        """Run a turn, a short step for each `next`. `system` replaces the card."""
        return self._guarded(self._run(request, system, json_schema, time.perf_counter()))

    def plan(self, request: Request) -> Scene:
        """What a reply to `request` would see, found without running the persona model."""
        with self._step():
            return self._stage.set(request.inputs)

    def _guarded(self, events: Generator[Event, None, None]) -> Generator[Event, None, None]:
        """Hold the lock and inference mode for one step only: the next may be on another thread."""
        try:
            while True:
                with self._step():
                    event = next(events, None)
                if event is None:
                    return
                yield event
        finally:
            with self._step():
                events.close()

    @contextmanager
    def _step(self) -> Iterator[None]:
        try:
            with self._lock, torch.inference_mode():
                yield
        except (MemoryError, RuntimeError) as error:
            if not _is_out_of_memory(error):
                raise
            raise LongplayError(
                "out_of_memory", "the replica ran out of memory; lower pool_bytes or window"
            ) from None

    def _run(
        self, request: Request, system: str | None, json_schema: dict[str, Any] | None, began: float
    ) -> Generator[Event, None, None]:
        inputs, options = request.inputs, request.parameters.over(self.settings)
        constraint = None
        if json_schema is not None:
            constraint = json_processor(self.engine.vocabulary, json_schema)
        scene = self._stage.set(inputs, system, "reply" if constraint is None else "direct")
        cursor = open_cursor(inputs, options, scene, self.engine)
        turn = Turn(self.engine, self._stage.planner, self.pool, scene)
        actions = Actions(inputs, options, scene, turn, cursor, self._tracker, constraint)
        deadline = began + (math.inf if options.max_seconds is None else options.max_seconds)

        tokens: list[Token] = []
        first_token = None
        with turn, closing(actions.run()) as steps:
            for event in steps:
                if isinstance(event, Token):
                    first_token = first_token or time.perf_counter()
                    if event.action in _REPLIES:
                        tokens.append(event)
                yield event
                # Reading a prompt is no advance: a cold replica would have to do it again.
                advanced = isinstance(event, Token) or event.advanced
                if advanced and time.perf_counter() >= deadline:
                    break

        reply: report.Json = {"generated_text": "".join(token.text for token in tokens)}
        reply["finish_reason"] = finish = cursor.finish if actions.finished else "paused"
        reply |= report.results(cursor)
        reply |= (
            self._extras(inputs, scene, turn) if actions.finished else {"resume": cursor.encode()}
        )
        if notes := report.notes(scene.notes):
            reply["notes"] = notes
        if options.details:
            reply["details"] = report.details(tokens, finish, cursor.seed, self.engine.end_tokens)
        ended = time.perf_counter()
        reply["usage"] = asdict(turn.usage) | {
            "first_token_ms": round(1000 * ((first_token or ended) - began), 1),
            "total_ms": round(1000 * (ended - began), 1),
        }
        yield Answer(reply)

    def _extras(self, inputs: Inputs, scene: Scene, turn: Turn) -> report.Json:
        """The actions that need no model."""
        extras: report.Json = {}
        if "describe" in inputs.actions:
            extras["character"] = report.character(scene.character)
            extras["limits"] = report.limits(self.engine.window, self.settings.allow_characters)
        if "inspect" in inputs.actions:
            extras["spans"] = report.spans(turn.seen(scene.plan), self.engine.vocabulary)
        return extras


def _is_out_of_memory(error: Exception) -> bool:
    # torch's CPU allocator raises a plain RuntimeError.
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or "allocate memory" in str(
        error
    )
