"""Sentence vectors for a chat's passages, made when a question first needs them."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from streaming.memo import Memo
from streaming.story.recall.index import ROLES, Index
from streaming.transcript import BLOCK, Transcript

Vectors = NDArray[np.float32]
Places = NDArray[np.intp]

MOST_PASSAGES = 2048  # Bounds what a cold replica must embed, however long the chat.


class Embed(Protocol):
    def __call__(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors [texts, width], and zeros for a text that the model cannot read."""

    def related(self, words: Sequence[str]) -> list[dict[str, float]]:
        """For each word, the words nearest to it in meaning, with their cosines."""


class VectorCache:
    """Each side of a block of messages is always embedded as one batch, so that every replica
    rounds it alike. It is kept under the chained hash of its messages, as indexes are."""

    def __init__(self, embed: Embed, most_bytes: int = 128 << 20) -> None:
        self._embed = embed
        self._batches: Memo[tuple[bytes, bool], Vectors] = Memo(most_bytes, attrgetter("nbytes"))

    def vectors(self, transcript: Transcript, index: Index) -> list[tuple[Places, Vectors]]:
        """Passages with their vectors: the user's from the newest back, and then the others."""
        messages, by_user = index.passages["message"], index.passages["role"] == ROLES.index("user")
        found, room = list[tuple[Places, Vectors]](), MOST_PASSAGES
        for side in (True, False):
            for first in reversed(range(0, index.stop, BLOCK)):
                stop = min(first + BLOCK, index.stop)
                begin, end = messages.searchsorted([first, stop])
                places = (begin + np.flatnonzero(by_user[begin:end] == side))[-MOST_PASSAGES:]
                if len(places) > room:
                    return found
                if len(places):
                    build = partial(self._embed_passages, transcript, index, places)
                    key = transcript.digest(stop), side
                    found.append((places, self._batches.get_or_build(key, build)))
                    room -= len(places)
        return found

    def _embed_passages(self, transcript: Transcript, index: Index, places: Places) -> Vectors:
        return self._embed([index.text(transcript, place) for place in places])
