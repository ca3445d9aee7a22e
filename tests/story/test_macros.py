import pytest
from hypothesis import given
from hypothesis import strategies as st

from streaming.story import macros
from streaming.story.macros import Macros
from tests.story.cards.files import refused
from tests.story.playing import play


def expand(text, seed=b"", **values):
    return Macros(values, {}, {}, seed).expand(text)


def outcomes(text, **values):
    return {expand(text, bytes([seed]), **values) for seed in range(200)}


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("{{char}} {{CHAR}} {{ char }} <BOT> <char>", "Mira Mira Mira Mira Mira"),
        ("{{group}} {{charIfNotGroup}}", "Mira Mira"),
        ("{{user}} <USER>: {{persona}}", "Ann Ann: a sailor"),
        ("{{description}}|{{personality}}|{{scenario}}", "Mira mends.|calm|Ann waits."),
        ("{{mesExamples}}", "Mira: Hi."),
        ("a{{newline}}b{{noop}}{{space}}c", "a\nb c"),
        ("a\n\n{{trim}}\n b\n", "a b\n"),
        ("a\r\nb\rc", "a\nb\nc"),
        ("a{{// note\non {{char}} }}{{comment: x}}{{hidden_key:lamp}}b", "ab"),
        ("{{reverse:to {{user}}}}", "nnA ot"),
        ("{{roll:1}} {{roll 3d1}} {{roll::2d1+3}}", "1 3 5"),
        (r"\{\{char\}\}", "{{char}}"),
        ("{user}} {{char} {{user}}", "{user}} {{char} Ann"),
        ('{"a": {"b": {{{char}}}}}', '{"a": {"b": {Mira}}}'),
        ("<mood>calm</mood>", "<mood>calm</mood>"),
        ("{{Weather::{{user}}}} {{}}", "{{Weather::Ann}} {{}}"),
        ("a{{setvar::x::1}}{{getvar::x}}b{{roll:many}}", "ab"),
        ("It is {{time}}, {{date}}.", "It is the present time, today."),
    ],
)
def test_macros_expand(text, result):
    persona = play(
        about="a sailor",
        description="{{char}} mends.",
        personality="calm",
        scenario="{{user}} waits.",
        mes_example="<START>\n{{char}}: Hi.",
    )
    assert persona.expand(text) == result


@pytest.mark.parametrize(
    ("text", "results"),
    [
        ("{{random:a, b ,c}}", {"a", "b", "c"}),
        ("{{random::a,b:: c}}", {"a,b", " c"}),
        (r"{{random:a\,b,c}}", {"a,b", "c"}),
        ("{{random:to {{user}} ,{{random:b,c}}}}", {"to Lee, Ann", "b", "c"}),
        ("{{random:a,b}}{{random:a,b}}", {"aa", "ab", "ba", "bb"}),
        ("{{roll:d6}}", set("123456")),
        ("{{roll:2d2-1}}", set("123")),
    ],
)
def test_dice_reach_every_outcome_and_no_other(text, results):
    assert outcomes(text, user="Lee, Ann") == results


def test_pick_does_not_follow_the_turn():
    assert outcomes("{{pick:a,b,c}}") in ({"a"}, {"b"}, {"c"})
    assert {expand("{{pick:a,b,c}}" + " " * n).strip() for n in range(50)} == {"a", "b", "c"}


MARKS = [
    "{{",
    "}}",
    "{",
    "char",
    "user",
    "random:",
    "roll ",
    "trim",
    "::",
    ",",
    "<USER>",
    "<START>",
]
TEXTS = st.lists(st.sampled_from([*MARKS, "\\", "\n", " ", "//"]), max_size=20).map("".join)


@given(TEXTS, TEXTS)
def test_what_users_type_stays_text_and_no_card_text_breaks_the_parser(name, text):
    assert expand("[{{user}}]", user=name) == f"[{name}]"
    assert expand(text, user="Ann") == expand(text, user="Ann")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("{{weather}}", "{{weather}} is not a known macro"),
        ("{{getvar::x}}", "{{getvar::x}} is left out of text that must stay the same"),
        ("{{setvar::x::1}}", "variables are not kept"),
        ("{{roll:0}}", "no formula"),
        ("{{time}}", "{{time}} has no steady value"),
        ("{{lastMessage}}", "{{lastmessage}} has no steady value"),
        ("a {{description}}", "{{description}} refers to itself"),
    ],
)
def test_a_macro_that_cannot_be_honoured_is_named(text, warning):
    (only,) = play(description=text).warnings
    assert warning in only


def test_texts_that_refer_to_each_other_end():
    persona = play(description="d{{scenario}}", scenario="s{{description}}")
    assert persona.expand("{{description}}") == "ds"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"description": "{{reverse:" * 5000 + "}}" * 5000}, "nested"),
        ({"description": "{{scenario}}" * 500, "scenario": "a" * 100_000}, "characters"),
        ({"description": "{{scenario}}" * 500, "scenario": "{{//" + "a" * 99_999 + "}}"}, "char"),
        ({"description": "{{scenario}}" * 500, "scenario": "{{noop}}" * 500}, "1,000 macros"),
    ],
)
def test_a_card_that_explodes_is_refused(fields, cause, monkeypatch):
    if "macros" in cause:
        monkeypatch.setattr(macros, "MAX_MACROS", 1000)
    with refused(cause):
        play(**fields)
