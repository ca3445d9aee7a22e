import re

import pytest

from page.wording import WORDS, choose_words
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
        path.read_text("utf-8") for end in ("py", "html") for path in SPACE.rglob(f"*.{end}")
    )
    named = re.findall(r"""\b(?:PageError|Notice|t)\(["'](\w+)["'][,)]""", source)
    assert len(named) > 80
    assert set(named) <= set(WORDS["en"].labels)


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
