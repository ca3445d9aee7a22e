"""The days that a question points to, counted from the day of the newest message."""

import contextlib
from datetime import date, timedelta
from typing import NamedTuple

import regex

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {word: n for row in (_NUMBERS, "一二三四五六七八九十") for n, word in enumerate(row, 1)}
_COUNTS |= {"a": 1, "a couple of": 2, "a few": 3, "兩": 2, "两": 2}
_UNITS = {"day": 1, "天": 1, "week": 7, "週": 7, "周": 7, "星期": 7, "month": 30, "月": 30}
_UNITS |= {"fortnight": 14, "year": 365, "年": 365}
_NAMED = {"the day before yesterday": 2, "前天": 2, "yesterday": 1, "last night": 1, "昨天": 1}
_NAMED |= {"昨晚": 1, "earlier today": 0, "this morning": 0}

_DAY, _MONTH = r"(?<day>\d{1,2})(?:st|nd|rd|th)?", r"(?<month>\L<months>)"
_PHRASE = regex.compile(
    r"(?<![a-z\d])(?:(?<![以之])(?<named>\L<named>)"
    r"|(?<![十百二三四五六七八九-]|ty )(?<count>\d{1,2}|\L<counts>)"
    r" ?[個个]?(?<unit>\L<units>)(?:s? ago|前)"
    r"|(?:last |上[個个]?)(?<last>week|month|週|周|星期|月)"
    r"|(?:on|last) (?<weekday>\L<weekdays>)"
    rf"|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} (?:the )?{_DAY}|in {_MONTH}(?! \d\d?(?!\d)))"
    r"(?:,? (?<year>\d{4}))?"
    r"|(?<month>\d{1,2})月(?<day>\d{1,2})[日號号])(?![a-z\d])",
    regex.IGNORECASE,
    named=list(_NAMED),
    counts=list(_COUNTS),
    units=list(_UNITS),
    weekdays=_WEEKDAYS,
    months=MONTHS,
)


class Days(NamedTuple):
    first: date
    last: date


def find_days(text: str, today: date) -> tuple[Days | None, str]:
    """The past days that `text` names, if any, and the text without those words."""
    if found := _PHRASE.search(text):
        with contextlib.suppress(ValueError, OverflowError):  # Such as 31 June.
            parts = {name: part.casefold() for name, part in found.groupdict().items() if part}
            return _days(parts, today), text[: found.start()] + text[found.end() :]
    return None, text


def _days(parts: dict[str, str], today: date) -> Days:
    def back(most: int, least: int) -> Days:
        return Days(today - timedelta(most), today - timedelta(least))

    match parts:
        case {"named": named} if named in _NAMED:
            return back(_NAMED[named], _NAMED[named])
        case {"count": count, "unit": unit} if unit in _UNITS:
            middle = (_COUNTS.get(count) or int(count)) * _UNITS[unit]
            doubt = _UNITS[unit] // 2 + (count == "a few")
            return back(middle + doubt, middle - doubt)
        case {"last": "month" | "月"}:
            return _month(today - timedelta(today.day))
        case {"last": _}:
            return back(today.weekday() + 7, today.weekday() + 1)
        case {"weekday": weekday}:
            ago = (today.weekday() - _WEEKDAYS.index(weekday)) % 7 or 7
            return back(ago, ago)
        case {"month": name}:
            month = int(name) if name.isdigit() else MONTHS.index(name.title()) + 1
            day = int(parts.get("day", 1))
            latest = today.year - ((month, day) > (today.month, today.day))
            named_day = date(int(parts.get("year", latest)), month, day)
            return Days(named_day, named_day) if "day" in parts else _month(named_day)
    raise ValueError("a letter matched only by its case")


def _month(day: date) -> Days:
    following = day.replace(day=28) + timedelta(4)
    return Days(day.replace(day=1), following - timedelta(following.day))
