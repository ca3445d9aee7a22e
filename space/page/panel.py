"""The fields of a character's status panel, and the values that each accepts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from page.notices import PageError

Value = bool | int | str
Status = dict[str, Value]


@dataclass(frozen=True)
class StatusField:
    name: str
    type: Literal["int", "choice", "text", "bool"]
    label: str = ""
    initial: Value | None = None
    min: int | None = None
    max: int | None = None
    max_change: int | None = None
    prefix: str = ""
    unit: str = ""
    options: tuple[str, ...] = ()
    max_length: int = 60

    @property
    def bounds(self) -> tuple[int, int]:
        widest = 10**15  # the endpoint's own limit
        return -widest if self.min is None else self.min, widest if self.max is None else self.max

    def accepts(self, value: object) -> bool:
        match self.type:
            case "int":
                return type(value) is int and self.bounds[0] <= value <= self.bounds[1]
            case "choice":
                return value in self.options
            case "bool":
                return isinstance(value, bool)
            case "text":
                return isinstance(value, str) and len(value) <= self.max_length and _is_line(value)

    def read(self, typed: str) -> Value:
        """The value that a visitor typed or picked."""
        value: Value | None = typed
        if self.type == "bool":
            value = typed == "true"
        elif self.type == "text":
            value = " ".join(typed.split())
        elif self.type == "int":
            try:
                value = int(typed)
            except ValueError:
                value = None
        if value is None or not self.accepts(value):
            low, high = self.bounds
            raise PageError(
                f"bad_{self.type}", field=self.label, low=low, high=high, most=self.max_length
            )
        return value

    def fill(self, value: Value | None) -> float | None:
        """How full the field's bar is, from 0 to 1; None if the field is not a scale."""
        if type(value) is int and self.min is not None and self.max is not None:
            return (value - self.min) / max(self.max - self.min, 1)
        if isinstance(value, str) and self.type == "choice" and self.max_change is not None:
            return (self.options.index(value) + 1) / len(self.options)
        return None


def fit_status(fields: Sequence[StatusField], values: Mapping[str, Value]) -> Status:
    """Keep the values that suit these fields, which an imported chat's may not; else `initial`."""
    status: Status = {}
    for field in fields:
        value = values[field.name] if field.accepts(values.get(field.name)) else field.initial
        if value is not None:
            status[field.name] = value
    return status


def _is_line(text: str) -> bool:
    return not any(c < " " or "\x7f" <= c <= "\x9f" or c in "\u2028\u2029" for c in text)
