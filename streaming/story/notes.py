"""Text that the character sees beside the chat: the summary, and notes that last one turn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

TokenCounter = Callable[[str], int]
NoteKind = Literal["context", "instruction", "lore", "recall", "status", "summary"]


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    text: str
    reason: str | None = None  # Why it was dropped.
    penalised: bool = False  # Against repetition, as the character's messages in view are.

    @property
    def used(self) -> bool:
        return self.reason is None
