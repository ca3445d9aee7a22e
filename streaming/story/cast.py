"""What each macro stands for, when one card is played with one user."""

from collections.abc import Mapping
from dataclasses import dataclass

from streaming.story.cards.fields import Fields
from streaming.story.macros import Macros
from streaming.story.wording import Wording
from streaming.transcript import Transcript

_LOOK_BACK = 64  # messages searched for the last one of a role
_LAST_MESSAGES = {
    "lastmessage": ("user", "assistant", "narrator"),
    "lastusermessage": ("user",),
    "lastcharmessage": ("assistant",),
}


@dataclass(frozen=True)
class Cast:
    fields: Fields
    wording: Wording
    user_name: str
    user_description: str

    @property
    def name(self) -> str:
        return self.fields.nickname.strip() or self.fields.name.strip()

    def steady(self) -> Macros:
        """Macros for text that must read the same at every turn."""
        return self._macros({}, b"")

    def rehearsal(self) -> Macros:
        """Macros for trying a turn's text out before there is a chat, to find its warnings."""
        return self._macros(dict.fromkeys(_LAST_MESSAGES, ""), b"")

    def at_turn(self, transcript: Transcript, length: int) -> Macros:
        """Macros for text that lasts one turn: the turn that follows `length` messages."""
        recent = transcript.messages[max(0, length - _LOOK_BACK) : length]
        last = {
            name: next((m["content"] for m in reversed(recent) if m["role"] in roles), "")
            for name, roles in _LAST_MESSAGES.items()
        }
        return self._macros(last, transcript.digest(length))

    def _macros(self, last_messages: Mapping[str, str], seed: bytes) -> Macros:
        values = {"char": self.name, "user": self.user_name, "persona": self.user_description}
        texts = {
            "description": self.fields.description,
            "personality": self.fields.personality,
            "scenario": self.fields.scenario,
            "mesexamples": self.fields.mes_example,
        }
        stand_ins = {
            **dict.fromkeys(_LAST_MESSAGES, ""),
            **dict.fromkeys(("time", "isotime"), self.wording.time),
            **dict.fromkeys(("date", "isodate", "weekday"), self.wording.day),
            **dict.fromkeys(("idle_duration", "idleduration"), self.wording.pause),
        }
        return Macros({**values, **last_messages}, texts, stand_ins, seed)
