"""The wording of the status prompts: a game script, in which each scene is followed by its effects.

    # Fay: I buy a lamp for 14 crowns.
    # Drew: It suits the room.
    $ crowns: I now have 14 less

Small models tell a gain from a loss better in this form than as `-=`, a question or a word problem.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile

from streaming.story.persona import Persona
from streaming.story.status import Field, IntField, Panel
from streaming.transcript import Message

OPENING = "```python"
SET = " ="
HAVE = ": I now have"  # Then an amount, and one of the next three.
MORE, LESS, IN_ALL = " more", " less", " in all"
ANY_VARIABLE = "$ thing"
# What a model sets a field to when the scene says nothing of it.
UNKNOWN = ("same", "unknown", "none", "unchanged")
NO_AMOUNT = ("0", "nothing")
_LONGEST_TITLE = 60  # In characters. Every field's is read on every turn.


@dataclass(frozen=True)
class Wording:
    system: str
    request: str  # Asks for the script.
    first_request: str  # Asks the chat itself for a field that has no value yet.
    narrator: str
    idle: tuple[tuple[str, str], ...]  # Exchanges in which nothing happens: the user's line first.
    examples: str


# About half have no reply, since a scene is also judged before it has one.
_EN_EXAMPLES = """\
# Ben: I pay four tokens for the ticket.
# Ada: Enjoy the ride.
$ ben's pocket tokens: I now have 4 less

# Mo: I push open the door of the chapel and go in.
$ whereabouts = the chapel

# Lia: Here is your parcel.
# Hugo: *He gives you eleven shells.* For your trouble.
$ shells: I now have 11 more

# Ned: What does the kite cost?
# Suki: Fifteen crowns. Think it over.
pass

# Tam: I sit down with my books and revise for the exam.
$ occupation = studying

# Ivy: Six hours go by and it starts to hail.
$ clock hour: I now have 6 more
$ sky = hail

# Gus: I forgot your birthday.
# Mei: *She turns away with a lump in her throat.* It doesn't matter.
$ mei's temper = hurt

# Fay: I buy a lamp for 14 crowns.
# Drew: It suits the room.
$ crowns: I now have 14 less

# Zoe: I unlock the gate and dig up thirty gems.
# Finn: What a haul!
$ gate locked = False
$ gems: I now have 30 more

# Abe: I jump over the wall.
# Cleo: A thorn scratches you for 9 damage.
$ life: I now have 9 less

# Lou: I sneeze and shiver under three blankets.
$ lou's health = ill

# Una: I sell two goats for 75 marks.
# Piet: They'll be well kept.
$ goats: I now have 2 less
$ una's funds marks: I now have 75 more

# Jan: I kept your secret, as I promised.
# Alma: Then I'll stand by you, whatever comes.
$ standing with alma = loyal

# Kit: I give Bram three of my stamps.
# Bram: Thank you! My aunt had 200 of them, you know.
$ stamps: I now have 3 less

# Al: I count what I have left.
# Nia: Your total is now 40 gems.
$ gems: I now have 40 in all

# Max: I stay at my post until the stars come out.
$ watch = night

# Hal: I eat an apple and my energy returns by 25.
$ energy: I now have 25 more

# Pia: I pull on my mask and begin picking the lock.
$ disguised = True
$ job in hand = picking the lock

# Omar: We stay on the island for a fortnight.
$ calendar day: I now have 14 more

# Ida: The hall falls silent as the judge stands up.
$ atmosphere = tense

# Rae: Surprise! I baked you a cake.
# Otto: *He claps his hands.* For me?
$ otto's spirits = delighted

# Vic: I pick eight plums.
$ plums: I now have 8 more

# Ren: Have you ever been to the moon?
# Olga: No, but I'd like to go some day.
pass

# Cal: I spend 120 pesos on a coat.
# Wyn: Ah, a fine choice, Cal. I was just thinking that the nights are getting cold.
$ savings pesos: I now have 120 less

# Bo: I buy some cheese for five ducats.
# Iris: It's from the hills.
$ ducats: I now have 5 less"""

_ZH_EXAMPLES = """\
# 阿明: 我付了四枚代幣買票。
# 小青: 請上車。
$ 阿明的口袋 代幣: I now have 4 less

# 阿文: 我推開門，走進茶館。
$ 所在 = 茶館

