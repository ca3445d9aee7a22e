"""The text that a tracker reads. After any change to it, train the shipped one again.

Player: Ann
coins: Ann's purse (number coins)
bag: Ann's bag (list)

bag holds: rope
Ann: I buy bread for 3 coins.
Mira: Still warm.
Changes:
"""

from collections.abc import Sequence
from typing import Any

from streaming.panel.field import Field
from streaming.panel.schema import Status

NARRATOR = "Narrator"
CUE = "Changes:"
LONGEST_LINE = 600  # Characters. The mask still allows the options and items that are cut off.


def head(player: str, fields: Sequence[Field[Any]], longest: int = LONGEST_LINE) -> str:
    """The part that stays the same from turn to turn."""
    return _cut([f"Player: {player}", *map(_field_line, fields)], longest)


def scene(
    fields: Sequence[Field[Any]], values: Status, speech: Sequence[str], longest: int = LONGEST_LINE
) -> str:
    contents = {field.name: field.contents(values[field.name]) for field in fields}
    lists = [f"{name} holds: {', '.join(items)}" for name, items in contents.items() if items]
    return "".join(["\n", _cut(lists, longest), *speech, CUE])


def speech_line(speaker: str, text: str) -> str:
    """One line, so that no message can pose as another speaker or as edits."""
    return " ".join(f"{speaker}: {text}".split()) + "\n"


def _field_line(field: Field[Any]) -> str:
    about = f", {field.description}" if field.description else ""
    return f"{field.name}: {field.label} ({field.hint}){about}"


def _cut(lines: Sequence[str], longest: int) -> str:
    return "".join(line[:longest] + "\n" for line in lines)
