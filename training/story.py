"""Stories whose turns are labelled with edits. README.md has the format."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from streaming.panel.edits import Edits, apply_edits
from streaming.panel.schema import Panel, Status, parse_panel


@dataclass(frozen=True)
class Turn:
    message: str
    reply: str
    edits: Edits
    before: Status
    after: Status
    narration: str = ""


@dataclass(frozen=True)
class Story:
    user: str
    character: str
    panel: Panel
    turns: list[Turn]


def read_stories(file: Path) -> list[Story]:
    lines = file.read_text(encoding="utf-8").splitlines()
    return [parse_story(json.loads(line)) for line in lines if line.strip()]


def parse_story(story: dict[str, Any]) -> Story:
    panel = parse_panel(story["panel"])
    return Story(story["user"], story["character"], panel, list(_turns(panel, story["turns"])))


def _turns(panel: Panel, turns: list[Any]) -> Iterator[Turn]:
    before = panel.check({}, ())
    for message, reply, labels, *narration in turns:
        edits = defaultdict(list)
        for label in labels:
            name, edit = label.split(" ", 1)
            edits[name].append(edit)
        after = apply_edits(panel.fields, before, edits)
        yield Turn(message, reply, dict(edits), before, after, *narration)
        before = after
