"""Whether the character's reply gives a fact that the user stated 500 turns earlier."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.recall.common import cases, exchange, filler, load_service
from streaming.transcript import Message

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
DISTANCE = 500  # turns after the last fact
SPACING = 3  # turns between facts

_SECOND_PERSON = re.compile(r"\byours?\b|\byou\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:I|me|my|mine|we|our)\b", re.IGNORECASE)


def chat_with(facts: Sequence[str], files: Sequence[Path]) -> list[Message]:
    """One chat holds every fact, so each is a distractor for the others."""
    rest = filler(files, SPACING * len(facts) + DISTANCE)
    messages: list[Message] = []
    for fact in facts:
        messages += rest[: 2 * SPACING] + exchange(fact, "I'll bear that in mind.")
        del rest[: 2 * SPACING]
    return messages + rest


def judge(reply: str, answer: str) -> tuple[bool, bool]:
    """Whether the answer is there, and in no sentence that has an "I" or "my" without a "you"."""
    sentences = re.split(r"(?<!Mr\.)(?<=[.!?])\s+", reply)
    telling = [s for s in sentences if re.search(rf"\b(?:{answer})", s, re.IGNORECASE)]
    claimed = any(_FIRST_PERSON.search(s) and not _SECOND_PERSON.search(s) for s in telling)
    return bool(telling), bool(telling) and not claimed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="LoCoMo conversations, as filler")
    parser.add_argument("--split", choices=["reported", "tuning"], default="reported")
    parser.add_argument("--recall-tokens", type=int, default=384)
    arguments = parser.parse_args()
    service = load_service(MODEL, recall_tokens=arguments.recall_tokens)
    facts = cases("facts")[arguments.split]
    messages = chat_with([fact for fact, _, _ in facts], arguments.files)
    verdicts = []
    for fact, question, answer in facts:
        body = {
            "inputs": {"messages": messages, "message": question},
            "parameters": {"max_new_tokens": 64, "temperature": 0},
        }
        [reply] = service.answer(body)
        noted = any(note["used"] and fact in note["text"] for note in reply.get("notes", []))
        verdicts.append((noted, *judge(reply["generated_text"], answer)))
        print(verdicts[-1], question, repr(reply["generated_text"]), flush=True)
    recalled, stated, unclaimed = map(sum, zip(*verdicts, strict=True))
    print(f"of {len(facts)}: {recalled} recalled, {stated} stated, {unclaimed} stated, not claimed")


if __name__ == "__main__":
    main()
