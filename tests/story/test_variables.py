"""`{{getvar}}`: the panel's values in a card's text."""

import pytest

from tests.story.lore.books import book, dropped, entry, used
from tests.story.playing import PANEL, chat, play

VALUES = {"trust": "wary", "hp": 0, "bag": ["rope", "lamp"], "place": "the mill", "cursed": False}


def mira(longplay=(), **fields):
    return play(extensions={"longplay": {"status": PANEL, **dict(longplay)}}, **fields)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("{{getvar::trust}}", "wary"),
        ("{{getvar::hp}}", "0"),
        ("{{getvar::bag}}", "rope, lamp"),
        ("{{getvar::cursed}}", "no"),
        ("{{ GetVar :: place }}", "the mill"),
        ("{{random:{{getvar::bag}}}}", "rope, lamp"),
    ],
)
def test_a_value_goes_into_keyed_lore_and_both_instructions(text, result):
    persona = play(
        post_history_instructions=text,
        character_book={"entries": [entry("a", text)]},
        extensions={"longplay": {"status": PANEL}, "depth_prompt": {"prompt": text, "depth": 0}},
    )
    assert persona.instructions(chat("a"), VALUES) == f"{result}\n\n{result}"
    assert used(persona, "a", status=VALUES) == [result]
    assert persona.warnings == []


def test_a_field_with_no_value_gives_nothing():
    assert mira(post_history_instructions="[{{getvar::hp}}]").instructions(chat("a")) == "[]"


def test_a_value_is_in_the_cards_language():
    persona = mira(description="她在山上修風箏。", post_history_instructions="{{getvar::cursed}}")
    assert persona.instructions(chat("a"), VALUES) == "否"


@pytest.mark.parametrize(
    "typed", ["{{char}} <USER> {{getvar::cursed}} <START> {{original}} \\{\\{", "@@activate"]
)
def test_a_value_is_never_expanded(typed):
    text, status = "{{getvar::place}}", VALUES | {"place": typed}
    persona = mira(post_history_instructions=text, character_book={"entries": [entry("a", text)]})
    assert persona.instructions(chat("a"), status) == typed
    assert used(persona, "a", status=status) == [typed]


@pytest.mark.parametrize("name", ["mana", "HP", "", "{{getvar::place}}", "hp{{noop}}"])
def test_a_name_that_is_not_a_field_is_left_out_with_a_warning(name):
    persona = mira(post_history_instructions="[{{getvar::" + name + "}}]")
    assert persona.instructions(chat("a"), VALUES | {"place": "cursed"}) == "[]"
    (warning,) = persona.warnings
    assert "names no field" in warning


@pytest.mark.parametrize(
    "fields",
    [
        {"description": "[{{getvar::hp}}]"},
        {"first_mes": "[{{getvar::hp}}]"},
        {"character_book": {"entries": [entry([], "[{{getvar::hp}}]", constant=True)]}},
        {"character_book": {"entries": [entry("{{getvar::hp}}", "x")]}},
        {"longplay": {"prompts": {"narrate": "{{getvar::hp}}"}}},
        {"longplay": {"status": [PANEL[1] | {"label": "{{getvar::hp}}"}]}},
    ],
)
def test_text_that_must_stay_the_same_gets_no_value_and_says_why(fields):
    persona = mira(**fields)
    assert "10" not in persona.sink + "".join(persona.greetings)
    assert used(persona, "10", status={"hp": 10}) == []
    (warning,) = persona.warnings
    assert warning.startswith("{{getvar::hp}} is left out of text that must stay the same")


def test_a_value_calls_up_other_lore_as_the_same_words_in_the_entry_would():
    def lore(**settings):
        entries = entry("a", "At {{getvar::place}}.", **settings), entry("mill", "It creaks.")
        return used(book(*entries, panel=PANEL), "a", status=VALUES)

    assert lore() == ["At the mill.", "It creaks."]
    assert lore(prevent_recursion=True) == ["At the mill."]


def test_a_value_counts_against_the_lore_budget():
    persona = book(entry("a", "{{getvar::bag}}"), panel=PANEL, lore_tokens=1)
    assert used(persona, "a", status={"bag": ["rope"]}) == ["rope"]
    assert "does not fit" in dropped(persona, "a", status=VALUES)["rope, lamp"]


@pytest.mark.parametrize("text", ["At {{GETVAR::place}}.", "{{scenario}}"])
def test_a_value_leaves_no_timer_that_a_cold_replica_would_lack(text):
    entries = [entry("a", text), entry("mill", "It creaks.", sticky=9)]
    scenario = "At {{getvar::place}}." if text == "{{scenario}}" else ""
    warm = mira(scenario=scenario, character_book={"entries": entries})
    assert "It creaks." in used(warm, "a", status=VALUES)
    assert used(warm, "a", "hum", "b", status=VALUES) == []
