from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streaming.story.recall.days import find_days

THURSDAY = date(2026, 6, 11)


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("Yesterday", "2026-06-10", "2026-06-10"),
        ("the day before yesterday", "2026-06-09", "2026-06-09"),
        ("3 days ago", "2026-06-08", "2026-06-08"),
        ("two weeks ago", "2026-05-25", "2026-05-31"),
        ("last week", "2026-06-01", "2026-06-07"),
        ("last month", "2026-05-01", "2026-05-31"),
        ("on Monday", "2026-06-08", "2026-06-08"),
        ("last Thursday", "2026-06-04", "2026-06-04"),
        ("2nd of March", "2026-03-02", "2026-03-02"),
        ("december 24", "2025-12-24", "2025-12-24"),
        ("in February", "2026-02-01", "2026-02-28"),
        ("27 April 2024", "2024-04-27", "2024-04-27"),
        ("in May 2024", "2024-05-01", "2024-05-31"),
        ("昨天", "2026-06-10", "2026-06-10"),
        ("三天前", "2026-06-08", "2026-06-08"),
        ("上個月", "2026-05-01", "2026-05-31"),
        ("3月2日", "2026-03-02", "2026-03-02"),
    ],
)
def test_days_count_from_today(words, first, last):
    days, rest = find_days(f"So, {words}?", THURSDAY)
    assert (tuple(map(str, days)), rest) == ((first, last), "So, ?")


@pytest.mark.parametrize(
    "text",
    [
        "May I?",
        "on 31 June",
        "the cabin may leak",
        "13月2日",
        "十二天前",
        "二十天前",
        "twenty-one days ago",
        "以前天天",
    ],
)
def test_other_words_name_no_day(text):
    assert find_days(text, THURSDAY) == (None, text)


@given(st.dates(), st.sampled_from(["99 years ago", "last month", "in December", "yeſterday"]))
def test_no_date_is_an_error(today, text):
    days, _ = find_days(text, today)
    assert days is None or days.first <= min(days.last, today)
