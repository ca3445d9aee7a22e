from random import Random

import pytest

from streaming.story.lore import book as lorebook
from streaming.story.lore.keys import PhraseIndex
from streaming.story.lore.scan import Scan
from tests.story.lore.books import book, dropped, entry, used


def turns(persona, said):
    """What is in use at each turn, as the user says these lines and the character hums."""
    lines = [line for each in said for line in ("hum", each)]
    return [used(persona, *lines[:end]) for end in range(2, len(lines) + 1, 2)]


def pattern(said, **settings):
    """`said` has a 1 for each turn that names the key; the result, for each that has the entry."""
    persona = book(entry("1", "x", **settings))
    return "".join(str(len(texts)) for texts in turns(persona, said))


@pytest.mark.parametrize(
    ("settings", "said", "expected"),
    [
        ({"sticky": 5}, "0100000", "0111000"),
        ({"sticky": 4}, "0100000", "0110000"),
        ({"sticky": 5}, "1010010", "1110011"),
        ({"cooldown": 5}, "1111111", "1001001"),
        ({"sticky": 3, "cooldown": 4}, "1111111", "1100110"),
        ({"delay": 6}, "1111", "0011"),
    ],
)
def test_effects_count_messages_two_to_a_turn(settings, said, expected):
    assert pattern(said, **settings) == expected


def test_a_cooling_entry_says_so():
    assert dropped(book(entry("a", "x", cooldown=9)), "a", "hum", "a") == {
        "x": "it is cooling down"
    }


def test_a_sticky_entry_keeps_its_place_its_group_and_its_luck():
    sticky = entry("a", "stuck", sticky=9, insertion_order=1, group="g", probability=50)
    rivals = entry("b", "rival", group="g", group_override=True), entry("b", "higher")
    persona = book(sticky, *rivals, lore_tokens=1)
    seen = {str(turns(persona, [f"a {n}", "b", "b", "b"])) for n in range(20)}
    assert seen == {str([["stuck"]] * 4), str([[], ["rival"], ["rival"], ["rival"]])}


def test_an_entry_called_up_by_another_starts_its_own_timer():
    persona = book(entry("a", "b"), entry("b", "x", sticky=3))
    assert turns(persona, "azz") == [["b", "x"], ["x"], []]


def test_an_edit_takes_its_effects_with_it():
    persona = book(entry("lamp", "x", sticky=9))
    assert used(persona, "lamp", "hum", "a", "hum", "b") == ["x"]
    assert used(persona, "door", "hum", "a", "hum", "b") == []


def test_a_long_chat_equals_a_plain_simulation_from_its_first_message():
    sticky, cooldown, random = 7, 5, Random(0)
    said = "".join(random.choice("10000") for _ in range(420))
    expected, stuck_until, cool_until = "", None, 0
    for turn, named in enumerate(said, 1):
        length = 2 * turn
        if stuck_until and length >= stuck_until:
            stuck_until, cool_until = None, length + cooldown
        if named == "1" and not stuck_until and length >= cool_until:
            stuck_until = length + sticky
        expected += "1" if stuck_until else "0"
    assert pattern(said, sticky=sticky, cooldown=cooldown) == expected


def test_a_cold_replica_agrees_with_a_warm_one_even_when_effects_never_pause(monkeypatch):
    monkeypatch.setattr(lorebook, "MIN_STRIDE", 64)
    entries = [
        entry("a", "one", sticky=3, cooldown=7),
        entry("a", "two", cooldown=5, probability=70, group="g"),
        entry("one", "three {{roll:9}}", sticky=4, group="g"),
    ]
    warm = turns(book(*entries), "a" * 110)
    for turn in range(1, 111, 7):
        assert used(book(*entries), *["hum", "a"] * turn) == warm[turn - 1]
    assert 0.2 < sum("one" in texts for texts in warm[70:]) / 40 < 0.5


@pytest.mark.parametrize("settings", [{}, {"sticky": 4, "cooldown": 4}])
def test_the_messages_scanned_do_not_depend_on_the_chats_length(settings, monkeypatch):
    scanned, find = [], PhraseIndex.find
    monkeypatch.setattr(PhraseIndex, "find", lambda *a: scanned.append(a[1]) or find(*a))

    def cost(persona, length):
        scanned.clear()
        used(persona, *(f"line {n}" for n in range(length)))
        return len(scanned)

    costs = set()
    for length in (256 * 2 + 10, 256 * 75 + 10):
        persona = book(entry("lamp", "x", **settings))
        costs.add((cost(persona, length), cost(persona, length + 2)))
    assert costs == ({(268, 6)} if settings else {(2, 2)})


def test_no_turn_of_a_warm_chat_pays_for_moving_the_starting_point(monkeypatch):
    monkeypatch.setattr(lorebook, "MIN_STRIDE", 16)
    scans, run = [], Scan.run
    monkeypatch.setattr(Scan, "run", lambda scan: scans.append(scan) or run(scan))
    persona = book(entry("a", "x", sticky=3))
    for turn in range(1, 40):
        scans.clear()
        used(persona, *["hum", "a"] * turn)
        assert len(scans) <= 2


def test_an_effect_longer_than_the_replay_is_named():
    assert "may end early" in book(entry("a", "x", sticky=9999)).warnings[0]
    assert used(book(entry("a", "x", sticky=1000)), "a", *["hum", "z"] * 499) == ["x"]


def test_a_replay_that_runs_out_of_time_says_so(monkeypatch):
    monkeypatch.setattr(lorebook, "REPLAY_SECONDS", -1)
    persona = book(entry("a", "x", sticky=9), entry("b", "y"))
    assert used(persona, "a", "hum", "b") == ["y"]
    assert "timed out" in dropped(persona, "a", "hum", "b")[""]
