import pytest

from streaming.panel.types import ListField
from streaming.story.cards import WRITERS, parse_card, read_card, with_lorebook
from streaming.story.lore import conditions
from tests.story.cards.files import dump, v3
from tests.story.lore.books import book, dropped, entry, used
from tests.story.playing import PANEL, play

HURT, LOW, WELL = {"hp": {"max": 5}}, {"hp": 5}, {"hp": 6}


def gated(when, keys=None, content="x", **settings):
    return entry(keys or [], content, longplay={"when": when}, **settings)


@pytest.mark.parametrize(
    ("when", "holds", "fails"),
    [
        ({"trust": "wary"}, {"trust": "wary"}, {"trust": "friendly"}),
        ({"trust": ["friendly", "devoted"]}, {"trust": "devoted"}, {"trust": "wary"}),
        (HURT, LOW, WELL),
        ({"hp": 0}, {"hp": 0}, {"hp": 1}),
        ({"hp": [{"max": 2}, {"min": 9}]}, {"hp": 9}, {"hp": 8}),
        ({"cursed": False}, {"cursed": False}, {"cursed": True}),
        ({"place": "mill"}, {"place": "the old Mill"}, {"place": "the millpond"}),
        ({"bag": "brass key"}, {"bag": ["rope", "a brass key"]}, {"bag": ["brass", "key"]}),
        ({"bag": ["rope", "lamp"]}, {"bag": ["lamp"]}, {"bag": []}),
        (HURT | {"cursed": True}, LOW | {"cursed": True}, LOW | {"cursed": False}),
        (HURT | {"cursed": False}, LOW | {"cursed": False}, LOW),
    ],
)
def test_a_condition_alone_calls_up_an_entry_with_no_keys(when, holds, fails):
    persona = book(gated(when), panel=PANEL)
    assert [used(persona, "a", status=each) for each in (holds, fails, None)] == [["x"], [], []]
    assert dropped(persona, "a", status=fails) == {}
    assert persona.warnings == []


@pytest.mark.parametrize("key", ["lamp", "/la+mp/"])
def test_an_entry_with_keys_needs_both(key):
    persona = book(gated(HURT, key), panel=PANEL)
    assert used(persona, "lamp", status=LOW) == ["x"]
    assert used(persona, "lamp", status=WELL) == used(persona, "door", status=LOW) == []


def test_an_entry_whose_keys_are_all_unusable_does_not_become_one_without_keys():
    assert used(book(gated(HURT, "k" * 201), panel=PANEL), "a", status=LOW) == []


@pytest.mark.parametrize("settings", [{"constant": True}, {"content": "@@activate\nx"}])
def test_a_constant_entry_with_a_condition_stays_out_of_the_sink(settings):
    persona = book(gated(HURT, "lamp", **settings), panel=PANEL)
    assert persona.sink == play().sink
    assert (used(persona, "a", status=LOW), used(persona, "a", status=WELL)) == (["x"], [])


def test_recursion_runs_through_an_entry_only_while_it_holds():
    persona = book(entry("a", "b"), gated(HURT, "b", "c"), entry("c", "d"), panel=PANEL)
    assert used(persona, "a", status=LOW) == ["b", "c", "d"]
    assert used(persona, "a", status=WELL) == ["b"]


def test_an_entry_that_does_not_hold_leaves_its_group_to_the_others():
    rivals = gated(HURT, group="g", group_override=True), entry("a", "y", group="g")
    persona = book(*rivals, panel=PANEL)
    assert (used(persona, "a", status=LOW), used(persona, "a", status=WELL)) == (["x"], ["y"])


@pytest.mark.parametrize(
    ("when", "reason"),
    [
        ({"mana": 1}, "has no field 'mana'"),
        ({"trust": ["wary", "fond"]}, "'trust' must be one of"),
        ({"trust": []}, "empty array"),
        ({"hp": "5"}, "'hp' must be a whole number"),
        ({"hp": None}, "'hp' must be a whole number"),
        ({"hp": [1, True]}, "'hp' must be a whole number"),
        ({"hp": {"below": 9}}, "min, max or both"),
        ({"bag": [["rope"]]}, "'bag' must be text"),
        ({"bag": "r" * 501}, "over 500 characters"),
        ("hp < 5", "must be an object"),
        (False, "must be an object"),
    ],
)
def test_a_bad_condition_is_named_and_its_entry_is_never_active(when, reason):
    persona = book(entry("a", "y"), gated(when, constant=True), panel=PANEL)
    assert used(persona, "a", status={"trust": "wary", "hp": 1, "bag": ["rope"]}) == ["y"]
    assert persona.sink == play().sink
    (warning,) = persona.warnings
    assert warning.startswith("lore entry 2 ('x') is never active")
    assert reason in warning


