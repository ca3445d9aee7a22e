"""Carries out one command. Nothing of a chat stays on the server once it is done."""

import asyncio
import base64
import re
import secrets
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from page import changes, edits, judging, turns
from page.answers import Answer, Description, Limits
from page.calls import FIRST_SHOWN, Command, Download, PageState
from page.characters import cast, read_character, recast, start_chat
from page.chat import Chat, Profile, dump_messages, load_profile
from page.config import Config
from page.endpoint import Caller, Endpoint
from page.insight import take_insight
from page.limits import MAX_FILE_BYTES, MAX_NAME_CHARS, RateLimit, check_length
from page.notices import Notice, PageError
from page.tavern import read_jsonl, write_jsonl


@dataclass(frozen=True)
class Controller:
    config: Config
    endpoint: Endpoint
    rate: RateLimit
    visitor: str
    state: PageState

    async def run(self, command: Command, form: Mapping[str, object]) -> None:
        """Raises PageError, or is cancelled by a stop; either way the state is left whole."""
        chat = self.state.chat
        match command.do:
            case "open" if chat is None:
                await self._start(None)
            case "house":
                await self._start(None)
            case "new":
                await self._start(chat.character.card if chat else None)
            case "card":
                await self._start({"file": _file(command)})
            case "import":
                await self._import(command)
            case _ if chat is None:
                raise PageError("no_chat")
            case "send":
                check_length(command.text, self.config.message_chars)
                await self._play(chat, turns.send(chat, command.text, self._note()))
            case "retry":
                await self._play(chat, turns.retry(chat, self._note()))
            case "continue":
                await self._play(chat, turns.extend(chat, self._note()))
            case "edit":
                await self._edit(chat, command)
            case "configure":
                await self._configure(chat, load_profile(form))
            case "introduce":
                await self._configure(chat, replace(chat.profile, name=command.text.strip()))
            case _:
                self.state.chat = self._change(chat, command)

    def _change(self, chat: Chat, command: Command) -> Chat:
        match command.do:
            case "swipe":
                return edits.swipe(chat, command.at, command.step)
            case "set":
                return edits.set_status(chat, command.name, command.text, command.item)
            case "lock":
                return edits.toggle_lock(chat, command.name)
            case "take_back":
                return changes.take_back(chat, command.at, command.change)
            case "restore":
                return edits.restore(chat, command.at, command.messages)
            case "rename":
                return replace(chat, title=" ".join(command.text.split())[:MAX_NAME_CHARS])
            case "delete":
                shorter = edits.delete(chat, command.at)
                self.state.notice = _removed("deleted", chat, command.at, command.at + 1)
                return shorter
            case "undo" if (index := edits.last_said(chat)) is not None:
                self.state.draft = chat.messages[index].version.text
                self.state.notice = _removed("undone", chat, index, len(chat.messages))
                return edits.cut(chat, index)
            case "earlier":
                self.state.shown = min(2 * self.state.shown, len(chat.messages) + 1)
            case "export":
                name = re.sub(r"[^\w -]+", "", f"{chat.character.name} - {chat.title}").strip(" -")
                self.state.download = Download(f"{name or 'chat'}.jsonl", write_jsonl(chat))
        return chat

    async def _start(self, card: dict[str, Any] | None) -> None:
        profile = self.state.chat.profile if self.state.chat else Profile()
        self._spend()
        description = await self._describe(card, profile)
        self.state.chat = start_chat(read_character(description, own=card is not None), profile)
        self.state.shown = FIRST_SHOWN
        if card and "file" in card and description.character.warnings:
            self.state.notice = Notice(
                "card_warnings", detail="\n".join(description.character.warnings)
            )

    async def _import(self, command: Command) -> None:
        try:
            data = base64.b64decode(_file(command))
        except ValueError:
            raise PageError("not_a_chat") from None
        if (current := self.state.chat) is None:
            self._spend()
            description = await self._describe(None, Profile())
            current = Chat(read_character(description, own=False))
        title = PurePath(command.name).stem[:MAX_NAME_CHARS]
        chat = await asyncio.to_thread(read_jsonl, data, title, current.character, current.profile)
        self.state.chat, self.state.shown = chat, FIRST_SHOWN
        self.state.notice = Notice("imported", {"name": chat.character.name})
        if chat.profile.name != current.profile.name:  # the panel's labels may hold it
            self._spend()
            await self._refresh(chat)

    async def _edit(self, chat: Chat, command: Command) -> None:
        most = self.config.message_chars
        self.state.chat = chat = edits.edit(chat, command.at, command.text, command.narration, most)
        start = edits.last_said(chat)
        if start is None or command.at < start or chat.messages[command.at].hidden:
            return
        last = chat.messages[-1]
        if chat.is_tracked:  # first, so that the next turn judges it if the review is cut short
            self.state.chat = chat = judging.reopen_from(chat, command.at)
        if last.role != "user" or last.version.status is not None:
            await self._play(chat, turns.review(chat))

    async def _configure(self, chat: Chat, form: Profile) -> None:
        self._check(form)
        self.state.chat = changed = replace(chat, profile=form)
        if form.name != chat.profile.name:  # it appears in greetings and in the panel's labels
            self._spend()
            await self._refresh(changed)

    async def _play(self, before: Chat, turn: turns.Turn) -> None:
        state = self.state
        self._check(turn.chat.profile)
        check_length(turn.target.version.note, self.config.message_chars)
        if not turn.actions:
            state.chat = turn.chat
            return
        self._spend()
        state.chat, state.shown, answered = turn.chat, FIRST_SHOWN, False
        try:
            # Asking first tells how to stream and how much, and follows a redeployed character.
            chat, description = await self._refresh(turn.chat)
            limits = description.limits
            *groundwork, turn = turn.steps(chat, limits.max_unjudged)
            for earlier in groundwork:
                answers = [answer async for answer in self._ask(earlier, chat, limits)]
                state.chat = chat = earlier.apply(chat, answers[-1])
                before = before.with_message(earlier.index, chat.messages[earlier.index])
            async for answer in self._ask(turn, chat, limits):
                if answer.generated_text or answer.finish_reason != "paused":
                    state.chat, answered = turn.apply(chat, answer), True
            if turn.speaks:
                insight = take_insight(answer, limits.window)
                state.chat = replace(turn.apply(chat, answer), insight=insight)
        finally:
            if not answered:  # as if never asked; the browser puts the message back in its box
                state.chat = before
            elif turn.target.version.note == self._note():
                state.note = ""

    def _ask(self, turn: turns.Turn, chat: Chat, limits: Limits) -> AsyncIterator[Answer]:
        ask = self.endpoint.events if limits.streaming else self.endpoint.slices
        parameters = turn.parameters(min(self.config.reply_tokens, limits.max_new_tokens))
        return ask(turn.inputs(chat), parameters, self._caller())

    async def _refresh(self, chat: Chat) -> tuple[Chat, Description]:
        card = chat.character.card
        description = await self._describe(card, chat.profile)
        character = read_character(description, own=False)
        if card:  # its picture was the PNG around it, which is not sent again
            character = replace(character, card=card, portrait=chat.character.portrait)
        self.state.chat = chat = recast(chat, character)
        return chat, description

    async def _describe(self, card: dict[str, Any] | None, profile: Profile) -> Description:
        return await self.endpoint.describe(cast(card, profile), self._caller())

    def _caller(self) -> Caller:
        def on_wait(seconds: int | None) -> None:
            self.state.waking = seconds

        return Caller(self.state.chat.id if self.state.chat else secrets.token_hex(16), on_wait)

    def _spend(self) -> None:
        self.rate.spend(self.visitor)
        self.state.busy = True

    def _note(self) -> str:
        return self.state.note.strip()

    def _check(self, profile: Profile) -> None:
        check_length(profile.name, MAX_NAME_CHARS)
        for text in (profile.description, profile.facts):
            check_length(text, self.config.message_chars)


def _file(command: Command) -> str:
    if command.file is None or len(command.file) > 4 * (MAX_FILE_BYTES // 3 + 1):
        raise PageError("file_too_large", most=MAX_FILE_BYTES // 2**20)
    return command.file


def _removed(label: str, chat: Chat, start: int, end: int) -> Notice:
    messages = dump_messages(chat.messages[start:end])
    return Notice(label, offer={"do": "restore", "at": start, "messages": messages})
