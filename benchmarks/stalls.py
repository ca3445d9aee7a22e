"""The longest wait of a streaming chat while the same server answers one heavy request.

    python -m benchmarks.stalls [--model HuggingFaceTB/SmolLM2-135M-Instruct]

Waits are counted in tokens' time: the stream's median gap just before, with the server to itself.
When its reply ends the chat asks again at once, and that gap counts like any other.
"""

import argparse
import json
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count, islice, pairwise
from statistics import median

import httpx

from benchmarks.serving import CARD, Json, card_file, server
from benchmarks.talk import user_lines

TARGET = 25
QUIET_TOKENS = 100


def cold_chat() -> Json:
    roles = ("user", "assistant")
    lines = enumerate(islice(user_lines(), 30_000))
    messages = [{"role": roles[n % 2], "content": f"{line} It is day {n}."} for n, line in lines]
    return {"messages": messages, "message": "Do you remember what I said about the old map?"}


def wide_panel() -> Json:
    """Of every type, and one field in eight has to be given its first value."""
    kinds: list[Json] = [
        {"type": "int", "label": "Coins in chest {}", "min": 0, "max": 999, "initial": 20},
        {"type": "choice", "label": "Sky over bay {}", "options": ["clear", "fog", "heavy rain"]},
        {"type": "bool", "label": "Lamp {} lit", "initial": False},
        {"type": "text", "label": "Cargo of boat {}", "initial": "salt"},
    ]
    fields = [
        kind | {"name": f"field{n}", "label": kind["label"].format(n)}
        for n, kind in enumerate(kinds * 16)
    ]
    return {
        "character": _card(extensions={"longplay": {"status": fields}}),
        "status": {f"field{n}": "clear" for n in range(1, 64, 8)},
        "message": "I light lamp 2 and take three coins from chest 4.",
        "actions": ["reply", "status"],
    }


def large_lorebook() -> Json:
    entries = [
        {"keys": [f"isle{n}", f"pier{n}"], "content": f"Isle{n} lies {n} miles out. {line}"}
        for n, line in enumerate(islice(user_lines(), 5_000))
    ]
    card = _card(character_book={"entries": entries})
    return {"character": card, "message": "How far are isle17 and isle4200?"}


def _card(**fields: object) -> Json:
    return {"spec": "chara_card_v2", "data": CARD | fields}


LOADS: dict[str, Callable[[], Json]] = {
    "chat": cold_chat,
    "panel": wide_panel,
    "lore": large_lorebook,
}


def arrivals(client: httpx.Client) -> Generator[float, None, None]:
    """The time of each token of a chat that never stops asking."""
    for seed in count():
        parameters = {"seed": seed, "max_new_tokens": 400, "stop_at_user": False}
        body = {"inputs": "Tell me a long story.", "parameters": parameters, "stream": True}
        with client.stream("POST", "/", json=body) as response:
            for line in response.raise_for_status().iter_lines():
                if line and json.loads(line.removeprefix("data: "))["token"]["id"] >= 0:
                    yield time.perf_counter()


def gaps(times: list[float]) -> list[float]:
    return [after - before for before, after in pairwise(times)]


def measure(client: httpx.Client, inputs: Json) -> tuple[float, list[float]]:
    """The stream's usual gap, and its gaps until `inputs` has been answered."""
    body = json.dumps({"inputs": inputs, "parameters": {"seed": 0, "max_new_tokens": 16}})
    with closing(arrivals(client)) as stream, ThreadPoolExecutor(1) as thread:
        quiet = list(islice(stream, QUIET_TOKENS))
        heavy, times = thread.submit(client.post, "/", content=body), quiet[-1:]
        while not heavy.done():
            times.append(next(stream))
        heavy.result().raise_for_status()
    return median(gaps(quiet)), gaps(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a Hub id or a folder, in place of the setting")
    parser.add_argument("--loads", nargs="+", choices=LOADS, default=list(LOADS))
    options = parser.parse_args()
    flags = ["--model", options.model] if options.model else []
    worst = 0.0
    with (
        card_file() as card,
        server({"character": card}, *flags) as (url, _),
        httpx.Client(base_url=url, timeout=600) as client,
    ):
        print("| Load | Served in | A token | Median wait | Longest wait |\n|---|---|---|---|---|")
        for name in options.loads:
            token, waits = measure(client, LOADS[name]())
            worst = max(worst, max(waits) / token)
            print(
                f"| {name} | {sum(waits):.1f} s | {1000 * token:.1f} ms "
                f"| {median(waits) / token:.1f} tokens | {max(waits) / token:.1f} tokens |",
                flush=True,
            )
    if worst > TARGET:
        raise SystemExit(f"a wait was longer than {TARGET} tokens' time")


if __name__ == "__main__":
    main()
