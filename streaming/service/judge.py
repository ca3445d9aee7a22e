"""Moves a panel's values by the newest exchange, read after fixed examples in a cache of its own.

The chat's history is not in view. So the result is the same on every replica and on every retry,
an old purchase is never counted twice, and a value that the user set stays until the story moves it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from statistics import fmean

from cachetools import LRUCache

from streaming.context.vocabulary import Tokens
from streaming.engine.cache import StreamingCache
from streaming.engine.fields import int_pattern
from streaming.engine.loading import Engine
from streaming.engine.reader import Reader, Scores
from streaming.service.probes import Probe, probe_for
from streaming.story import script
from streaming.story.persona import Persona
from streaming.story.status import MAX_INT, IntField, Panel, TextField, Value
from streaming.transcript import Message

_HEADS = 2  # Caches of examples: one for each language, or for a card's own request.
_IDLE_SCORES = 50_000  # Remembered at once. A panel of five fields has about 70.
_LONGEST_TOKEN = 32  # In characters, for cutting a huge text before it is encoded.


class Judge:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._encode = engine.vocabulary.encode
        self._caches: LRUCache[Tokens, StreamingCache] = LRUCache(_HEADS)
        self._idle: LRUCache[tuple[Tokens, ...], Scores] = LRUCache(
            _IDLE_SCORES, getsizeof=lambda scores: min(len(scores), _IDLE_SCORES)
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
            cache = self._engine.step.new_cache(self._engine.window)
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

    def follow(
        self,
        reader: Reader,
        persona: Persona,
        panel: Panel,
        exchange: Sequence[Message],
        previous: Mapping[str, Value],
    ) -> dict[str, Value]:
        """The fields that `previous` names, after `exchange`."""
        probes = [probe_for(field, panel, self._engine.vocabulary) for field in panel.fields]
        idle = self.idle_scores(reader, persona, probes)
        probes = [probe for probe in probes if probe.field.name in previous]
        values, start = dict(previous), reader.cache.length
        for passage in self.passages(persona, exchange):
            scores = reader.score(passage, _paths(probes))
            for probe in probes:
                name, answer = probe.field.name, probe.verdict(scores, idle)
                if answer is not None:
                    values[name] = self._moved(reader, passage[-1:], probe, answer, values[name])
            reader.cache.truncate(start)
        return {
            name: probe.field.toward(values[name], previous[name])
            for probe in probes
            for name in [probe.field.name]
        }

    def idle_scores(self, reader: Reader, persona: Persona, probes: Sequence[Probe]) -> Scores:
        """The mean scores after scenes in which nothing happens. They depend on no message."""
        scenes = [
            self._encode(script.scene([(persona.user_name, line), (persona.name, reply)]))
            for line, reply in script.WORDINGS[persona.language].idle
        ]
        paths, start = _paths(probes), reader.cache.length
        key = (self._head(persona), *scenes, *paths)
        if key not in self._idle:
            runs = []
            for scene in scenes:
                runs.append(reader.score(scene, paths))
                reader.cache.truncate(start)
            self._idle[key] = {node: fmean(run[node] for run in runs) for node in runs[0]}
        return self._idle[key]

    def passages(self, persona: Persona, exchange: Sequence[Message]) -> list[Tokens]:
        """The last window of the exchange, in even pieces that each fit beside the examples."""
        window = self._engine.window
        text = script.scene([(script.speaker(m["role"], persona), m["content"]) for m in exchange])
        tokens = self._encode(text[-window * _LONGEST_TOKEN :])[-window:]
        count = -(-len(tokens) // (window // 4))
        cuts = [len(tokens) * index // count for index in range(count + 1)]
        opening, closing = self._encode("\n\n#"), self._encode("\n")
        return [
            (opening if begin else ()) + tokens[begin:end] + (closing if end < len(tokens) else ())
            for begin, end in pairwise(cuts)
        ]

    def _head(self, persona: Persona) -> Tokens:
        """The request, and as many examples as fit in half the window."""
        wording, chat = script.WORDINGS[persona.language], self._engine.format
        head = (
            *chat.opening,
            *self._encode(chat.system_lead + wording.system),
            *chat.after_sink,
            *self._encode(chat.user_lead + (script.own_request(persona) or wording.request)),
            *chat.direct_cue,
            *self._encode(chat.character_lead + script.OPENING),
        )
        for index, example in enumerate(wording.examples.split("\n\n")):
            tokens = self._encode(("\n\n" if index else "\n") + example)
            if len(head) + len(tokens) > self._engine.window // 2:
                break
            head += tokens
        return head

    def _moved(
        self, reader: Reader, unread: Tokens, probe: Probe, answer: Value, value: Value
    ) -> Value:
        """The field's new value. The model only copies an amount: the sum is done here."""
        field, stem = probe.field, unread + probe.answers[answer]
        if isinstance(field, IntField):
            low, high = (-MAX_INT, MAX_INT) if answer == script.SET else (0, MAX_INT)
            number = int(reader.line(stem, int_pattern(low, high)))
            totals = {script.GAIN: int(value) + number, script.LOSE: int(value) - number}
            return totals.get(str(answer), number)
        if isinstance(field, TextField):
            text = reader.phrase(stem, field.max_length)
            # A reply often repeats the old value in part, which is no news.
            return value if text in script.UNKNOWN or text.lower() in str(value).lower() else text
        return answer


def _paths(probes: Sequence[Probe]) -> list[Tokens]:
    return [path for probe in probes for path in probe.paths]
