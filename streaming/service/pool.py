"""The caches of one replica, shared among all its chats and bounded in bytes."""

import torch

from streaming.context.ledger import Reuse
from streaming.context.spans import Plan
from streaming.engine.loading import Engine
from streaming.errors import LongplayError
from streaming.service.chat import Chat

_CPU_BYTES = 2 * 2**30
_GPU_SHARE = 0.6  # Of what the model leaves free. The rest is for the passes themselves.
_MOST_CHATS = 256  # Each request looks at every idle cache.


class Pool:
    """Lends out caches. Buffers are recycled, never freed, so captured CUDA graphs stay valid."""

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
        self.capacity = min(limit // self._each, _MOST_CHATS)
        self._idle: list[Chat] = []  # Least recently used first.
        self._made = 0

    @property
    def bytes(self) -> int:
        return self._made * self._each

    def take(self, plan: Plan, *, copy: bool = False) -> tuple[Chat, Reuse]:
        """Lend a chat that holds as much of `plan` as any idle one can give."""
        matches = [(chat.match(plan), chat) for chat in self._idle]
        reuse, source = max(
            matches, key=lambda match: (match[0].size, match[0].takes_over), default=(Reuse(), None)
        )
        if source is not None and reuse.takes_over and not copy:
            chat = source
            self._idle.remove(chat)
        else:
            chat = self._spare()
        try:
            chat.adopt(reuse, source or chat)
        except BaseException:
            self.give(chat)
            raise
        if copy and source is not None and source is not chat:
            source.drop_prompt()  # The action goes on in the copy.
        return chat, reuse

    def give(self, chat: Chat) -> None:
        self._idle.insert(len(self._idle) if chat.ledger else 0, chat)

    def _spare(self) -> Chat:
        full = self._made == self.capacity
        if self._idle and (full or not self._idle[0].ledger):
            return self._idle.pop(0)
        if full:
            raise LongplayError(
                "busy", f"all {self.capacity} caches are in use; try again or raise pool_bytes"
            )
        chat = Chat(self._engine)
        self._made += 1
        return chat


def _default_bytes(device: torch.device) -> int:
    if device.type != "cuda":
        return _CPU_BYTES
    torch.cuda.empty_cache()
    return int(torch.cuda.mem_get_info(device)[0] * _GPU_SHARE)
