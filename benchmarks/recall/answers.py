"""The default model's replies to a sample of LoCoMo's questions, for a reader to judge."""

import argparse
from functools import partial
from pathlib import Path

from benchmarks.play.common import card, reply_to, together
from benchmarks.recall.common import Conversation
from streaming.home import bundled_root
from streaming.service.service import Service

REPLY_TOKENS = 40


def answer(service: Service, chat: Conversation, number: int) -> str:
    inputs = {
        "character": card({"name": chat.character, "description": "{{user}}'s old friend."}),
        "user": {"name": chat.user},
        "messages": chat.messages,
        "message": chat.questions[number][0],
    }
    return reply_to(service, inputs, REPLY_TOKENS, seed=number)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="LoCoMo conversations")
    parser.add_argument("--every", type=int, default=8, help="ask only every so many questions")
    options = parser.parse_args()
    service = Service.load(bundled_root(), tracker="chat")
    for chat in map(Conversation.read, options.files):
        sample = range(0, len(chat.questions), options.every)
        replies = together(partial(answer, service, chat), sample)
        for number, reply in zip(sample, replies, strict=True):
            print(chat.questions[number][0], chat.answers[number], repr(reply), sep="\n  ")


if __name__ == "__main__":
    main()
