"""One loaded model behind the routes: its thread, its queue and its metrics."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from streaming.errors import LongplayError
from streaming.serve.metrics import Metrics
from streaming.serve.responses import TurnResponse
from streaming.serve.scheduler import Scheduler, Work
from streaming.service.events import Answer, Event
from streaming.service.request import Request
from streaming.service.service import Service


class Replica:
    """Exists before its model does, so that the server can say that it is still loading."""

    def __init__(self, max_queue: int, name: str = "local") -> None:
        self.metrics = Metrics(name)
        self._max_queue = max_queue
        # Loading runs here too: each thread that calls torch gets a team of helper threads.
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="model")
        self._loaded: tuple[Service, Scheduler] | None = None

    def load(self, build: Callable[[], Service]) -> None:
        service = self._worker.submit(build).result()
        scheduler = Scheduler(self._worker, service.pool.capacity, self._max_queue)
        watch = self.metrics.watch
        watch("turns_running", "Turns that hold a cache now.", lambda: scheduler.running)
        watch("turns_waiting", "Turns in the queue.", lambda: scheduler.waiting)
        watch("pool_chats", "Caches that the pool can hold.", lambda: service.pool.capacity)
        watch("pool_bytes", "Memory of the caches made so far.", lambda: service.pool.bytes)
        self._loaded = service, scheduler

    @property
    def service(self) -> Service:
        return self.require_loaded()[0]

    def respond(self, work: Work[Any], *, stream: bool) -> TurnResponse:
        return TurnResponse(self.require_loaded()[1].run(work), stream=stream)

    def events(self, request: Request, **options: Any) -> Generator[Event, None, None]:
        """`Service.stream`, with the turn counted in the metrics."""
        with closing(self.service.stream(request, **options)) as events:
            for event in events:
                if isinstance(event, Answer):
                    self.metrics.record_turn(event.reply["usage"])
                yield event

    def require_loaded(self) -> tuple[Service, Scheduler]:
        if self._loaded is None:
            raise LongplayError("loading", "the model is still loading; try again soon")
        return self._loaded
