"""Peak resident memory of the handler and of a stock float32 one, each in a new process (Linux)."""

import argparse
import multiprocessing
import os
import resource
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from benchmarks.speed.table import print_table

MESSAGE_CHARACTERS, NEW_TOKENS = 300, 8

Messages = list[dict[str, str]]
Footprint = tuple[int, int]  # The peak, and what is held after the reply.


def _footprint() -> Footprint:
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak, psutil.Process().memory_info().rss


def longplay(name: str, messages: Messages) -> tuple[Footprint, int]:
    """Default settings, so the chat's older turns go through recall and its embedder."""
    from handler import EndpointHandler  # Here, so that the stock process loads none of it.

    os.environ["LONGPLAY_MODEL"] = name
    handler = EndpointHandler()
    body = {"inputs": {"messages": messages}, "parameters": {"max_new_tokens": NEW_TOKENS}}
    [reply] = handler(body)
    return _footprint(), reply["usage"]["context_tokens"]


def stock(name: str, messages: Messages, context: int) -> Footprint:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    tokenizer: Any = AutoTokenizer.from_pretrained(name)
    prompt = tokenizer.apply_chat_template(
        messages, add_generation_prompt=True, return_tensors="pt"
    )
    model.generate(prompt["input_ids"][:, -context:], max_new_tokens=NEW_TOKENS, do_sample=True)
    return _footprint()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    arguments = parser.parse_args()
    book = arguments.book.read_text(encoding="utf-8")
    messages = [
        {
            "role": ("user", "assistant")[index % 2],
            "content": book[index * MESSAGE_CHARACTERS :][:MESSAGE_CHARACTERS],
        }
        for index in range(61)
    ]
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        ours, context = pool.submit(longplay, arguments.model, messages).result()
        theirs = pool.submit(stock, arguments.model, messages, context).result()
    print(f"{arguments.model}, a prompt of {context:,} tokens\n")
    print_table(
        ["MB", "Longplay", "Stock", "Ratio"],
        [
            [title, f"{mine / 1e6:,.0f}", f"{other / 1e6:,.0f}", f"{mine / other:.2f}"]
            for title, mine, other in zip(("Peak", "After the reply"), ours, theirs, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
