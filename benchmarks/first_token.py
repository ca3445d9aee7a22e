"""Time to first token in a 300-turn chat, beside two handlers built on stock transformers.

python -m benchmarks.first_token --plot docs/images/first_token.png

Both rivals are given the very prompt that Longplay planned. One reads it all at every turn. The
other keeps a prefix cache, so at an eviction it reads all that follows the persona. They take
seconds a turn, so they are timed on a sample of the turns.
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

import torch
from matplotlib.figure import Figure
from transformers import AutoModelForCausalLM

from benchmarks.talk import user_lines
from streaming.home import bundled_root
from streaming.service.request import parse_request
from streaming.service.service import Service

Times = dict[int, float]  # Milliseconds, by turn.
LONGPLAY, REREAD, PREFIX = "Longplay", "read the window again", "prefix cache, at an eviction"


@torch.inference_mode()
def stock_ms(model: Any, tokens: Sequence[int], cached: int = 0) -> float:
    """Time stock `generate` to its first token, with the first `cached` tokens read already."""
    ids = torch.tensor([tokens])
    options = {"cache": model(ids[:, :cached]).cache} if cached else {}
    began = time.perf_counter()
    model.generate(ids, attention_mask=torch.ones_like(ids), max_new_tokens=1, **options)
    return 1000 * (time.perf_counter() - began)


def play(service: Service, stock: Any, turns: int, samples: int) -> tuple[dict[str, Times], int]:
    """Each handler's times, and the turn of the first eviction."""
    times: dict[str, Times] = {LONGPLAY: {}, REREAD: {}, PREFIX: {}}
    messages: list[dict[str, str]] = []
    full = start = 0
    for turn, line in zip(range(turns), user_lines(), strict=False):
        messages.append({"role": "user", "content": line})
        body = {
            "inputs": {"messages": messages},
            "parameters": {"seed": turn, "max_new_tokens": 24},
        }
        (reply,) = service.answer(body)
        times[LONGPLAY][turn] = reply["usage"]["first_token_ms"]
        plan = service.prepare(parse_request(body)).plan
        evicted, start = plan.start > start, plan.start
        full = full or turn * evicted
        if full and turn % (turns // samples) == 0:
            times[REREAD][turn] = stock_ms(stock, plan.tokens)
        if evicted and len(times[PREFIX]) < len(times[REREAD]):
            times[PREFIX][turn] = stock_ms(stock, plan.tokens, len(plan.spans[0].tokens))
        messages.append({"role": "assistant", "content": reply["generated_text"]})
    return times, full


def plot(times: dict[str, Times], path: Path) -> None:
    figure = Figure(figsize=(7.5, 3.8), layout="constrained")
    axes = figure.subplots()
    for (name, by_turn), style in zip(times.items(), (".", "ks", "^"), strict=True):
        axes.plot(list(by_turn), list(by_turn.values()), style, markersize=4, label=name)
    axes.set(xlabel="turn", ylabel="time to first token (ms)", yscale="log")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize=9)
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--turns", type=int, default=300)
    parser.add_argument("--samples", type=int, default=8)
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()

    service = Service.load(bundled_root(), model=args.model, window=2048)
    stock = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
    stock_ms(stock, range(100, 200))
    times, full = play(service, stock, args.turns, args.samples)
    print(f"The window is full from turn {full}.")
    for name, by_turn in times.items():
        later = [ms for turn, ms in by_turn.items() if turn >= full]
        print(f"{name}: median {median(later):.0f} ms, slowest {max(later):.0f}, of {len(later)}")
    if args.plot:
        plot(times, args.plot)


if __name__ == "__main__":
    main()
