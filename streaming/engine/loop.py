"""The one thread that calls the runner. Other threads reach it through an inbox."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Any

import torch

from streaming.engine.runners.base import ModelRunner
from streaming.engine.scheduler import Scheduler, Task
from streaming.engine.steps import Offload, Steps


class AbandonedError(Exception):
    """The turn's caller left, or the loop was closed, before the turn's end."""


class Loop:
    """Runs passes for as long as any turn has work. Its methods are safe in any thread."""

    def __init__(self, runner: ModelRunner, max_running: int) -> None:
        self._scheduler = Scheduler(runner, max_running, self._offload)
        self._inbox: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._closed = False
        self._closing = threading.RLock()  # The garbage collector can close a loop at any time.
        self._thread = threading.Thread(target=self._run, name="loop", daemon=True)
        self._thread.start()

    @property
    def running(self) -> int:
        return len(self._scheduler.running)

    @contextmanager
    def submit(self, turn: Steps[Any], emit: Callable[[Any], object]) -> Iterator[None]:
        """Run `turn` until it ends, or until the block is left.

        `emit` is called on the loop's thread, so it must not wait. It gets each event, and last
        the turn's return value or the exception that ended it.
        """
        task = Task(turn, emit)
        with self._closing:
            if self._closed:
                raise AbandonedError("the loop is closed")
            self._inbox.put(partial(self._scheduler.add, task))
        try:
            yield
        finally:
            self._inbox.put(partial(self._abandon, task))

    def close(self) -> None:
        """Abandon all turns, and wait for the thread to end."""
        with self._closing:
            self._closed = True
            self._inbox.put(None)
        if threading.current_thread() is not self._thread:
            self._thread.join()

    @torch.inference_mode()
    def _run(self) -> None:
        scheduler = self._scheduler
        try:
            while self._read_inbox():
                scheduler.run_pass()
        finally:
            for task in [*scheduler.running, *scheduler.waiting]:
                self._abandon(task)

    def _read_inbox(self) -> bool:
        """Wait until there is work, and say whether to go on."""
        while not (self._inbox.empty() and self._scheduler.has_work):
            if (command := self._inbox.get()) is None:
                return False
            command()
            del command  # An idle loop must not keep the last request alive.
        return True

    def _abandon(self, task: Task) -> None:
        self._scheduler.end(task, AbandonedError())

    def _offload(self, task: Task, step: Offload) -> None:
        def work() -> None:
            try:
                result = step.work()
            except BaseException as error:
                result = error
            self._inbox.put(partial(self._scheduler.resume, task, result))

        # A turn has one step at a time, so it has one of these threads at most.
        threading.Thread(target=work, name="offload", daemon=True).start()
