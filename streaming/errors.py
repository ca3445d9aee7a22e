"""The one exception that users see."""

from pydantic import ValidationError

from streaming.codes import bounded


class LongplayError(Exception):
    """A failure with a stable code, and a message that names the cause and the cure.

    `values` let a client word it for itself. They are numbers and names, and never chat text.
    """

    def __init__(self, code: str, message: str, **values: int | str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.values = bounded(values)

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def explain(error: ValidationError) -> str:
    """Name the first few faults by their keys. Values are left out: they may be chat text."""
    faults = []
    for fault in error.errors(include_input=False)[:3]:
        key = ".".join(str(part)[:60] for part in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = "unknown key; check its spelling or remove it"
        faults.append(f"{key}: {cause}" if key else cause)
    return "; ".join(faults)
