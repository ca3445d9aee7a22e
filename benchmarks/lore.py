"""What lore costs a turn: milliseconds for a 2,000-entry book, and tokens read by the model.

    python -m benchmarks.lore time TEXT
    python -m benchmarks.lore tokens TEXT

TEXT is any long English text. Messages and entries are cut from it and keys are its own words,
so a turn calls up many more entries than it would in a book of invented names.
"""

import argparse
import re
import statistics
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from transformers import AutoTokenizer

from streaming.context.vocabulary import Vocabulary
from streaming.home import bundled_root
from streaming.service.service import Service
from streaming.story.cards import parse_card
from streaming.story.persona import Persona
from streaming.transcript import Message, Transcript

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENTRIES = 2_000
TIMED_TURNS = 140  # enough to pass a point where the replay of timed effects moves on


def cut(words: list[str], count: int, size: int) -> list[str]:
    stream = cycle(words)
    return [" ".join(islice(stream, size)) for _ in range(count)]


def chat(words: list[str], length: int) -> list[Message]:
    """Messages of 50 words. An even number of them ends with the user's."""
    return [
        Message(role="user" if index % 2 else "assistant", content=text)
        for index, text in enumerate(cut(words, length, 50))
    ]


def large_book(words: list[str], every_feature: bool, scan_depth: int) -> dict[str, Any]:
    counts = Counter(re.findall("[a-z]+", " ".join(words).lower()))
    keys = (word for word, _ in counts.most_common()[200:])
    random = Random(0)
    entries: list[dict[str, Any]] = [
        {"keys": [next(keys), next(keys)], "content": text, "insertion_order": random.randrange(99)}
        for text in cut(words, ENTRIES, 30)
    ]
    if every_feature:  # each in a tenth of the entries
        for entry in entries[0::10]:
            entry["keys"][0] = rf"/\b{entry['keys'][0]}s?\b/i"
        for entry in entries[1::10]:
            entry |= {"selective": True, "secondary_keys": ["she", "he"]}
        for entry in entries[2::10]:
            entry["extensions"] = {"sticky": 4, "cooldown": 6}
        for entry in entries[3::10]:
            entry["extensions"] = {"group": f"g{random.randrange(20)}", "probability": 70}
    return {"entries": entries, "scan_depth": scan_depth}


def turn_ms(persona: Persona, messages: list[Message]) -> float:
    transcript = Transcript(b"", messages)
    began = time.perf_counter()
    persona.lore(transcript)
    return 1000 * (time.perf_counter() - began)


def measure_time(words: list[str]) -> None:
    count = Vocabulary(AutoTokenizer.from_pretrained(MODEL)).count
    print("| Book | Scan depth | Messages | Load | Cold turn | Median turn | Slowest turn |")
    for name, depth in (("plain keys", 2), ("every feature", 2), ("every feature", 10)):
        book = large_book(words, name == "every feature", depth)
        for length in (250, 10_000):
            began = time.perf_counter()
            persona = Persona(
                parse_card({"name": "Mira", "description": "", "character_book": book}),
                user_name="Ann",
                user_description="",
                memory=(),
                count_tokens=count,
                lore_tokens=256,
            )
            load = 1000 * (time.perf_counter() - began)
            messages = chat(words, length + 2 * TIMED_TURNS)
            ends = range(length, len(messages) + 1, 2)
            cold, *warm = (turn_ms(persona, messages[:end]) for end in ends)
            times = (load, cold, statistics.median(warm), max(warm))
            print(f"| {name} | {depth} | {length:,} |", *(f"{ms:.1f} ms |" for ms in times))


def measure_tokens(words: list[str]) -> None:
    """Recall is off and the replies are fixed, so that only the history's length differs."""
    service = Service.load(bundled_root(), model=MODEL, window=2048, recall_tokens=0)
    lines = ["Is that your goose?", "May I see the map?", "What is the fare?", "I am hungry."] * 5
    print("| Messages before | Tokens read per turn: least | most | Turns with lore | Evictions |")
    for length in (10, 200, 10_000):
        messages, replies = chat(words, length + 1), []
        for line in ["Good morning.", *lines]:
            messages.append(Message(role="user", content=line))
            body = {"inputs": {"messages": messages}, "parameters": {"max_new_tokens": 1}}
            replies += service.answer(body)
            messages.append(Message(role="assistant", content="*I nod.* " + " ".join(words[:20])))
        read = [reply["usage"]["prefilled_tokens"] for reply in replies[1:]]
        notes = [note for reply in replies[1:] for note in reply["notes"]]
        lore = sum(note["kind"] == "lore" and note["used"] for note in notes)
        evictions = sum(reply["usage"]["evicted_tokens"] > 0 for reply in replies[1:])
        print(f"| {length:,} | {min(read)} | {max(read)} | {lore} of {len(lines)} | {evictions} |")


def main() -> None:
    measures = {"time": measure_time, "tokens": measure_tokens}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("text", type=Path)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.text.read_text(encoding="utf-8").split())


if __name__ == "__main__":
    main()
