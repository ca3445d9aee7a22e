"""A chat template reduced to the fixed tokens that stand between messages.

The template is rendered once, at load, on a probe chat of the one shape that all templates
accept. Real chats never reach it, so it cannot reject a role, drop a message, rewrite earlier
turns or put today's date in the sink.
"""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from jinja2 import TemplateError

from streaming.context.vocabulary import Tokens, Vocabulary
from streaming.errors import LongplayError

THINK, END_THINK = "<think>", "</think>"

_SYSTEM = "The qzsystem"
_TURNS = ("The qzalpha", "The qzbeta", "The qzgamma", "The qzdelta", "The qzomega")
_DATE = date(2025, 1, 1)
_TODAY = re.compile(r"""strftime_now\(\s*(['"])(.*?)\1\s*\)""")


@dataclass(frozen=True)
class ChatFormat:
    """A prompt is: opening system after_sink (user to_character reply to_user)* user cue.

    `after_sink` and `to_user` both end where a user's text begins, so whole turns can be cut.
    """

    opening: Tokens
    after_sink: Tokens
    to_character: Tokens
    to_user: Tokens
    cue: Tokens
    direct_cue: Tokens  # The cue with any thinking block closed, for short and typed answers.
    # What the template joins to the first token of each kind of text: a space, or nothing.
    system_lead: str
    user_lead: str
    character_lead: str

    @property
    def thinks(self) -> bool:
        """Whether a reply starts inside a thinking block."""
        return self.cue != self.direct_cue


def derive_format(tokenizer: Any, vocabulary: Vocabulary) -> ChatFormat:
    if not tokenizer.chat_template:
        raise LongplayError("unsupported_model", "it has no chat template; use an instruct model")
    turns = [
        {"role": "assistant" if index % 2 else "user", "content": text}
        for index, text in enumerate(_TURNS)
    ]
    with_system = [{"role": "system", "content": _SYSTEM}, *turns]
    # Where a template refuses, drops or moves the system message, the persona opens the first turn.
    folded = [{"role": "user", "content": f"{_SYSTEM}\n\n{_TURNS[0]}"}, *turns[1:]]
    for probe in (with_system, folded):
        try:
            frames, leads = _split(render(tokenizer, probe), tokenizer, vocabulary)
        except (TemplateError, ValueError) as error:
            failure = error
            continue
        cue = direct_cue = frames[-1]
        if vocabulary.text_of(cue).rstrip().endswith(THINK):
            closing = tokenizer.encode(END_THINK, add_special_tokens=False)
            direct_cue = (*cue, *closing, *vocabulary.encode("\n\n"))
        opening, after_sink, to_character, to_user = frames[:4]
        return ChatFormat(
            opening,
            after_sink,
            to_character,
            to_user,
            cue,
            direct_cue,
            leads[0],
            leads[3],
            leads[2],
        )
    raise LongplayError("unsupported_model", f"its chat template fails on a plain chat: {failure}")


def render(tokenizer: Any, messages: list[dict[str, str]]) -> str:
    """Replicas started on different days must agree, so a template gets a fixed date."""
    template = _TODAY.sub(lambda call: repr(_DATE.strftime(call[2])), tokenizer.get_chat_template())
    text: str = tokenizer.apply_chat_template(
        messages,
        chat_template=template,
        tokenize=False,
        add_generation_prompt=True,
        enable_thinking=False,
    )
    return text


def _split(text: str, tokenizer: Any, vocabulary: Vocabulary) -> tuple[list[Tokens], list[str]]:
    """Cut the probe's own tokens at its messages: the frames around them, and each one's lead."""
    # The template writes BOS itself where the model wants one.
    encoded = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
    ids, offsets = encoded["input_ids"], encoded["offset_mapping"]
    frames, leads = [], []
    end = taken = 0
    for content in (_SYSTEM, *_TURNS):
        begin = text.find(content, end)
        if begin < 0:
            raise ValueError("a message is missing or out of order")
        end = begin + len(content)
        inside = [index for index, (a, b) in enumerate(offsets) if a < end and b > begin]
        first = inside[0]
        if first > taken and vocabulary.text_of([ids[first - 1]]) == " ":
            first -= 1  # Another text's first word might take this space in.
        frames.append(tuple(ids[taken:first]))
        taken = inside[-1] + 1
        leads.append(vocabulary.text_of(ids[first:taken]).partition(content)[0])
    return [*frames, tuple(ids[taken:])], leads
