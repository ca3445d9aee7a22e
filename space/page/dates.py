"""When a message was written. The endpoint takes ISO 8601, and reads the day as it is written."""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo

_EPOCH = re.compile(r"\d{10}(\d{3})?")  # seconds or milliseconds
# SillyTavern's spellings of local time: "2023-6-19 @14h 20m 30s 123ms" and "June 19, 2023 2:20pm".
_STAMPED = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s(?: ?\d+ms)?")
_WORDED = ("%B %d, %Y %I:%M%p", "%B %d, %Y %I:%M %p")


def iso_date(written: str) -> str:
    """Empty if it cannot be read."""
    moment = _read(written)
    return moment.isoformat(timespec="seconds") if moment else ""


def localised(written: str, zone: tzinfo | None) -> str:
    """A file's date in UTC does not give the writer's day, so it is put in the visitor's zone."""
    if zone and (written.endswith("Z") or _EPOCH.fullmatch(written)) and (moment := _read(written)):
        with suppress(OverflowError):
            return moment.astimezone(zone).isoformat(timespec="seconds")
    return written


def _read(written: str) -> datetime | None:
    if not written or written.isdigit():  # first, as some such numbers would pass for ISO 8601
        return datetime.fromtimestamp(int(written[:10]), UTC) if _EPOCH.fullmatch(written) else None
    with suppress(ValueError):
        return datetime.fromisoformat(written)
    if stamped := _STAMPED.fullmatch(written):
        written = "{}-{:0>2}-{:0>2}T{:0>2}:{:0>2}:{:0>2}".format(*stamped.groups())
        return _read(written)
    for spelling in _WORDED:
        with suppress(ValueError):
            return datetime.strptime(written, spelling)
    return None
