"""Turn the passages that a message needs into notes, within a budget of tokens."""

from streaming.memo import Memo
from streaming.story.notes import Note, TokenCounter
from streaming.story.recall.index import IndexCache
from streaming.story.recall.query import Need, Query
from streaming.story.recall.search import Embed, Hit, search
from streaming.story.recall.wording import quote, reminder
from streaming.transcript import Transcript

# The most that a message gets when it does not ask about the past.
UNASKED_NOTES, UNASKED_TOKENS = 2, 96


class Recall:
    """Without `embed`, passages are found by their words alone."""

    def __init__(self, count_tokens: TokenCounter, embed: Embed | None) -> None:
        self._count_tokens = count_tokens
        self._embed = embed
        self._indexes = IndexCache()
        # A retry, and every slice of a reply, asks the same again.
        self._found: Memo[tuple[object, ...], list[Hit]] = Memo(256)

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
        """Notes from the messages before `start` for the user's latest one, in prompt order."""
        said = (m["content"] for m in reversed(transcript.messages[start:]) if m["role"] == "user")
        message, previous = next(said, ""), next(said, "")
        query = Query.parse(message, previous, {"user": user_name, "assistant": character_name})
        if not (start and budget and (query.words or query.grams)):
            return []
        key = (transcript.digest(len(transcript)), start, user_name, character_name)
        hits = self._found.get_or_build(
            key,
            lambda: search(self._indexes.index(transcript, start), transcript, query, self._embed),
        )
        if query.need is not Need.SEEK:
            hits, budget = hits[:UNASKED_NOTES], min(budget, UNASKED_TOKENS)
        if not hits:
            return []
        reminds = query.about_self and hits[0].role == "user"
        return self._pack(hits, reminder(hits[0].gist) if reminds else "", budget, language)

    def _pack(self, hits: list[Hit], closing: str, budget: int, language: str) -> list[Note]:
        """Fill the budget from the best hit down."""
        left = budget

        def admit(*versions: str) -> Note:
            nonlocal left
            for text in versions:
                size = self._count_tokens(text + "\n\n")
                if size <= left:
                    left -= size
                    return Note("recall", text)
            reason = f"it needs {size} tokens, and {left} of this turn's {budget} were left"
            return Note("recall", text, reason)

        best, *others = hits
        whole, gist = (quote(text, best.role, language) for text in (best.text, best.gist))
        notes = {best.passage: admit(whole, gist)}
        last = [admit(closing)] if closing else []
        notes |= {hit.passage: admit(quote(hit.text, hit.role, language)) for hit in others}
        # Oldest first, except that the best and any answer to it go nearest the new message.
        order = sorted(notes, key=lambda passage: (0 <= passage - best.passage <= 1, passage))
        return [notes[passage] for passage in order] + last
