"""Does a turn cost more with 10,000 messages behind it than with 200?

python -m benchmarks.long_chat

Two chats on one warm replica take turns, with the same new lines. A request for one token is
timed around the handler's call.
"""

import argparse
import os
import time
from itertools import islice
from statistics import median

import psutil

from benchmarks.talk import user_lines
from handler import EndpointHandler

REPLY = "*She nods and sets down her cup.* That is a long story, and the night is still young. {}"
LENGTHS = (200, 10_000)


def exchange(line: str, echo: str) -> list[dict[str, str]]:
    return [{"role": "user", "content": line}, {"role": "assistant", "content": REPLY.format(echo)}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--turns", type=int, default=30)
    args = parser.parse_args()
    os.environ["LONGPLAY_MODEL"] = args.model
    handler = EndpointHandler()

    chats = {}
    for length in LENGTHS:
        lines, echoes = islice(user_lines(length), length // 2), user_lines(length + 1)
        chats[length] = [message for line in lines for message in exchange(line, next(echoes))]
    times: dict[int, list[float]] = {length: [] for length in LENGTHS}
    read: dict[int, list[int]] = {length: [] for length in LENGTHS}
    memory = []
    for line in islice(user_lines(), args.turns + 1):
        for length, messages in chats.items():
            body = {
                "inputs": {"messages": messages, "message": line},
                "parameters": {"max_new_tokens": 1},
            }
            began = time.perf_counter()
            (reply,) = handler(body)
            times[length].append(1000 * (time.perf_counter() - began))
            read[length].append(reply["usage"]["prefilled_tokens"])
            # A whole reply, untimed, so that the next turn finds it in the cache.
            (reply,) = handler(body | {"parameters": {"max_new_tokens": 24, "seed": 0}})
            messages += [
                {"role": "user", "content": line},
                {"role": "assistant", "content": reply["generated_text"]},
            ]
        memory.append((handler.service.pool.bytes, psutil.Process().memory_info().rss))

    warm = {length: median(times[length][1:]) for length in LENGTHS}
    for length in LENGTHS:
        print(
            f"{length:,} messages: {warm[length]:.0f} ms warm, reading "
            f"{median(read[length][1:]):.0f} tokens; {times[length][0]:.0f} ms cold"
        )
    print(f"Ratio: {warm[LENGTHS[1]] / warm[LENGTHS[0]]:.2f}")
    for label, (caches, resident) in (("first", memory[0]), ("last", memory[-1])):
        print(f"After the {label} turn: caches {caches >> 20} MiB, process {resident >> 20} MiB")


if __name__ == "__main__":
    main()
