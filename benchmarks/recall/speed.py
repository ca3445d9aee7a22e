"""The time that recall adds to planning a turn, apart from the model's reading of the notes."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from transformers import AutoTokenizer

from benchmarks.recall.common import SMALL_MODEL, Conversation, cases, exchange, filler
from streaming.context.vocabulary import Vocabulary
from streaming.engine.embedder import DEFAULT_EMBEDDER, Embedder
from streaming.story.recall import Recall
from streaming.transcript import Message, Transcript

IN_VIEW = 28  # messages
TURNS = 60


def time_turns(recall: Recall, past: Sequence[Message], lines: Sequence[str]) -> list[float]:
    """Milliseconds for each line of a growing chat whose window moves at every fourth turn."""
    messages, times = list(past), []
    for turn, line in enumerate(lines):
        messages += exchange(line, "I see.")
        transcript = Transcript(b"", messages[:-1])
        start = len(past) - IN_VIEW + turn // 4 * 8
        began = time.perf_counter()
        recall.notes(
            transcript, start, 384, user_name="User", character_name="Odile", language="en"
        )
        times.append(1000 * (time.perf_counter() - began))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="LoCoMo conversations")
    files = parser.parse_args().files
    count = Vocabulary(AutoTokenizer.from_pretrained(SMALL_MODEL)).count
    embedder = Embedder(DEFAULT_EMBEDDER, "cpu")
    kinds = {
        "questions": [question for question, _ in Conversation.read(files[0]).questions[:TURNS]],
        "small talk": cases("small_talk")["reported"],
    }
    for size in (5000, 200, 10_000):  # the first also pays for the embedder's first use
        past, recall = filler(files, size // 2), Recall(count, embedder)
        [cold] = time_turns(recall, past, kinds["questions"][-1:])
        print(f"{size:,} messages, cold: {cold:.0f} ms")
        for kind, lines in kinds.items():
            times = time_turns(recall, past, lines)
            print(f"  warm, {kind}: median {median(times):.1f} ms, slowest {max(times):.1f} ms")


if __name__ == "__main__":
    main()
