"""The actions that run the model. Their state is all in the cursor, so a turn can pause."""

from collections.abc import Generator
from typing import Any

import regex

from streaming.context.spans import Plan
from streaming.engine.decode import Draft, Finish, Sampled
from streaming.engine.sampling import Sampler
from streaming.engine.text import TextStream
from streaming.parameters import Parameters
from streaming.service.cursor import SUGGESTIONS, Cursor, bad_cursor
from streaming.service.events import Progress, Token
from streaming.service.request import Action, Inputs
from streaming.service.scene import Scene
from streaming.service.status import StatusTracker
from streaming.service.turn import Turn
from streaming.story.prompts import Asked
from streaming.transcript import Message

Steps = Generator[Token | Progress, None, None]

NARRATION_TOKENS = 64
SUGGESTION_TOKENS = 40
_WHOLE_SENTENCES = regex.compile(r""".*(?:[.!?…](?=\W|$)|[。！？])[*”’"'」)]*""", regex.DOTALL)


class Actions:
    """Runs a request's actions in order. The cursor is up to date at every `yield`."""

    def __init__(
        self,
        inputs: Inputs,
        options: Parameters,
        scene: Scene,
        turn: Turn,
        cursor: Cursor,
        tracker: StatusTracker,
        constraint: Any = None,
    ) -> None:
        self._inputs = inputs
        self._options = options
        self._scene = scene
        self._turn = turn
        self._cursor = cursor
        self._tracker = tracker
        self._constraint = constraint
        self._asked = [action for action in inputs.actions if action not in ("describe", "inspect")]
        turn.start = max(turn.start, cursor.start)
        for action in cursor.done:
            self._show_result(action)

    @property
    def finished(self) -> bool:
        return len(self._cursor.done) >= len(self._asked)

    def run(self) -> Steps:
        while not self.finished:
            match action := self._asked[len(self._cursor.done)]:
                case "reply" | "continue":
                    yield from self._reply(action)
                case "narrate":
                    yield from self._narrate()
                case "status":
                    yield from self._status()
                case _:
                    yield from self._suggest()

    def _reply(self, action: Action) -> Steps:
        persona, options, engine = self._turn.persona, self._options, self._turn.engine
        named = self._scene.in_character and self._constraint is None
        stream = TextStream(
            stops=options.stop,
            user=persona.user_name if options.stop_at_user and named else None,
            character=persona.name if named else None,
            thinking=engine.format.thinks and action == "reply" and self._constraint is None,
            continues=self._turn.messages[-1]["content"] if action == "continue" else None,
        )
        plan = self._scene.plan
        draft = self._draft(plan, {"assistant"}, options.max_new_tokens, stream)
        draft.constraint = self._constraint
        last = yield from self._write(action, plan, draft)
        self._cursor.text, self._cursor.finish = stream.text, last.finish or "stop"
        self._finish(action)
        self._turn.settle(written=engine.vocabulary.count(stream.text))
        yield _token(action, last)

    def _narrate(self) -> Steps:
        plan = self._prompted("narrate")
        stream = TextStream(stops=("\n",), user=self._turn.persona.user_name)
        draft = self._draft(plan, {"narrator", "prompt"}, NARRATION_TOKENS, stream)
        draft.unwanted_first = self._turn.engine.end_tokens
        last = yield from self._write("narrate", plan, draft)
        self._cursor.narration = _tidied(stream.text, last.finish)
        self._finish("narrate")
        yield _token("narrate", last)

    def _status(self) -> Steps:
        panel, before = self._scene.character.panel, self._scene.status
        self._cursor.status = self._tracker.update(self._turn, panel, before, self._inputs.locked)
        self._finish("status")
        yield Progress(advanced=True)

    def _suggest(self) -> Steps:
        """Write one line. Each starts with another token, so they differ even when greedy."""
        cursor, plan = self._cursor, self._prompted("suggest")
        stream = TextStream(stops=("\n", '"', "”", "」"))
        draft = self._draft(plan, {"user", "assistant", "prompt"}, SUGGESTION_TOKENS, stream)
        draft.unwanted_first = {*cursor.openers, *self._turn.engine.end_tokens}
        last = yield from self._write("suggest", plan, draft)
        line = _tidied(stream.text, last.finish)
        if line and line.casefold() not in map(str.casefold, cursor.suggestions):
            cursor.suggestions.append(line)
        cursor.openers.append(draft.tokens[0])
        cursor.draft, cursor.mu = [], None
        if len(cursor.openers) >= SUGGESTIONS:
            self._finish("suggest")
        yield _token("suggest", last)

    def _prompted(self, action: Asked) -> Plan:
        # Notes last until they are answered: by the reply, if there is one.
        replies = self._asked[0] in ("reply", "continue")
        notes = () if replies else self._scene.used_notes
        return self._turn.prompted(*self._scene.character.prompts[action], notes)

    def _draft(self, plan: Plan, echoes: set[str], most: int, stream: TextStream) -> Draft:
        """Penalties see only the kinds of span in `echoes`: a reply should quote a note."""
        cursor, engine = self._cursor, self._turn.engine
        limit = max(1, min(most, engine.window - plan.least_size))
        if len(cursor.draft) >= limit:
            raise bad_cursor("holds more tokens than this answer may have")
        sampler = Sampler(
            self._options,
            engine.vocabulary,
            seed=f"{cursor.seed}/{len(cursor.done)}/{len(cursor.openers)}",
            end_tokens=engine.end_tokens,
            banned=engine.banned_tokens,
            history=[token for span in plan.spans if span.kind in echoes for token in span.tokens],
            mu=cursor.mu,
        )
        return Draft(cursor.draft, limit, sampler, stream)

    def _write(
        self, action: Action, plan: Plan, draft: Draft
    ) -> Generator[Token | Progress, None, Sampled]:
        """Yield all but the last token, which the caller yields once it has recorded the result."""
        for event in self._turn.write(plan, draft):
            self._cursor.mu, self._cursor.start = draft.sampler.mu, self._turn.start
            if isinstance(event, Progress):
                yield event
            elif event.finish:
                return event
            else:
                yield _token(action, event)
        raise AssertionError("decode ends with a finished token")

    def _finish(self, action: Action) -> None:
        self._cursor.done.append(action)
        self._cursor.draft, self._cursor.mu, self._cursor.start = [], None, self._turn.start
        self._show_result(action)
        self._turn.tidy()

    def _show_result(self, action: Action) -> None:
        """Later actions see the new reply and narration."""
        text = self._cursor.text
        if action == "reply":
            self._turn.add(Message(role="assistant", content=text))
        elif action == "continue":
            whole = self._turn.messages[-1]["content"] + text
            self._turn.add(Message(role="assistant", content=whole), replacing_last=True)
        elif action == "narrate" and self._cursor.narration:
            self._turn.add(Message(role="narrator", content=self._cursor.narration))


def _token(action: Action, sampled: Sampled) -> Token:
    return Token(action, sampled.token, sampled.text, sampled.logprob)


def _tidied(text: str, finish: Finish | None) -> str:
    """A short text that ran out of tokens ends at its last whole sentence, if it has one."""
    whole = _WHOLE_SENTENCES.match(text) if finish == "length" else None
    return whole.group() if whole else text