# 小安: 你的包裹到了。
# 老周: 他給你十一個貝殼。
$ 貝殼: I now have 11 more

# 大山: 風箏多少錢？
# 阿花: 十五元，你想想吧。
pass

# 小雨: 過了六小時，下起冰雹。
$ 時鐘 小時: I now have 6 more
$ 天空 = 冰雹

# 阿海: 我忘了你的生日。
# 小美: 她轉過頭，流下眼淚。
$ 小美的情緒 = 難過

# 小林: 我打開鎖，挖到30顆寶石。
# 阿方: 太好了！
$ 門鎖著 = False
$ 寶石: I now have 30 more

# 阿力: 我跳過牆。
# 小可: 你受了9點傷害。
$ 生命: I now have 9 less

# 小平: 我還有多少寶石？
# 阿玉: 現在一共40顆。
$ 寶石: I now have 40 in all

# 阿木: 我們在島上住了三天。
$ 日曆 天: I now have 3 more

# 小天: 我花了120元買外套。
$ 存款 元: I now have 120 less

# 阿正: 你去過月亮嗎？
# 小心: 沒有。
pass"""

WORDINGS = {
    "en": Wording(
        system="You keep the state of a role-playing game.",
        request="After each scene, update whatever it changed.",
        first_request="Pause the story and fill in one line of its status, in a few words.",
        narrator="Narrator",
        idle=(
            ("Hello.", "Hello."),
            ("What do you think?", "I'm not sure yet. Let me see."),
            ("I look around and scratch my head.", "*A nod.* Go on, I'm listening."),
            ("Tell me about your family.", "There isn't much to tell. My cousin collects buttons."),
        ),
        examples=_EN_EXAMPLES,
    ),
    "zh": Wording(
        system="你負責記錄角色扮演遊戲的狀態。",
        request="每個場景之後，更新有變化的項目。",
        first_request="暫停故事，用幾個字填寫目前狀態的一欄。",
        narrator="旁白",
        idle=(
            ("你好。", "你好。"),
            ("你覺得呢？", "還不確定，讓我想想。"),
            ("說說你的家人吧。", "沒什麼好說的。"),
        ),
        examples=_ZH_EXAMPLES,
    ),
}


def newest_exchange(messages: Sequence[Message]) -> Sequence[Message]:
    """What the panel has not yet seen: the newest reply, what it answers, and narration of it."""
    roles = [message["role"] for message in messages]
    start = len(roles)
    while start and roles[start - 1] in ("narrator", "system"):
        start -= 1
    if start and roles[start - 1] == "assistant":
        start -= 1
    while start and roles[start - 1] != "assistant":
        start -= 1
    if start and "user" in roles[start:]:  # Narration kept from the turn before was counted then.
        return list(dropwhile(lambda message: message["role"] == "narrator", messages[start:]))
    return messages[start:]


def comment(message: Message, persona: Persona) -> str:
    """A message as one line of comment, so that none of it can pose as an effect."""
    names = {"user": persona.user_name, "assistant": persona.name}
    name = names.get(message["role"], WORDINGS[persona.language].narrator)
    return " ".join(f"# {name}: {message['content']}".split()) + "\n"


def variables(panel: Panel) -> list[str]:
    """For each field, the start of a line of the script that changes it."""
    titles = [_title(field, panel) for field in panel.fields]
    return [
        # Two fields with one line would always move together.
        f"$ {title} {field.name.lower()}" if titles.count(title) > 1 else f"$ {title}"
        for field, title in zip(panel.fields, titles, strict=True)
    ]


def heading(field: Field, panel: Panel) -> str:
    """The start of an answer that gives `field` its first value."""
    hints = ", ".join(filter(None, [*_marks(field, panel), field.description]))
    return f"{field.label} ({hints}):" if hints else f"{field.label}:"


def _title(field: Field, panel: Panel) -> str:
    return " ".join([field.label, *_marks(field, panel)]).lower()[:_LONGEST_TITLE]


def _marks(field: Field, panel: Panel) -> list[str]:
    """What the label leaves unsaid: a number's unit, or which field of a row this is."""
    words = []
    if isinstance(field, IntField):
        parts = (part.strip() for part in (field.prefix, field.unit))
        words = [part for part in parts if any(map(str.isalpha, part))]
    if not words and sum(other.label == field.label for other in panel.fields) > 1:
        words = [field.name]
    return [word for word in words if word.lower() not in field.label.lower()]
