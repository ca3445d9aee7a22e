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
from streaming.story.script import HAVE, IN_ALL, LESS, MORE, NO_AMOUNT, SET, UNKNOWN, variables
from streaming.story.status import BoolField, ChoiceField, Field, IntField, Panel, Value


class Evidence(NamedTuple):
    """Four lifts, in nats."""

    label: float  # Of naming this field at all.
    answer: float  # Of the best answer.
    nothing: float  # Of answering 0, or "unknown".
    rival: float  # Of naming the likeliest other field, which would explain the scene away.


# These numbers were fitted to SmolLM2-360M on the tuning half of `benchmarks/status`, by logistic
# regression, and rounded. A field moves when its weighted evidence passes the bar.
_WEIGHTS_AND_BARS = {
    "int": (Evidence(0.3, 0.0, -0.4, -0.2), 1.9),
    "choice": (Evidence(0.45, 1.3, -0.7, -0.3), 2.3),
    "bool": (Evidence(1.0, 0.0, 0.0, 0.0), 7.5),
    "text": (Evidence(0.35, 0.0, -0.55, 0.0), 1.1),
}
# The share of an option's idle score that is taken off when options are ranked. All of it would
# favour rare words too much.
_DISCOUNTS = {"choice": 0.5, "bool": 1.0}
# In nats. A small model leans to "more", and takes any number for the new total.
HANDICAPS = {MORE: 1.0, LESS: 0.0, IN_ALL: 0.5}
TEXT_FLOOR = -1.6  # The least log-probability of a new text. Below it, the model is guessing.
TEXT_FIT = 1.1  # How much likelier a new text must be under its own label than under a vague one.


@dataclass(frozen=True)
class Reading:
    """The scores of a panel's lines after a scene, and after idle talk."""

    scene: Scores
    idle: Scores

    def lift(self, start: Tokens, path: Tokens) -> float:
        """The lift of the part of `path` that follows `start`."""
        return (self.scene[path] - self.scene[start]) - (self.idle[path] - self.idle[start])


@dataclass(frozen=True)
class Probe:
    """The lines of the script that concern one field, as tokens."""

    field: Field
    variable: Tokens  # `$ gold`
    answers: dict[Value, Tokens]  # By option, `$ sky = fog`; or else the one start, `$ place =`.
    nothing: list[tuple[Tokens, Tokens]]  # `$ place =` and the same followed by ` unknown`.

    @property
    def paths(self) -> list[Tokens]:
        return [*self.answers.values(), *(path for _, path in self.nothing)]

    def weigh(self, reading: Reading, probes: Sequence["Probe"]) -> tuple[Value, Evidence]:
        """The best of `answers`, and its evidence. `probes` are those of the whole panel."""
        paths, discount = list(self.answers.values()), _DISCOUNTS.get(self.field.type, 0.0)
        scene, idle = whole_options(reading.scene, paths), whole_options(reading.idle, paths)
        best = max(range(len(paths)), key=lambda index: scene[index] - discount * idle[index])
        rivals = (reading.lift((), other.variable) for other in probes if other is not self)
        return list(self.answers)[best], Evidence(
            label=reading.lift((), self.variable),
            answer=reading.lift(self.variable, paths[best]),
            nothing=fmean(reading.lift(start, path) for start, path in self.nothing),
            rival=max([0.0, *rivals]),
        )

    def verdict(self, reading: Reading, probes: Sequence["Probe"]) -> Value | None:
        """The best of `answers`, or None if the field is to hold."""
        answer, evidence = self.weigh(reading, probes)
        weights, bar = _WEIGHTS_AND_BARS[self.field.type]
        total = sum(weight * lift for weight, lift in zip(weights, evidence, strict=True))
        return answer if total > bar else None


def probes_for(panel: Panel, vocabulary: Vocabulary) -> list[Probe]:
    named = zip(panel.fields, variables(panel), strict=True)
    return [_probe(field, variable, vocabulary) for field, variable in named]


def _probe(field: Field, variable: str, vocabulary: Vocabulary) -> Probe:
    name = vocabulary.encode(variable)

    def line(*pieces: str) -> Tokens:
        return sum(map(vocabulary.encode, pieces), name)

    verb, nothing = (HAVE, NO_AMOUNT) if isinstance(field, IntField) else (SET, UNKNOWN)
    options = {option: line(verb, f" {option}") for option in options_of(field)}
    no_news = [(line(verb), line(verb, f" {word}")) for word in nothing]
    return Probe(field, name, options or {verb: line(verb)}, no_news)


def options_of(field: Field) -> Sequence[Value]:
    """The values of a field that is judged by whole options; none for one that is written."""
    if isinstance(field, ChoiceField):
        return field.options
    return (False, True) if isinstance(field, BoolField) else ()
