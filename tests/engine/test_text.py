from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streaming.engine.text import TextStream


def shown(pieces, cut=False, **options):
    stream, text = TextStream(**options), ""
    for number, piece in enumerate(pieces, 1):
        text += stream.feed(piece, last=number == len(pieces), cut=cut)
        if stream.stopped:
            break
    return text


NAMES = {"user": "Ann", "character": "Mira"}
CASES = [
    ("灯塔 🦊", {}, "灯塔 🦊"),
    ("\n Come in. \n", {}, "Come in."),
    (" in. ", {"continues": "Come"}, " in. "),
    *(
        (f"Come in.\n{label} Thanks!", NAMES, "Come in.")
        for label in ("Ann:", "Ann：", "**Ann:**", "\n**Ann**:", "ANN:")
    ),
    ("Come in, Ann.\nAnnual storms are due.", NAMES, "Come in, Ann.\nAnnual storms are due."),
    ("I said to Ann: come in.\nAnn", NAMES, "I said to Ann: come in.\nAnn"),
    (" Ann: no", NAMES | {"continues": "I said to"}, " Ann: no"),
    ("Ann: no", NAMES | {"continues": "Well?\n"}, ""),
    ("Hi.\nA.(B): no", {"user": "A.(B)"}, "Hi."),
    *((f"{label} *nods* Yes.", NAMES, "*nods* Yes.") for label in ("Mira:", "**Mira:**", "Mira：")),
    ("Mira nods.", NAMES, "Mira nods."),
    ("Mira", NAMES, "Mira"),
    ("one ENone END two", {"stops": ["END", "two"]}, "one ENone"),
    ("one EN", {"stops": ["END"]}, "one EN"),
    ("She is wary.</think>Who goes there?", {"thinking": True}, "Who goes there?"),
    ("<think>\nAnn: END</think>\n\nYes <thin", NAMES | {"stops": ["END"]}, "Yes <thin"),
    ("Still thinking </thi", {"thinking": True}, ""),
]


@pytest.mark.parametrize(("written", "options", "wanted"), CASES)
@settings(max_examples=15)
@given(st.sets(st.integers(1, 40)))
def test_the_text_is_the_same_however_its_bytes_are_split(written, options, wanted, cuts):
    data = written.encode()
    edges = [0, *sorted(cut for cut in cuts if cut < len(data)), len(data)]
    assert shown([data[a:b] for a, b in pairwise(edges)], **options) == wanted
    assert shown([bytes([byte]) for byte in data], **options) == wanted


def test_text_is_held_only_while_it_is_in_doubt():
    stream = TextStream(user="Ann")
    fed = [stream.feed(piece) for piece in (b"Hi", b".\n", b"Ann", b"ual", b"\xe7\x81", b"\xaf")]
    assert fed == ["Hi", ".", "", "\nAnnual", "", "灯"]


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ('"Come in." *She nods.* Then she', '"Come in." *She nods.*'),
        ("進來吧。外面很", "進來吧。"),
        ("Yes. It costs 3.50 and", "Yes."),
        ("Yes. Well...maybe", "Yes."),
        ("（她笑了。）然後", "（她笑了。）"),
        ("好的。*她轉身", "好的。"),
        ("Yes. Ask Mr. Vale for 3", "Yes."),
        ("No sentence ends here", "No sentence ends here"),
    ],
)
def test_a_text_that_is_cut_off_ends_on_a_whole_sentence(written, wanted):
    pieces = [bytes([byte]) for byte in written.encode()]
    assert shown(pieces, cut=True, whole_after=0) == wanted
    assert shown(pieces, whole_after=0) == written


def test_sentences_are_held_only_near_the_limit():
    stream = TextStream(whole_after=3)
    fed = [stream.feed(word) for word in (b"Hi.", b" Come", b" right", b" in.", b" Sit", b" down.")]
    assert fed == ["Hi.", " Come", " right", " in.", "", ""]
    assert stream.feed(b" Now") == " Sit down."
