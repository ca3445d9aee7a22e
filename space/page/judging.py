"""Which messages the panel reflects, so that none is skipped and none is counted twice.

A version with a status reflects itself and all before it. What comes after the newest is owed.
"""

from dataclasses import replace

from page.chat import Chat, Version


def first_owed(chat: Chat, end: int, most: int) -> int:
    """The index of the first message before `end` that is owed, going back `most` lines at most."""
    for index in reversed(range(end)):
        message = chat.messages[index]
        most -= len(message.lines)
        is_greeting = index == 0 and message.role != "user"
        if message.version.status is not None or is_greeting or most < 0:
            return index + 1
    return 0


def corrections(chat: Chat, end: int, most: int) -> list[int]:
    """The indices of the owed messages at which the visitor corrected the panel.

    Judging must halt at each, or the turns before it would be charged on top of the correction.
    """
    indices, lines = [], 0
    for index in range(first_owed(chat, end, most), end):
        lines += len(chat.messages[index].lines)
        if lines and chat.messages[index].version.is_corrected:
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
