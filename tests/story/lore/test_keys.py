import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streaming.story.lore.keys import Phrase, PhraseIndex
from tests.story.lore.books import book, entry, fires, used


@pytest.mark.parametrize(
    ("key", "line", "expected"),
    [
        ("灯塔", "我们去灯塔吧", True),
        ("AI", "Maine is far", False),
        ("#hello", "say #hello", True),
        ("cat", "我的cat很好", True),
        ("cat", "cats, then a Cat.", True),
        ("cat", "two cats", False),
        ("old lamp", "gold lamps", True),
        ("Éclair", "an éCLAIR", True),
        (" lamp ", "lamp", True),
        ("Mr. (Ash)", "ask Mr. (Ash)", True),
        ("l.mp", "lamp", False),
        ("{{char}}'s", "Mira's kite", True),
        ("Ann", "the speaker's name is scanned", True),
        ("", "anything", False),
    ],
)
def test_plain_keys(key, line, expected):
    assert fires(key, line) == expected


def test_case_and_whole_words_can_be_set_per_entry():
    assert fires("cat", "cats", match_whole_words=False)
    assert fires("Rose", "Rose", case_sensitive=True)
    assert not fires("Rose", "a rose", case_sensitive=True)
    overridden = entry("Rose", "x", case_sensitive=True) | {"extensions": {"case_sensitive": False}}
    assert used(book(overridden), "a rose") == ["x"]


def test_an_overlong_key_is_named():
    assert "more than 200 characters" in book(entry("a" * 201, "x")).warnings[0]


WORDS = st.text("abAB_ #灯é", min_size=1, max_size=6).map(str.strip).filter(bool)


@given(st.lists(st.tuples(WORDS, st.booleans(), st.booleans())), st.data())
def test_the_index_finds_what_a_search_for_each_key_finds(keys, data):
    pieces = st.sampled_from(["a", "B", " ", "灯", *(key for key, _, _ in keys)])
    text = "".join(data.draw(st.lists(pieces)))

    def found(key, cased, whole):
        key, searched = (key, text) if cased else (key.lower(), text.lower())
        if whole and " " not in key:
            return re.search(rf"(?<!\w){re.escape(key)}(?!\w)", searched, re.ASCII)
        return key in searched

    index = PhraseIndex(Phrase.of(*key) for key in keys)
    assert index.find(text) == {Phrase.of(*key) for key in keys if found(*key)}
