"""The values of a status panel, and the record of a change to one."""

from dataclasses import dataclass

Value = bool | int | str | tuple[str, ...]
Status = dict[str, Value]


@dataclass(frozen=True)
class Change:
    """One thing that the model found in a turn. Of a list, it holds only the item that moved."""

    name: str
    before: Value | None  # None for a first value
    after: Value
    undone: bool = False  # taken back by the visitor


def with_value(status: Status, name: str, value: Value | None) -> Status:
    if value is None:
        return {other: held for other, held in status.items() if other != name}
    return status | {name: value}
