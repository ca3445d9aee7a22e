"""From the endpoint's errors and card warnings to the page's own labels."""

import re
from collections.abc import Mapping

from page.answers import CardWarning
from page.notices import Notice, PageError
from page.wording import can_word

DETAIL_CHARS = 600
# For a refusal with no code, which comes from a gateway before the endpoint.
_BY_STATUS = {
    401: "unauthorized",
    403: "unauthorized",
    404: "not_found",
    405: "wrong_method",
    413: "request_too_large",
    429: "busy",
    502: "loading",
    503: "loading",
}
# Only the endpoint's own text says which part of a request or a card is at fault.
_WITH_DETAIL = {"bad_request", "bad_card", "bad_status_schema", "bad_schema", "bad_status"}


class Refusal(Exception):
    def __init__(self, code: str, cause: str, values: Mapping[str, object]) -> None:
        super().__init__(code)
        self.code = code  # empty if it has none
        self.cause = cause
        self.values = values

    def worded(self) -> PageError:
        detail = self.cause if self.code in _WITH_DETAIL else ""
        labels = (
            f"error_reason.{self.code}.{self.values.get('reason')}",
            f"error_values.{self.code}",
            f"error.{self.code}",
        )
        for label in labels:
            if can_word(label, self.values):
                return PageError(label, detail, **self.values)
        return PageError("endpoint_failed", self.cause)


def read_refusal(status: int, said: str, values: Mapping[str, object]) -> Refusal:
    coded = re.fullmatch(r"([a-z_]+): (.+)", said, re.DOTALL)
    code, cause = coded.groups() if coded else (_BY_STATUS.get(status, ""), said)
    cause = cause if len(cause) <= DETAIL_CHARS else cause[:DETAIL_CHARS] + "…"
    return Refusal(code, cause, values)


def word_warning(warning: CardWarning) -> Notice:
    """One that a later release added is shown in the endpoint's own words."""
    label = f"warning.{warning.code}"
    if can_word(label, warning.values):
        return Notice(label, warning.values)
    return Notice("verbatim", {"text": warning.text})
