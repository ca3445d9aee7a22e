"""What to ask the model about one field, and what its answers show.

A model that is shown the old value copies it, and a small one answers any question, whatever the
scene. So the old value is hidden and no probability is read alone. The evidence is the *lift*: how
much likelier a line of the script is after this scene than after scenes in which nothing happens
(pointwise mutual information; see Holtzman et al., arXiv 2104.08315). Lifts are near zero on an
idle scene for any label, language or model, which is what lets one threshold serve them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from streaming.context.vocabulary import Tokens, Vocabulary
from streaming.engine.reader import Scores, whole_options
from streaming.story.script import GAIN, LOSE, SET, UNKNOWN, variable
from streaming.story.status import BoolField, ChoiceField, Field, IntField, Panel, Value


class Evidence(NamedTuple):
    """Three lifts, in nats."""

    label: float  # Of naming this field at all.
    answer: float  # Of the best answer.
    nothing: float  # Of answering 0, or "unknown".


# These numbers were fitted to SmolLM2-360M on the tuning half of `benchmarks/status`, and rounded.
# A field moves when its weighted evidence passes the bar.
_WEIGHTS_AND_BARS = {
    "int": (Evidence(0.6, 0.0, -0.85), 4.5),
    "choice": (Evidence(0.2, 1.0, -0.5), 3.5),
    "bool": (Evidence(1.0, 0.0, 0.0), 5.0),
    "text": (Evidence(0.55, 0.0, -0.4), 0.85),
}
TEXT_FIT = 1.1  # How much likelier a new text must be under its own label than under a vague one.
# The share of an answer's idle score that is taken off when answers are ranked. All of it would
# favour rare words too much.
_DISCOUNTS = {"int": 0.3, "choice": 0.5, "bool": 1.0, "text": 0.0}
_HANDICAPS = {GAIN: 0.6, LOSE: 0.0, SET: 2.5}  # A small model takes any number for the new total.


@dataclass(frozen=True)
class Probe:
    """The lines of the script that concern one field, as tokens."""

    field: Field
    variable: Tokens  # `$ gold`
    answers: dict[Value, Tokens]  # By option, `$ sky = fog`; or else by operator, `$ gold +=`.
    nothing: list[tuple[Tokens, Tokens]]  # `$ gold +=` and the same followed by ` 0`.

    @property
    def paths(self) -> list[Tokens]:
        return [*self.answers.values(), *(path for _, path in self.nothing)]

    def weigh(self, scene: Scores, idle: Scores) -> tuple[Value, Evidence]:
        """The best of `answers`, and the evidence that the scene gives it."""

        def lift(start: Tokens, path: Tokens) -> float:
            return (scene[path] - scene[start]) - (idle[path] - idle[start])

        paths = list(self.answers.values())
        pairs = zip(whole_options(scene, paths), whole_options(idle, paths), strict=True)
        ranks = [now - _DISCOUNTS[self.field.type] * usual for now, usual in pairs]
        if isinstance(self.field, IntField):
            ranks = [rank - cost for rank, cost in zip(ranks, _HANDICAPS.values(), strict=True)]
        best = ranks.index(max(ranks))
        return list(self.answers)[best], Evidence(
            label=lift((), self.variable),
            answer=lift(self.variable, paths[best]),
            nothing=fmean(lift(start, path) for start, path in self.nothing),
        )

    def verdict(self, scene: Scores, idle: Scores) -> Value | None:
        """The best of `answers`, or None if the field is to hold."""
        answer, evidence = self.weigh(scene, idle)
        weights, bar = _WEIGHTS_AND_BARS[self.field.type]
        total = sum(weight * lift for weight, lift in zip(weights, evidence, strict=True))
        return answer if total > bar else None


def probe_for(field: Field, panel: Panel, vocabulary: Vocabulary) -> Probe:
    name = vocabulary.encode(variable(field, panel))

    def line(*pieces: str) -> Tokens:
        return sum(map(vocabulary.encode, pieces), name)

    answers: dict[Value, Tokens]
    if isinstance(field, IntField):
        answers = {operator: line(operator) for operator in _HANDICAPS}
        return Probe(field, name, answers, [(line(op), line(op, " 0")) for op in (GAIN, LOSE)])
    answers = {option: line(SET, f" {option}") for option in options_of(field)} or {SET: line(SET)}
    return Probe(field, name, answers, [(line(SET), line(SET, f" {word}")) for word in UNKNOWN])


def options_of(field: Field) -> Sequence[Value]:
    """The values of a field that is judged by whole options; none for one that is written."""
    if isinstance(field, ChoiceField):
        return field.options
    return (False, True) if isinstance(field, BoolField) else ()
