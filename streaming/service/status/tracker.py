"""A tracker reads an exchange, and writes its edits under the panel's mask.

The chat's history is not in view. So the result is the same on every replica and on every retry,
an old purchase is never counted twice, and a value that the user set stays until the story moves.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from streaming.context.spans import SINK, Plan, Span
from streaming.context.vocabulary import Tokens
from streaming.engine.fields import EditProcessor
from streaming.engine.loading import Engine
from streaming.engine.reader import Reader
from streaming.engine.steps import Semaphore, Steps, offload
from streaming.panel.edits import Edits
from streaming.panel.examples import LESSONS
from streaming.panel.field import Field
from streaming.panel.schema import Status
from streaming.service.chat import Chat
from streaming.service.lease import Lease
from streaming.service.pool import Pool
from streaming.service.status.scenes import Group, groups_of, scenes_of, speech_of
from streaming.story.persona import Persona
from streaming.story.prompts import own_request
from streaming.transcript import Message, Transcript


class Case(NamedTuple):
    persona: Persona
    fields: Sequence[Field[Any]]
    values: Status
    messages: Sequence[Message]


class _Question(NamedTuple):
    cached: Plan  # The beginning of the prompt, which later updates find in the pool.
    rest: Tokens
    processor: EditProcessor


class Tracker(ABC):
    def __init__(self, engine: Engine, at_once: int) -> None:
        self._engine = engine
        self._encode = engine.vocabulary.encode
        self._updates = Semaphore(at_once)

    def edits(self, chat: Chat, case: Case) -> Steps[Edits]:
        questions = yield from offload(lambda: list(self._questions(case)))
        return (yield from self._updates.run(self._answer(chat, questions)))

    @abstractmethod
    def _lease(self, chat: Chat) -> Lease: ...

    @abstractmethod
    def _opening(self, persona: Persona) -> Tokens:
        """What comes before the panel's head."""

    @abstractmethod
    def _split(self, opening: Tokens, head: Tokens) -> tuple[Tokens, Tokens]:
        """What of them is worth a cache, and the rest."""

    def _questions(self, case: Case) -> Iterator[_Question]:
        persona, fields, values, messages = case
        if not (speech := speech_of(messages, persona)):
            return
        vocabulary, opening = self._engine.vocabulary, self._opening(persona)
        # A quarter for the fields, a quarter for the edits, and the rest for the exchange.
        quarter = (self._engine.window - len(opening)) // 4
        for group in groups_of(Group(fields, values), quarter, vocabulary.count):
            head = self._encode(group.head(persona.user_name))
            cached, rest = self._split(opening, head)
            plan, processor = _as_sink(cached), EditProcessor(vocabulary, group.fields, values)
            for scene in scenes_of(group, speech, 3 * quarter - len(head), vocabulary.count):
                yield _Question(plan, rest + self._encode(scene), processor)

    def _answer(self, chat: Chat, questions: Sequence[_Question]) -> Steps[Edits]:
        edits: defaultdict[str, list[str]] = defaultdict(list)
        with self._lease(chat) as lease:
            for cached, rest, processor in questions:
                yield from lease.reconcile(cached)
                if unread := cached.size - lease.slot.size:
                    chat.usage.prefilled_tokens += unread
                    yield from lease.slot.read(cached)
                reader = Reader(self._engine, lease.slot.cache)
                written = yield from reader.write(rest, processor.matcher())
                chat.usage.add(reader)
                for name, own in processor.parse(written).items():
                    edits[name] += own
        return edits


class TunedTracker(Tracker):
    """A model that has learnt the prompt. With caches of its own, it takes none from a chat."""

    def __init__(self, engine: Engine, at_once: int) -> None:
        super().__init__(engine, at_once)
        self._pool = Pool(engine, at_once * engine.window * engine.runner.token_bytes)

    def _lease(self, chat: Chat) -> Lease:
        return Lease(self._pool)

    def _opening(self, persona: Persona) -> Tokens:
        return self._engine.format.opening

    def _split(self, opening: Tokens, head: Tokens) -> tuple[Tokens, Tokens]:
        return opening + head, ()


class ChatTracker(Tracker):
    """The chat model, after some examples. Its cache takes the place of the chat's for a while."""

    def _lease(self, chat: Chat) -> Lease:
        chat.lease.drop_prompt()
        chat.lease.release()
        return chat.lease

    def _opening(self, persona: Persona) -> Tokens:
        """The request, and as many examples as fit in a third of the window."""
        lesson, chat = LESSONS[persona.language], self._engine.format
        opening = (
            *chat.opening,
            *self._encode(chat.system_lead + lesson.system),
            *chat.after_sink,
            *self._encode(chat.user_lead + (own_request(persona, "status") or lesson.request)),
            *chat.direct_cue,
            *self._encode(chat.character_lead),
        )
        for example in lesson.examples:
            tokens = self._encode(example + "\n\n")
            if len(opening) + len(tokens) > self._engine.window // 3:
                break
            opening += tokens
        return opening

    def _split(self, opening: Tokens, head: Tokens) -> tuple[Tokens, Tokens]:
        return opening, head  # With the head, each panel and player would push out a chat.


def _as_sink(tokens: Tokens) -> Plan:
    """To a pool, a prompt's beginning is the sink of a chat that has no messages."""
    nobody = Transcript(f"status {tokens}".encode(), [])
    return Plan(nobody, (Span("sink", tokens, nobody.prefix_hash(0), SINK),))
