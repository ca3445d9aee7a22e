"""How a window is shared between the sink, the turns and the reserve."""

from dataclasses import dataclass

from streaming.errors import LongplayError
from streaming.settings import Settings


@dataclass(frozen=True)
class Budget:
    window: int
    sink: int
    reserve: int

    @property
    def turns(self) -> int:
        return self.window - self.sink - self.reserve

    @property
    def summary(self) -> int:
        """What a chat that has one gives up of its turns, however short the summary is."""
        return max(0, min(self.window // 8, self.turns // 3))

    @property
    def for_notes(self) -> int:
        """What the reserve has left after a reply."""
        return self.for_lore_and_recall(0)

    def for_lore_and_recall(self, other_notes: int) -> int:
        """What the reserve has left after the other notes, or after a reply if that is more."""
        return self.reserve - max(other_notes, min(self.window // 8, self.reserve // 2))


def discard_for(settings: Settings, window: int) -> int:
    return settings.discard or window // 8


def budget_for(settings: Settings, window: int, sink: int, lore: int) -> Budget:
    """`sink` and `lore` are the tokens of the persona's sink and of its budget for keyed lore."""
    if settings.reserve is not None:
        if settings.reserve >= window:
            raise LongplayError("bad_settings", f"reserve must be less than the window, {window}")
        return Budget(window, sink, settings.reserve)
    wanted = min(window // 8 + settings.recall_tokens + lore, window // 2)
    # Under a very long persona, the reserve gives way so that some history stays in view.
    free = max(0, window - sink)
    return Budget(window, sink, min(wanted, free - min(window // 4, free // 2)))
