"""What there is to learn from, checked against the window and split from what is kept aside."""

from collections.abc import Sequence
from dataclasses import dataclass

from streaming.errors import LongplayError
from streaming.teach.chats import Chat, example_chats
from streaming.teach.examples import Context, Example, Script
from streaming.teach.facts import Fact

MOST_KEPT_ASIDE = 32


@dataclass(frozen=True)
class Reply:
    chat: Chat
    index: int
    example: Example


@dataclass(frozen=True)
class Material:
    facts: list[Fact]
    questions: list[Example]  # Each fact, as it is written.
    rephrased: list[Example]
    replies: list[Reply]  # From chats, in order.
    card_replies: list[Reply]
    kept_aside: list[Example]
    left_out: list[str]  # A place and a cause for each.


def gather(script: Script, facts: Sequence[Fact], chats: Sequence[Chat]) -> Material:
    left_out: list[str] = []

    def fitted(where: str, question: str | None, reply: str, context: Context) -> Example | None:
        try:
            return script.example(question, reply, context)
        except LongplayError as error:
            left_out.append(f"{where}: {error.message}")
            return None

    def replies_of(chats: Sequence[Chat]) -> list[Reply]:
        replies = []
        for chat in chats:
            messages = chat.messages
            for index in chat.replies:
                where, text = chat.lines[index].where, messages[index]["content"]
                if example := fitted(where, None, text, Context(messages[:index], chat.user)):
                    replies.append(Reply(chat, index, example))
        return replies

    questions = {
        fact: example
        for fact in facts
        if (example := fitted(fact.where, fact.question, fact.answer, Context()))
    }
    rephrased = [
        fitted(f"{fact.where}, rephrase", fact.rephrase, fact.answer, Context())
        for fact in questions
        if fact.rephrase
    ]
    replies = replies_of(chats)
    # The last ones, so that no example that is taught has them in its history.
    split = len(replies) - min(MOST_KEPT_ASIDE, len(replies) // 8)
    kept_aside = [reply.example for reply in replies[split:]]
    unseen = {example.labels for example in kept_aside}  # Branches of a chat repeat replies.
    return Material(
        facts=list(questions),
        questions=list(questions.values()),
        rephrased=list(filter(None, rephrased)),
        replies=[reply for reply in replies[:split] if reply.example.labels not in unseen],
        card_replies=replies_of(example_chats(script.persona)),
        kept_aside=kept_aside,
        left_out=left_out,
    )
