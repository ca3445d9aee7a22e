"""Edits: the line that a tracker writes after an exchange, and what it does to the values.

    coins -3, -1; weather same; place = the old mill; bag + bread, - rope;

The grammar puts each field's name there in turn, so the model cannot forget to look at one.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from streaming.panel.field import Field, Value
from streaming.panel.schema import Status

Edits = Mapping[str, Sequence[str]]  # By the name of their field.

_SAME = "same"


class EditGrammar:
    def __init__(self, fields: Sequence[Field[Any]], values: Status) -> None:
        self._fields = [
            (field, f"(?:{field.edit_pattern(values[field.name])})") for field in fields
        ]

    @property
    def pattern(self) -> str:
        return "".join(_entry(field, edit) for field, edit in self._fields)

    def parse(self, text: str) -> dict[str, list[str]]:
        """The edits to each field whose entry is whole, since `text` may have been cut off."""
        edits, position = {}, 0
        for field, edit in self._fields:
            if not (entry := re.compile(_entry(field, edit)).match(text, position)):
                break
            edits[field.name] = re.findall(f"({edit})(?:, |$)", entry[1])
            position = entry.end()
        return edits


def entry_text(field: Field[Any], edits: Sequence[str]) -> tuple[str, str]:
    """The part of a field's entry that the grammar forces, and the part that the model chooses."""
    return f" {field.name}", f" {', '.join(edits) or _SAME};"


def apply_edits(fields: Sequence[Field[Any]], values: Status, edits: Edits) -> dict[str, Value]:
    edited = (field for field in fields if edits.get(field.name))
    return {**values, **{f.name: f.edited(values[f.name], edits[f.name]) for f in edited}}


def without(edits: Edits, counted: Edits) -> Edits:
    """What is left of `edits` once each of those already `counted` has cancelled one."""
    return {
        name: list((Counter(own) - Counter(counted.get(name, ()))).elements())
        for name, own in edits.items()
    }


def changes(before: Status, after: Status) -> list[dict[str, Any]]:
    return [
        {"name": name, "before": before.get(name), "after": value}
        for name, value in after.items()
        if value != before.get(name)
    ]


def _entry(field: Field[Any], edit: str) -> str:
    more = f"(?:, {edit}){{0,{field.most_edits - 1}}}"
    return f" {re.escape(field.name)} ({_SAME}|{edit}{more});"
