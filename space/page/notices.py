"""What the page tells a visitor, as labels that are put into their language when drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notice:
    label: str
    values: Mapping[str, object] = field(default_factory=dict)
    detail: str = ""  # in English, for whoever can mend the cause
    is_error: bool = False
    items: tuple["Notice", ...] = ()
    offers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # a label's command


class PageError(Exception):
    """A command cannot be carried out, for a reason that the visitor should read."""

    def __init__(self, label: str, detail: str = "", /, **values: object) -> None:
        super().__init__(label)
        self.notice = Notice(label, values, detail, is_error=True)


class Question(PageError):
    """A command cannot be carried out until the visitor has chosen among `offers`."""

    def __init__(
        self, label: str, offers: Mapping[str, Mapping[str, str]], /, **values: object
    ) -> None:
        super().__init__(label)
        self.notice = Notice(label, values, offers=offers)
