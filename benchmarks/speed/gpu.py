"""Decoding on CUDA against stock `generate` and the card's copy bandwidth, with no network."""

import gc
from collections.abc import Sequence
from typing import Any

import torch

from benchmarks.speed.contenders import Job, Longplay, Stock
from benchmarks.speed.race import DEPTH, LONGPLAY, STOCK, copy_bandwidth, medians, race
from benchmarks.speed.synthetic import made_up_text, made_up_tokenizer, random_model
from benchmarks.speed.table import print_table
from streaming.engine.loading import Engine, build_engine
from streaming.settings import Settings

HEADER = ("Shape", "Step", "Tokens/s", "Stock tokens/s", "Ratio", "Share of copy bandwidth")


def compare(shapes: Sequence[str], rounds: int, device: str = "cuda") -> None:
    copy = copy_bandwidth(device, 2**31 if device == "cuda" else 2**24)
    card = torch.cuda.get_device_name() if device == "cuda" else device
    print(f"{card}, torch {torch.__version__}: {copy / 1e9:.0f} GB/s copying\n")
    print_table(HEADER, [])
    for shape in shapes:
        print("| " + " | ".join(_measure(shape, rounds, device, copy)) + " |", flush=True)
        gc.collect()
        torch.cuda.empty_cache()


def _measure(shape: str, rounds: int, device: str, copy: float) -> list[str]:
    model = random_model(shape, device, torch.float16)
    engine = build_engine(model, made_up_tokenizer(model.config.vocab_size), Settings())
    text = engine.vocabulary.encode(made_up_text(20_000))
    longplay, stock = Longplay(engine, text), Stock(model, text)
    longplay.fill(DEPTH - 40)
    stock.run(longplay.run(40, 100).job)  # Records the graphs, and warms both up.
    results = race(lambda: longplay.run(40, 100), {STOCK: stock}, rounds)
    rates = medians(results, "decode_rate")
    moved = _bytes_per_token(model, engine, results[LONGPLAY][0].job)
    return [
        shape,
        type(engine.runner).__name__,
        f"{rates[LONGPLAY]:.1f}",
        f"{rates[STOCK]:.1f}",
        f"{rates[LONGPLAY] / rates[STOCK]:.2f}",
        f"{rates[LONGPLAY] * moved / copy:.1%}",
    ]


def _bytes_per_token(model: Any, engine: Engine, job: Job) -> int:
    """What a token must read: the layers, the output matrix and the cache, but no embeddings."""
    weights = [*model.model.layers.parameters(), model.lm_head.weight]
    cached = job.depth + job.read + job.write // 2
    return (
        sum(int(weight.nbytes) for weight in weights) + cached * engine.runner.new_cache(1).nbytes
    )
