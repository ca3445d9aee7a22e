"""Moves a panel's values by the newest exchange, read after fixed examples in a slot of its own.

The chat's history is not in view. So the result is the same on every replica and on every retry,
an old purchase is never counted twice, and a value that the user set stays until the story moves.

The exchange is judged before the reply and again after it, and a field's first change stands. A
reply was written with the old values in view, and its talk of them would drown what the user did.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import regex

from streaming.context.spans import SINK, Plan, Span
from streaming.context.vocabulary import Tokens
from streaming.engine.fields import int_pattern
from streaming.engine.loading import Engine
from streaming.engine.reader import Reader, Scores
from streaming.engine.steps import Steps, offload
from streaming.memo import Memo
from streaming.service.status.probes import (
    HANDICAPS,
    TEXT_FIT,
    TEXT_FLOOR,
    Probe,
    Reading,
    probes_for,
)
from streaming.story import script
from streaming.story.characters import Character
from streaming.story.persona import Persona
from streaming.story.prompts import own_request
from streaming.story.status import MAX_INT, IntField, TextField, Value
from streaming.transcript import Message, Transcript

_IDLE_SCORES = 50_000  # Remembered at once. A panel of five fields has about 70.
_LONGEST_TOKEN = 32  # In characters, for cutting a huge text before it is encoded.


class Passage(NamedTuple):
    tokens: Tokens
    replied: bool  # Whether the character has spoken yet.


class Case(NamedTuple):
    """All that the judge reads for one update, as tokens."""

    persona: Persona
    examples: Plan
    passages: list[Passage]  # Of the newest exchange.
    probes: list[Probe]


class Judge:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._encode = engine.vocabulary.encode
        self._idle: Memo[tuple[object, ...], dict[bool, Scores]] = Memo(
            _IDLE_SCORES, lambda idle: min(len(idle[True]), _IDLE_SCORES)
        )

    def prepare(self, character: Character, messages: Sequence[Message]) -> Case | None:
        """None if the chat has no exchange to judge. This needs no model."""
        if not (exchange := script.newest_exchange(messages)):
            return None
        persona, head = character.persona, self._head(character.persona)
        # To the pool, the examples are the sink of a chat that has no messages.
        nobody = Transcript(f"status {head}".encode(), [])
        examples = Plan(nobody, (Span("sink", head, nobody.prefix_hash(0), SINK),))
        probes = probes_for(character.panel, self._engine.vocabulary)
        return Case(persona, examples, list(self._passages(persona, exchange)), probes)

    def changes(
        self, reader: Reader, case: Case, previous: Mapping[str, Value]
    ) -> Steps[dict[str, Value]]:
        """The new value of each field in `previous` that moves. `reader` has read the examples."""
        idle = yield from self._idle_scores(reader, case)
        changes: dict[str, Value] = {}
        waiting = [probe for probe in case.probes if probe.field.name in previous]
        labels = [probe.variable for probe in case.probes]  # A settled field is still a rival.
        for index, passage in enumerate(case.passages):
            yield from self._read_passage(reader, case, case.passages, index)
            paths = labels + [path for probe in waiting for path in probe.paths]
            scores = yield from reader.score(passage.tokens[-1:], paths)
            reading = Reading(scores, idle[passage.replied])
            for probe, answer in (yield from offload(partial(_verdicts, reading, waiting, case))):
                old = previous[probe.field.name]
                new = yield from self._target(reader, passage, probe, answer, old)
                if new != old:
                    changes[probe.field.name] = probe.field.toward(new, old)
                    waiting.remove(probe)
            if not waiting:
                break
        return changes

    def _read_passage(
        self, reader: Reader, case: Case, passages: Sequence[Passage], index: int
    ) -> Steps[None]:
        """Stand just before a passage's last token, with those before it in view if they fit."""
        tokens = passages[index].tokens
        if not index or reader.room < len(tokens) + self._engine.window // 8:
            reader.cache.truncate(case.examples.size)
        unread = passages[index - 1].tokens[-1:] if index else ()
        yield from reader.read(unread + tokens[:-1])

    def _idle_scores(self, reader: Reader, case: Case) -> Steps[dict[bool, Scores]]:
        """Mean scores when nothing happens, by `replied`. They depend on no chat's messages."""
        persona = case.persona
        paths = tuple(path for probe in case.probes for path in probe.paths)
        names = persona.user_name, persona.name
        key = (persona.language, own_request(persona, "status"), names, paths)
        if (idle := self._idle.get(key)) is None:
            runs: dict[bool, list[Scores]] = {False: [], True: []}
            for line, reply in script.WORDINGS[persona.language].idle:
                exchange = [Message(role="user", content=line)]
                exchange.append(Message(role="assistant", content=reply))
                passages = list(self._passages(persona, exchange))
                for index, (tokens, replied) in enumerate(passages):
                    yield from self._read_passage(reader, case, passages, index)
                    runs[replied].append((yield from reader.score(tokens[-1:], paths)))
            idle = yield from offload(lambda: {side: _mean(run) for side, run in runs.items()})
            self._idle.put(key, idle)
        return idle

    def _passages(self, persona: Persona, exchange: Sequence[Message]) -> Iterator[Passage]:
        """What came before the reply, then the rest: up to a window of each, in pieces that fit."""
        window, encode = self._engine.window, self._encode
        roles = [message["role"] for message in exchange]
        reply = roles.index("assistant") if "assistant" in roles else len(roles)
        gap = "\n\n"  # After the last example.
        for replied, messages in ((False, exchange[:reply]), (True, exchange[reply:])):
            if not messages:
                continue
            text = gap + "".join(script.comment(message, persona) for message in messages)
            tokens, gap = encode(text[: window * _LONGEST_TOKEN])[:window], ""
            count = -(-len(tokens) // (window // 4))
            for begin, end in pairwise(len(tokens) * index // count for index in range(count + 1)):
                opening = encode("#") if begin else ()
                closing = encode("\n") if end < len(tokens) else ()
                yield Passage(opening + tokens[begin:end] + closing, replied)

    def _head(self, persona: Persona) -> Tokens:
        """The request, and as many examples as fit in half the window."""
        wording, chat = script.WORDINGS[persona.language], self._engine.format
        head = (
            *chat.opening,
            *self._encode(chat.system_lead + wording.system),
            *chat.after_sink,
            *self._encode(chat.user_lead + (own_request(persona, "status") or wording.request)),
            *chat.direct_cue,
            *self._encode(chat.character_lead + script.OPENING),
        )
        for index, example in enumerate(wording.examples.split("\n\n")):
            tokens = self._encode(("\n\n" if index else "\n") + example)
            if len(head) + len(tokens) > self._engine.window // 2:
                break
            head += tokens
        return head

    def _target(
        self, reader: Reader, passage: Passage, probe: Probe, answer: Value, old: Value
    ) -> Steps[Value]:
        """Where `answer` takes the field, before its rules are applied."""
        if isinstance(probe.field, IntField):
            return (yield from self._new_number(reader, passage, probe.answers[answer], int(old)))
        if isinstance(probe.field, TextField):
            line, limit = probe.answers[answer], probe.field.max_length
            return (yield from self._new_text(reader, passage, line, limit, str(old)))
        return answer

    def _new_number(self, reader: Reader, passage: Passage, line: Tokens, old: int) -> Steps[int]:
        """The model copies an amount from the scene and says which way. The sum is done here."""
        unread = passage.tokens[-1:]
        pattern = f"({int_pattern(-MAX_INT, MAX_INT)})({'|'.join(HANDICAPS)})"
        amount = int((yield from reader.line(unread + line, pattern)).split()[0])
        if passage.replied and amount == old != 1:  # "You have 20 coins" is no news.
            return old
        ways = {way: line + self._encode(f" {amount}") + self._encode(way) for way in HANDICAPS}
        scores = yield from reader.score(unread, ways.values())
        way = max(ways, key=lambda way: scores[ways[way]] - HANDICAPS[way])
        return {script.MORE: old + abs(amount), script.LESS: old - abs(amount)}.get(way, amount)

    def _new_text(
        self, reader: Reader, passage: Passage, line: Tokens, max_length: int, old: str
    ) -> Steps[str]:
        unread = passage.tokens[-1:]
        text = yield from reader.phrase(unread + line, max_length)
        if text in script.UNKNOWN or _restates(text, old):
            return old
        # A small model copies any noun. One that belongs here is likelier under this label.
        value, vague = self._encode(f" {text}"), self._encode(script.ANY_VARIABLE + script.SET)
        scores = yield from reader.score(unread, [line + value, vague + value])
        here, anywhere = (scores[start + value] - scores[start] for start in (line, vague))
        return text if here > TEXT_FLOOR and here - anywhere > TEXT_FIT else old


def _verdicts(reading: Reading, asked: Sequence[Probe], case: Case) -> list[tuple[Probe, Value]]:
    """Those of `asked` whose fields are to move, each with its answer."""
    answers = ((probe, probe.verdict(reading, case.probes)) for probe in asked)
    return [(probe, answer) for probe, answer in answers if answer is not None]


def _mean(runs: Sequence[Scores]) -> Scores:
    return {node: fmean(scores[node] for scores in runs) for node in runs[0]}


def _restates(text: str, old: str) -> bool:
    """Whether `text` is some of the words of `old`: "hall" of "the old hall", but not "all"."""
    letter = r"[\w--\p{Han}]"  # Chinese has no spaces between its words.
    return bool(regex.search(rf"(?iV1)(?<!{letter}){regex.escape(text)}(?!{letter})", old))
