"""The status panel: its schema, the values that each field allows, and how it is written out."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated, Any, Literal, Self

import regex
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic import Field as Rule

from streaming.errors import LongplayError

Value = int | bool | str

MAX_FIELDS = 64
MAX_OPTIONS = 100
MAX_TEXT = 500
MAX_OPTION_TEXT = 10_000  # Characters in all the options of a panel: each is read on every turn
MAX_INT = 10**15  # JavaScript clients keep integers exactly only below 2**53
NOT_IN_A_LINE = r"\x00-\x1f\x7f-\x9f\u2028\u2029"  # the inside of a regex character class

_HEADINGS = {"en": "Current status:", "zh": "目前狀態："}
_NO_YES = {"en": ("no", "yes"), "zh": ("否", "是")}


def _is_line(text: str) -> bool:
    return not regex.search(rf"[{NOT_IN_A_LINE}\p{{Surrogate}}]", text)


def _one_line(text: str) -> str:
    if not _is_line(text):
        raise ValueError("must be one line of text")
    return text


def _expanded(text: str, info: ValidationInfo) -> str:
    text = info.context(text) if info.context else text
    if len(text) > MAX_TEXT:
        raise ValueError(f"has over {MAX_TEXT} characters once its macros are expanded")
    return regex.sub(rf"[{NOT_IN_A_LINE}]+", " ", text)


def _within(target: int, start: int, steps: int | None) -> int:
    return target if steps is None else min(max(target, start - steps), start + steps)


_Name = Annotated[str, Rule(min_length=1, max_length=100), AfterValidator(_one_line)]
_Words = Annotated[str, Rule(max_length=MAX_TEXT), AfterValidator(_expanded)]
_Number = Annotated[int, Rule(ge=-MAX_INT, le=MAX_INT)]
_Change = Annotated[int, Rule(ge=0)]


class _Field(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    name: _Name
    label: _Words = ""
    description: _Words = ""
    initial: int | bool | _Words | None = None

    @model_validator(mode="before")
    @classmethod
    def _fill_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keys = {key: value for key, value in given.items() if value is not None}
        return keys | {"label": keys.get("label") or keys.get("name")}

    @model_validator(mode="after")
    def _check_rules(self) -> Self:
        self._check_own_rules()
        if self.initial is not None and not self.allows(self.initial):
            raise ValueError(f"initial must be {self.expected}")
        return self

    def _check_own_rules(self) -> None:
        """Raise ValueError if the keys of this type contradict each other."""

    @property
    def expected(self) -> str:
        """The values allowed, in words for an error message."""
        raise NotImplementedError

    def allows(self, value: object) -> bool:
        raise NotImplementedError

    def show(self, value: Value, language: str = "en") -> str:
        return str(value)

    def toward(self, target: Value, previous: Value) -> Value:
        """The value nearest to `target` that one turn can reach from `previous`."""
        return target


class IntField(_Field):
    type: Literal["int"] = "int"
    min: _Number = -MAX_INT
    max: _Number = MAX_INT
    max_change: _Change | None = None
    prefix: _Words = ""
    unit: _Words = ""

    def _check_own_rules(self) -> None:
        if self.min > self.max:
            raise ValueError("min must not be above max")

    @property
    def expected(self) -> str:
        return f"a whole number from {self.min} to {self.max}"

    def allows(self, value: object) -> bool:
        return type(value) is int and self.min <= value <= self.max

    def show(self, value: Value, language: str = "en") -> str:
        return f"{self.prefix}{value}{self.unit}"

    def toward(self, target: Value, previous: Value) -> Value:
        return min(max(_within(int(target), int(previous), self.max_change), self.min), self.max)


class ChoiceField(_Field):
    type: Literal["choice"] = "choice"
    options: Annotated[list[_Words], Rule(min_length=1, max_length=MAX_OPTIONS)]
    max_change: _Change | None = None

    def _check_own_rules(self) -> None:
        if not all(option.strip() for option in self.options):
            raise ValueError("options must not be blank")
        if len(set(self.options)) < len(self.options):
            raise ValueError("options must all differ")

    @property
    def expected(self) -> str:
        return "one of " + ", ".join(map(repr, self.options))

    def allows(self, value: object) -> bool:
        return value in self.options

    def toward(self, target: Value, previous: Value) -> Value:
        end, start = self.options.index(str(target)), self.options.index(str(previous))
        return self.options[_within(end, start, self.max_change)]


class BoolField(_Field):
    type: Literal["bool"] = "bool"

    @property
    def expected(self) -> str:
        return "true or false"

    def allows(self, value: object) -> bool:
        return isinstance(value, bool)

    def show(self, value: Value, language: str = "en") -> str:
        return _NO_YES[language][bool(value)]


class TextField(_Field):
    type: Literal["text"] = "text"
    max_length: Annotated[int, Rule(ge=1, le=MAX_TEXT)] = 60

    @property
    def expected(self) -> str:
        return f"one line of at most {self.max_length} characters"

    def allows(self, value: object) -> bool:
        return isinstance(value, str) and len(value) <= self.max_length and _is_line(value)


Field = IntField | ChoiceField | BoolField | TextField
_FIELD: TypeAdapter[Field] = TypeAdapter(Annotated[Field, Rule(discriminator="type")])


@dataclass(frozen=True)
class Panel:
    fields: tuple[Field, ...] = ()

    def schema(self) -> list[dict[str, Any]]:
        """The fields as the card gave them, with macros expanded and a label on each."""
        return [{"type": f.type} | f.model_dump(exclude_unset=True) for f in self.fields]

    def rows(self) -> list[tuple[str, list[Field]]]:
        """Neighbouring fields with one label form one row."""
        return [(label, list(row)) for label, row in groupby(self.fields, lambda f: f.label)]

    def check(self, status: Mapping[str, object], locked: Sequence[str]) -> dict[str, Value]:
        """The values before a turn: the client's, else `initial`, else none."""
        names = [field.name for field in self.fields]
        for name in (*status, *locked):
            if name not in names:
                known = f"use one of {', '.join(names)}" if names else "this character has no panel"
                raise LongplayError("bad_status", f"there is no field {name[:100]!r}; {known}")
        values: dict[str, Value] = {}
        for field in self.fields:
            value: Any = status.get(field.name)
            if value is None:
                value = field.initial
            if value is None:
                continue
            if isinstance(value, float) and value.is_integer():  # JSON has one kind of number
                value = int(value)
            if not field.allows(value):
                raise LongplayError("bad_status", f"{field.name!r} must be {field.expected}")
            values[field.name] = value
        return values

    def note(self, values: Mapping[str, Value], language: str) -> str:
        """What the character is told of the panel before replying; empty if nothing is known."""
        lines = []
        for label, row in self.rows():
            shown = [f.show(values[f.name], language) for f in row if values.get(f.name, "") != ""]
            if shown:
                lines.append(f"{label}: {', '.join(shown)}")
        return "\n".join([_HEADINGS[language], *lines]) if lines else ""


