"""What each step of training sees. A step depends on its number alone, so a run can resume."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, groupby, islice
from math import ceil
from random import Random
from typing import TypeVar

from streaming.context.vocabulary import Tokens
from streaming.errors import LongplayError
from streaming.teach.examples import OPENING, Context, Example, Script
from streaming.teach.facts import Fact
from streaming.teach.material import Material
from streaming.teach.phrases import Phrases
from streaming.teach.variants import NearMisses, reworded
from streaming.transcript import Message, Role

FACTS_A_STEP = 5
UNRELATED_A_STEP = 4
REPLIES_A_RUN = 2  # Neighbouring replies share their history, so they are taught together.
FACT_VISITS = 18
REPLY_VISITS = 2
LEAST_STEPS = 20

FACT_WEIGHT = 1.0
REPLY_WEIGHT = 0.3
NEAR_MISS_WEIGHT = 1.0
UNRELATED_WEIGHT = 3.0

T = TypeVar("T")


@dataclass(frozen=True)
class Task:
    example: Example
    weight: float
    held: bool = False  # If so, the target at each label is the base model's own distribution.


def steps_for(material: Material) -> int:
    facts = len(material.facts) * FACT_VISITS / FACTS_A_STEP
    return max(LEAST_STEPS, ceil(facts), len(_runs(material)) * REPLY_VISITS)


class Course:
    def __init__(
        self,
        material: Material,
        script: Script,
        phrases: Phrases,
        near_misses: NearMisses,
        old_answers: Mapping[str, Tokens],
    ) -> None:
        self._material = material
        self._script = script
        self._phrases = phrases
        self._near_misses = near_misses
        self._old_answers = old_answers
        self._runs = _runs(material)
        self._steps = steps_for(material)

    def tasks(self, step: int) -> list[Task]:
        dice = Random(step)
        # Dialogue is spread over the course: with a visit at every step it would be learnt by rote.
        visits = max(len(self._runs) * REPLY_VISITS, min(self._steps, LEAST_STEPS))
        first, end = (ceil(at * visits / self._steps) for at in (step, step + 1))
        replies = [example for run in _dealt(self._runs, first, end) for example in run]

        hand = min(FACTS_A_STEP, len(self._material.facts))
        facts = _dealt(self._material.facts, step * hand, (step + 1) * hand)
        context = self._context(facts, dice)
        misses = filter(None, (self._near_misses.of(fact, dice) for fact in facts))
        unrelated = _dealt(
            list(self._old_answers.items()), step * UNRELATED_A_STEP, (step + 1) * UNRELATED_A_STEP
        )

        def varied(question: str) -> str:
            return reworded(question, self._phrases, self._script.persona.name, dice)

        def tasks(
            pairs: Sequence[tuple[str, str | Tokens]], weight: float, *, held: bool = False
        ) -> Iterator[Task]:
            for question, reply in pairs:
                # A fact that only just fits may not fit with more words around it.
                with suppress(LongplayError):
                    example = self._script.example(question, reply, context)
                    yield Task(example, weight / len(pairs), held)

        return [
            *tasks([(varied(fact.question), fact.answer) for fact in facts], FACT_WEIGHT),
            *tasks([(varied(q), a) for q, a in misses], NEAR_MISS_WEIGHT, held=True),
            *tasks(unrelated, UNRELATED_WEIGHT, held=True),
            *(Task(example, REPLY_WEIGHT / len(replies)) for example in replies),
        ]

    def _context(self, asked: Sequence[Fact], dice: Random) -> Context:
        """One for the whole step, so that it is read once. The opening costs nothing at all."""
        roll = dice.random()
        if roll < 0.5:
            return OPENING
        greetings = self._script.persona.greetings
        if roll < 0.55:
            return Context(user=dice.choice(self._phrases.users))
        if roll < 0.7:
            return Context(_said("assistant", *dice.choice([[], *([g] for g in greetings[1:])])))
        earlier = _said("assistant", *greetings[:1])
        others = [fact for fact in self._material.facts if fact not in asked]
        replies = self._material.replies or self._material.card_replies
        if others and (roll < 0.85 or not replies):
            fact = dice.choice(others)
            earlier += [*_said("user", fact.question), *_said("assistant", fact.answer)]
        elif replies:
            reply = dice.choice(replies)
            earlier += [
                line.message for line in reply.chat.lines[reply.index - 1 : reply.index + 1]
            ]
        return Context(earlier)


def _said(role: Role, *texts: str) -> list[Message]:
    return [Message(role=role, content=text) for text in texts]


def _runs(material: Material) -> list[list[Example]]:
    runs = []
    for _, replies in groupby([*material.card_replies, *material.replies], lambda r: id(r.chat)):
        examples = [reply.example for reply in replies]
        runs += [examples[i : i + REPLIES_A_RUN] for i in range(0, len(examples), REPLIES_A_RUN)]
    return runs


def _dealt(deck: Sequence[T], first: int, end: int) -> list[T]:
    """Cards `first` to `end` of a deck that is shuffled again whenever it runs out."""
    if not deck:
        return []
    round_, offset = divmod(first, len(deck))
    cards = (card for seed in count(round_) for card in Random(seed).sample(deck, len(deck)))
    return list(islice(cards, offset, offset + end - first))
