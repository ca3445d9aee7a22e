"""The `status` action: the panel's values after a turn."""

from collections.abc import Collection, Mapping

from streaming.engine.fields import PanelProcessor
from streaming.engine.loading import Engine
from streaming.engine.reader import Reader
from streaming.service.turn import Turn
from streaming.story.status import ChoiceField, IntField, Panel, Value


class StatusTracker:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def update(
        self, turn: Turn, panel: Panel, previous: Mapping[str, Value], locked: Collection[str]
    ) -> dict[str, Value]:
        if not panel.fields:
            return {}
        processor = PanelProcessor(self._engine.vocabulary, panel)
        turn.ask("Write the status of the story now.", room=self._engine.window // 8)
        reader = Reader(self._engine.step, turn.cache)
        values = processor.parse(reader.write((), processor.matcher()))
        turn.count(reader.prefilled - reader.generated, reader.generated)
        for field in panel.fields:
            old, new = previous.get(field.name), values[field.name]
            if old is not None and field.name in locked:
                values[field.name] = old
            elif old is not None and isinstance(field, IntField):
                values[field.name] = field.toward(int(new), int(old))
            elif old is not None and isinstance(field, ChoiceField):
                values[field.name] = field.toward(str(new), str(old))
        return values
