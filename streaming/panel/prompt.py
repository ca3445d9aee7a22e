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
_LONGEST_LINE = 600  # Characters. The mask still allows the options and items that are cut off.


def player_line(name: str) -> str:
    return f"Player: {name}\n"


def field_line(field: Field[Any]) -> str:
    about = f", {field.description}" if field.description else ""
    return f"{field.name}: {field.label} ({field.hint}){about}"[:_LONGEST_LINE] + "\n"


def contents_line(field: Field[Any], values: Status) -> str:
    items = field.contents(values[field.name])
    return f"{field.name} holds: {', '.join(items)}"[:_LONGEST_LINE] + "\n" if items else ""


def speech_line(speaker: str, text: str) -> str:
    """One line, so that no message can pose as another speaker or as edits."""
    return " ".join(f"{speaker}: {text}".split()) + "\n"


def head(player: str, fields: Sequence[Field[Any]]) -> str:
    """The part that stays the same from turn to turn."""
    return player_line(player) + "".join(map(field_line, fields))


def scene(fields: Sequence[Field[Any]], values: Status, speech: Sequence[str]) -> str:
    return "".join(["\n", *(contents_line(field, values) for field in fields), *speech, CUE])
