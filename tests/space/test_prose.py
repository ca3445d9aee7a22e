import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from page.prose import prose

OURS = re.compile(r'</?(p|strong|em|span)>|<em class="action">|<span class="speech">')


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (
            "*She nods.* “Come in.”",
            '<em class="action">She nods.</em> <span class="speech">“Come in.”</span>',
        ),
        ("*She no", '<em class="action">She no</em>'),
        ("“It is *mine*.”", '<span class="speech">“It is <em>mine</em>.”</span>'),
        (
            "（點頭）「請進。」",
            '<em class="action">（點頭）</em><span class="speech">「請進。」</span>',
        ),
        ("好*點頭*", '好<em class="action">點頭</em>'),
        ("**Halt**", "<strong>Halt</strong>"),
        ("2 * 3 and 2*3", "2 * 3 and 2*3"),
        ('A 6" nail', "A 6&#34; nail"),
        ("One\n\nTwo", "One</p><p>Two"),
        ("![x](y) <b>", "![x](y) &lt;b&gt;"),
    ],
)
def test_speech_and_actions_are_set_apart(text, html):
    assert prose(text) == f"<p>{html}</p>"


@given(st.text("*\"“”「」（）<>&' \nab{}"))
def test_all_but_asterisks_comes_through_as_text(text):
    rest = OURS.sub("", prose(text))
    assert not set(rest) & set("<>\"'")
    assert re.sub(r"[*\s]", "", prose(text).striptags()) == re.sub(r"[*\s]", "", text)
