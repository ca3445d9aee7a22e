"""Disposable copies of the chats in play, so that a command need not upload its chat."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

from cachetools import TTLCache

from page.chat import Chat

MAX_CHARS = 64 * 2**20
MAX_SECONDS = 30 * 60


@dataclass(frozen=True)
class Copy:
    chat: Chat
    chars: int  # at least its length as JSON


class Copies:
    """A copy is found only by a random key, which one browser is told. A key names one revision."""

    def __init__(self, most: int = MAX_CHARS, clock: Callable[[], float] = time.monotonic) -> None:
        self._held = TTLCache[str, Copy](most, MAX_SECONDS, clock, lambda copy: copy.chars)

    def find(self, key: str) -> Copy | None:
        return self._held.get(key)

    def keep(self, copy: Copy, old_key: str | None) -> str | None:
        """The key of `copy`, which replaces an earlier one of its chat. None if it is too large."""
        if old_key and (old := self.find(old_key)):
            if old.chat == copy.chat:
                return old_key
            if old.chat.id == copy.chat.id:
                self._held.pop(old_key, None)
        if copy.chars > self._held.maxsize:
            return None
        key = secrets.token_urlsafe()
        self._held[key] = copy
        return key
