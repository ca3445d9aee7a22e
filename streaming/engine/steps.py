"""What a turn can ask of the loop.

A turn is a generator. It yields a step, and is sent the step's result or thrown its error:

    Forward    the logits of its rows, from a pass that other turns share
    Sample     a `Choice`, made together with all the others of that pass
    MoveKeys   nothing, once a pass has time for the move
    Offload    the result of some work, done on another thread
    Emit       nothing, at once
"""

import threading
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeVar

from streaming.engine.runners.base import Forward
from streaming.engine.sampling import Sample

T = TypeVar("T")


@dataclass(slots=True)
class MoveKeys:
    """The turn is about to allocate, copy or shift the keys of this many tokens."""

    tokens: int


@dataclass(slots=True)
class Offload:
    """Work that may take longer than a pass. It must not touch the runner or a cache."""

    work: Callable[[], Any]


@dataclass(slots=True)
class Emit:
    """Hand an event to whoever submitted the turn."""

    event: object


Step = Forward | Sample | MoveKeys | Offload | Emit
Steps = Generator[Step, Any, T]


def offload(work: Callable[[], T]) -> Steps[T]:
    result: T = yield Offload(work)
    return result


class Semaphore:
    """Lets `size` turns at once into some steps. The others wait in order, outside the passes."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._admissions: list[threading.Event] = []

    def run(self, steps: Steps[T]) -> Steps[T]:
        self._admissions.append(admission := threading.Event())
        try:
            if len(self._admissions) > self._size:
                yield Offload(admission.wait)
            return (yield from steps)
        finally:
            self._admissions.remove(admission)
            for each in (admission, *self._admissions[: self._size]):
                each.set()  # Its own too, or an abandoned turn's thread would wait for ever.
