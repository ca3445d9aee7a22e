"""The `status` action, an exchange at a time. Its progress is in the cursor, so it can pause."""

from streaming.engine.loading import Engine
from streaming.engine.steps import Steps, offload
from streaming.panel.edits import apply_edits, without
from streaming.panel.field import Value
from streaming.panel.schema import Status
from streaming.service.actions import Actions
from streaming.service.status.first_values import first_values
from streaming.service.status.tracker import Case, ChatTracker, Tracker, TunedTracker
from streaming.story.exchanges import Exchange, exchanges_to_judge
from streaming.story.wording import WORDING

SHIPPED_LANGUAGES = ("en",)


class StatusUpdater:
    def __init__(self, engine: Engine, tuned: Engine | None, is_shipped: bool, slots: int) -> None:
        at_once = max(2, slots // 8)  # With two, one wide panel holds nobody up.
        self._trackers: dict[str, Tracker] = dict.fromkeys(WORDING, ChatTracker(engine, at_once))
        if tuned is not None:
            languages = SHIPPED_LANGUAGES if is_shipped else WORDING
            self._trackers |= dict.fromkeys(languages, TunedTracker(tuned, at_once))

    def advance(self, actions: Actions) -> Steps[None]:
        """Give each field a value, even a locked one, and judge the next exchange."""
        chat, cursor, prepared = actions.chat, actions.cursor, actions.prepared
        panel = prepared.character.panel
        values = panel.check(prepared.status | cursor.status, ())
        if unset := [field for field in panel.fields if field.name not in values]:
            values |= yield from first_values(chat, prepared.character, unset)
        exchanges = yield from offload(lambda: exchanges_to_judge(chat.messages, prepared.judged))
        waiting = exchanges[cursor.exchanges :]
        if waiting:
            values = yield from self._after(waiting[0], values, actions)
        in_order = {field.name: values[field.name] for field in panel.fields}
        actions.record_status(in_order, is_final=len(waiting) <= 1)

    def _after(
        self, exchange: Exchange, values: Status, actions: Actions
    ) -> Steps[dict[str, Value]]:
        prepared = actions.prepared
        persona, panel = prepared.character.persona, prepared.character.panel
        # A first value has been taken from the whole chat, so it reflects the exchange already.
        movable = prepared.status.keys() - set(prepared.inputs.locked)
        fields = [field for field in panel.fields if field.name in movable]
        if not fields:
            return dict(values)
        tracker = self._trackers[persona.language]
        case = Case(persona, fields, values, exchange.messages)
        edits = yield from tracker.edits(actions.chat, case)
        # The rest of an exchange is not read alone, since a reply may repeat the sum just paid.
        if exchange.counted and any(edits.values()):
            counted = yield from tracker.edits(
                actions.chat, case._replace(messages=exchange.counted)
            )
            edits = without(fields, edits, counted)
        return apply_edits(fields, values, edits)
