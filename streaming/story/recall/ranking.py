"""Score every passage by its own words, by the talk around it and by who spoke.

The weights are log-odds that a passage is the one wanted. They were fitted by conditional logit on
the tuning conversations of `benchmarks.recall.locomo`, then rounded.
"""

import numpy as np

from streaming.story.recall.index import K1, ROLES, Index, Scores

Subject = dict[str, float]  # a term of the query and then its relatives, with their weights

OWN_WORDS = 3.5
ANSWER = 2.5  # the passage before it is a question with those words
TWO_BEFORE = 1.0  # the same speaker going on
ONE_AFTER = 0.8
SAME_SCENE = 3.5  # the query's other words come up nearby
SPEAKER = 2.5
QUESTION = -0.5  # a question tells less than a statement
LENGTH = -0.5  # for each unit of log length, since a long passage crowds out others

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


def rank(index: Index, matches: Scores, about: str | None) -> Scores:
    """Log-odds [passages] from matches [subjects, passages]; minus infinity far from any match."""
    rows = index.passages
    own = matches.sum(0)
    own /= own.max()
    words = OWN_WORDS * own
    words[1:] += ANSWER * (own * rows["asks"])[:-1]
    words[2:] += TWO_BEFORE * own[:-2]
    words[:-1] += ONE_AFTER * own[1:]

    nearby = matches.copy()
    for distance in range(1, SCENE + 1):
        np.maximum(nearby[:, distance:], matches[:, :-distance], out=nearby[:, distance:])
        np.maximum(nearby[:, :-distance], matches[:, distance:], out=nearby[:, :-distance])
    scene = nearby.sum(0)

    scores = words + SAME_SCENE * scene / scene.max() + QUESTION * rows["asks"]
    scores += LENGTH * np.log(rows["end"] - rows["begin"] + 30)  # 30 for a note's own wording
    if about:
        scores += SPEAKER * (rows["role"] == ROLES.index(about))
    return np.where(words > 0, scores, -np.inf)
