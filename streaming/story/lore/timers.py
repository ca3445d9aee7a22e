"""Sticky and cooldown, counted in messages as SillyTavern's code counts them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from streaming.story.lore.entries import Entry


@dataclass(frozen=True)
class Timers:
    """For each entry under an effect, the length of chat at which that effect is over."""

    sticky: Mapping[Entry, int] = field(default_factory=dict)
    cooling: Mapping[Entry, int] = field(default_factory=dict)

    def at(self, length: int) -> "Timers":
        """Let time pass. A cooldown starts at the first turn that finds its entry unstuck."""
        unstuck = {
            e: length + e.options.cooldown for e, end in self.sticky.items() if end <= length
        }
        return Timers(
            {entry: end for entry, end in self.sticky.items() if end > length},
            {entry: end for entry, end in {**self.cooling, **unstuck}.items() if end > length},
        )

    def after_using(self, entries: Iterable[Entry], length: int) -> "Timers":
        """Start these entries' effects. One that is running is not renewed."""
        sticky, cooling = dict(self.sticky), dict(self.cooling)
        for entry in entries:
            if entry.options.sticky:
                sticky.setdefault(entry, length + entry.options.sticky)
            elif entry.options.cooldown:
                cooling[entry] = length + entry.options.cooldown
        return Timers(sticky, cooling)
