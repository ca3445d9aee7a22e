"""The types of status field: what each accepts, how it is shown, and how it follows a change."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import pydantic

from page.notices import PageError
from page.panel import Change, Status, Value
from page.wording import Words


@dataclass(frozen=True)
class Field(ABC):
    """By default a value is one whole: a change replaces it, and owes nothing to the one before."""

    control: ClassVar[str]  # the macro of `controls.html` that draws it
    set_by_item: ClassVar[bool] = False  # a hand sets one item, and says nothing of the others

    name: str
    label: str = ""
    initial: Value | None = None
    hidden: bool = False

    @abstractmethod
    def accepts(self, value: object) -> bool: ...

    @abstractmethod
    def refusal(self) -> PageError: ...

    def fit(self, value: Value | None) -> Value | None:
        """An imported chat's value, or one from before a card changed, may not suit the field."""
        return value if self.accepts(value) else self.initial

    def read(self, typed: str, item: str, value: Value | None) -> Value:
        """What a visitor meant by typing or picking this over `value`, or over an `item` of it."""
        return typed

    def split(self, before: Value | None, after: Value) -> list[Change]:
        """The changes that can be taken back one by one."""
        return [] if before == after else [Change(self.name, before, after)]

    def gist(self, change: Change) -> object:
        """What tells `change` again when its turn is judged anew, perhaps from another value."""
        return change.after

    def origin(self, change: Change, previous: Value | None) -> Value | None:
        """Where taking `change` back leads. What it replaced may have been taken back as well."""
        return previous

    def follow(
        self, value: Value | None, old: Value | None, new: Value | None, since: Sequence[Change]
    ) -> Value | None:
        """What `value` becomes when the `old` that it came from, by `since`, is made `new`."""
        return new if value == old and not since else value

    def show(self, value: Value, t: Words) -> str:
        return str(value)

    def show_alone(self, value: Value, t: Words) -> str:
        """For where no label stands over it."""
        return self.show(value, t)

    def show_change(self, change: Change, t: Words) -> str:
        return t("labelled", field=self.label, value=self.show(change.after, t) or "—")

    def show_past(self, was: Value, value: Value | None, t: Words) -> str:
        return f"{t('was')} {self.show(was, t) or '—'}"

    def fill(self, value: Value | None) -> float | None:
        """How full the field's bar is, from 0 to 1; None if the field is not a scale."""
        return None


@dataclass(frozen=True)
class IntField(Field):
    control = "number"

    type: Literal["int"] = "int"
    min: int | None = None
    max: int | None = None
    prefix: str = ""
    unit: str = ""

    @property
    def bounds(self) -> tuple[int, int]:
        widest = 10**15  # the endpoint's own limit
        return -widest if self.min is None else self.min, widest if self.max is None else self.max

    def accepts(self, value: object) -> bool:
        return type(value) is int and self.bounds[0] <= value <= self.bounds[1]

    def refusal(self) -> PageError:
        return PageError("bad_int", field=self.label, low=self.bounds[0], high=self.bounds[1])

    def read(self, typed: str, item: str, value: Value | None) -> Value:
        try:
            return int(typed)
        except ValueError:
            raise self.refusal() from None

    def gist(self, change: Change) -> object:
        return _step(change)

    def origin(self, change: Change, previous: Value | None) -> Value | None:
        return change.before

    def follow(
        self, value: Value | None, old: Value | None, new: Value | None, since: Sequence[Change]
    ) -> Value | None:
        if isinstance(value, int) and isinstance(old, int) and isinstance(new, int):
            step = sum(map(_step, since))
            # The whole step is taken again, so that what a bound cut off is not lost for good.
            return self._clamp(new + (step if value == self._clamp(old + step) else value - old))
        return super().follow(value, old, new, since)

    def _clamp(self, value: int) -> int:
        return min(max(value, self.bounds[0]), self.bounds[1])

    def show(self, value: Value, t: Words) -> str:
        return f"{self.prefix}{value}{self.unit}"

    def show_alone(self, value: Value, t: Words) -> str:
        return self.show(value, t) if self.prefix or self.unit else f"{self.label} {value}"

    def show_change(self, change: Change, t: Words) -> str:
        if change.before is None:
            return super().show_change(change, t)
        # A prefix that is a word, like "day ", says more than a label that a row may share.
        subject = self.prefix if self.prefix.endswith(" ") else f"{self.label} "
        return f"{subject}{self.show_past(change.before, change.after, t)}{self.unit}"

    def show_past(self, was: Value, value: Value | None, t: Words) -> str:
        if isinstance(was, int) and isinstance(value, int):
            return f"{value - was:+d}".replace("-", "−")
        return super().show_past(was, value, t)

    def fill(self, value: Value | None) -> float | None:
        if isinstance(value, int) and self.min is not None and self.max is not None:
            return (value - self.min) / max(self.max - self.min, 1)
        return None


