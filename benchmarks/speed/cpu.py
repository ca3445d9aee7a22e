"""Longplay, stock `generate` and llama.cpp on one model, with the same threads and depths."""

import tempfile
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.speed.contenders import Job, Longplay, Peer, Stock, Understudy
from benchmarks.speed.llama import llama_peers
from benchmarks.speed.race import (
    DEPTH,
    LONGPLAY,
    STOCK,
    Results,
    copy_bandwidth,
    describe,
    medians,
    race,
)
from benchmarks.speed.table import print_table
from streaming.engine.loading import build_engine
from streaming.settings import Settings


def compare(name: str, book: Path, rounds: int) -> None:
    print(f"{name}, {torch.get_num_threads()} threads, torch {torch.__version__}")
    print(f"Memory: {copy_bandwidth('cpu') / 1e9:.1f} GB/s copying")
    tokenizer = AutoTokenizer.from_pretrained(name)
    engine = build_engine(_load(name), tokenizer, Settings())
    print(f"Step: {type(engine.runner).__name__}")
    text = engine.vocabulary.encode(book.read_text(encoding="utf-8")[:100_000])
    longplay, model = Longplay(engine, text), _load(name)
    exact = Understudy(build_engine(model, tokenizer, Settings(fast="exact")), text)

    with tempfile.TemporaryDirectory() as folder:
        llamas = llama_peers(model, text, engine.window, Path(folder))
        peers: dict[str, Peer] = {"Longplay, exact": exact, STOCK: Stock(model, text), **llamas}
        for peer in peers.values():
            peer.run(Job(0, 8, 2))
        longplay.fill(0)
        long = race(lambda: longplay.run(300, 1, keep=True), peers, 3)  # These fill the caches too.
        longplay.fill(DEPTH - 40)
        short = race(lambda: longplay.run(40, 25), peers, rounds)
        longplay.fill(engine.window)
        longplay.run(40, 60, keep=True)
        turns = race(lambda: longplay.run(40, 60, keep=True), llamas, rounds)
    _report(long, short, turns)


def _load(name: str) -> torch.nn.Module:
    model: torch.nn.Module = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    return model


def _report(long: Results, short: Results, turns: Results) -> None:
    print(f"Decode and short read: {describe(short)}")
    print(f"Long read: {describe(long)}")
    print(f"Turn: {describe(turns)}; slowest {max(t.total for t in turns[LONGPLAY]):.2f} s\n")
    rates = {
        "Decode, tokens/s": medians(short, "decode_rate"),
        "Short read, tokens/s": medians(short, "read_rate"),
        "Long read, tokens/s": medians(long, "read_rate"),
    }
    seconds = medians(turns, "total")
    rows = []
    for name in short:
        cells = [(f"{rate[name]:.1f}", rate[LONGPLAY] / rate[name]) for rate in rates.values()]
        if name in seconds:
            cells.append((f"{seconds[name]:.2f}", seconds[name] / seconds[LONGPLAY]))
        shown = [cell if name == LONGPLAY else f"{cell} ({lead:.2f}×)" for cell, lead in cells]
        rows.append([name, *shown, *[""] * (name not in seconds)])
    print_table(["", *rates, "Turn, s"], rows)
