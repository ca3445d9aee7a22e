"""What each step of training sees. A step depends on its number alone, so a run can resume."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
from streaming.teach.variants import Variants
from streaming.transcript import Message, Role

FACTS_A_STEP = 8
NEAR_MISSES_A_STEP = 4
UNRELATED_A_STEP = 4
REPLIES_A_RUN = 2  # Neighbouring replies share their history, so they are taught together.
FACT_VISITS = 26
REPLY_VISITS = 2

FACT_WEIGHT = 1.0
REPLY_WEIGHT = 0.4
NEAR_MISS_WEIGHT = 0.5
UNRELATED_WEIGHT = 3.0

T = TypeVar("T")


@dataclass(frozen=True)
class Task:
    example: Example
    weight: float
    held: bool = False  # If so, the target at each label is the base model's own distribution.


def steps_for(material: Material) -> int:
    facts = ceil(max(1, len(material.facts) / FACTS_A_STEP) * FACT_VISITS)
    return max(facts, len(_runs(material)) * REPLY_VISITS)


class Course:
    def __init__(
        self,
        material: Material,
        script: Script,
        variants: Variants,
        old_answers: Mapping[str, Tokens],
    ) -> None:
        self._material = material
        self._script = script
        self._variants = variants
        self._old_answers = old_answers
        self._runs = _runs(material)
        self._steps = steps_for(material)

    def tasks(self, step: int) -> list[Task]:
        dice = Random(step)
        facts = _hand(self._material.facts, FACTS_A_STEP, step)
        context = self._context(facts, dice)
        asked = [(self._variants.reworded(fact.question, dice), fact.answer) for fact in facts]
        unrelated = _hand(list(self._old_answers.items()), UNRELATED_A_STEP, step)
        misses = self._near_misses(facts[:NEAR_MISSES_A_STEP], context, dice)
        return [
            *_tasks(self._examples(asked, context), FACT_WEIGHT),
            *_tasks(misses, NEAR_MISS_WEIGHT, held=True),
            *_tasks(self._examples(unrelated, context), UNRELATED_WEIGHT, held=True),
            *_tasks(self._replies(step), REPLY_WEIGHT),
        ]

    def _examples(
        self, exchanges: Sequence[tuple[str, str | Tokens]], context: Context
    ) -> Iterator[Example]:
        for question, reply in exchanges:
            # A fact that only just fits may not fit with more words around it.
            with suppress(LongplayError):
                yield self._script.example(question, reply, context)

    def _near_misses(
        self, facts: Sequence[Fact], context: Context, dice: Random
    ) -> Iterator[Example]:
        """Only the news in an answer is held. To hold "My dog is" too would teach the model to
        answer in the taught manner for the exact question alone."""
        for miss in filter(None, (self._variants.near_miss(fact, dice) for fact in facts)):
            question = self._variants.reworded(miss.question, dice)
            for example in self._examples([(question, miss.answer)], context):
                lead = min(self._variants.tokens_before_news(miss), len(example.labels) - 1)
                yield Example(example.prompt + example.labels[:lead], example.labels[lead:])

    def _replies(self, step: int) -> list[Example]:
        """Dialogue is spread over the course: met at every step, it would be learnt by rote."""
        visits = len(self._runs) * REPLY_VISITS
        first, end = (ceil(at * visits / self._steps) for at in (step, step + 1))
        return [example for run in _dealt(self._runs, first, end) for example in run]

    def _context(self, asked: Sequence[Fact], dice: Random) -> Context:
        """One for the whole step, so that it is read once. The opening costs nothing at all."""
        roll = dice.random()
        if roll < 0.5:
            return OPENING
        greetings = self._script.persona.greetings
        if roll < 0.55:
            return Context(user=dice.choice(self._variants.phrases.users))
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


def _tasks(examples: Iterable[Example], weight: float, *, held: bool = False) -> list[Task]:
    listed = list(examples)
    return [Task(example, weight / len(listed), held) for example in listed]


def _said(role: Role, *texts: str) -> list[Message]:
    return [Message(role=role, content=text) for text in texts]


def _runs(material: Material) -> list[list[Example]]:
    runs = []
    for _, replies in groupby([*material.card_replies, *material.replies], lambda r: id(r.chat)):
        examples = [reply.example for reply in replies]
        runs += [examples[i : i + REPLIES_A_RUN] for i in range(0, len(examples), REPLIES_A_RUN)]
    return runs


def _hand(deck: Sequence[T], most: int, step: int) -> list[T]:
    size = min(most, len(deck))
    return _dealt(deck, step * size, (step + 1) * size)


def _dealt(deck: Sequence[T], first: int, end: int) -> list[T]:
    """Cards `first` to `end` of a deck that is shuffled again whenever it runs out."""
    if not deck:
        return []
    round_, offset = divmod(first, len(deck))
    cards = (card for seed in count(round_) for card in Random(seed).sample(deck, len(deck)))
    return list(islice(cards, offset, offset + end - first))
