"""Stories as token sequences, in which several turns share one reading of their panel."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

import torch
from torch import Tensor

from streaming.context.vocabulary import Tokens
from streaming.panel import prompt
from streaming.panel.edits import entry_text
from streaming.panel.field import Field
from training.story import Story, Turn

TURNS_AT_ONCE = 7
KEEP_FIELD = 0.8  # Users lock fields, and a wide panel is judged a part at a time.

Encode = Callable[[str], Tokens]


@dataclass
class Branches:
    """A head, and then turns that each see the head and themselves."""

    tokens: list[int]
    positions: list[int]
    branches: list[int]  # For each token, its turn from 1 on, or 0 in the head.
    chosen: list[int] = field(default_factory=list)  # Where the tokens to be learnt are.

    @classmethod
    def after(cls, head: Tokens) -> "Branches":
        return cls(list(head), list(range(len(head))), [0] * len(head))

    def add(self, parts: Sequence[tuple[Tokens, Tokens]]) -> None:
        """A turn, as pairs of what the model is given and what it must write."""
        start, head = len(self.tokens), self.branches.count(0)
        for given, written in parts:
            self.tokens += given
            self.chosen += range(len(self.tokens), len(self.tokens) + len(written))
            self.tokens += written
        size = len(self.tokens) - start
        self.positions += range(head, head + size)
        self.branches += [self.branches[-1] + 1] * size

    def mask(self) -> Tensor:
        """[tokens, tokens], added to the attention scores."""
        branch = torch.tensor(self.branches)
        return torch.where(((branch[:, None] == branch) | (branch == 0)).tril(), 0.0, -torch.inf)


def sequences(story: Story, opening: Tokens, encode: Encode, dice: Random) -> Iterator[Branches]:
    """Each turn once. Each sequence has its own order and choice of fields."""
    turns = dice.sample(story.turns, len(story.turns))
    count = -(-len(turns) // TURNS_AT_ONCE)
    for first in range(count):
        own = turns[first::count]
        shuffled = dice.sample(story.panel.fields, len(story.panel.fields))
        fields = shuffled[:1] + [each for each in shuffled[1:] if dice.random() < KEEP_FIELD]
        sequence = Branches.after(opening + encode(prompt.head(story.user, fields)))
        for turn in own:
            sequence.add([(encode(a), encode(b)) for a, b in _parts(story, turn, fields)])
        yield sequence


def _parts(story: Story, turn: Turn, fields: Sequence[Field[Any]]) -> list[tuple[str, str]]:
    sides = (
        (story.user, turn.message),
        (story.character, turn.reply),
        (prompt.NARRATOR, turn.narration),
    )
    speech = [prompt.speech_line(speaker, text) for speaker, text in sides if text]
    entries = [entry_text(each, _allowed(each, turn)) for each in fields]
    return [(prompt.scene(fields, turn.before, speech), ""), *entries]


def _allowed(own: Field[Any], turn: Turn) -> list[str]:
    """The labels as the mask lets them be written: an item that comes and goes is neither."""
    pattern = own.edit_pattern(turn.before[own.name])
    edits = turn.edits.get(own.name, [])
    passing = {edit[2:] for edit in edits if not re.fullmatch(pattern, edit)}
    return [edit for edit in edits if edit[2:] not in passing][-own.most_edits :]
