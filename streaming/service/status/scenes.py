"""An exchange and a panel, cut into scenes that each fit a tracker's window."""

from collections.abc import Iterator, Sequence
from typing import Any

import regex

from streaming.engine.reader import too_long
from streaming.panel import prompt
from streaming.panel.edits import entry_text
from streaming.panel.field import Field
from streaming.panel.schema import Status
from streaming.story.notes import TokenCounter
from streaming.story.persona import Persona
from streaming.transcript import Message

MOST_FIELDS = 8  # The tracker has learnt from no wider panel.
MOST_TEXT = 16_000  # Characters of one exchange.
_LEAST_TEXT = 16  # Characters in a piece that is still worth halving.

Speech = Sequence[tuple[str, str]]  # Speakers and their words.


def speech_of(messages: Sequence[Message], persona: Persona) -> Speech:
    names = {"user": persona.user_name, "assistant": persona.name}
    is_long = sum(len(message["content"]) for message in messages) > MOST_TEXT
    share = MOST_TEXT // len(messages) if is_long else None
    lines = ((names.get(m["role"], prompt.NARRATOR), m["content"][:share]) for m in messages)
    return [(speaker, text) for speaker, text in lines if text.strip()]


def groups_of(
    fields: Sequence[Field[Any]], values: Status, room: int, count: TokenCounter
) -> Iterator[Sequence[Field[Any]]]:
    """Halves of halves, until the lines about each take `room` tokens or it is one field."""
    if len(fields) == 1 or (len(fields) <= MOST_FIELDS and count(_lines(fields, values)) <= room):
        yield fields
    else:
        yield from groups_of(fields[: len(fields) // 2], values, room, count)
        yield from groups_of(fields[len(fields) // 2 :], values, room, count)


def scenes_of(
    fields: Sequence[Field[Any]], values: Status, speech: Speech, room: int, count: TokenCounter
) -> Iterator[str]:
    """All of `speech`, in order, in scenes of at most `room` tokens."""
    scene = prompt.scene(fields, values, [prompt.speech_line(*line) for line in speech])
    if count(scene) <= room:
        yield scene
    else:
        for half in _halves(speech):
            yield from scenes_of(fields, values, half, room, count)


def _lines(fields: Sequence[Field[Any]], values: Status) -> str:
    holds = "".join(part for field in fields for part in entry_text(field, ()))
    return prompt.head("", fields) + prompt.scene(fields, values, ()) + holds


def _halves(speech: Speech) -> tuple[Speech, Speech]:
    """Between messages if there are several, else between sentences, else between words."""
    if len(speech) > 1:
        return speech[: len(speech) // 2], speech[len(speech) // 2 :]
    ((speaker, text),) = speech
    if len(text) < _LEAST_TEXT:
        raise too_long()
    middle = len(text) // 2
    ends = (regex.compile(end) for end in (r"[.!?]\W*\s|[。！？\n]", r"\s", r"(?s)."))
    cut = next(found for end in ends if (found := end.search(text, middle, middle * 3 // 2))).end()
    return [(speaker, text[:cut])], [(speaker, text[cut:])]
