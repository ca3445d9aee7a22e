"""Whether a value is right, and the table that a set of stories gives."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from streaming.panel.field import Field, Value
from streaming.panel.schema import Status
from training.story import Story, Turn

_ARTICLES = {"a", "an", "the"}


class Outcome(NamedTuple):
    story: Story
    turn: Turn
    values: Status  # What a method gave after the turn.

    @property
    def wrong(self) -> list[Field[Any]]:
        fields, labelled = self.story.panel.fields, self.turn.after
        return [f for f in fields if not agrees(f, self.values[f.name], labelled[f.name])]


def agrees(field: Field[Any], value: Value, labelled: Value) -> bool:
    """Free text may name the same thing at more or less length: "old mill" and "the mill"."""
    if isinstance(value, list) and isinstance(labelled, list):
        return len(value) == len(labelled) and all(
            any(_same_thing(item, other) for other in others)
            for items, others in ((value, labelled), (labelled, value))
            for item in items
        )
    return _same_thing(str(value), str(labelled)) if field.type == "text" else value == labelled


def wholly_right(outcomes: Sequence[Outcome]) -> str:
    return _share(sum(not outcome.wrong for outcome in outcomes), len(outcomes))


def fields_right(outcomes: Sequence[Outcome]) -> str:
    total = sum(len(outcome.story.panel.fields) for outcome in outcomes)
    return _share(total - sum(len(outcome.wrong) for outcome in outcomes), total)


def by_type(outcomes: Sequence[Outcome]) -> Iterator[str]:
    right, total = Counter[tuple[str, bool]](), Counter[tuple[str, bool]]()
    for outcome in outcomes:
        turn, wrong = outcome.turn, outcome.wrong
        for field in outcome.story.panel.fields:
            key = field.type, turn.before[field.name] != turn.after[field.name]
            total[key] += 1
            right[key] += field not in wrong
    for kind in sorted({kind for kind, _ in total}):
        moves, holds = (_share(right[kind, moved], total[kind, moved]) for moved in (True, False))
        yield f"{kind}: moves {moves}, holds {holds}"


def _same_thing(first: str, second: str) -> bool:
    one, other = (set(re.findall(r"\w+", text.casefold())) - _ARTICLES for text in (first, second))
    return one == other or (bool(one and other) and (one <= other or other <= one))


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"
