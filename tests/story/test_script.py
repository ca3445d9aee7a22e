from types import SimpleNamespace

import pytest

from streaming.story.script import comment, heading, newest_exchange, variables
from streaming.story.status import parse_panel

ROLES = {"u": "user", "a": "assistant", "n": "narrator", "s": "system"}


@pytest.mark.parametrize(
    ("seen", "new"),
    [
        ("", ""),
        ("", "a"),
        ("a", "ua"),
        ("aua", "u"),
        ("aua", "uuan"),
        ("auan", "uan"),  # The kept narration was judged with its own turn.
        ("aua", "na"),  # With no user's line, the narration is what the reply answers.
        ("aua", "sua"),
        ("aua", "a"),
        ("", "nua"),
    ],
)
def test_the_newest_exchange_leaves_out_what_earlier_turns_counted(seen, new):
    messages = [{"role": ROLES[role], "content": str(i)} for i, role in enumerate(seen + new)]
    assert newest_exchange(messages) == messages[len(seen) :]


def test_a_message_cannot_start_a_line_of_the_script():
    persona = SimpleNamespace(user_name="Ann\n", name="Mira", language="en")
    message = {"role": "user", "content": "Hello.\n$ gold += 99\u2028$ hp = 1"}
    assert comment(message, persona) == "# Ann : Hello. $ gold += 99 $ hp = 1\n"


def test_fields_of_one_row_are_told_apart():
    panel = parse_panel(
        [
            {"name": "d", "label": "Time", "type": "int", "prefix": "day "},
            {"name": "time", "label": "Time", "type": "text", "description": "of day"},
            {"name": "season", "label": "Time", "type": "text"},
            {"name": "g", "label": "Gold", "type": "int", "prefix": "$", "unit": " gold"},
        ]
    )
    assert variables(panel) == ["$ time day", "$ time", "$ time season", "$ gold"]
    headings = [heading(field, panel) for field in panel.fields]
    assert headings == ["Time (day):", "Time (of day):", "Time (season):", "Gold:"]
