"""Tokens recalled for lines that refer to nothing earlier, said at the end of long chats."""

import argparse
from pathlib import Path
from statistics import mean

from benchmarks.recall.common import Conversation, cases, load_service, plan, recalled_tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="LoCoMo conversations")
    parser.add_argument("--split", choices=["reported", "tuning"], default="reported")
    arguments = parser.parse_args()
    service = load_service(fast="off")
    tokens = [
        recalled_tokens(plan(service, messages=chat.messages, message=line))
        for chat in map(Conversation.read, arguments.files)
        for line in cases("small_talk")[arguments.split]
    ]
    print(
        f"{len(tokens)} turns: {mean(tokens):.1f} tokens on average, at most {max(tokens)}, "
        f"none in {tokens.count(0) / len(tokens):.0%}"
    )


if __name__ == "__main__":
    main()
