"""The share of a question's evidence turns that are in the prompt, word for word."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.recall.common import Conversation, load_service, plan, prompt, recalled_tokens
from streaming.service.service import Service
from streaming.story.characters import hosted_card

TUNING = ("26", "41", "43")
SETTINGS: dict[str, dict[str, Any]] = {
    "window only": {"recall_tokens": 0},
    "words only": {"recall_tokens": 384, "embedder": "off"},
    "default": {"recall_tokens": 384},
}

Result = tuple[list[bool], int]  # whether each evidence turn was in view; tokens recalled


def ask_all(service: Service, chat: Conversation, *, named: bool) -> list[Result]:
    """Ask each question at the end of the chat, of the shipped card under the speaker's name."""
    speakers = {}
    if named:
        card = hosted_card(service.settings).to_v3()
        card["data"] |= {"name": chat.character, "assets": []}
        speakers = {"user": {"name": chat.user}, "character": card}
    results = []
    for question, evidence in chat.questions:
        prepared = plan(service, messages=chat.messages, message=question, **speakers)
        seen = prompt(service, prepared)
        found = [chat.messages[index]["content"] in seen for index in evidence]
        results.append((found, recalled_tokens(prepared)))
    return results


def summary(results: Sequence[Result]) -> str:
    by_question = mean(mean(found) for found, _ in results)
    pooled = mean(hit for found, _ in results for hit in found)
    tokens = mean(tokens for _, tokens in results)
    return (
        f"{len(results)} questions, {by_question:.1%} a question, {pooled:.1%} pooled, "
        f"{tokens:.0f} tokens recalled"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="LoCoMo conversations")
    parser.add_argument("--only", choices=SETTINGS)
    parser.add_argument("--unnamed", action="store_true", help="withhold the speakers' names")
    arguments = parser.parse_args()
    chats = [Conversation.read(file) for file in arguments.files]
    for label in [arguments.only] if arguments.only else SETTINGS:
        service = load_service(fast="off", **SETTINGS[label])
        results = {c.name: ask_all(service, c, named=not arguments.unnamed) for c in chats}
        groups = {name: [name] for name in results} | {
            "tuning": [name for name in results if name in TUNING],
            "held out": [name for name in results if name not in TUNING],
            "all": list(results),
        }
        for group, names in groups.items():
            if names:
                print(f"{label}, {group}:", summary([r for name in names for r in results[name]]))


if __name__ == "__main__":
    main()
