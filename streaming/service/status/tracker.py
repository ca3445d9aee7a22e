"""The `status` action: the panel's values after a turn."""

from collections.abc import Sequence
from functools import partial

from streaming.context.vocabulary import Tokens
from streaming.engine.fields import int_pattern
from streaming.engine.loading import Engine
from streaming.engine.reader import Reader, whole_options
from streaming.engine.steps import Semaphore, Steps, offload
from streaming.service.chat import Chat
from streaming.service.prepare import PreparedRequest
from streaming.service.status.judge import Judge
from streaming.service.status.probes import options_of
from streaming.story import script
from streaming.story.characters import Character
from streaming.story.prompts import own_request
from streaming.story.status import Field, IntField, Panel, TextField, Value


class StatusTracker:
    def __init__(self, engine: Engine, slots: int) -> None:
        self._engine = engine
        self._judge = Judge(engine)
        # Each update under way takes a slot, which may be a chat's. With two, one wide panel
        # holds nobody up.
        self._updates = Semaphore(max(2, slots // 8))

    def update(self, chat: Chat, prepared: PreparedRequest) -> Steps[dict[str, Value]]:
        """Every field's value, in the panel's order. Even a locked one gets a first value."""
        character, previous, locked = prepared.character, prepared.status, prepared.inputs.locked
        fields, values = character.panel.fields, dict(previous)
        if unset := [field for field in fields if field.name not in previous]:
            values |= yield from self._first_values(chat, character, unset)
        if movable := {name: value for name, value in previous.items() if name not in locked}:
            values |= yield from self._updates.run(self._judged(chat, character, movable))
        return {field.name: values[field.name] for field in fields}

    def _judged(
        self, chat: Chat, character: Character, previous: dict[str, Value]
    ) -> Steps[dict[str, Value]]:
        """The judge's slot takes the place of the chat's, so it is within `pool_bytes` too."""
        case = yield from offload(lambda: self._judge.prepare(character, chat.messages))
        if case is None:
            return {}
        lease = chat.lease
        lease.drop_prompt()
        lease.release()
        yield from lease.reconcile(case.examples)
        if unread := case.examples.size - lease.slot.size:
            chat.usage.prefilled_tokens += unread
            yield from lease.slot.read(case.examples)
        reader = Reader(self._engine, lease.slot.cache)
        changes = yield from self._judge.changes(reader, case, previous)
        _count(chat, reader)
        lease.release()
        return changes

    def _first_values(
        self, chat: Chat, character: Character, fields: Sequence[Field]
    ) -> Steps[dict[str, Value]]:
        """These are asked of the chat itself, since the card or any turn may have set the scene."""
        persona = character.persona
        request = own_request(persona, "status") or script.WORDINGS[persona.language].first_request
        headings = yield from offload(partial(self._headings, character.panel, fields))
        yield from chat.ask(request, room=max(map(len, headings)) + max(map(_most_tokens, fields)))
        reader = Reader(self._engine, chat.lease.slot.cache)
        start, values = reader.cache.length, {}
        for field, heading in zip(fields, headings, strict=True):
            value = yield from self._first_value(reader, heading, field, persona.language)
            values[field.name] = value
            reader.cache.truncate(start)
        _count(chat, reader)
        return values

    def _headings(self, panel: Panel, fields: Sequence[Field]) -> list[Tokens]:
        lead, encode = self._engine.format.character_lead, self._engine.vocabulary.encode
        return [encode(lead + script.heading(field, panel)) for field in fields]

    def _first_value(
        self, reader: Reader, heading: Tokens, field: Field, language: str
    ) -> Steps[Value]:
        if isinstance(field, IntField):
            return int((yield from reader.line(heading, int_pattern(field.min, field.max))))
        if isinstance(field, TextField):
            return (yield from reader.phrase(heading, field.max_length))
        options, encode = options_of(field), self._engine.vocabulary.encode
        paths = [encode(f" {field.show(option, language)}") for option in options]
        scores = whole_options((yield from reader.score(heading, paths)), paths)
        return options[scores.index(max(scores))]


def _count(chat: Chat, reader: Reader) -> None:
    chat.usage.prefilled_tokens += reader.prefilled
    chat.usage.generated_tokens += reader.generated


def _most_tokens(field: Field) -> int:
    """The most that a value and its line's end can take, at a token for each byte."""
    if isinstance(field, TextField):
        return 4 * field.max_length + 4
    values = (field.min, field.max) if isinstance(field, IntField) else options_of(field)
    return max(len(str(value).encode()) for value in values) + 4
