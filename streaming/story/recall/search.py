"""Find the old passages that a query needs: words choose them, and an embedder checks them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from streaming.story.recall.index import ROLES, Index, Scores
from streaming.story.recall.query import Need, Query
from streaming.story.recall.ranking import Subject, match, rank
from streaming.story.recall.text import sentences, stem, terms
from streaming.transcript import Transcript

SUBJECTS = 24  # of a long message, only the rarest are searched for
WIDENED = 8  # words whose relatives are searched for too
UNRELATED, SYNONYM = 0.3, 0.8  # cosines between words
CANDIDATES = 24
SHORTLIST = 8  # candidates embedded: the one costly step of a turn
MEANING = 4.0  # log-odds for a unit of cosine, beside the weights in `ranking`
MARGIN = 6.0  # log-odds behind the best passage at which others stop being worth their tokens
LEAD = 0.2  # when the best passage also leads by this much in cosine, the others mostly distract
NARROW_MARGIN = 3.0

# What the best passage must reach for anything to be recalled. A word that occurs only once in
# the chat has a strength of about 1.
LEAST_STRENGTH = {Need.SEEK: 0.35, Need.HINT: 0.6, Need.REMARK: 1.3}
LEAST_COSINE = {Need.SEEK: 0.15, Need.HINT: 0.35, Need.REMARK: 0.45}


class Embed(Protocol):
    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors [texts, width], and zeros for a text that the model cannot read."""

    def related(self, words: Sequence[str]) -> list[dict[str, float]]:
        """For each word, the words nearest to it in meaning, with their cosines."""


@dataclass(frozen=True)
class Hit:
    passage: int
    role: str
    text: str
    gist: str  # the sentence of `text` that has most to do with the query
    score: float


def search(index: Index, transcript: Transcript, query: Query, embed: Embed | None) -> list[Hit]:
    """The relevant passages, best first."""
    subjects = _subjects(index, query, embed)
    if not subjects:
        return []
    matches = np.array([match(index, subject) for subject in subjects])  # [subjects, passages]
    in_view = index.repeats(transcript.messages[index.stop :])
    matches[:, in_view] = 0  # saying a thing again is no reason to look back
    if matches.sum(0).max() < LEAST_STRENGTH[query.need] * index.idf(1):
        return []
    weights = {
        term: weight * best
        for subject, best in zip(subjects, matches.max(1), strict=True)
        for term, weight in subject.items()
    }
    scores = np.where(in_view, -np.inf, rank(index, matches, query.about))
    hits = list(islice(_distinct_hits(index, transcript, scores, weights), CANDIDATES))
    if embed and hits:
        hits = _by_meaning(hits, _gist(query.text, weights), LEAST_COSINE[query.need], embed)
    return [hit for hit in hits if hit.score > hits[0].score - MARGIN]


def _subjects(index: Index, query: Query, embed: Embed | None) -> list[Subject]:
    """One subject for each term of the query. Relatives let "pet" find "puppy"."""
    subjects = {stem(word): {stem(word): weight} for word, weight in query.words.items()}
    subjects |= {gram: {gram: weight} for gram, weight in query.grams.items()}
    widened = [word for word, weight in query.words.items() if weight == 1][-WIDENED:]
    if embed and widened and query.need is not Need.REMARK:
        for word, relatives in zip(widened, embed.related(widened), strict=True):
            for relative, cosine in relatives.items():
                if relative.isalpha() and cosine > UNRELATED:
                    weight = (min(cosine, SYNONYM) - UNRELATED) / (SYNONYM - UNRELATED)
                    for term in terms(relative):
                        subjects[stem(word)].setdefault(term, weight)
    found = [s for s in subjects.values() if any(map(index.occurrences, s))]
    return sorted(found, key=lambda subject: index.occurrences(next(iter(subject))))[:SUBJECTS]


def _distinct_hits(
    index: Index, transcript: Transcript, scores: Scores, weights: Mapping[str, float]
) -> Iterator[Hit]:
    """Passages by score, newest first among equals, each text once."""
    order = np.flatnonzero(np.isfinite(scores))[::-1]
    order = order[np.argsort(-scores[order], kind="stable")]
    _, firsts = np.unique(index.passages["hash"][order], return_index=True)
    for passage in order[np.sort(firsts)].tolist():
        row = index.passages[passage]
        text = transcript.messages[row["message"]]["content"][row["begin"] : row["end"]]
        if text.strip():
            yield Hit(passage, ROLES[row["role"]], text, _gist(text, weights), scores[passage])


def _gist(text: str, weights: Mapping[str, float]) -> str:
    def worth(sentence: str) -> tuple[float, int]:
        return sum(weights.get(term, 0) for term in dict.fromkeys(terms(sentence))), len(sentence)

    return max((text[begin:end] for begin, end in sentences(text)), key=worth, default=text)


def _by_meaning(hits: list[Hit], question: str, least: float, embed: Embed) -> list[Hit]:
    """Reorder the hits by the embedder's view of the first few, or refuse them all."""
    vectors = embed([question, *(hit.gist for hit in hits[:SHORTLIST])])
    if not vectors.any(axis=1).all():  # it cannot read this language
        return hits
    cosines = vectors[1:] @ vectors[0]
    if cosines.max() < least:
        return []
    gains = MEANING * (cosines - cosines.mean())
    judged = [replace(hit, score=hit.score + gain) for hit, gain in zip(hits, gains, strict=False)]
    hits = sorted(judged + hits[SHORTLIST:], key=lambda hit: -hit.score)
    if hits[0] is judged[cosines.argmax()] and np.sum(cosines > cosines.max() - LEAD) == 1:
        return [hit for hit in hits if hit.score > hits[0].score - NARROW_MARGIN]
    return hits
