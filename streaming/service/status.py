"""The `status` action: the panel's values after a turn."""

from collections.abc import Collection, Mapping, Sequence

from streaming.engine.fields import int_pattern
from streaming.engine.loading import Engine
from streaming.engine.reader import Reader, whole_options
from streaming.service.judge import Judge
from streaming.service.probes import options_of
from streaming.service.turn import Turn
from streaming.story import script
from streaming.story.prompts import own_request
from streaming.story.status import Field, IntField, Panel, TextField, Value


class StatusTracker:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._judge = Judge(engine)

    def update(
        self, turn: Turn, panel: Panel, previous: Mapping[str, Value], locked: Collection[str]
    ) -> dict[str, Value]:
        """Every field's value, in the panel's order. Even a locked one gets a first value."""
        values = dict(previous)
        movable = {name: value for name, value in previous.items() if name not in locked}
        exchange = script.newest_exchange(turn.messages)
        if movable and exchange:
            with self._judge.reader(turn.persona) as reader:
                values |= self._judge.changes(reader, turn.persona, panel, exchange, movable)
            turn.count(reader.prefilled, reader.generated)
        if unset := [field for field in panel.fields if field.name not in previous]:
            values |= self._first_values(turn, panel, unset)
        return {field.name: values[field.name] for field in panel.fields}

    def _first_values(self, turn: Turn, panel: Panel, fields: Sequence[Field]) -> dict[str, Value]:
        """These are asked of the chat itself, since the card or any turn may have set the scene."""
        persona, engine = turn.persona, self._engine
        request = own_request(persona, "status") or script.WORDINGS[persona.language].first_request
        headings = [engine.format.character_lead + script.heading(field, panel) for field in fields]
        room = max(map(engine.vocabulary.count, headings)) + max(map(_most_tokens, fields))
        turn.ask(request, room=room)
        reader, start = Reader(engine, turn.cache), turn.cache.length
        values = {}
        for field, heading in zip(fields, headings, strict=True):
            values[field.name] = self._first_value(reader, heading, field, persona.language)
            turn.cache.truncate(start)
        turn.count(reader.prefilled, reader.generated)
        return values

    def _first_value(self, reader: Reader, heading: str, field: Field, language: str) -> Value:
        encode = self._engine.vocabulary.encode
        if isinstance(field, IntField):
            return int(reader.line(encode(heading), int_pattern(field.min, field.max)))
        if isinstance(field, TextField):
            return reader.phrase(encode(heading), field.max_length)
        options = options_of(field)
        paths = [encode(f" {field.show(option, language)}") for option in options]
        scores = whole_options(reader.score(encode(heading), paths), paths)
        return options[scores.index(max(scores))]


def _most_tokens(field: Field) -> int:
    """The most that a value and its line's end can take, at a token for each byte."""
    if isinstance(field, TextField):
        return 4 * field.max_length + 4
    values = (field.min, field.max) if isinstance(field, IntField) else options_of(field)
    return max(len(str(value).encode()) for value in values) + 4
