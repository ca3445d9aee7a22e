"""What each turn changed in the panel, and how later values follow when that is taken back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from page.chat import Chat, Version
from page.fields import Field
from page.notices import PageError
from page.panel import Change, Status, Value, with_value


def record(version: Version, fields: Sequence[Field], sent: Status, found: Status) -> Version:
    """Keep the model's verdict on `version`, under the corrections that the visitor has made.

    The changes are read off the values, as an endpoint of an earlier release lists none.
    """
    changes: list[Change] = []
    by_hand = version.by_hand
    for field in fields:
        name, value = field.name, found.get(field.name)
        if value is None or (name in by_hand and not field.set_by_item):
            continue
        refused = [field.gist(c) for c in version.changes if c.name == name and c.undone]
        for change in field.split(sent.get(name), value):
            undone = field.gist(change) in refused
            if undone:
                value = field.follow(value, change.after, change.before, ())
            changes.append(replace(change, undone=undone))
        found = with_value(found, name, value)
        if name in by_hand:
            old, new = _standing(version.changes, field), _standing(changes, field)
            by_hand = with_value(by_hand, name, _merged(field, by_hand[name], old, new))
    return replace(version, status=found, changes=tuple(changes), by_hand=by_hand)


def _merged(field: Field, value: Value, old: list[Change], new: list[Change]) -> Value | None:
    """A `value` that was edited by hand after the changes `old`, had they been `new`."""
    moves: list[tuple[Value | None, Value | None]]
    moves = [(change.after, change.before) for change in old if change not in new]
    moves += [(change.before, change.after) for change in new if change not in old]
    merged: Value | None = value
    for start, end in moves:
        if field.accepts(moved := field.follow(merged, start, end, ())):
            merged = moved
    return merged


def shown_changes(version: Version, fields: Sequence[Field]) -> Iterator[tuple[int, Field, Change]]:
    """Each with its number, but none of a hidden field, or of one that the card has lost."""
    if version.status is None:
        return
    visible = {field.name: field for field in fields if not field.hidden}
    for number, change in enumerate(version.changes):
        field = visible.get(change.name)
        ends = (end for end in (change.before, change.after) if end is not None)
        if field and all(map(field.accepts, ends)):
            yield number, field, change


def take_back(chat: Chat, index: int, number: int, name: str, undone: bool) -> Chat:
    """Undo one change to the field `name` by the message at `index`, or make it again."""
    message = chat.messages[index]
    version = message.version
    shown = {n: (field, c) for n, field, c in shown_changes(version, chat.character.fields)}
    if number not in shown or shown[number][0].name != name:
        raise PageError("stale")
    field, change = shown[number]
    if change.undone == undone:
        return chat
    origin = field.origin(change, chat.recorded(index).get(field.name))
    old, new = (origin, change.after) if change.undone else (change.after, origin)
    changes = list(version.changes)
    changes[number] = replace(change, undone=undone)
    corrected = replace(_follow(version, field, old, new, ()), changes=tuple(changes))
    after = _spread(chat, chat.with_message(index, message.rewritten(corrected)), index, field)
    # A lock guards a value from the model, not from the visitor.
    if field.name in chat.locked and chat.locked[field.name] == chat.recorded().get(field.name):
        locked = with_value(chat.locked, field.name, after.recorded().get(field.name))
        return replace(after, locked=locked)
    return after


def _spread(before: Chat, after: Chat, index: int, field: Field) -> Chat:
    """Make later values follow the message at `index`, in which alone the two chats differ."""
    old, new = (chat.recorded(index + 1).get(field.name) for chat in (before, after))
    messages = list(after.messages)
    for later, message in enumerate(messages[index + 1 :], index + 1):
        if old == new:
            break
        # Every version follows, as any of them may be swiped to.
        versions = tuple(
            _follow(v, field, old, new, _standing(v.changes, field)) for v in message.versions
        )
        messages[later] = replace(message, versions=versions)
        old = _value(message.version, field, old)
        new = _value(messages[later].version, field, new)
    return replace(after, messages=tuple(messages))


def _follow(
    version: Version, field: Field, old: Value | None, new: Value | None, since: Sequence[Change]
) -> Version:
    def moved(status: Status) -> Status:
        value = field.follow(field.fit(status.get(field.name)), old, new, since)
        if value is not None and not field.accepts(value):
            raise field.refusal()
        return with_value(status, field.name, value)

    if version.status is not None:
        version = replace(version, status=moved(version.status))
    if field.set_by_item and field.name in version.by_hand:
        version = replace(version, by_hand=moved(version.by_hand))
    return version


def _standing(changes: Sequence[Change], field: Field) -> list[Change]:
    return [change for change in changes if change.name == field.name and not change.undone]


def _value(version: Version, field: Field, previous: Value | None) -> Value | None:
    if version.status is None and field.name not in version.by_hand:
        return previous
    return field.fit(((version.status or {}) | version.by_hand).get(field.name))