def parse_panel(schema: object, expand: Callable[[str], str] = str) -> Panel:
    """Read a card's list of fields. `expand` fills in macros everywhere but in names."""
    if schema is None:
        return Panel()
    if not isinstance(schema, list) or len(schema) > MAX_FIELDS:
        raise LongplayError(
            "bad_status_schema", f"the status schema must be a list of at most {MAX_FIELDS} fields"
        )
    fields = tuple(_parse_field(entry, index, expand) for index, entry in enumerate(schema, 1))
    for name, count in Counter(field.name for field in fields).items():
        if count > 1:
            raise LongplayError("bad_status_schema", f"two fields are named {name!r}; rename one")
    options = (o for field in fields if isinstance(field, ChoiceField) for o in field.options)
    if sum(map(len, options)) > MAX_OPTION_TEXT:
        raise LongplayError(
            "bad_status_schema", f"the options have over {MAX_OPTION_TEXT:,} characters; cut some"
        )
    return Panel(fields)


def _parse_field(entry: object, index: int, expand: Callable[[str], str]) -> Field:
    try:
        return _FIELD.validate_python(entry, context=expand)
    except ValidationError as error:
        name = entry.get("name") if isinstance(entry, dict) else None
        which = repr(name[:100]) if isinstance(name, str) else f"number {index}"
        first = error.errors()[0]
        key = "".join(f"{part!s:.100}: " for part in first["loc"][1:2])  # loc[0] is the type
        fault = first["msg"].removeprefix("Value error, ")
        raise LongplayError("bad_status_schema", f"field {which}: {key}{fault:.500}") from None
