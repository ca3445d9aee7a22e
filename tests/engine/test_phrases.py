import random

import pytest
import torch

from streaming.context.vocabulary import Vocabulary
from streaming.engine.phrases import PhraseMask
from tests.tiny import tiny_tokenizer

PHRASES = ["the door", "É/.", "燈塔", "aab"]


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(tiny_tokenizer())


@pytest.mark.parametrize("after", ["", "Open THE do", "the door, aa"])
def test_just_the_tokens_that_would_complete_a_phrase_are_masked(vocabulary, after):
    dice, mask = random.Random(after), PhraseMask(vocabulary, PHRASES, after)
    text = after.encode()

    def phrases_in(data):
        return sum(data.decode(errors="ignore").lower().count(each.lower()) for each in PHRASES)

    pieces = ["The", " do", "or", " door", "é", "/", ".", "燈", "塔", "a", "A", "b"]
    for piece in dice.choices(pieces, k=150):
        tokens = vocabulary.encode(piece)
        trial = PhraseMask(vocabulary, PHRASES, after)
        for token in (*vocabulary.encode(text[len(after) :].decode()), *tokens[:-1]):
            trial.append(token)
        is_masked = bool(trial(torch.zeros(vocabulary.size))[tokens[-1]] < 0)
        assert is_masked == (phrases_in(text + piece.encode()) > phrases_in(text))
        text += b"" if is_masked else piece.encode()
    assert not mask(torch.zeros(vocabulary.size))[list(vocabulary.control)].any()
