"""An entry's `when`: what the status panel must show for the entry to be active."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from streaming.panel.field import MAX_TEXT, Field
from streaming.panel.schema import Panel, Status

MAX_TESTS = 1_000  # different ones in a book
CHECK_SECONDS = 0.5  # for one turn


class BadCondition(Exception):
    """Says what is wrong with a `when`."""


@dataclass(frozen=True, eq=False)
class FieldTest:
    name: str
    passes: Callable[[Any], bool]


@dataclass(frozen=True, eq=False)
class Condition:
    """Holds if one test of every clause passes."""

    clauses: tuple[tuple[FieldTest, ...], ...]


class ConditionReader:
    """Reads one book's conditions. Entries that ask the same of a field share one test."""

    def __init__(self, panel: Panel) -> None:
        self._fields = {field.name: field for field in panel.fields}
        self._tests: dict[tuple[str, str], FieldTest] = {}

    def read(self, when: object) -> Condition:
        if not isinstance(when, dict):
            raise BadCondition('when must be an object, such as {"trust": "friendly"}')
        return Condition(tuple(self._clause(name, wanted) for name, wanted in when.items()))

    def _clause(self, name: str, wanted: object) -> tuple[FieldTest, ...]:
        if (field := self._fields.get(name)) is None:
            raise BadCondition(f"the status panel has no field {name!r:.100}")
        if wanted == []:
            raise BadCondition(f"{name!r} has an empty array, which nothing matches")
        choices = wanted if isinstance(wanted, list) else [wanted]
        return tuple(dict.fromkeys(self._test(field, choice) for choice in choices))

    def _test(self, field: Field[Any], wanted: object) -> FieldTest:
        key = field.name, repr(wanted)  # It tells true from 1, which are equal in Python.
        if key not in self._tests:
            if isinstance(wanted, str) and len(wanted) > MAX_TEXT:
                raise BadCondition(f"{field.name!r} is given over {MAX_TEXT} characters")
            if len(self._tests) == MAX_TESTS:
                raise BadCondition(f"the book asks for over {MAX_TESTS:,} different values")
            try:
                self._tests[key] = FieldTest(field.name, field.condition(wanted))
            except ValueError as problem:
                raise BadCondition(f"{field.name!r} {problem!s:.200}") from None
        return self._tests[key]


class Checker:
    """Checks conditions against one turn's values, each once. Long lists can use up its time."""

    def __init__(self, status: Status) -> None:
        self._status = status
        self._held: dict[Condition, bool] = {}
        self._passed: dict[FieldTest, bool] = {}
        self._seconds_left = CHECK_SECONDS
        self.timed_out = False

    def holds(self, condition: Condition) -> bool:
        if condition not in self._held:
            self._held[condition] = all(
                clause[0].name in self._status and any(map(self._passes, clause))
                for clause in condition.clauses
            )
        return self._held[condition]

    def _passes(self, test: FieldTest) -> bool:
        if test not in self._passed:
            if self._seconds_left <= 0:
                self.timed_out = True
                return False
            began = time.thread_time()
            self._passed[test] = test.passes(self._status[test.name])
            self._seconds_left -= time.thread_time() - began
        return self._passed[test]
