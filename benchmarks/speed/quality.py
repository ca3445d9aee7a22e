"""What the tuned steps change in a model's predictions of a book, through several evictions."""

import argparse
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.speed.table import print_table
from streaming.engine.checks import check_model
from streaming.engine.runners.base import ModelRunner
from streaming.engine.runners.choice import choose_runner
from streaming.engine.runners.reference import TransformersRunner
from streaming.settings import DEFAULT_MODELS

WINDOW, SINKS, CHUNK = 1024, 4, 256
MODES = ("off", "exact", "auto")


def read_book(runner: ModelRunner, tokens: Sequence[int]) -> Iterator[Tensor]:
    cache = runner.new_cache(WINDOW)
    for start in range(0, len(tokens), CHUNK):
        chunk = tokens[start : start + CHUNK]
        if cache.length + len(chunk) > WINDOW:
            cache.keep([range(SINKS), range(SINKS + CHUNK, cache.length)])
        yield runner.forward_one(cache, chunk, range(len(chunk)))


def score(logits: Tensor, reference: Tensor, targets: Tensor) -> Tensor:
    """[tokens, 4]: loss, divergence from the reference, the same first choice, logit error."""
    got, wanted = logits.log_softmax(1), reference.log_softmax(1)
    figures = [
        -got.gather(1, targets[:, None])[:, 0],
        (wanted.exp() * (wanted - got)).sum(1),
        (got.argmax(1) == wanted.argmax(1)).float(),
        (logits - reference).abs().amax(1),
    ]
    return torch.stack(figures, dim=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODELS["cpu"])
    parser.add_argument("--tokens", type=int, default=4096)
    arguments = parser.parse_args()

    tokenizer = AutoTokenizer.from_pretrained(arguments.model)
    reference = TransformersRunner(
        AutoModelForCausalLM.from_pretrained(arguments.model, dtype=torch.float32)
    )
    reference = TransformersRunner(reference.model, check_model(reference, tokenizer, WINDOW))
    book = arguments.book.read_text(encoding="utf-8")
    tokens = tokenizer(book, truncation=True, max_length=arguments.tokens + 1).input_ids
    steps = [choose_runner(reference, WINDOW, mode) for mode in MODES]
    readers = [read_book(runner, tokens[:-1]) for runner in steps]
    chunks = [
        torch.stack([score(each, logits[0], targets) for each in logits])
        for targets, *logits in zip(torch.tensor(tokens[1:]).split(CHUNK), *readers, strict=True)
    ]
    scores = torch.cat(chunks, dim=1).double()  # [modes, tokens, 4]

    rows = []
    for mode, runner, figures in zip(MODES, steps, scores, strict=True):
        loss, divergence, same, _ = figures.mean(0).tolist()
        change = math.expm1(loss - scores[0, :, 0].mean())
        cells = [f"{math.exp(loss):.3f} ({change:+.2%})", f"{abs(divergence):.5f}", f"{same:.1%}"]
        rows.append([mode, type(runner).__name__, *cells, f"{figures[:, 3].max():.1e}"])
    print(f"{arguments.model}, {len(tokens) - 1:,} tokens, window {WINDOW:,}\n")
    print_table(["fast", "Step", "Perplexity", "KL", "Same first choice", "Worst logit"], rows)


if __name__ == "__main__":
    main()
