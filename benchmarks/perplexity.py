"""Perplexity over a book far longer than the model was trained on, under four cache policies.

python -m benchmarks.perplexity BOOK.txt --plot docs/images/perplexity.png
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

import torch
from matplotlib.figure import Figure
from torch.nn.functional import cross_entropy

from streaming.engine.cache import StreamingCache
from streaming.engine.loading import Engine, load_engine
from streaming.engine.rotary import Layout, Rotary
from streaming.settings import Settings

SINKS = 4
REREAD = "read the window again"


def losses(
    engine: Engine, book: Sequence[int], stride: int, sinks: int, rotary: Rotary | None
) -> Iterator[float]:
    """The mean loss of each stride. With no `rotary`, the kept tokens are read again."""
    cache = cast(StreamingCache, engine.runner.new_cache(engine.window))
    cache.rotary = rotary
    for begin in range(0, len(book) - stride, stride):
        if cache.length + stride > engine.window:
            kept = cache.length - sinks - stride
            if rotary is None:
                cache.truncate(sinks)
                engine.runner.forward_one(cache, book[begin - kept : begin], rows=())
            else:
                cache.keep([range(sinks), range(sinks + stride, cache.length)])
        logits = engine.runner.forward_one(cache, book[begin : begin + stride], rows=range(stride))
        targets = torch.tensor(book[begin + 1 : begin + stride + 1], device=logits.device)
        yield cross_entropy(logits, targets).item()


def plot(results: dict[str, torch.Tensor], stride: int, path: Path) -> None:
    figure = Figure(figsize=(7.5, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, loss in results.items():
        smooth = loss.unfold(0, 8, 1).mean(1).exp()
        style = "k--" if name == REREAD else "-"
        axes.plot((torch.arange(len(smooth)) + 8) * stride, smooth, style, label=name)
    axes.set(xlabel="tokens read", ylabel=f"perplexity of the last {8 * stride:,}", yscale="log")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False, fontsize=9)
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--tokens", type=int, default=30_208)
    parser.add_argument("--window", type=int, default=1024)
    parser.add_argument("--stride", type=int, default=256)
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()

    engine = load_engine(Settings(model=args.model, window=args.window, fast="exact"))
    book = engine.vocabulary.encode(args.book.read_text("utf-8-sig"))[: args.tokens + 1]
    rotary = cast(StreamingCache, engine.runner.new_cache(1)).rotary
    assert rotary is not None
    unrotated = Rotary([Layout(torch.zeros(0, device=engine.device))] * len(rotary.layouts))
    policies = {
        "Longplay": (SINKS, rotary),
        "no sinks": (0, rotary),
        "no re-rotation": (SINKS, unrotated),
        REREAD: (SINKS, None),
    }
    results = {}
    for name, (sinks, rotary) in policies.items():
        results[name] = torch.tensor(list(losses(engine, book, args.stride, sinks, rotary)))
        print(f"{name}: {results[name].mean().exp():.2f}", flush=True)
    if args.plot:
        plot(results, args.stride, args.plot)


if __name__ == "__main__":
    main()
