"""Many turns on one model: a bounded queue, and one step of each running turn in rotation."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Generator
from concurrent.futures import Executor
from itertools import islice
from typing import TypeVar

from streaming.errors import LongplayError

T = TypeVar("T")

Work = Generator[T | None, None, None]
"""Each `next()` is one short step. It gives something for the client, or None."""


class Scheduler:
    """Runs `slots` turns at once and lets `max_queue` more wait, first come first served.

    The worker must be a single thread. A turn asks for its next step only when its last one is
    done, so the worker's own queue takes the turns in rotation.
    """

    def __init__(self, worker: Executor, slots: int, max_queue: int) -> None:
        self._worker = worker
        self._slots = asyncio.Semaphore(slots)
        self._most = slots + max_queue
        self._admitted = 0
        self.running = 0

    @property
    def waiting(self) -> int:
        return self._admitted - self.running

    async def run(self, work: Work[T]) -> AsyncGenerator[T, None]:
        """Give what `work` yields. Closing this generator abandons the work."""
        if self._admitted >= self._most:
            raise LongplayError(
                "busy", f"the server already has {self._admitted} turns to answer; try again soon"
            )
        # The turn is a task of its own, so a client that reads slowly does not hold a slot.
        outbox: asyncio.Queue[T | None] = asyncio.Queue()
        task = asyncio.create_task(self._advance(work, outbox.put_nowait))
        self._admitted += 1

        def leave(_: object) -> None:
            self._admitted -= 1
            outbox.put_nowait(None)

        task.add_done_callback(leave)
        try:
            while (item := await outbox.get()) is not None:
                yield item
            await task
        finally:
            task.cancel()

    async def _advance(self, work: Work[T], emit: Callable[[T], None]) -> None:
        def step() -> list[T | None]:
            return list(islice(work, 1))  # A future cannot carry StopIteration.

        async with self._slots:
            self.running += 1
            try:
                while items := await asyncio.wrap_future(self._worker.submit(step)):
                    if items[0] is not None:
                        emit(items[0])
            finally:
                # This runs after any step under way, and before the slot's next owner starts.
                self._worker.submit(work.close)
                self.running -= 1
