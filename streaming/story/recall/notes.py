"""Word the passages that a turn needs as notes, within a budget of tokens."""

from streaming.story.notes import Note, TokenCounter
from streaming.story.recall.index import IndexCache
from streaming.story.recall.query import Need, Query
from streaming.story.recall.search import Embed, Hit, search
from streaming.transcript import Transcript

# A message that does not ask about the past gets a short reminder at most.
UNASKED_NOTES, UNASKED_TOKENS = 2, 96

# A note sits in the user's turn, so "you" is the character. Naming the user in the third person
# is what keeps a small model from taking the quoted "I" for itself.
_WORDING = {
    "en": {
        "user": '{user} said: "{text}"',
        "assistant": 'You said: "{text}"',
        "other": 'Earlier: "{text}"',
    },
    "zh": {
        "user": "{user}說過：「{text}」",
        "assistant": "你說過：「{text}」",
        "other": "先前：「{text}」",
    },
}


class Recall:
    """Without `embed`, passages are found by their words alone."""

    def __init__(self, count_tokens: TokenCounter, embed: Embed | None) -> None:
        self._count_tokens = count_tokens
        self._embed = embed
        self._indexes = IndexCache()

    def notes(
        self,
        transcript: Transcript,
        start: int,
        budget: int,
        *,
        user_name: str,
        character_name: str,
        language: str,
    ) -> list[Note]:
        """Notes from the messages before `start`, oldest first, for the user's latest message."""
        said = (m["content"] for m in reversed(transcript.messages[start:]) if m["role"] == "user")
        message, previous = next(said, ""), next(said, "")
        if not (start and budget and message):
            return []
        query = Query.parse(message, previous, {"user": user_name, "assistant": character_name})
        if not (query.words or query.grams):
            return []
        hits = search(self._indexes.index(transcript, start), transcript, query, self._embed)
        if query.need is not Need.SEEK:
            hits, budget = hits[:UNASKED_NOTES], min(budget, UNASKED_TOKENS)
        return self._pack(hits, budget, user_name, language)

    def _pack(self, hits: list[Hit], budget: int, user_name: str, language: str) -> list[Note]:
        """Fill the budget from the best hit down. The best may go in as its gist alone."""
        notes: dict[int, Note] = {}
        left = budget
        for hit in hits:
            wording = _WORDING[language].get(hit.role, _WORDING[language]["other"])
            whole, gist = (wording.format(user=user_name, text=t) for t in (hit.text, hit.gist))
            for text in (whole, gist) if hit is hits[0] else (whole,):
                size = self._count_tokens(text + "\n\n")
                if size <= left:
                    left -= size
                    notes[hit.passage] = Note("recall", text)
                    break
            else:
                reason = f"it needs {size} tokens, and {left} of this turn's {budget} were left"
                notes[hit.passage] = Note("recall", text, reason)
        return [notes[passage] for passage in sorted(notes)]
