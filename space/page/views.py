"""Draws the page's state as HTML, one region at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from page.calls import PageState, Summary
from page.changes import shown_changes
from page.chat import Chat
from page.edits import last_said
from page.fields import Field
from page.panel import Value
from page.prose import prose
from page.wording import Words

REGIONS = ("shelf", "header", "history", "latest", "notice", "panel", "insight")

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters["prose"] = prose
_TEMPLATES.globals["shown_changes"] = shown_changes


@dataclass(frozen=True)
class Cell:
    field: Field
    value: Value | None
    was: Value | None  # None unless the last turn changed it
    locked: bool


class Renderer:
    """Remembers what it drew, so that a streamed word redraws only the newest message."""

    def __init__(self, words: Words, shelf: tuple[Summary, ...]) -> None:
        self._words = words
        self._shelf = shelf
        self._drawn: dict[str, dict[str, Any]] = {}

    def changes(self, state: PageState) -> dict[str, str]:
        changed = {
            region: context
            for region, context in _contexts(state, self._shelf)
            if self._drawn.get(region) != context
        }
        self._drawn |= changed
        return {
            region: _TEMPLATES.get_template(f"{region}.html").render(context, t=self._words)
            for region, context in changed.items()
        }


def _contexts(state: PageState, shelf: tuple[Summary, ...]) -> Iterator[tuple[str, dict[str, Any]]]:
    chat = state.chat
    character = chat.character if chat else None
    messages = chat.messages if chat else ()
    rows = panel_rows(chat) if chat else []
    people = {"character": character, "user": chat.profile.name if chat else ""}
    first = max(len(messages) - state.shown, 0)
    yield "shelf", {"shelf": _with_current(shelf, chat), "id": chat and chat.id, **people}
    yield "header", {"title": chat.title if chat else "", "rows": rows, **people}
    yield "history", {"messages": messages[first:-1], "first": first, **people}
    yield (
        "latest",
        {
            "message": messages[-1] if messages else None,
            "index": len(messages) - 1,
            "can_undo": chat is not None and last_said(chat) is not None,
            "busy": state.busy,
            **people,
        },
    )
    yield "notice", {"notice": state.notice, "waking": state.waking, "has_chat": chat is not None}
    yield "panel", {"rows": rows}
    yield "insight", {"insight": chat.insight if chat else None}


def _with_current(shelf: tuple[Summary, ...], chat: Chat | None) -> list[Summary]:
    """The browser's list was made before the command, which may have added or renamed this chat."""
    if chat is None:
        return list(shelf)
    current = Summary(chat.id, chat.title, chat.character.name, len(chat.messages))
    if all(summary.id != chat.id for summary in shelf):
        return [current, *shelf]
    return [current if summary.id == chat.id else summary for summary in shelf]


def panel_rows(chat: Chat) -> list[tuple[str, list[Cell]]]:
    """Neighbours with one label form a row. Changes are those since the user last spoke."""
    now, before = chat.status(), chat.status(last_said(chat) or 0)
    cells = []
    for field in chat.character.fields:
        if field.hidden:
            continue
        value, was = now.get(field.name), before.get(field.name)
        cells.append(Cell(field, value, None if was == value else was, field.name in chat.locked))
    return [(label, list(row)) for label, row in groupby(cells, lambda cell: cell.field.label)]
