"""One request's use of the model: a borrowed cache, made to hold one plan after another."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from torch import Tensor

from streaming.context.planner import Planner
from streaming.context.spans import Plan, Span
from streaming.engine.decode import Draft, Sampled, decode
from streaming.engine.loading import Engine
from streaming.engine.runners.base import Cache
from streaming.errors import LongplayError
from streaming.service.chat import Chat
from streaming.service.events import Progress
from streaming.service.pool import Pool
from streaming.service.scene import Scene
from streaming.story.notes import Note
from streaming.transcript import Message

T = TypeVar("T")


@dataclass
class Usage:
    context_tokens: int = 0
    reused_tokens: int = 0
    prefilled_tokens: int = 0
    evicted_tokens: int = 0
    generated_tokens: int = 0


class Turn:
    """A context manager: the cache goes back to the pool however the turn ends."""

    def __init__(self, engine: Engine, planner: Planner, pool: Pool, scene: Scene) -> None:
        self.engine = engine
        self.persona = scene.character.persona
        self.usage = Usage()
        self.view = scene.view  # Grows by the reply and the narration.
        self.start = scene.view.start  # Only moves on, so that no action reads a turn back in.
        self._planner = planner
        self._pool = pool
        self._chat: Chat | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        chat, self._chat = self._chat, None
        if chat is None:
            return
        try:
            # An abandoned turn stops between steps, but one that failed may have left NaN.
            if error is not None and not isinstance(error, GeneratorExit):
                chat.clear()
        finally:
            self._pool.give(chat)

    @property
    def messages(self) -> Sequence[Message]:
        return self.view.transcript.messages

    @property
    def cache(self) -> Cache:
        return self._borrowed.cache

    def add(self, message: Message, *, replacing_last: bool = False) -> None:
        """Let later actions see a new message. Nothing leaves the view for it: the client may
        not keep it, and its next request would then have to read that part back in."""
        kept = len(self.messages) - replacing_last
        self.view = replace(self.view, transcript=self.view.transcript.branch(kept, message))

    def fit(self, plan: Plan, room: int) -> Plan:
        """Evict as many more turns as it takes to leave `room` tokens free."""
        plan = self._evict(plan, room)
        if plan.size + room > self.engine.window:
            raise LongplayError(
                "prompt_too_long",
                f"an action needs {plan.size + room:,} tokens and the window has "
                f"{self.engine.window:,}; shorten the card's prompts or raise window",
            )
        return plan

    def prompted(self, prompt: str, answer: str, notes: Sequence[Note] = ()) -> Plan:
        """The chat, then `prompt` from the user, then the first words of the answer."""
        plan = self._planner.plan(self.view, "direct", notes, prompt)
        opening = self.engine.vocabulary.encode(self.engine.format.character_lead + answer)
        return plan.followed_by("prompt", opening if answer else ())

    def ask(self, prompt: str, answer: str = "", room: int = 0) -> Tensor:
        """The logits after `prompted`, with `room` tokens free for scratch reads after it.

        The last turn before the prompt is not given up for more than a little of that room.
        """
        plan = self.prompted(prompt, answer)
        turns = sorted({span.turn for span in plan.spans[1:]})
        spare = self.engine.window - plan.starting_at(turns[-2:][0]).size
        room = min(room, max(spare, self.engine.window // 16))
        return _drain(self._hold(self.fit(plan, room)))

    def count(self, prefilled: int = 0, generated: int = 0) -> None:
        self.usage.prefilled_tokens += prefilled
        self.usage.generated_tokens += generated

    def write(self, plan: Plan, draft: Draft) -> Generator[Progress | Sampled, None, None]:
        """Write `draft` after `plan`, evicting turns whenever it reaches the window's end."""

        def drafted() -> Plan:
            return self.fit(plan, len(draft.tokens)).followed_by("draft", tuple(draft.tokens))

        def read_last() -> Tensor:
            if self.cache.length == self.engine.window:
                return _drain(self._hold(drafted()))
            last = plan.spans[-1]
            return self._borrowed.extend(replace(last, kind="draft", tokens=tuple(draft.tokens)))

        logits = yield from self._hold(drafted())
        for sampled in decode(self.engine, draft, logits, read_last):
            self.count(generated=1)
            yield sampled

    def settle(self, written: int) -> None:
        """Record that the draft, which has `written` tokens, became the last message."""
        transcript = self.view.transcript
        tokens = self._planner.message_tokens(transcript, len(transcript) - 1)
        turn = self._borrowed.ledger[-1].span.turn
        self._borrowed.settle(
            Span("assistant", tokens, transcript.mark(len(transcript)), turn), written
        )

    def tidy(self) -> None:
        """Take an action's prompt and answer out of the cache."""
        if self._chat is not None:
            self._chat.drop_prompt()

    def seen(self, plan: Plan) -> Plan:
        """The reply's `plan` as the model saw it, followed by the messages that this turn added."""
        transcript, first = self.view.transcript, plan.spans[-1].mark.length
        if plan.spans[-1].kind == "assistant":  # It has been continued.
            plan, first = replace(plan, spans=plan.spans[:-1]), first - 1
        for index in range(first, len(transcript)):
            tokens = self._planner.message_tokens(transcript, index)
            plan = plan.followed_by(transcript.messages[index]["role"], tokens)
        return self._evict(plan, 0)

    @property
    def _borrowed(self) -> Chat:
        if self._chat is None:
            raise RuntimeError("the turn has no cache before its first plan")
        return self._chat

    def _evict(self, plan: Plan, room: int) -> Plan:
        plan = plan.starting_at(min(self.start, plan.spans[-1].turn))
        return plan.within(self.engine.window - room, self._planner.discard)

    def _hold(self, plan: Plan) -> Generator[Progress, None, Tensor]:
        # The next reply may still need the turns that an action's prompt pushes out: use a copy.
        copy = plan.start > self.start and any(span.kind == "prompt" for span in plan.spans)
        if copy and self._chat is not None:
            self._pool.give(self._chat)
            self._chat = None
        if self._chat is None:
            self._chat, reuse = self._pool.take(plan, copy=copy)
        else:
            reuse = self._chat.match(plan)
            self._chat.adopt(reuse, self._chat)
        self.start = plan.start
        self._chat.truncate(plan.size - 1)  # Logits are not kept, so one token is always read.
        given = plan.size - (plan.spans[-1].kind == "draft")  # The model sampled that one itself.
        reused = self._chat.size
        if not self.usage.context_tokens:
            self.usage.context_tokens, self.usage.reused_tokens = given, reused
        self.usage.evicted_tokens += reuse.evicted
        self.count(prefilled=given - reused)
        return (yield from self._chat.read(plan))


def _drain(steps: Generator[Progress, None, T]) -> T:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result
