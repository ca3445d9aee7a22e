"""What the readers of facts and chats share."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from streaming.errors import LongplayError, explain

MAX_BYTES = 64 * 2**20

Model = TypeVar("Model", bound=BaseModel)


def bad_file(where: object, cause: str) -> LongplayError:
    return LongplayError("bad_file", f"{where}: {cause}")


def place(file: Path, line: int) -> str:
    return f"{file}, line {line}"


def read_lines(file: Path) -> list[str]:
    try:
        with file.open("rb") as source:
            data = source.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise bad_file(file, f"the limit is {MAX_BYTES // 2**20} MB; use a part of it")
        # Not `splitlines`, which also breaks at U+2028 inside a message.
        return list(io.StringIO(data.decode("utf-8-sig"), newline=None))
    except OSError as error:
        raise bad_file(file, f"it cannot be read ({error.strerror})") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise bad_file(place(file, line), "this is not UTF-8; save the file as that") from None


def json_objects(file: Path, lines: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines file, with its place."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        where = place(file, number)
        try:
            value = from_json(line)
        except ValueError as error:
            cause = str(error).partition(" at line ")[0]
            raise bad_file(where, f"{cause}; write one whole JSON object a line") from None
        if not isinstance(value, dict):
            raise bad_file(where, "this is no JSON object; write one a line")
        yield where, value


def checked(model: type[Model], values: object, where: str) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise bad_file(where, explain(error)) from None
