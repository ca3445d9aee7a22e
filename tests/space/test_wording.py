import re
from typing import get_args

import pytest

from page.answers import CardWarning
from page.calls import Verb
from page.refusals import read_refusal, word_warning
from page.wording import WORDS, choose_words
from streaming.codes import ERRORS, WARNINGS, CardFault
from tests.space.servers import SPACE


def test_every_language_has_the_same_labels_and_blanks():
    blanks = [
        {label: set(re.findall(r"{.*?}", text)) for label, text in words.labels.items()}
        for words in WORDS.values()
    ]
    assert len(blanks) == 3
    assert blanks[0] == blanks[1] == blanks[2]


def test_every_label_that_the_source_names_exists():
    source = "".join(
        path.read_text("utf-8") for end in ("py", "html", "js") for path in SPACE.rglob(f"*.{end}")
    )
    named = re.findall(
        r"""\b(?:PageError|Notice|Question|Wait|showError|hold|t)\(["']([\w.]+)["'][,)]""", source
    )
    assert len(named) > 80
    assert set(named) <= set(WORDS["en"].labels)


def test_every_command_that_can_wait_has_a_label():
    unlisted = [verb for verb in get_args(Verb) if f"queued.{verb}" not in WORDS["en"].labels]
    assert unlisted == ["inspect", "summarize", "keep_summary"]


def assert_translated(notice):
    texts = {words(notice.label, **notice.values) for words in WORDS.values()}
    assert len(texts) == 3


@pytest.mark.parametrize("code", ERRORS)
def test_every_error_of_the_endpoint_is_worded_with_its_values_and_without(code):
    notice = read_refusal(400, f"{code}: cause", {}).worded().notice
    assert notice.label == f"error.{code}"
    assert_translated(notice)
    if values := {name: 1234 for name in ERRORS[code].values if name != "reason"}:
        notice = read_refusal(400, f"{code}: cause", values).worded().notice
        assert notice.label == f"error_values.{code}"
        assert_translated(notice)


@pytest.mark.parametrize("reason", get_args(CardFault))
def test_every_fault_of_a_card_is_worded(reason):
    notice = read_refusal(400, "bad_card: cause", {"reason": reason}).worded().notice
    assert notice.label == f"error_reason.bad_card.{reason}"
    assert_translated(notice)


@pytest.mark.parametrize("code", WARNINGS)
def test_every_warning_about_a_card_is_worded(code):
    assert_translated(word_warning(CardWarning(code, "text", dict.fromkeys(WARNINGS[code], 7))))


def test_what_a_later_release_adds_falls_back_on_plainer_words():
    assert word_warning(CardWarning("new", "Its own words.")).values == {"text": "Its own words."}
    refusal = read_refusal(400, "message_too_long: cause", {"tokens": "many", "fit": 1})
    assert refusal.worded().notice.label == "error.message_too_long"


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("", "en"),
        ("en-GB,en;q=0.9,zh-TW;q=0.8", "en"),
        ("fr, zh-HK;q=0.9, en;q=0.8", "zh-Hant"),
        ("zh", "zh-Hans"),
        ("zh-Hans-HK", "zh-Hans"),
    ],
)
def test_the_language_is_the_browsers(header, language):
    assert choose_words(header).language == language
