"""Score every passage by its words and meaning, by the talk around it and by who spoke.

The weights are log-odds that a passage is the one wanted. They were fitted by conditional logit on
the tuning conversations of `benchmarks.recall.locomo`, then rounded. `TELLS` and `OWN_LIFE`
were set on those of `benchmarks.play.memory`.
"""

import numpy as np

from streaming.story.recall.index import K1, ROLES, Index, Scores
from streaming.story.recall.query import Query

Subject = dict[str, float]  # a term of the query and then its relatives, with their weights

# For a match in the passage itself, in a question just before it, in the same speaker's passage
# before that, and in the passage after it.
WORDS_ALONE = 3.5, 2.5, 1.0, 0.8
WORDS, MEANING = (1.9, 0.8, 0.1, 0.0), (6.2, 3.4, 0.8, 1.4)
ORDINARY_COSINE = 0.2
OWN_LIFE = 20.0  # more for meaning: "Do I keep birds?" shares the wrong words with the wrong lines
SAME_SCENE = 3.4  # the query's other words come up nearby
SPEAKER = 2.5
TELLS = 2.0  # and speaks of themselves
QUESTION = -0.7  # a question tells less than a statement
LENGTH = -0.3  # for each unit of log length, since a long passage crowds out others

SCENE = 6  # passages on either side


def match(index: Index, subject: Subject) -> Scores:
    """BM25 [passages] for the best of a subject's terms, scaled so that one use scores its idf."""
    scores = np.zeros(len(index))
    ceiling = None
    for term, weight in subject.items():
        holders, counts = index.find(term)
        idf = index.idf(len(holders))
        ceiling = ceiling or idf  # a rare relative says no more than the word that it stands for
        found = weight * min(idf, ceiling) * (K1 + 1) * index.saturate(holders, counts)
        scores[holders] = np.maximum(scores[holders], found)
    return scores


def rank(index: Index, matches: Scores, cosines: Scores | None, query: Query) -> Scores:
    """Log-odds [passages] from matches [subjects, passages], and cosines [passages] if known.

    Without cosines, a passage that is far from any match has minus infinity.
    """
    rows = index.passages
    words = _with_neighbours(
        index, _scaled(matches.sum(0)), WORDS_ALONE if cosines is None else WORDS
    )

    nearby = matches.copy()
    for distance in range(1, SCENE + 1):
        np.maximum(nearby[:, distance:], matches[:, :-distance], out=nearby[:, distance:])
        np.maximum(nearby[:, :-distance], matches[:, distance:], out=nearby[:, :-distance])

    scores = words + SAME_SCENE * _scaled(nearby.sum(0)) + QUESTION * rows["asks"]
    scores += LENGTH * np.log(rows["end"] - rows["begin"] + 30)  # 30 for a note's own wording
    if query.about:
        scores += (SPEAKER + TELLS * rows["tells"]) * (rows["role"] == ROLES.index(query.about))
    if cosines is None:
        return np.where(words > 0, scores, -np.inf)
    scores += OWN_LIFE * query.about_self * (cosines - ORDINARY_COSINE)
    return np.asarray(scores + _with_neighbours(index, cosines - ORDINARY_COSINE, MEANING))


def _with_neighbours(index: Index, own: Scores, weights: tuple[float, ...]) -> Scores:
    itself, answer, two_before, one_after = weights
    scores = itself * own
    scores[1:] += answer * (own.clip(0) * index.passages["asks"])[:-1]
    scores[2:] += two_before * own[:-2]
    scores[:-1] += one_after * own[1:]
    return scores


def _scaled(strengths: Scores) -> Scores:
    return np.asarray(strengths / (strengths.max() or 1))
