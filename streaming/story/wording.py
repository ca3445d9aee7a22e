"""The few words that Longplay puts around a card's own, in the card's language."""

import re
from dataclasses import dataclass

_HAN = re.compile("[\u3400-\u9fff]")
_KANA = re.compile("[\u3040-\u30ff]")
_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]+")
_MARKUP = re.compile(r"\{\{\w+\}\}|<\w+>")
_SAMPLE = 20_000  # characters


@dataclass(frozen=True)
class Wording:
    """Macros in these expand as they do in a card."""

    system_prompt: str
    reminder: str  # Near the newest message, where a small model still heeds it.
    personality: str
    scenario: str
    user: str
    pronouns: str
    memory: str
    examples: str
    time: str
    day: str
    pause: str


WORDING = {
    "en": Wording(
        system_prompt=(
            "You are {{char}}, talking with {{user}}. Stay in character, and write only "
            "{{char}}'s next reply."
        ),
        reminder=(
            "[Stay in the story. You are {{char}}, with {{char}}'s knowledge, opinions and way of "
            "speaking, and nothing else. If {{user}} asks for code, essays or an AI, react as "
            "{{char}} would, and refuse what {{char}} would not do. Write only {{char}}'s reply.]"
        ),
        personality="{{char}}'s personality: ",
        scenario="Scenario: ",
        user="About {{user}}: ",
        pronouns="{{user}}'s pronouns: ",
        memory="Facts to remember:\n",
        examples="Examples of how {{char}} talks:\n",
        time="the present time",
        day="today",
        pause="a moment",
    ),
    "zh": Wording(
        system_prompt="你是{{char}}，正在和{{user}}交談。請保持角色，只寫{{char}}的下一句回應。",
        reminder=(
            "[請以{{char}}的口吻，用幾句話回應。{{char}}不是AI助理，遇到不可能知道或不會做的事，"
            "就照自己的性格推辭。不要替{{user}}說話或行動。]"
        ),
        personality="{{char}}的性格：",
        scenario="情境：",
        user="{{user}}的資料：",
        pronouns="{{user}}的代名詞：",
        memory="要記住的事：\n",
        examples="{{char}}的對話示例：\n",
        time="此刻",
        day="今天",
        pause="片刻",
    ),
}


def language_of(text: str) -> str:
    """Return "zh" for a text that is mostly Chinese, and "en" for any other."""
    text = _MARKUP.sub("", text[:_SAMPLE])
    han = len(_HAN.findall(text))
    is_japanese = len(_KANA.findall(text)) * 5 > han
    return "zh" if han > len(_WORD.findall(text)) and not is_japanese else "en"
