import base64
import json
from datetime import datetime

import pytest

from page.dates import iso_date
from tests.space.conftest import Tab
from tests.space.teller import Teller

NOW = "2026-03-02T23:30:00-08:00"


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        (NOW, NOW),
        ("2025-06-19T14:20:30.123Z", "2025-06-19T14:20:30+00:00"),
        ("June 19, 2023 2:20pm", "2023-06-19T14:20:00"),
        ("June 9, 2023 12:05 AM", "2023-06-09T00:05:00"),
        ("2023-6-9 @4h 20m 30s 123ms", "2023-06-09T04:20:30"),
        ("2024-07-12@01h31m37s", "2024-07-12T01:31:37"),
        ("1701011200000", "2023-11-26T15:06:40+00:00"),
        *((unread, "") for unread in ("", "17", "²", "soon", "2023-13-9 @4h 20m 30s")),
    ],
)
def test_a_date_is_converted_or_left_out(written, sent):
    assert iso_date(written) == sent


def test_messages_are_dated_by_the_visitors_clock():
    dates = ["2026-03-01T03:00:00.000Z", "June 19, 2023 2:20pm", "soon", "0001-01-01T00:00:00Z"]
    file = "\n".join(json.dumps({"mes": "Hm.", "send_date": date}) for date in dates)
    tab = Tab(teller := Teller())
    tab.now = datetime.fromisoformat(NOW)
    tab.do("import", file=base64.b64encode(file.encode()).decode())
    tab.configure(narrate=True).say("One.", "Two.")
    assert [line.get("date") for line in teller.turns[-1]["inputs"]["messages"]] == [
        "2026-02-28T19:00:00-08:00",
        "2023-06-19T14:20:00",
        None,
        "0001-01-01T00:00:00+00:00",
        *[NOW] * 4,
    ]
    assert "June 19, 2023 2:20pm" in tab.do("export").report["download"]["text"]
