"""The story so far: when it may be sent, and how a new one or a correction takes its place.

A summary holds a digest of the lines that it tells of. It is stale for as long as the chat does not
begin with those, so an edit takes it out of use, and Restore or a swipe back returns it.
"""

import hashlib
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from pydantic_core import to_json

from page.answers import Answer, Summarised
from page.calls import NewSummary
from page.chat import Chat, Message, Summary
from page.limits import MAX_SUMMARY_CHARS, check_length
from page.notices import PageError


def settled(chat: Chat) -> tuple[Message, ...]:
    """What a summary may tell of. Retry and Continue change only the last message."""
    return chat.messages[:-1]


def is_wanted(chat: Chat) -> bool:
    return chat.summary_due or bool(chat.summary and chat.summary.is_stale)


def to_send(chat: Chat, lines: int) -> dict[str, Any] | None:
    """For a request of so many `lines`. One that judges a backlog may end before `through`."""
    summary = chat.summary
    if summary is None or summary.is_stale or summary.through > lines:
        return None
    return {"text": summary.text, "through": summary.through}


def checked(chat: Chat) -> Chat:
    """Call this when earlier messages may have changed. It reads them all, so no turn does."""
    if (summary := chat.summary) is None:
        return chat
    is_stale = summary.basis != _basis(chat, summary.through)
    return replace(chat, summary=replace(summary, is_stale=is_stale))


def after_turn(chat: Chat, answer: Answer) -> Chat:
    if answer.finish_reason == "paused":
        return chat
    left_out = any(note.kind == "summary" and not note.used for note in answer.notes)
    summary = chat.summary and replace(chat.summary, left_out=left_out)
    return replace(chat, summary=summary, summary_due=answer.summary_due)


def proposal(chat: Chat, written: Summarised) -> NewSummary:
    """What the endpoint has written of `chat`, which may have moved on by now."""
    if (basis := _basis(chat, written.through)) is None or len(written.text) > MAX_SUMMARY_CHARS:
        raise PageError("not_longplay")
    return NewSummary(written.text, written.through, basis, follows=_in_use(chat))


def adopt(chat: Chat, new: NewSummary) -> Chat:
    """An edit or a correction made while it was written wins, and then another is still wanted."""
    if new.follows != _in_use(chat) or new.basis != _basis(chat, new.through):
        return chat
    by_hand = chat.summary.by_hand if chat.summary else ""
    summary = Summary(new.text, new.through, new.basis, by_hand)
    return replace(chat, summary=summary if new.through or by_hand else None, summary_due=False)


def correct(chat: Chat, text: str) -> Chat:
    """With no summary yet, the text tells of no message, and the first one is built on it."""
    check_length(text, MAX_SUMMARY_CHARS, "summary")
    old, text = chat.summary or Summary("", 0, _digest([])), text.strip()
    if text == old.text:
        return chat
    summary = replace(old, text=text, by_hand=text or old.by_hand, left_out=False)
    return replace(chat, summary=summary)


def _in_use(chat: Chat) -> str:
    summary = chat.summary
    return _digest([summary.text, summary.basis]) if summary and not summary.is_stale else ""


def _basis(chat: Chat, through: int) -> str | None:
    """None if the chat has fewer lines."""
    lines = list(islice(chain.from_iterable(m.lines for m in settled(chat)), through))
    return _digest(lines) if len(lines) == through else None


def _digest(value: object) -> str:
    return hashlib.blake2b(to_json(value), digest_size=16).hexdigest()
