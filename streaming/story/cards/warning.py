"""Something in a card that does not work as its author may expect."""

from dataclasses import dataclass, field

from streaming.codes import Values, bounded


@dataclass(frozen=True, order=True)
class CardWarning:
    """Two with one text are the same warning, however many places gave rise to it."""

    code: str = field(compare=False)
    text: str
    values: Values = field(compare=False)


def warning(code: str, text: str, /, **values: int | str) -> CardWarning:
    return CardWarning(code, text, bounded(values))
