"""Find the old passages that a query needs: by their words, their meaning and their day."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from streaming.story.recall.index import ROLES, Index, Scores
from streaming.story.recall.query import POINTS_BACK, Need, Query
from streaming.story.recall.ranking import SCENE, Subject, match, rank
from streaming.story.recall.text import sentences, stem, terms
from streaming.story.recall.vectors import Embed, Places, Vectors
from streaming.transcript import Transcript, day_of

SUBJECTS = 24  # of a long message, only the rarest are searched for
WIDENED = 8  # words whose relatives are searched for too
UNRELATED, SYNONYM = 0.3, 0.8  # cosines between words
CANDIDATES = 16
SHORTLIST = 8  # the best by their words, which are embedded now if they have no vector yet
MARGIN = 6.0  # log-odds behind the best passage at which others stop being worth their tokens
IN_PERIOD = 7.0  # log-odds for a passage from the time that is asked about
OPENING = 6  # messages
FOLLOWED = 3  # passages whose sequels come along, when users ask about themselves; else one
RARE = 0.85  # of the strength of a word that just two passages share
RARE_WORD = 0.3  # what sharing one adds to the cosine of two passages
SAME_SUBJECT = 0.5  # what that sum must reach

# What the best passage must reach for anything to be recalled. A word that occurs only once in
# the chat has a strength of about 1.
LEAST_STRENGTH = {Need.SEEK: 0.35, Need.HINT: 0.6, Need.REMARK: 1.3}
LEAST_COSINE = {Need.SEEK: 0.15, Need.HINT: 0.35, Need.REMARK: 0.45}
COSINE_ALONE = 0.25  # with no shared word: for a question on the user's life; twice it for others


@dataclass(frozen=True)
class Hit:
    passage: int
    message: int
    role: str
    text: str
    gist: str  # the sentence of `text` that has most to do with the query


class Search:
    """One query's search. `embedded` has the passages whose vectors are known already."""

    def __init__(
        self,
        index: Index,
        transcript: Transcript,
        query: Query,
        embed: Embed | None,
        embedded: Sequence[tuple[Places, Vectors]] = (),
    ) -> None:
        self._index, self._transcript, self._query = index, transcript, query
        self._embed, self._embedded = embed, list(embedded)
        # Saying a thing again is no reason to look back.
        self._in_view = index.repeats(transcript.messages[index.stop :])
        subjects = _subjects(index, query, embed)
        self._matches = np.zeros((len(subjects), len(index)))
        for row, subject in zip(self._matches, subjects, strict=True):
            row[:] = match(index, subject) * ~self._in_view
        self._weights = {
            term: weight * row.max()
            for row, subject in zip(self._matches, subjects, strict=True)
            for term, weight in subject.items()
        }

    def hits(self) -> list[Hit]:
        """The relevant passages, best first, and behind each of the best its sequels."""
        scores = self._scores()
        best = self._best(scores, CANDIDATES)
        best = [passage for passage in best if scores[passage] > scores[best[0]] - MARGIN]
        count = FOLLOWED if self._query.about_self else 1
        followed = ([passage, *self._sequels(passage)] for passage in best[:count])
        return [self._hit(passage) for passage in dict.fromkeys(chain(*followed, best))]

    def _scores(self) -> Scores:
        index, query, matches = self._index, self._query, self._matches
        in_period = self._in_period()
        has_words = matches.sum(0).max() >= LEAST_STRENGTH[query.need] * index.idf(1)
        scores = rank(index, matches, None, query) if has_words else _nothing(index)
        if (cosines := self._cosines(self._best(scores, SHORTLIST))) is not None:
            alone = COSINE_ALONE if query.about_self else 2 * COSINE_ALONE
            is_close = cosines.max() >= (LEAST_COSINE[query.need] if has_words else alone)
            scores = rank(index, matches, cosines, query) if is_close else _nothing(index)
        if in_period.any():
            best = scores.max()
            scores = scores - best if np.isfinite(best) else scores
            # With nothing else to go by, the user's own words matter most, and the first of them.
            by_user = index.passages["role"] == ROLES.index("user")
            plain = by_user * 2 - np.log1p(in_period.cumsum()) - MARGIN
            scores = np.where(in_period, np.maximum(scores, plain) + IN_PERIOD, scores)
        return scores

    def _in_period(self) -> NDArray[np.bool_]:
        numbers, days = self._index.passages["message"], self._query.days
        if days is None:
            return np.asarray(numbers < OPENING * self._query.about_opening)
        written = map(day_of, self._transcript.messages[: self._index.stop])
        inside = np.array([bool(day and days.first <= day <= days.last) for day in written])
        return np.asarray(inside[numbers])

    def _cosines(self, shortlist: list[int]) -> Scores | None:
        """With the query [passages], or None if the embedder has no say."""
        if self._embed is None or not (shortlist or self._embedded):
            return None
        known = {place for places, _ in self._embedded for place in places.tolist()}
        new = [passage for passage in shortlist if passage not in known]
        vectors = self._embed([self._query.text, *(self._hit(passage).gist for passage in new)])
        self._embedded.append((np.array(new, np.intp), vectors[1:]))
        if not vectors[0].any() or (shortlist and self._vector(shortlist[0]) is None):
            return None
        return self._similarities(vectors[0]) * ~self._in_view

    def _vector(self, passage: int) -> Vectors | None:
        """None if it has not been embedded, or is in a script that the embedder cannot read."""
        own = (row for places, vectors in self._embedded for row in vectors[places == passage])
        return next((vector for vector in own if vector.any()), None)

    def _similarities(self, vector: Vectors) -> Scores:
        cosines = np.zeros(len(self._index))
        for places, vectors in self._embedded:
            cosines[places] = np.einsum("pw,w->p", vectors, vector)  # Starts no BLAS threads.
        return cosines

    def _sequels(self, passage: int) -> Iterator[int]:
        """The speaker's next words if they go on about it, and their later word on its subject."""
        index, rows = self._index, self._index.passages
        is_later = (rows["role"] == rows["role"][passage]) & ~self._in_view
        is_later[: passage + 1] = False
        for following in np.flatnonzero(is_later[: passage + 3])[:1].tolist():
            if POINTS_BACK.search(" ".join(self._text(following).split()[:3])):
                yield following
        is_later[: passage + SCENE] = False
        shared = np.zeros(len(index))
        for term in sorted(set(terms(self._text(passage))), key=index.occurrences)[:SUBJECTS]:
            shared = np.maximum(shared, match(index, {term: 1}) / index.idf(2))
        if (vector := self._vector(passage)) is None:
            likeness = np.where(shared > RARE, SAME_SUBJECT, 0)
        else:
            likeness = self._similarities(vector) + RARE_WORD * shared
        yield from self._best(np.where(is_later & (likeness >= SAME_SUBJECT), likeness, -np.inf), 1)

    def _best(self, scores: Scores, count: int) -> list[int]:
        """Passages by score, newest first among equals, each text once."""
        order = np.flatnonzero(np.isfinite(scores) & ~self._in_view)[::-1]
        order = order[np.argsort(-scores[order], kind="stable")]
        _, firsts = np.unique(self._index.passages["hash"][order], return_index=True)
        distinct = order[np.sort(firsts)].tolist()
        return list(islice((each for each in distinct if self._text(each).strip()), count))

    def _text(self, passage: int) -> str:
        return self._index.text(self._transcript, passage)

    def _hit(self, passage: int) -> Hit:
        row, text = self._index.passages[passage], self._text(passage)
        gist = _gist(text, self._weights)
        return Hit(passage, int(row["message"]), ROLES[row["role"]], text, gist)


def _nothing(index: Index) -> Scores:
    return np.full(len(index), -np.inf)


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


def _gist(text: str, weights: Mapping[str, float]) -> str:
    def worth(sentence: str) -> tuple[float, int]:
        return sum(weights.get(term, 0) for term in dict.fromkeys(terms(sentence))), len(sentence)

    return max((text[begin:end] for begin, end in sentences(text)), key=worth, default=text)
