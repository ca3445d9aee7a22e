"""One turn's choice of entries, in SillyTavern's order: keys, groups, dice, budget, recursion."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

from streaming.story.lore.entries import Entry
from streaming.story.lore.keys import Phrase, PhraseIndex
from streaming.story.lore.sightings import Passage, Sightings
from streaming.story.macros import Macros
from streaming.story.notes import TokenCounter

MAX_ROUNDS = 64  # of recursion

# For each entry with a timed effect running, the chat's length when the effect began.
Effects = Mapping[Entry, int]


class Catalogue:
    """What every scan of a book shares."""

    def __init__(self, entries: Sequence[Entry], permanent: Iterable[str], recursive: bool) -> None:
        self.recursive = recursive
        keys = (key for entry in entries for key in entry.keys + entry.secondary_keys)
        self._index = PhraseIndex(key for key in keys if isinstance(key, Phrase))
        self.permanent = [self.passage(text) for text in permanent] if recursive else []
        self.levels = sorted({entry.options.delay_until_recursion for entry in entries} - {0})
        self._always_tested: set[Entry] = set()
        self._by_phrase: dict[Phrase, list[Entry]] = defaultdict(list)
        for entry in entries:
            phrases = [key for key in entry.keys if isinstance(key, Phrase)]
            if entry.constant or len(phrases) < len(entry.keys):
                self._always_tested.add(entry)
            for phrase in phrases:
                self._by_phrase[phrase].append(entry)

    def passage(self, text: str) -> Passage:
        return Passage(text, self._index.find(text))

    def candidates(self, seen: Iterable[Phrase]) -> set[Entry]:
        return self._always_tested.union(*(self._by_phrase.get(phrase, ()) for phrase in seen))


class Scan:
    """Decides the turn that follows `length` messages. Afterwards, `verdicts` holds each entry
    that was called up, with None if it goes in and otherwise the reason why not."""

    def __init__(
        self,
        catalogue: Catalogue,
        sightings: Sightings,
        effects: Effects,
        length: int,
        macros: Macros,
        dice: Random,
        count_tokens: TokenCounter,
        budget: int,
    ) -> None:
        self._catalogue, self._sightings, self._macros = catalogue, sightings, macros
        self._length, self._dice = length, dice
        self._count_tokens, self._budget, self._spent = count_tokens, budget, 0
        self._full = False
        self._effects = {e: began for e, began in effects.items() if length <= began + e.duration}
        self._sticky = {
            e for e, began in self._effects.items() if length <= began + e.options.sticky
        }
        self._taken_groups: set[str] = set()
        self.verdicts: dict[Entry, str | None] = {}
        self._run()

    @property
    def effects(self) -> Effects:
        """The effects that later turns inherit. Being active again does not renew one."""
        used = (entry for entry, reason in self.verdicts.items() if reason is None)
        return {entry: self._length for entry in used if entry.duration} | self._effects

    def _run(self) -> None:
        levels = iter(self._catalogue.levels)
        level = next(levels, 0)
        fresh = self._round(level=None) + self._catalogue.permanent
        for _ in range(MAX_ROUNDS):
            if self._full or not self._catalogue.recursive:
                return
            # Entries that wait for a deeper level get their turn once the others run dry.
            if not fresh and not (level := next(levels, 0)):
                return
            self._sightings.add_lore(fresh)
            fresh = self._round(level)

    def _round(self, level: int | None) -> list[Passage]:
        """Admit what the sightings call up; `level` is None before any recursion."""
        candidates = self._catalogue.candidates(self._sightings.depths) | self._sticky
        ranked = sorted(
            candidates - self.verdicts.keys(),
            key=lambda entry: (
                entry not in self._sticky,
                -entry.priority,
                -entry.order,
                entry.index,
            ),
        )
        called = [entry for entry in ranked if self._is_called(entry, level)]
        ready = self._sift(called, self._waiting)
        admitted = self._sift(
            self._sift(self._group_winners(ready), self._unlucky), self._too_costly
        )
        return [
            self._catalogue.passage(self._macros.expand(entry.content, show_hidden=True))
            for entry in admitted
            if self._catalogue.recursive and not entry.options.prevent_recursion
        ]

    def _sift(self, entries: list[Entry], objection: Callable[[Entry], str | None]) -> list[Entry]:
        self.verdicts |= {entry: objection(entry) for entry in entries}
        return [entry for entry in entries if self.verdicts[entry] is None]

    def _is_called(self, entry: Entry, level: int | None) -> bool:
        if entry in self._sticky:
            return True
        if entry.options.delay_until_recursion > (level or 0):
            return False
        if level is not None and entry.options.exclude_recursion:
            return False
        if entry.constant:
            return True
        triggered = self._sightings.triggers(entry)
        if not triggered and self._sightings.timed_out(entry):
            self.verdicts[entry] = "its pattern took too long to search"
        return triggered

    def _waiting(self, entry: Entry) -> str | None:
        if self._length < entry.options.delay:
            return f"it is delayed until the chat has {entry.options.delay:,} messages"
        if entry in self._effects and entry not in self._sticky:
            return "it is cooling down"
        return None

    def _group_winners(self, entries: list[Entry]) -> list[Entry]:
        members: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            for group in sorted(entry.groups):
                members[group].append(entry)
        for group, everyone in members.items():
            rivals = [entry for entry in everyone if self.verdicts[entry] is None]
            winner = self._winner(rivals) if rivals and group not in self._taken_groups else None
            for entry in rivals:
                if entry is not winner and entry not in self._sticky:
                    self.verdicts[entry] = f'another entry of the group "{group}" was chosen'
        return [entry for entry in entries if self.verdicts[entry] is None]

    def _winner(self, rivals: list[Entry]) -> Entry:
        if rivals[0] in self._sticky:
            return rivals[0]
        if any(entry.options.use_group_scoring for entry in rivals):
            scores = {entry: self._sightings.score(entry) for entry in rivals}
            best = max(scores.values())
            rivals = [e for e in rivals if scores[e] == best or not e.options.use_group_scoring]
        if overriding := [entry for entry in rivals if entry.options.group_override]:
            return max(overriding, key=lambda entry: entry.order)
        weights = [entry.options.group_weight for entry in rivals]
        return self._dice.choices(rivals, weights)[0] if any(weights) else rivals[0]

    def _unlucky(self, entry: Entry) -> str | None:
        if entry in self._sticky or self._dice.random() * 100 < entry.probability:
            return None
        return f"it lost its {entry.probability:g}% chance"

    def _too_costly(self, entry: Entry) -> str | None:
        """Once one entry does not fit, neither do those ranked below it."""
        if not entry.options.ignore_budget:
            if not self._full:
                self._spent += self._count_tokens(self._macros.expand(entry.content).strip())
                self._full = self._spent > self._budget
            if self._full:
                return f"the lore budget of {self._budget:,} tokens is used up"
        self._taken_groups |= entry.groups
        return None
