"""Changes to a chat that need no model. The status follows, as it is read off the messages."""

from dataclasses import replace

from page import summaries
from page.chat import Chat, Message, Removal
from page.fields import Field
from page.limits import MAX_REMOVALS, check_length
from page.notices import PageError
from page.panel import Value, with_value


def swipe(chat: Chat, index: int, step: int) -> Chat:
    message = chat.messages[index]
    chosen = (message.chosen + step) % len(message.versions)
    return _splice(chat, index, index + 1, (replace(message, chosen=chosen),))


def edit(chat: Chat, index: int, version: int, text: str, narration: str, most: int) -> Chat:
    if not 0 <= version < len(chat.messages[index].versions):
        raise PageError("stale")
    if not text.strip():
        raise PageError("empty_edit")
    message = replace(chat.messages[index], chosen=version)
    # An imported or continued message may be past the limit already, and can still be corrected.
    check_length(text, most + len(message.version.text), "message")
    check_length(narration, most + len(message.version.narration), "message")
    edited = replace(message.version, text=text.strip(), narration=narration.strip(), ending="")
    return _splice(chat, index, index + 1, (message.rewritten(edited),))


def delete(chat: Chat, index: int) -> Chat:
    return _remove(chat, Removal(chat.messages[index : index + 1], index))


def undo(chat: Chat, index: int) -> Chat:
    """Remove the last turn, which must still be the one that starts at `index`."""
    if index != last_said(chat):
        raise PageError("stale")
    return _remove(chat, Removal(chat.messages[index:], index, is_turn=True))


def restore(chat: Chat, message_id: str) -> Chat:
    """Put back the newest removal, which must still be the one that starts with that message."""
    if not chat.removed or (removal := chat.removed[-1]).messages[0].id != message_id:
        raise PageError("stale")
    restored = _splice(chat, removal.index, removal.index, removal.messages)
    return replace(restored, removed=chat.removed[:-1])


def last_said(chat: Chat) -> int | None:
    """The index of the user's newest message, where the last turn starts."""
    indices = reversed(range(len(chat.messages)))
    return next((index for index in indices if chat.messages[index].role == "user"), None)


def set_status(chat: Chat, name: str, typed: str, item: str) -> Chat:
    field = _field(chat, name)
    value = field.read(typed, item, chat.status().get(name))
    if not field.accepts(value):
        raise field.refusal()
    locked = chat.locked | {name: value} if name in chat.locked else chat.locked
    return replace(_record(chat, name, value), locked=locked)


def lock(chat: Chat, name: str, on: bool) -> Chat:
    """A lock holds the value itself, so that it outlasts retries, swipes and undo."""
    value = chat.status().get(_field(chat, name).name)
    if value is None:
        raise PageError("nothing_to_lock")
    if on:
        return replace(chat, locked=chat.locked | {name: value})
    if value != chat.recorded().get(name):
        chat = _record(chat, name, value)
    return replace(chat, locked=with_value(chat.locked, name, None))


def _record(chat: Chat, name: str, value: Value) -> Chat:
    index = len(chat.messages) - 1
    if index < 0:
        raise PageError("nothing_said")
    message = chat.messages[index]
    version = replace(message.version, by_hand=message.version.by_hand | {name: value})
    return chat.with_message(index, message.rewritten(version))


def _field(chat: Chat, name: str) -> Field:
    for field in chat.character.fields:
        if field.name == name and not field.hidden:
            return field
    raise PageError("stale")


def _remove(chat: Chat, removal: Removal) -> Chat:
    shorter = _splice(chat, removal.index, removal.index + len(removal.messages), ())
    return replace(shorter, removed=(*chat.removed, removal)[-MAX_REMOVALS:])


def _splice(chat: Chat, start: int, end: int, new: tuple[Message, ...]) -> Chat:
    messages = chat.messages[:start] + new + chat.messages[end:]
    # The insight tells of a transcript that is now gone.
    return summaries.checked(replace(chat, messages=messages, insight=None))
