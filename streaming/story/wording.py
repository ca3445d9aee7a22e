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
    personality: str
    scenario: str
    user: str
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
        personality="{{char}}'s personality: ",
        scenario="Scenario: ",
        user="About {{user}}: ",
        memory="Facts to remember:\n",
        examples="Examples of how {{char}} talks:\n",
        time="the present time",
        day="today",
        pause="a moment",
    ),
    "zh": Wording(
        system_prompt="你是{{char}}，正在和{{user}}交談。請保持角色，只寫{{char}}的下一句回應。",
        personality="{{char}}的性格：",
        scenario="情境：",
        user="{{user}}的資料：",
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