@dataclass(frozen=True)
class ChoiceField(Field):
    control = "menu"

    type: Literal["choice"] = "choice"
    options: tuple[str, ...] = ()
    max_change: int | None = None

    def accepts(self, value: object) -> bool:
        return value in self.options

    def refusal(self) -> PageError:
        return PageError("bad_choice", field=self.label)

    def menu(self) -> dict[Value, str]:
        """Each value, with what the browser sends for it."""
        return {option: option for option in self.options}

    def fill(self, value: Value | None) -> float | None:
        if value in self.options and self.max_change is not None:
            return (self.options.index(value) + 1) / len(self.options)
        return None


@dataclass(frozen=True)
class BoolField(Field):
    control = "menu"

    type: Literal["bool"] = "bool"

    def accepts(self, value: object) -> bool:
        return isinstance(value, bool)

    def refusal(self) -> PageError:
        return PageError("bad_choice", field=self.label)

    def read(self, typed: str, item: str, value: Value | None) -> Value:
        return typed == "true"

    def menu(self) -> dict[Value, str]:
        return {True: "true", False: "false"}

    def show(self, value: Value, t: Words) -> str:
        return t("yes" if value else "no")

    def show_alone(self, value: Value, t: Words) -> str:
        return f"{self.label} {self.show(value, t)}"


@dataclass(frozen=True)
class TextField(Field):
    control = "line"

    type: Literal["text"] = "text"
    max_length: int = 60

    def accepts(self, value: object) -> bool:
        return _is_line(value, self.max_length)

    def refusal(self) -> PageError:
        return PageError("bad_text", field=self.label, most=self.max_length)

    def read(self, typed: str, item: str, value: Value | None) -> Value:
        return " ".join(typed.split())


@dataclass(frozen=True)
class ListField(Field):
    control = "items"
    set_by_item = True

    type: Literal["list"] = "list"
    initial: Value | None = ()
    max_items: int = 20
    max_length: int = 60

    def accepts(self, value: object) -> bool:
        if not isinstance(value, tuple) or len(value) > self.max_items:
            return False
        return all(_is_line(item, self.max_length) and item.strip() for item in value)

    def refusal(self) -> PageError:
        return PageError("bad_list", field=self.label, items=self.max_items, most=self.max_length)

    def read(self, typed: str, item: str, value: Value | None) -> Value:
        """Items are found by their words, as a turn may have moved them while one was typed."""
        items, written = _items(value), " ".join(typed.split())
        place = items.index(item) if item in items else len(items)
        before, after = items[:place], items[place + 1 :]
        is_new = written and written.casefold() not in map(str.casefold, before + after)
        return (*before, written, *after) if is_new else before + after

    def split(self, before: Value | None, after: Value) -> list[Change]:
        gained = [Change(self.name, (), (item,)) for item in _without(after, before)]
        return gained + [Change(self.name, (item,), ()) for item in _without(before, after)]

    def gist(self, change: Change) -> object:
        return change.before, change.after

    def origin(self, change: Change, previous: Value | None) -> Value | None:
        return change.before

    def follow(
        self, value: Value | None, old: Value | None, new: Value | None, since: Sequence[Change]
    ) -> Value | None:
        moved = tuple(item for c in since for item in _items(c.before) + _items(c.after))
        lost, gained = _without(old, new, moved), _without(new, old, moved, value)
        return _without(value, lost) + gained

    def show(self, value: Value, t: Words) -> str:
        return t("comma").join(_items(value))

    def show_alone(self, value: Value, t: Words) -> str:
        return t("labelled", field=self.label, value=self.show(value, t)) if value else ""

    def show_change(self, change: Change, t: Words) -> str:
        sign = "+" if change.after else "−"
        return f"{sign} {self.show(change.after or _items(change.before), t)}"

    def show_past(self, was: Value, value: Value | None, t: Words) -> str:
        return ""  # its new items are marked instead


StatusField = Annotated[
    IntField | ChoiceField | BoolField | TextField | ListField, pydantic.Discriminator("type")
]


def fit_status(fields: Sequence[Field], values: Mapping[str, Value]) -> Status:
    fitted = {field.name: field.fit(values.get(field.name)) for field in fields}
    return {name: value for name, value in fitted.items() if value is not None}


def _is_line(value: object, most: int) -> bool:
    if not isinstance(value, str) or len(value) > most:
        return False
    return not any(c < " " or "\x7f" <= c <= "\x9f" or c in "\u2028\u2029" for c in value)


def _step(change: Change) -> int:
    before, after = change.before, change.after
    return after - before if isinstance(before, int) and isinstance(after, int) else 0


def _items(value: Value | None) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else ()


def _without(value: Value | None, *others: Value | None) -> tuple[str, ...]:
    unwanted = {item.casefold() for other in others for item in _items(other)}
    return tuple(item for item in _items(value) if item.casefold() not in unwanted)
