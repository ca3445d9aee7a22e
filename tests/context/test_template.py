"""Each template here shows one way in which real ones go wrong on a role-play chat."""

import pytest

from streaming.context.planner import Planner
from streaming.context.template import derive_format
from streaming.context.vocabulary import Vocabulary
from streaming.errors import LongplayError
from streaming.transcript import Transcript
from tests.tiny import CHATML, tiny_tokenizer

TURN = "<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n"
CUE = "<|im_start|>assistant\n"


def each(body):
    return "{% for m in messages %}" + body + "{% endfor %}"


def refuse(condition):
    return "{% if " + condition + " %}{{ raise_exception('no') }}{% endif %}"


TRAPS = {
    "drops unknown roles": each(
        "{% if m.role in ['system', 'user', 'assistant'] %}" + TURN + "{% endif %}"
    )
    + CUE,
    "raises on unknown roles": each(refuse("m.role == 'narrator'") + TURN) + CUE,
    "raises on a later system message": each(refuse("m.role == 'system' and not loop.first") + TURN)
    + CUE,
    "must alternate, with no system": each(
        refuse("m.role != ['user', 'assistant'][loop.index0 % 2]") + TURN
    )
    + CUE,
    "drops the system message": each("{% if m.role != 'system' %}" + TURN + "{% endif %}") + CUE,
    "moves the system message to the end": each(
        "{% if m.role == 'user' %}[INST]{% if loop.last and messages[0].role == 'system' %}"
        "{{ messages[0].content }}\n\n{% endif %}{{ m.content }}[/INST]"
        "{% elif m.role == 'assistant' %}{{ m.content }}</s>{% endif %}"
    ),
    "adds a system message": "{% if messages[0].role != 'system' %}I am a bot.{% endif %}" + CHATML,
    "changes earlier text": CHATML
    + "{% if enable_thinking is false %}<think>\n\n</think>\n\n{% endif %}",
    "writes BOS itself": "{{ bos_token }}" + CHATML,
    "has the date": "Today is {{ strftime_now('%d %b %Y %H:%M:%S.%f') }}\n" + CHATML,
    "puts a space before each text": each("<|im_start|>{{ m.role }}: {{ m.content }}<|im_end|>")
    + "<|im_start|>assistant:",
}
AWKWARD = [
    "assistant",
    "system",
    "system",
    "assistant",
    "assistant",
    "narrator",
    "user",
    "user",
    "system",
]


def prompt(tokenizer, messages):
    vocabulary = Vocabulary(tokenizer)
    planner = Planner(
        vocabulary, derive_format(tokenizer, vocabulary), window=999, discard=9, narrations=2
    )
    view = planner.view(planner.sink("The story"), Transcript(b"", messages), reserve=0)
    return planner.plan(view, "reply").tokens, vocabulary


@pytest.mark.parametrize("style", ["bytes", "sentencepiece"])
@pytest.mark.parametrize("trap", TRAPS)
def test_every_text_is_kept_in_order_and_the_prompt_only_grows(trap, style):
    tokenizer = tiny_tokenizer(style, TRAPS[trap])
    messages = [{"role": role, "content": f"Line {n}"} for n, role in enumerate(AWKWARD)]
    tokens, vocabulary = prompt(tokenizer, messages)
    text = vocabulary.text_of(tokens)
    places = [text.index(part) for part in ["The story", *(m["content"] for m in messages)]]
    assert places == sorted(places)
    assert "I am a bot" not in text
    assert text.count("<s>") == (trap == "writes BOS itself")

    later = [*messages, {"role": "assistant", "content": "Yes"}, {"role": "user", "content": "No"}]
    assert vocabulary.text_of(prompt(tokenizer, later)[0]).startswith(text[: places[-1]])


@pytest.mark.parametrize("style", ["bytes", "sentencepiece"])
@pytest.mark.parametrize(
    "trap",
    [
        "drops unknown roles",
        "writes BOS itself",
        "changes earlier text",
        "puts a space before each text",
    ],
)
def test_a_plain_chat_gets_the_templates_own_tokens(trap, style):
    tokenizer = tiny_tokenizer(style, TRAPS[trap])
    lines = ["the door", "She lifts the lantern.", "我們去燈塔吧", "come in", "Who goes there?"]
    messages = [
        {"role": ["user", "assistant"][n % 2], "content": line} for n, line in enumerate(lines)
    ]
    rendered = tokenizer.apply_chat_template(
        [{"role": "system", "content": "The story"}, *messages],
        tokenize=False,
        add_generation_prompt=True,
        enable_thinking=False,
    )
    assert prompt(tokenizer, messages)[0] == tokenizer.encode(rendered, add_special_tokens=False)


def test_a_template_that_always_thinks_can_be_asked_for_a_direct_answer():
    tokenizer = tiny_tokenizer(template=CHATML + "<think>")
    vocabulary = Vocabulary(tokenizer)
    chat_format = derive_format(tokenizer, vocabulary)
    assert chat_format.thinks
    assert vocabulary.text_of(chat_format.direct_cue).endswith("<think></think>\n\n")


@pytest.mark.parametrize("template", [None, refuse("true"), "{{ messages[-1].content }}"])
def test_an_unusable_template_is_refused(template):
    tokenizer = tiny_tokenizer(template=template)
    with pytest.raises(LongplayError, match=r"^unsupported_model: .*template"):
        derive_format(tokenizer, Vocabulary(tokenizer))
