"""The caches of one replica, shared among all its chats and bounded in bytes."""

from typing import NamedTuple

import torch

from streaming.context.ledger import Reuse
from streaming.context.spans import Plan
from streaming.engine.loading import Engine
from streaming.engine.steps import MoveKeys, Steps
from streaming.errors import LongplayError
from streaming.service.slot import CacheSlot, keys_to_shift

_CPU_BYTES = 2 * 2**30
_GPU_SHARE = 0.6  # Of what the model leaves free. The rest is for the passes themselves.
_MOST_SLOTS = 256  # Each request looks at every one.


class _Offer(NamedTuple):
    slot: CacheSlot | None  # The one to lend, or None if it has to be made.
    source: CacheSlot | None  # The one that holds `reuse` now.
    reuse: Reuse


class Pool:
    """Lends slots, on the loop's thread. They are recycled and never freed."""

    def __init__(self, engine: Engine, limit: int | None) -> None:
        self._engine = engine
        self._each = engine.runner.token_bytes * engine.window
        if limit is None:
            limit = max(self._each, _default_bytes(engine.device))
        if limit < self._each:
            raise LongplayError(
                "bad_settings",
                f"pool_bytes is {limit:,} and one chat needs {self._each:,}; "
                "raise it or lower window",
            )
        self.capacity = min(limit // self._each, _MOST_SLOTS)
        self._slots: list[CacheSlot] = []
        self._idle: list[CacheSlot] = []  # Least recently used first.

    @property
    def bytes(self) -> int:
        return len(self._slots) * self._each

    def take(self, plan: Plan, *, copy: bool = False) -> Steps[tuple[CacheSlot, Reuse]]:
        """Lend a slot that holds as much of `plan` as any can give. One must be free."""
        offer = self._offer(plan, copy)
        if moved := self._keys_to_move(offer):
            yield MoveKeys(moved)
            offer = self._offer(plan, copy)  # Other turns have run meanwhile.
        slot, source, reuse = offer
        if slot is None:
            self._slots.append(slot := CacheSlot(self._engine))
        else:
            self._idle.remove(slot)
        try:
            slot.adopt(reuse, source or slot)
        except BaseException:
            self.give(slot)
            raise
        if copy and source is not None and source in self._idle:
            source.drop_prompt()  # The action goes on in the copy.
        return slot, reuse

    def give(self, slot: CacheSlot) -> None:
        slot.truncate(slot.size)  # Scratch is in no ledger.
        self._idle.insert(len(self._idle) if slot.ledger else 0, slot)

    def _offer(self, plan: Plan, copy: bool) -> _Offer:
        """A slot that is lent out can still be copied from. Among equals the newest is best."""
        idle = set(self._idle)
        slots = [*reversed(self._idle), *(slot for slot in self._slots if slot not in idle)]
        reuse, source = max(
            ((slot.match(plan), slot) for slot in slots),
            key=lambda match: (match[0].size, match[0].takes_over and match[1] in idle),
            default=(Reuse(), None),
        )
        if source in idle and reuse.takes_over and not copy:
            return _Offer(source, source, reuse)
        is_full = len(self._slots) == self.capacity
        recycles = is_full or (self._idle and not self._idle[0].ledger)
        return _Offer(self._idle[0] if recycles else None, source, reuse)

    def _keys_to_move(self, offer: _Offer) -> int:
        if offer.slot is None:
            return self._engine.window
        return keys_to_shift(offer.reuse) if offer.slot is offer.source else offer.reuse.size


def _default_bytes(device: torch.device) -> int:
    if device.type != "cuda":
        return _CPU_BYTES
    torch.cuda.empty_cache()
    return int(torch.cuda.mem_get_info(device)[0] * _GPU_SHARE)
