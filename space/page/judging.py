"""Which messages the panel reflects, so that none is skipped and none is counted twice.

A version with a status reflects itself and all before it. What comes after the newest is owed.
"""

from dataclasses import replace

from page.chat import Chat, Version

BATCH_LINES = 20


def first_owed(chat: Chat, end: int, most: int) -> int:
    """The index of the first message before `end` that is owed, going back `most` lines at most."""
    for index in reversed(range(end)):
        message = chat.messages[index]
        most -= len(message.lines)
        is_greeting = index == 0 and message.role != "user"
        if message.version.status is not None or is_greeting or most < 0:
            return index + 1
    return 0


def halts(chat: Chat, first: int, end: int) -> list[int]:
    """The indices of the owed messages after which judging must halt and keep its verdict.

    It halts at a correction, or the turns before it would be charged on top of it. It also halts
    between the exchanges of a long backlog, so that a stop or a timeout does not lose it all.
    """
    indices, lines = [], 0
    for index in range(first, end):
        message = chat.messages[index]
        lines += len(message.lines)
        ends_exchange = index + 1 < end and chat.messages[index + 1].role == "user"
        if (lines and message.version.is_corrected) or (lines >= BATCH_LINES and ends_exchange):
            indices.append(index)
            lines = 0
    return indices


def reopen(version: Version) -> Version:
    """Drop the model's verdict, so that it is owed again. What the visitor corrected stays."""
    kept = (c for c in version.changes if c.undone or c.name in version.by_hand)
    return replace(version, status=None, changes=tuple(kept))


def reopen_from(chat: Chat, index: int) -> Chat:
    """Reopen the message at `index`, and every version of what followed from it."""
    first, *rest = chat.messages[index:]
    later = (replace(m, versions=tuple(map(reopen, m.versions))) for m in rest)
    reopened = (first.rewritten(reopen(first.version)), *later)
    return replace(chat, messages=chat.messages[:index] + reopened)
