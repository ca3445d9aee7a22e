"""Recall in Chinese: facts that come back for a question, and tokens spent on small talk."""

import argparse
from statistics import mean

from benchmarks.recall.common import cases, exchange, load_service, plan, recalled_tokens
from streaming.home import bundled_root
from streaming.transcript import Message


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedder", help="a Hub id, a folder or off")
    arguments = parser.parse_args()
    card = bundled_root() / "model_card" / "characters" / "yingtang.json"
    service = load_service(fast="off", character=card, embedder=arguments.embedder)
    data = cases("chinese")
    chat = [exchange(*pair) for pair in data["chat"]]
    messages: list[Message] = []
    for (fact, _), between in zip(data["facts"], chat, strict=False):
        messages += exchange(fact, "原來如此。") + between
    messages += [message for between in chat for message in between]  # pushes the facts out of view

    found = 0
    for fact, question in data["facts"]:
        prepared = plan(service, messages=messages, message=question)
        came_back = any(note.kind == "recall" and fact in note.text for note in prepared.used_notes)
        found += came_back
        if not came_back:
            print("missed:", question)
    tokens = [
        recalled_tokens(plan(service, messages=messages, message=line))
        for line in data["small_talk"]
    ]
    print(f"{found} of {len(data['facts'])} facts; {mean(tokens):.0f} tokens on small talk")


if __name__ == "__main__":
    main()
