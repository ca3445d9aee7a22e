"""A turn with the model: what to ask for, and where in the chat the answer goes."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from page import judging
from page.answers import Answer
from page.changes import record
from page.characters import cast
from page.chat import Chat, Message, Role, Version
from page.notices import PageError

SAMPLERS = (
    "temperature",
    "top_p",
    "min_p",
    "repetition_penalty",
    "dry_multiplier",
    "xtc_probability",
)
TITLE_CHARS = 48
TURN_LINES = 2  # a reply and its narration


@dataclass(frozen=True)
class Turn:
    """The answer fills in the chosen version of `target`, which takes its place in the chat."""

    chat: Chat  # as shown until the answer starts
    index: int  # of `target`
    target: Message
    actions: tuple[str, ...]
    first_owed: int | None = None  # None leaves it to the endpoint, which takes the last exchange

    @property
    def speaks(self) -> bool:
        return "reply" in self.actions or "continue" in self.actions

    def steps(self, chat: Chat, max_unjudged: int | None) -> list["Turn"]:
        """The judging that must be done apart from this turn, and then the turn itself."""
        if "status" not in self.actions or max_unjudged is None:
            return [self]
        first = judging.first_owed(chat, self.index, max_unjudged - TURN_LINES)
        earlier = []
        for index in judging.halts(chat, first, self.index):
            earlier.append(Turn(chat, index, chat.messages[index], ("status",), first))
            first = index + 1
        return [*earlier, replace(self, first_owed=first)]

    def inputs(self, chat: Chat) -> dict[str, Any]:
        """The status sent is that before the target, so a retry does not advance it twice."""
        told = chat.messages[: self.index] + (() if "reply" in self.actions else (self.target,))
        status = chat.status(self.index)
        facts = [fact.strip() for fact in chat.profile.facts.split("\n") if fact.strip()]
        optional = {
            "memory": facts,
            "context": self.target.version.note,
            "status": status,
            "locked": [name for name in chat.locked if name in status],
        }
        inputs: dict[str, Any] = {
            "messages": [line for message in told for line in message.lines],
            "actions": [*self.actions, "inspect"] if self.speaks else list(self.actions),
            **cast(chat.character.card, chat.profile),
            **{key: value for key, value in optional.items() if value},
        }
        if self.first_owed is not None:
            inputs["judged"] = sum(len(message.lines) for message in told[: self.first_owed])
        return inputs

    def parameters(self, most_tokens: int) -> dict[str, Any]:
        profile = self.chat.profile
        samplers = {name: getattr(profile, name) for name in SAMPLERS if profile.own_samplers}
        length = min(profile.max_new_tokens, most_tokens)
        return {"max_new_tokens": length, "details": True, **samplers}

    def apply(self, chat: Chat, answer: Answer) -> Chat:
        old = self.target.version
        new = replace(
            old,
            text=old.text + answer.generated_text,
            narration=answer.narration or old.narration,
            suggestions=answer.suggestions or old.suggestions,
        )
        if answer.status is not None:
            new = record(new, chat.character.fields, chat.status(self.index), answer.status)
        return chat.with_message(self.index, self.target.rewritten(new))


def send(chat: Chat, text: str, note: str) -> Turn:
    if not text.strip():
        raise PageError("empty_message")
    said = _new_message("user", Version(text.strip(), note="" if chat.profile.reply else note))
    title = chat.title or _title(text)
    chat = replace(chat, title=title, messages=(*chat.messages, said))
    if chat.profile.reply:
        return retry(chat, note)
    return Turn(chat, len(chat.messages) - 1, said, _extras(chat))


def retry(chat: Chat, note: str) -> Turn:
    """Another version of the last reply, under the same note; or a first one, if it has none."""
    actions = ("reply", *_extras(chat))
    if not chat.messages or chat.messages[-1].role != "assistant":
        if chat.is_tracked and chat.messages and _was_judged_alone(chat.messages[-1]):
            # A reply often repeats a sum, which counts once only if both are judged together.
            chat = judging.reopen_from(chat, len(chat.messages) - 1)
        return Turn(
            chat, len(chat.messages), _new_message("assistant", Version("", note=note)), actions
        )
    last = chat.messages[-1]
    versions = (*last.versions, Version("", note=note or last.version.note))
    target = replace(last, versions=versions, chosen=len(last.versions), hidden=False)
    return Turn(chat, len(chat.messages) - 1, target, actions)


def extend(chat: Chat, note: str) -> Turn:
    """Carry on the last reply. Its narration and status are dropped: they told of less of it."""
    if not chat.messages or chat.messages[-1].role != "assistant":
        raise PageError("stale")
    last = chat.messages[-1]
    version = judging.reopen(last.version) if chat.is_tracked else last.version
    version = replace(version, narration="", note=note or last.version.note)
    target = replace(last.rewritten(version), hidden=False)
    return Turn(chat, len(chat.messages) - 1, target, ("continue", *_extras(chat)))


def review(chat: Chat) -> Turn:
    """Bring the last message's status and suggestions up to date with an edit."""
    actions = tuple(action for action in _extras(chat) if action != "narrate")
    return Turn(chat, len(chat.messages) - 1, chat.messages[-1], actions)


def _extras(chat: Chat) -> tuple[str, ...]:
    switches = {
        "narrate": chat.profile.narrate,
        "status": chat.is_tracked,
        "suggest": chat.profile.suggest,
    }
    return tuple(action for action, is_on in switches.items() if is_on)


def _was_judged_alone(message: Message) -> bool:
    version = message.version
    return message.role == "user" and version.status is not None and not version.is_corrected


def _new_message(role: Role, version: Version) -> Message:
    return Message(role, (version,), date=datetime.now(UTC).isoformat(timespec="seconds"))


def _title(text: str) -> str:
    words = " ".join(text.replace("*", "").split())
    return words if len(words) <= TITLE_CHARS else words[:TITLE_CHARS].rstrip() + "…"
