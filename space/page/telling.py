"""Puts notices and waits into the visitor's language. The page's script shows them as text."""

import time
from typing import Any

from page.calls import PageState
from page.notices import Notice
from page.wording import Words

SLOW_SECONDS = 5.0


def tell_notice(notice: Notice, t: Words) -> dict[str, Any]:
    offers = notice.offers.items()
    return {
        "text": t(notice.label, **notice.values),
        "detail": notice.detail,
        "error": notice.is_error,
        "items": [t(item.label, **item.values) for item in notice.items],
        "offers": [{"text": t(label, **notice.values), "command": c} for label, c in offers],
    }


def tell_wait(state: PageState, t: Words) -> dict[str, str] | None:
    """The seconds stand apart, so that a screen reader is not told of each one."""
    wait = state.delay or state.wait
    if wait is None:
        return None
    text = t(wait.label, actions=t("comma").join(t(action) for action in wait.actions))
    seconds = time.monotonic() - wait.since
    is_slow = seconds >= SLOW_SECONDS
    return {
        "text": t("wait.slow", wait=text) if is_slow and not state.delay else text,
        "seconds": t("seconds", seconds=int(seconds)) if is_slow else "",
    }
