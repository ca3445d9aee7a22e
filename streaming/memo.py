"""Results that are kept for later requests, whichever thread prepares them."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Memo(Generic[K, V]):
    """Keeps the most recently used values whose sizes add up to `capacity`."""

    def __init__(self, capacity: int, size_of: Callable[[V], int] = lambda _: 1) -> None:
        self._values: LRUCache[K, V] = LRUCache(capacity, size_of)
        self._lock = threading.Lock()

    def get(self, key: K) -> V | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: K, value: V) -> None:
        """A value that is larger than the whole memo is not kept."""
        if self._values.getsizeof(value) <= self._values.maxsize:
            with self._lock:
                self._values[key] = value

    def get_or_build(self, key: K, build: Callable[[], V]) -> V:
        """Two threads may both build a value: a lock held meanwhile would stall all others."""
        if (value := self.get(key)) is None:
            self.put(key, value := build())
        return value
