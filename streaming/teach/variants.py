"""Other ways to put a taught question, and questions that only look like it."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import regex
import torch
from torch import Tensor

from streaming.context.vocabulary import Vocabulary
from streaming.story.recall.text import grams, stem, words
from streaming.teach.facts import Fact
from streaming.teach.phrases import Phrases

NEIGHBOURS = 32

# A token that can stand in for a word: a whole word in lower case, or Chinese characters.
_WHOLE_WORD = regex.compile(r" \p{Ll}{3,}|\p{Han}{1,2}")


def reworded(question: str, phrases: Phrases, name: str, dice: Random) -> str:
    """The same question in other surroundings. The words that carry its subject all stay."""
    parts = question.split()
    match dice.randrange(6):
        case 0:
            return question
        case 1:
            return question.casefold().rstrip("?？")
        case 2:
            question = " ".join(part for part in parts if _subjects(part) or dice.random() < 0.5)
        case 3 | 4 if subjects := words(question):
            kept = [part.strip("?.!,") for part in parts if words(part) or part == "your"]
            if dice.random() < 0.5:
                kept = dice.sample(subjects, len(subjects))
            return dice.choice(phrases.about).format(" ".join(kept))
    return dice.choice(phrases.around).format(question, name=name)


class NearMisses:
    """Turns a fact about the cat into one about the dog, by the model's own embeddings."""

    def __init__(self, facts: Sequence[Fact], vocabulary: Vocabulary, embeddings: Tensor) -> None:
        self._vocabulary = vocabulary
        self._embeddings = embeddings
        self._uses = Counter(stem(word) for fact in facts for word in _subjects(fact.question))
        texts = (vocabulary.text_of([token]) for token in range(vocabulary.size))
        whole = {t: text.strip() for t, text in enumerate(texts) if _WHOLE_WORD.fullmatch(text)}
        # With a word from another question, a near miss could be that question.
        free = {t: w for t, w in whole.items() if _subjects(w) and stem(w) not in self._uses}
        self._words = list(free.values())
        self._centre = embeddings.mean(0, dtype=torch.float32)
        self._directions = torch.nn.functional.normalize(embeddings[list(free)] - self._centre)
        self._neighbours: dict[str, list[str]] = {}

    def of(self, fact: Fact, dice: Random) -> tuple[str, str] | None:
        """A question and its answer, with one word changed in both."""
        subjects = sorted(_subjects(fact.question), key=self._commonness)
        if not subjects or not self._words:
            return None
        word = dice.choices(subjects, [0.5**rank for rank in range(len(subjects))])[0]
        if not (others := self._near(word)):
            return None
        edge = "" if grams(word) else r"\b"
        pattern = regex.compile(edge + regex.escape(word) + edge, regex.IGNORECASE)
        other = dice.choices(others, [1 / (rank + 4) for rank in range(len(others))])[0]
        question = pattern.sub(other, fact.question)
        return (question, pattern.sub(other, fact.answer)) if question != fact.question else None

    def _commonness(self, word: str) -> tuple[int, int, int, str]:
        """A tokenizer gives rare words more tokens, and later ones."""
        tokens = self._tokens(word)
        return self._uses[stem(word)], -len(tokens), -max(tokens), word

    def _near(self, word: str) -> list[str]:
        if word not in self._neighbours:
            meaning = self._embeddings[self._tokens(word)].float().mean(0) - self._centre
            nearest = (self._directions @ meaning).topk(min(NEIGHBOURS, len(self._words)))
            others = (self._words[index] for index in nearest.indices.tolist())
            self._neighbours[word] = [other for other in others if other[:4] != word[:4]]
        return self._neighbours[word]

    def _tokens(self, word: str) -> list[int]:
        return list(self._vocabulary.encode(word if grams(word) else f" {word}"))


def _subjects(text: str) -> set[str]:
    return {*words(text), *grams(text)}