@pytest.mark.parametrize("blank", [None, "", [], {}])
def test_a_blank_condition_is_no_condition(blank):
    persona = book(gated(blank, "a"), gated(blank, content="y"))
    assert (used(persona, "a"), persona.warnings) == (["x"], [])


def test_a_misspelt_when_is_named():
    (warning,) = book(entry("a", "x", longplay={"wen": HURT})).warnings
    assert "longplay.wen has no effect" in warning


@pytest.mark.parametrize(
    ("effect", "line", "after"), [("sticky", "b", []), ("cooldown", "a", ["x"])]
)
def test_sticky_and_cooldown_have_no_effect_and_say_so(effect, line, after):
    persona = book(gated(HURT, "a", **{effect: 9999}), entry("z", "y", sticky=3), panel=PANEL)
    assert used(persona, "a", status=LOW) == ["x"]
    assert used(persona, "a", "hum", line, status=LOW) == after
    (warning,) = persona.warnings
    assert "sticky and cooldown have no effect" in warning


def test_a_delay_still_applies():
    persona = book(gated(HURT, delay=3), panel=PANEL)
    assert "delayed" in dropped(persona, "a", status=LOW)["x"]
    assert used(persona, "a", "hum", "a", status=LOW) == ["x"]


def test_a_warm_replica_keeps_no_trace_of_earlier_values():
    entries = gated(HURT, content="b"), entry("b", "y", sticky=9)
    warm, cold = (book(*entries, panel=PANEL) for _ in "12")
    assert used(warm, "a", status=LOW) == ["b", "y"]
    for persona in (warm, cold):
        assert used(persona, "a", "hum", "a", status=WELL) == []


def test_the_panel_does_not_change_the_luck_of_a_sticky_entry():
    lucky = entry("a", "y", sticky=9, probability=50)
    persona = book(gated(HURT, probability=50), lucky, panel=PANEL)

    def seen(*lines):
        return "y" in used(persona, *lines, status=LOW)

    turns = {(seen(f"a {n}"), seen(f"a {n}", "hum", "b")) for n in range(30)}
    assert turns == {(True, True), (False, False)}


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize(
    "lorebook",
    [
        {"spec": "lorebook_v3", "data": {"entries": [gated(HURT)]}},
        {"entries": {"0": {"key": [], "content": "x", "extensions": {"longplay": {"when": HURT}}}}},
    ],
    ids=["V3", "World Info"],
)
def test_a_condition_survives_a_lorebook_file_and_export(lorebook, form):
    card = with_lorebook(parse_card(v3(extensions={"longplay": {"status": PANEL}})), dump(lorebook))
    persona = play(read_card(WRITERS[form](card).data))
    assert (used(persona, "a", status=LOW), used(persona, "a", status=WELL)) == (["x"], [])


def test_a_test_runs_once_a_turn_however_many_entries_rounds_and_turns_there_are(monkeypatch):
    asked = []
    monkeypatch.setattr(ListField, "condition", lambda _, wanted: lambda bag: asked.append(wanted))
    entries = [gated({"bag": "rope"})] * 50 + [gated({"bag": "lamp"}, "unsaid")]
    persona = book(*entries, entry("a", "b", sticky=3), entry("b", "c"), panel=PANEL)
    used(persona, *["a"] * 41, status={"bag": ["map"]})
    assert asked == ["rope"]


def test_a_book_may_ask_for_only_so_many_different_values():
    many = gated({"bag": [f"item {n}" for n in range(1000)]})
    later = gated({"bag": "rope"}, content="y"), gated({"bag": "item 7"}, content="z")
    persona = book(many, *later, panel=PANEL)
    assert used(persona, "a", status={"bag": ["rope", "item 7"]}) == ["x", "z"]
    (warning,) = persona.warnings
    assert "over 1,000 different values" in warning


def test_checks_that_run_out_of_time_say_so(monkeypatch):
    monkeypatch.setattr(conditions, "CHECK_SECONDS", 0)
    persona = book(gated(HURT), entry("a", "y"), panel=PANEL)
    assert used(persona, "a", status=LOW) == ["y"]
    assert "timed out" in dropped(persona, "a", status=LOW)[""]
