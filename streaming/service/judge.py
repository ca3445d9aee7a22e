"""Moves a panel's values by the newest exchange, read after fixed examples in a cache of its own.

The chat's history is not in view. So the result is the same on every replica and on every retry,
an old purchase is never counted twice, and a value that the user set stays until the story moves.

The exchange is judged before the reply and again after it, and a field's first change stands. A
reply was written with the old values in view, and its talk of them would drown what the user did.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import regex
from cachetools import LRUCache

from streaming.context.vocabulary import Tokens
from streaming.engine.fields import int_pattern
from streaming.engine.loading import Engine
from streaming.engine.reader import Reader, Scores
from streaming.engine.runners.base import Cache
from streaming.service.probes import HANDICAPS, TEXT_FIT, TEXT_FLOOR, Probe, Reading, probes_for
from streaming.story import script
from streaming.story.persona import Persona
from streaming.story.prompts import own_request
from streaming.story.status import MAX_INT, IntField, Panel, TextField, Value
from streaming.transcript import Message

_HEADS = 2  # Caches of examples: one for each language, or for a card's own request.
_IDLE_SCORES = 50_000  # Remembered at once. A panel of five fields has about 70.
_LONGEST_TOKEN = 32  # In characters, for cutting a huge text before it is encoded.


class Passage(NamedTuple):
    tokens: Tokens
    replied: bool  # Whether the character has spoken yet.


class Judge:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._encode = engine.vocabulary.encode
        self._caches: LRUCache[Tokens, Cache] = LRUCache(_HEADS)
        self._idle: LRUCache[tuple[object, ...], dict[bool, Scores]] = LRUCache(
            _IDLE_SCORES, getsizeof=lambda idle: min(len(idle[True]), _IDLE_SCORES)
        )

    @contextmanager
    def reader(self, persona: Persona) -> Iterator[Reader]:
        """A reader that stands just after the examples, and is put back there."""
        head = self._head(persona)
        if head in self._caches:
            cache = self._caches.pop(head)
        elif len(self._caches) == _HEADS:
            cache = self._caches.popitem()[1]  # Recycled, since CUDA graphs hold its address.
            cache.truncate(0)
        else:
            cache = self._engine.runner.new_cache(self._engine.window)
        reader = Reader(self._engine, cache)
        try:
            reader.read(head[cache.length :])
            yield reader
        except BaseException:
            cache.reset()  # It may hold NaN.
            raise
        finally:
            cache.truncate(len(head))
            self._caches[head] = cache

    def changes(
        self,
        reader: Reader,
        persona: Persona,
        panel: Panel,
        exchange: Sequence[Message],
        previous: Mapping[str, Value],
    ) -> dict[str, Value]:
        """The new value of each field in `previous` that `exchange` moves."""
        probes = probes_for(panel, self._engine.vocabulary)
        idle = self._idle_scores(reader, persona, probes)
        changes: dict[str, Value] = {}
        waiting = [probe for probe in probes if probe.field.name in previous]
        labels = [probe.variable for probe in probes]  # A settled field is still a rival.
        for passage in self._read_in_turn(reader, persona, exchange):
            paths = labels + [path for probe in waiting for path in probe.paths]
            reading = Reading(reader.score(passage.tokens[-1:], paths), idle[passage.replied])
            for probe in list(waiting):
                answer = probe.verdict(reading, probes)
                old = previous[probe.field.name]
                new = old if answer is None else self._target(reader, passage, probe, answer, old)
                if new != old:
                    changes[probe.field.name] = probe.field.toward(new, old)
                    waiting.remove(probe)
            if not waiting:
                break
        return changes

    def _read_in_turn(
        self, reader: Reader, persona: Persona, exchange: Sequence[Message]
    ) -> Iterator[Passage]:
        """Each passage, while the reader stands just before its last token."""
        start = reader.cache.length
        unread: Tokens = ()
        for passage in self._passages(persona, exchange):
            if reader.room < len(passage.tokens) + self._engine.window // 8:
                reader.cache.truncate(start)
            reader.read(unread + passage.tokens[:-1])
            yield passage
            unread = passage.tokens[-1:]
        reader.cache.truncate(start)

    def _idle_scores(
        self, reader: Reader, persona: Persona, probes: list[Probe]
    ) -> dict[bool, Scores]:
        """Mean scores when nothing happens, by `replied`. They depend on no chat's messages."""
        paths = tuple(path for probe in probes for path in probe.paths)
        names = persona.user_name, persona.name
        key = (persona.language, own_request(persona, "status"), names, paths)
        if key not in self._idle:
            runs: dict[bool, list[Scores]] = {False: [], True: []}
            for line, reply in script.WORDINGS[persona.language].idle:
                exchange = [Message(role="user", content=line)]
                exchange.append(Message(role="assistant", content=reply))
                for passage in self._read_in_turn(reader, persona, exchange):
                    runs[passage.replied].append(reader.score(passage.tokens[-1:], paths))
            self._idle[key] = {
                replied: {node: fmean(scores[node] for scores in run) for node in run[0]}
                for replied, run in runs.items()
            }
        return self._idle[key]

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
    ) -> Value:
        """Where `answer` takes the field, before its rules are applied."""
        if isinstance(probe.field, IntField):
            return self._new_number(reader, passage, probe.answers[answer], int(old))
        if isinstance(probe.field, TextField):
            line, limit = probe.answers[answer], probe.field.max_length
            return self._new_text(reader, passage, line, limit, str(old))
        return answer

    def _new_number(self, reader: Reader, passage: Passage, line: Tokens, old: int) -> int:
        """The model copies an amount from the scene and says which way. The sum is done here."""
        unread = passage.tokens[-1:]
        pattern = f"({int_pattern(-MAX_INT, MAX_INT)})({'|'.join(HANDICAPS)})"
        amount = int(reader.line(unread + line, pattern).split()[0])
        if passage.replied and amount == old != 1:  # "You have 20 coins" is no news.
            return old
        ways = {way: line + self._encode(f" {amount}") + self._encode(way) for way in HANDICAPS}
        scores = reader.score(unread, ways.values())
        way = max(ways, key=lambda way: scores[ways[way]] - HANDICAPS[way])
        return {script.MORE: old + abs(amount), script.LESS: old - abs(amount)}.get(way, amount)

    def _new_text(
        self, reader: Reader, passage: Passage, line: Tokens, max_length: int, old: str
    ) -> str:
        unread = passage.tokens[-1:]
        text = reader.phrase(unread + line, max_length)
        if text in script.UNKNOWN or _restates(text, old):
            return old
        # A small model copies any noun. One that belongs here is likelier under this label.
        value, vague = self._encode(f" {text}"), self._encode(script.ANY_VARIABLE + script.SET)
        scores = reader.score(unread, [line + value, vague + value])
        here, anywhere = (scores[start + value] - scores[start] for start in (line, vague))
        return text if here > TEXT_FLOOR and here - anywhere > TEXT_FIT else old


def _restates(text: str, old: str) -> bool:
    """Whether `text` is some of the words of `old`: "hall" of "the old hall", but not "all"."""
    letter = r"[\w--\p{Han}]"  # Chinese has no spaces between its words.
    return bool(regex.search(rf"(?iV1)(?<!{letter}){regex.escape(text)}(?!{letter})", old))
