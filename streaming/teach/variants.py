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

NEIGHBOURS = 24

# A token that can stand in for a word: a whole word in lower case, or Chinese characters.
_WHOLE_WORD = regex.compile(r" \p{Ll}{3,}|\p{Han}{1,2}")
_PIECE = regex.compile(r"\p{Han}|\w+")


class Variants:
    """Words are changed for their neighbours in the model's own `embeddings`."""

    def __init__(
        self,
        facts: Sequence[Fact],
        phrases: Phrases,
        name: str,
        vocabulary: Vocabulary,
        embeddings: Tensor,
    ) -> None:
        self.phrases = phrases
        self._name = name
        self._vocabulary = vocabulary
        self._embeddings = embeddings
        self._uses = Counter(stem(word) for fact in facts for word in _subjects(fact.question))
        texts = enumerate(vocabulary.text_of([token]) for token in range(vocabulary.size))
        whole = {t: s.strip() for t, s in texts if _WHOLE_WORD.fullmatch(s) and _subjects(s)}
        self._words = list(whole.values())
        self._centre = embeddings.mean(0, dtype=torch.float32)
        self._directions = torch.nn.functional.normalize(embeddings[list(whole)] - self._centre)
        self._neighbours: dict[str, list[str]] = {}

    def reworded(self, question: str, dice: Random) -> str:
        """The same question, with other words around those that carry its subject."""
        roll = dice.random()
        if roll < 0.15:
            return question
        if roll < 0.2:
            return question.casefold().rstrip("?？")
        subjects = words(question)
        if roll < 0.4 or not subjects or grams(question):
            return dice.choice(self.phrases.around).format(question, name=self._name)
        if len(subjects) > 2 and dice.random() < 0.3:
            subjects.remove(max(subjects, key=self._commonness))
        if dice.random() < 0.5:
            dice.shuffle(subjects)
        forms = [self._form(word, dice) if dice.random() < 0.3 else word for word in subjects]
        cut = dice.randrange(len(forms))
        forms.insert(cut, dice.choice(self.phrases.links if cut else self.phrases.articles))
        return dice.choice(self.phrases.about).format(" ".join(filter(None, forms)))

    def near_miss(self, fact: Fact, dice: Random) -> Fact | None:
        """A fact about the cat, turned into one about the dog."""
        subjects = sorted(_subjects(fact.question), key=self._commonness)
        if not subjects:
            return None
        word = dice.choices(subjects, [0.5**rank for rank in range(len(subjects))])[0]
        # With a word from another question, a near miss could be that question.
        others = [w for w in self._near(word) if not _akin(w, word) and stem(w) not in self._uses]
        if not others:
            return None
        other = dice.choices(others, [1 / (rank + 4) for rank in range(len(others))])[0]
        edge = "" if grams(word) else r"\b"
        pattern = regex.compile(edge + regex.escape(word) + edge, regex.IGNORECASE)
        question, answer = (pattern.sub(other, text) for text in (fact.question, fact.answer))
        return Fact(question=question, answer=answer) if question != fact.question else None

    def tokens_before_news(self, fact: Fact) -> int:
        """About how many tokens of an answer come before a subject that its question lacks."""
        asked = _subjects(fact.question)
        news = (piece for piece in _PIECE.finditer(fact.answer) if _subjects(piece[0]) - asked)
        start = next((piece.start() for piece in news), 0)
        return self._vocabulary.count(fact.answer[:start].rstrip())

    def _form(self, word: str, dice: Random) -> str:
        """Such as "collection" for "collect"."""
        return dice.choice([other for other in self._near(word) if _akin(other, word)] or [word])

    def _commonness(self, word: str) -> tuple[int, int, int, str]:
        """A tokenizer gives rare words more tokens, and later ones."""
        tokens = self._tokens(word)
        return self._uses[stem(word)], -len(tokens), -max(tokens), word

    def _near(self, word: str) -> list[str]:
        if word not in self._neighbours:
            meaning = self._embeddings[self._tokens(word)].float().mean(0) - self._centre
            nearest = (self._directions @ meaning).topk(min(NEIGHBOURS, len(self._words)))
            self._neighbours[word] = [self._words[index] for index in nearest.indices.tolist()]
        return self._neighbours[word]

    def _tokens(self, word: str) -> list[int]:
        return list(self._vocabulary.encode(word if grams(word) else f" {word}"))


def _subjects(text: str) -> set[str]:
    return {*words(text), *grams(text)}


def _akin(first: str, second: str) -> bool:
    return stem(first) == stem(second) or first[:4] == second[:4]
