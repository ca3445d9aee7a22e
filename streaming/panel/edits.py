"""Edits: the line that a tracker writes after an exchange, and what it does to the values.

    coins -3, -1; weather same; place = the old mill; bag + bread, - rope;

The grammar puts each field's name there in turn, so the model cannot forget to look at one.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from streaming.panel.field import Field, Value
from streaming.panel.schema import Status

Edits = Mapping[str, Sequence[str]]  # By the name of their field.

_SAME = "same"


class EditGrammar:
    def __init__(self, fields: Sequence[Field[Any]], values: Status) -> None:
        self._entries = {field.name: _Entry.of(field, values[field.name]) for field in fields}
        self.pattern = "".join(entry.whole.pattern for entry in self._entries.values())

    def parse(self, text: str) -> dict[str, list[str]]:
        """The edits to each field whose entry is whole, since `text` may have been cut off."""
        edits, position = {}, 0
        for name, entry in self._entries.items():
            if not (found := entry.whole.match(text, position)):
                break
            edits[name], position = entry.edit.findall(found[1]), found.end()
        return edits


class _Entry(NamedTuple):
    whole: re.Pattern[str]
    edit: re.Pattern[str]

    @classmethod
    def of(cls, field: Field[Any], value: Value) -> Self:
        edit = f"(?:{field.edit_pattern(value)})"
        more = f"(?:, {edit}){{0,{field.most_edits - 1}}}"
        whole = f"{re.escape(_opening(field))} ({_SAME}|{edit}{more});"
        return cls(re.compile(whole), re.compile(f"({edit})(?:, |$)"))


def entry_text(field: Field[Any], edits: Sequence[str]) -> tuple[str, str]:
    """The part of a field's entry that the grammar forces, and the part that the model chooses."""
    return _opening(field), f" {', '.join(edits) or _SAME};"


def _opening(field: Field[Any]) -> str:
    """llguidance cannot force text that spells a control token, and those are all in brackets."""
    return f" {field.name.strip('<>[]')}"


def apply_edits(fields: Sequence[Field[Any]], values: Status, edits: Edits) -> dict[str, Value]:
    edited = (field for field in fields if edits.get(field.name))
    return {**values, **{f.name: f.edited(values[f.name], edits[f.name]) for f in edited}}


def without(fields: Sequence[Field[Any]], edits: Edits, counted: Edits) -> Edits:
    """What a whole exchange's `edits` add to those `counted` from its beginning."""
    edited = (field for field in fields if edits.get(field.name))
    return {f.name: f.beyond(edits[f.name], counted.get(f.name, ())) for f in edited}


def changes(before: Status, after: Status) -> list[dict[str, Any]]:
    return [
        {"name": name, "before": before.get(name), "after": value}
        for name, value in after.items()
        if value != before.get(name)
    ]
