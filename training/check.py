"""Check files of stories: `python -m training.check FILE...`."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from streaming.errors import LongplayError
from training.story import Story, parse_story


def faults(story: Story) -> Iterator[str]:
    fields = {field.name: field for field in story.panel.fields}
    for number, turn in enumerate(story.turns, 1):
        for name, edits in turn.edits.items():
            if name not in fields:
                yield f"turn {number}: there is no field {name!r}"
                continue
            value = turn.before[name]
            for edit in edits:
                if re.fullmatch(fields[name].edit_pattern(value), edit):
                    value = fields[name].edited(value, [edit])
                else:
                    yield f"turn {number}: {edit!r} is no edit to {name} = {value!r}"


def file_faults(file: Path) -> Iterator[str]:
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        try:
            found = list(faults(parse_story(json.loads(line))))
        except (LongplayError, KeyError, ValueError) as error:
            found = [repr(error)]
        yield from (f"{file}:{number}: {fault}" for fault in found)


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in file_faults(Path(name))) or 0)
