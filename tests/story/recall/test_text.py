import pytest
from hypothesis import given
from hypothesis import strategies as st

from streaming.story.recall.text import WHOLE_MESSAGE, passages, sentences, terms


def pieces(text, cut):
    return [text[begin:end] for begin, end in cut(text)]


def test_sentences_keep_their_quotes_titles_and_decimals():
    text = '*She nods.* "It costs 3.50!" Mr. Pim... Really?\nA new line\n我到了。你呢？'
    assert pieces(text, sentences) == [
        "*She nods.*",
        '"It costs 3.50!"',
        "Mr. Pim...",
        "Really?",
        "A new line",
        "我到了。",
        "你呢？",
    ]


@given(
    st.lists(st.sampled_from(["word ", "x" * 90, ". ", "\r\n", "燈塔" * 20, "。", " "])),
    st.integers(1, 30),
)
def test_passages_are_bounded_and_lose_nothing_but_spaces(parts, repeats):
    text = "".join(parts) * repeats
    cut = pieces(text, passages)
    assert "".join("".join(cut).split()) == "".join(text.split())
    assert all(len(piece.strip()) <= WHOLE_MESSAGE for piece in cut)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Well, my CATS were running!", ["cat", "run"]),
        ("Hello! How are you? Thanks, I'm fine.", []),
        ("我的貓叫Momo", ["momo", "貓", "叫", "貓叫"]),
        ("你还记得灯塔吗？", ["灯", "塔", "灯塔"]),
        ("Кошка 47", ["кошка", "47"]),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected
