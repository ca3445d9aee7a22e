"""A warning's code and values say what its text says."""

import pytest

from tests.story.cards.files import asset
from tests.story.lore.books import entry
from tests.story.playing import play


def lore(*entries):
    return {"character_book": {"entries": list(entries)}}


@pytest.mark.parametrize(
    ("fields", "code", "values"),
    [
        ({"name": ""}, "no_name", {"name": "Character"}),
        ({"assets": [asset("https://example.com/mira.png")]}, "no_portrait", {}),
        ({"extensions": {"world": "Isles"}}, "missing_lorebook", {"name": "Isles"}),
        ({"extensions": {"world": ["Isles"]}}, "missing_lorebook", {"name": "['Isles']"}),
        ({"extensions": {"x" * 5000: 1}}, "unused_part", {"name": "x" * 100}),
        (lore(entry("a", "@@depth 2\nx")), "unused_part", {"name": "@@depth"}),
        (lore(entry("a", "x", sticky=9999)), "approximate_part", {"name": "sticky, cooldown"}),
        ({"description": "{{odd}} {{odd}}"}, "unknown_macro", {"name": "{{odd}}"}),
        ({"description": "{{time}}"}, "unfilled_macro", {"name": "{{time}}"}),
        ({"description": "{{setvar::a::1}}"}, "unfilled_macro", {"name": "{{setvar}}"}),
        (
            lore(entry("a", "x"), entry("b", "y", longplay={"when": {"hp": 1}})),
            "inactive_lore",
            {"entry": 2},
        ),
        (lore(entry("/(/", "x")), "bad_lore_key", {"key": "/(/"}),
    ],
)
def test_a_warning_has_a_code_and_values(fields, code, values):
    (only,) = play(**fields).warning_details
    assert (only.code, only.values) == (code, values)


def test_a_value_holds_nothing_that_the_user_wrote():
    (only,) = play(about="A smuggler. " * 50, **lore(entry("{{persona}}", "x"))).warning_details
    assert only.values == {"key": "{{persona}}"}


def test_the_warnings_left_out_are_counted():
    last = play(description="".join(f"{{{{m{n}}}}}" for n in range(80))).warning_details[-1]
    assert (last.code, last.values) == ("more_warnings", {"count": 30})
