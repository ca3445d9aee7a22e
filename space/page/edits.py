"""Changes to a chat that need no model. The status follows, as it is read off the messages."""

from dataclasses import replace

from page.chat import Chat, Message
from page.fields import Field
from page.limits import check_length
from page.notices import PageError
from page.panel import Value, with_value


def swipe(chat: Chat, index: int, step: int) -> Chat:
    message = chat.message(index)
    chosen = (message.chosen + step) % len(message.versions)
    return _splice(chat, index, index + 1, (replace(message, chosen=chosen),))


def edit(chat: Chat, index: int, text: str, narration: str, most: int) -> Chat:
    message = chat.message(index)
    if not text.strip():
        raise PageError("empty_edit")
    # An imported or continued message may be past the limit already, and can still be corrected.
    check_length(text, most + len(message.version.text))
    check_length(narration, most)
    version = replace(message.version, text=text.strip(), narration=narration.strip())
    return _splice(chat, index, index + 1, (message.rewritten(version),))


def delete(chat: Chat, index: int) -> Chat:
    chat.message(index)
    return _splice(chat, index, index + 1, ())


def restore(chat: Chat, index: int, messages: tuple[Message, ...]) -> Chat:
    return _splice(chat, index, index, messages)


def last_said(chat: Chat) -> int | None:
    """The index of the user's newest message, where the last turn starts."""
    indices = reversed(range(len(chat.messages)))
    return next((index for index in indices if chat.messages[index].role == "user"), None)


def cut(chat: Chat, index: int) -> Chat:
    """Drop the messages from `index` on."""
    return _splice(chat, index, len(chat.messages), ())


def set_status(chat: Chat, name: str, typed: str, item: str) -> Chat:
    field = _field(chat, name)
    value = field.read(typed, item, chat.status().get(name))
    if not field.accepts(value):
        raise field.refusal()
    locked = chat.locked | {name: value} if name in chat.locked else chat.locked
    return replace(_record(chat, name, value), locked=locked)


def toggle_lock(chat: Chat, name: str) -> Chat:
    """A lock holds the value itself, so that it outlasts retries, swipes and undo."""
    value = chat.status().get(_field(chat, name).name)
    if value is None:
        raise PageError("nothing_to_lock")
    if name not in chat.locked:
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


def _splice(chat: Chat, start: int, end: int, new: tuple[Message, ...]) -> Chat:
    # The insight tells of a transcript that is now gone.
    return replace(chat, messages=chat.messages[:start] + new + chat.messages[end:], insight=None)
