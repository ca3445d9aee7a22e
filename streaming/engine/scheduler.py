"""Which turns' steps go into each pass of the model.

A pass takes every waiting decode, then fills the runner's token budget with pieces of waiting
reads, in rotation (chunked prefill: Sarathi-Serve, arXiv 2403.02310). So however long a read is,
it delays another chat's next token by one budget's time. The tracker's model runs in the same
passes, and its reads come out of the same budget.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from streaming.engine.runners.base import Forward, ModelRunner
from streaming.engine.sampling import Sample, sample_together
from streaming.engine.steps import Emit, MoveKeys, Offload, Steps

T = TypeVar("T")

MOVES_PER_READ = 32  # The keys of this many tokens move in about the time that one token is read.


@dataclass(eq=False)
class Task:
    """A turn, and the callback that gets its events and then its return value or its error."""

    turn: Steps[Any]
    emit: Callable[[Any], object]


class Scheduler:
    """Runs `max_running` turns at once, and the others in the order in which they came.

    It has no thread and no lock: `Loop` calls it from one thread.
    """

    def __init__(
        self, runner: ModelRunner, max_running: int, offload: Callable[[Task, Offload], None]
    ) -> None:
        """`offload` starts a step's work, and sees that `resume` is later given the result."""
        self._runner = runner
        self._max_running = max_running
        self._offload = offload
        self.waiting: deque[Task] = deque()
        self.running: set[Task] = set()
        self._decodes: list[tuple[Task, Forward]] = []
        self._reads: deque[tuple[Task, Forward | MoveKeys]] = deque()
        self._samples: list[tuple[Task, Sample]] = []

    @property
    def has_work(self) -> bool:
        return bool(self._decodes or self._reads or self._samples) or self._can_admit

    def add(self, task: Task) -> None:
        self.waiting.append(task)

    def end(self, task: Task, outcome: object) -> None:
        """Close a turn wherever it stands, and emit `outcome`, unless it has ended already."""
        if task in self.running:
            self.running.remove(task)
        elif task in self.waiting:
            self.waiting.remove(task)
        else:
            return
        self._decodes = [entry for entry in self._decodes if entry[0] is not task]
        self._reads = deque(entry for entry in self._reads if entry[0] is not task)
        self._samples = [entry for entry in self._samples if entry[0] is not task]
        try:
            task.turn.close()
        except BaseException as error:
            outcome = error
        with suppress(Exception):  # The caller has gone, and there is nobody else to tell.
            task.emit(outcome)

    def resume(self, task: Task, result: object = None, *, keeps_place: bool = False) -> None:
        """Run a turn as far as its next wait. A `result` that is an error is thrown into it."""
        if task not in self.running:
            return
        turn = task.turn
        try:
            step = turn.throw(result) if isinstance(result, BaseException) else turn.send(result)
            while isinstance(step, Emit):
                task.emit(step.event)
                step = next(turn)
            if isinstance(step, Sample):
                self._samples.append((task, step))
            elif isinstance(step, Offload):
                self._offload(task, step)
            elif isinstance(step, Forward) and len(step.tokens) == 1:
                self._decodes.append((task, step))
            else:
                self._reads.insert(0 if keeps_place else len(self._reads), (task, step))
        except StopIteration as finished:
            self.end(task, finished.value)
        except BaseException as error:  # A panic in a Rust library is no `Exception`.
            self.end(task, error)

    def run_pass(self) -> None:
        while self._can_admit:
            task = self.waiting.popleft()
            self.running.add(task)
            self.resume(task)
        self._forward()
        self._sample()

    @property
    def _can_admit(self) -> bool:
        return bool(self.waiting) and len(self.running) < self._max_running

    def _forward(self) -> None:
        reads, rests = self._take_reads()
        batch, self._decodes = self._decodes + reads, []
        by_runner: defaultdict[ModelRunner, dict[Task, Forward]] = defaultdict(dict)
        for task, forward in batch:
            by_runner[forward.runner or self._runner][task] = forward
        for runner, forwards in by_runner.items():
            results = _together_or_apart(runner.forward, list(forwards.values()))
            for task, result in zip(forwards, results, strict=True):
                if task in rests and not isinstance(result, BaseException):
                    self._reads.append((task, rests[task]))
                else:
                    self.resume(task, result)

    def _take_reads(self) -> tuple[list[tuple[Task, Forward]], dict[Task, Forward]]:
        """One budget of reads, and what is left of any that was cut. Moves are made on the way."""
        reads: list[tuple[Task, Forward]] = []
        rests: dict[Task, Forward] = {}
        room = budget = self._runner.token_budget
        while self._reads and room > 0:
            task, step = self._reads[0]
            if _cost(step) > room:
                if isinstance(step, Forward) and _can_cut(step):
                    rests[task] = replace(step, tokens=step.tokens[room:])
                    step = replace(step, tokens=step.tokens[:room], rows=())
                elif room < budget:
                    break  # It is first in the next pass, which takes it whatever its size.
            self._reads.popleft()
            room -= _cost(step)
            if isinstance(step, Forward):
                reads.append((task, step))
            else:
                self.resume(task, keeps_place=True)
        return reads, rests

    def _sample(self) -> None:
        batch, self._samples = self._samples, []
        choices = _together_or_apart(sample_together, [sample for _, sample in batch])
        for (task, _), choice in zip(batch, choices, strict=True):
            self.resume(task, choice)


def _cost(step: Forward | MoveKeys) -> int:
    return len(step.tokens) if isinstance(step, Forward) else -(-step.tokens // MOVES_PER_READ)


def _can_cut(read: Forward) -> bool:
    """Whoever wants a tree, or logits from the middle of a read, keeps it within the budget."""
    return read.parents is None and all(row == -1 for row in read.rows)


def _together_or_apart(run: Callable[[list[T]], Sequence[object]], batch: list[T]) -> list[object]:
    """A result or an error for each item. A batch that fails is run again one at a time."""
    try:
        return list(run(batch)) if batch else []
    except BaseException as error:
        if len(batch) == 1:
            return [error]
    # Outside the handler, whose traceback would keep the failed batch's memory.
    return [result for item in batch for result in _together_or_apart(run, [item])]
