"""Play thirty turns with Odile, and show each reply with its changes, for a reader to judge.

python -m benchmarks.panel.play [--model NAME] [--tracker NAME] [--narrate]

At the end the median update is set beside a 40-token reply, at the median pace of this chat's own.
"""

import argparse
from pathlib import Path
from statistics import median
from typing import Any

from streaming.home import bundled_root
from streaming.service.service import Service

LINES = Path(__file__).with_name("lines.txt")
REPLY_TOKENS = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--tracker")
    parser.add_argument("--narrate", action="store_true")
    options = parser.parse_args()
    service = Service.load(bundled_root(), model=options.model, tracker=options.tracker)

    def ask(seed: int, **inputs: Any) -> dict[str, Any]:
        return service.answer({"inputs": inputs, "parameters": {"seed": seed}})[0]

    greeting = ask(0, actions=["describe"])["character"]["greetings"][0]
    messages, status = [{"role": "assistant", "content": greeting}], dict[str, Any]()
    first_tokens, paces, updates = [], [], []
    for turn, line in enumerate(LINES.read_text(encoding="utf-8").splitlines(), 1):
        start = len(messages)
        messages.append({"role": "user", "content": line})
        reply = ask(turn, messages=messages, status=status)
        messages.append({"role": "assistant", "content": reply["generated_text"]})
        if options.narrate:
            narration = ask(turn, messages=messages, status=status, actions=["narrate"])
            messages.append({"role": "narrator", "content": narration["narration"]})
        update = ask(turn, messages=messages, status=status, actions=["status"])
        status, usage = update["status"], reply["usage"]
        first_tokens.append(usage["first_token_ms"])
        paces.append((usage["total_ms"] - first_tokens[-1]) / max(1, usage["generated_tokens"] - 1))
        updates.append(update["usage"]["total_ms"])
        print(
            f"\nTurn {turn}", *(f"{m['role']}: {m['content']}" for m in messages[start:]), sep="\n"
        )
        for change in update["changes"]:
            print("  {name}: {before!r} to {after!r}".format(**change), flush=True)

    decoding = median(paces) * (REPLY_TOKENS - 1)
    print(f"\nupdate: median {median(updates):.0f} ms, slowest {max(updates):.0f} ms")
    for name, time in (("reply", median(first_tokens) + decoding), ("its decoding", decoding)):
        print(f"{name}: {time:.0f} ms; the update takes {median(updates) / time:.2f} of that")


if __name__ == "__main__":
    main()
