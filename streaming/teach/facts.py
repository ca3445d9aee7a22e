"""Facts as question and answer, from CSV or JSON Lines."""

import csv
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from streaming.teach.files import bad_file, checked, json_objects, place, read_lines

MAX_FACTS = 10_000

_DELIMITERS = ",;\t|"
_NEEDED = ("question", "answer")
_COLUMNS = (*_NEEDED, "rephrase")

Record = tuple[str, dict[str, Any]]


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    question: Annotated[str, Field(min_length=1)]
    answer: Annotated[str, Field(min_length=1)]
    rephrase: str = ""  # Only ever asked, never taught.
    where: str = ""


def read_facts(file: Path) -> list[Fact]:
    lines = read_lines(file)
    is_json = file.suffix.lower() in (".jsonl", ".ndjson", ".json")
    facts: dict[str, Fact] = {}
    for where, record in json_objects(file, lines) if is_json else _csv_records(file, lines):
        values = {_name(key): value for key, value in record.items() if value not in ("", None)}
        fact = checked(Fact, values | {"where": where}, where)
        key = gist(fact.question)
        first = facts.setdefault(key, fact)
        if first.answer != fact.answer:
            raise bad_file(where, f"this question has another answer in {first.where}; keep one")
        if fact.rephrase and not first.rephrase:
            facts[key] = first.model_copy(update={"rephrase": fact.rephrase})
        if len(facts) > MAX_FACTS:
            raise bad_file(file, f"the limit is {MAX_FACTS:,} facts; put the rest in a lorebook")
    if not facts:
        raise bad_file(file, "it holds no facts; add a question and its answer")
    return list(facts.values())


def gist(question: str) -> str:
    """Equal for questions that differ only in letter case and spacing."""
    return " ".join(question.casefold().split())


def _csv_records(file: Path, lines: list[str]) -> Iterator[Record]:
    above, delimiter = _find_header(file, lines)
    header: list[str] = []
    for where, line, cells in _rows(file, lines, above, delimiter):
        names = list(map(_name, cells))
        if set(_NEEDED) <= set(names):  # Joined files have several headers.
            header = names
            if twice := [name for name in _COLUMNS if header.count(name) > 1]:
                raise bad_file(where, f"two columns are named {twice[0]}; keep one")
        elif len(cells) > len(header):
            raise bad_file(
                where, f"it has more cells than the header; quote any text with {delimiter!r} in it"
            )
        elif _cut_at_a_comma(line, cells):
            raise bad_file(
                where, "its last comma may be part of the text; quote that, or drop the space"
            )
        elif any(cell.strip("-:") for cell in cells):  # Neither empty, nor a rule under a header.
            yield where, dict(zip(header, cells, strict=False))


def _cut_at_a_comma(line: str, cells: list[str]) -> bool:
    """`Where?,Oh, in the tower.` fills three columns, but only one comma has a space after it."""
    spaced = [f"{left}, {right}" in line for left, right in pairwise(cells) if left and right]
    return len(spaced) > 1 and spaced[-1] and not spaced[0]


def _find_header(file: Path, lines: list[str]) -> tuple[int, str]:
    """The header's index, since a title may come first, and the delimiter that it uses."""
    for index, line in enumerate(lines[:100]):
        for delimiter in _DELIMITERS:
            if set(_NEEDED) <= set(map(_name, line.split(delimiter))):
                return index, delimiter
    raise bad_file(place(file, 1), "no header names the columns question and answer; add one")


def _rows(
    file: Path, lines: list[str], above: int, delimiter: str
) -> Iterator[tuple[str, str, list[str]]]:
    """Each row's place, its last line as it was typed, and its cells."""
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True, strict=True)
    where = place(file, above + 1)
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            # Pasted text brings no-break spaces, which would be taught as rare tokens.
            cells = [cell.replace("\xa0", " ").strip() for cell in cells]
            yield where, lines[above + reader.line_num - 1], cells
            where = place(file, above + reader.line_num + 1)
    except csv.Error as error:
        raise bad_file(where, f"{error}; check the quotation marks in this row") from None


def _name(column: str) -> str:
    return column.lstrip("\ufeff").strip().strip('"').strip().casefold()
