"""What rounding changes in a model's predictions of a book, before and after many evictions."""

import math
from collections.abc import Iterator, Sequence
from typing import Protocol

import torch
from torch import Tensor
from transformers import AutoTokenizer

from benchmarks.speed.gguf_files import gguf_file
from benchmarks.speed.llama import LlamaCpp
from benchmarks.speed.models import parser_for, stored_model
from benchmarks.speed.table import print_table
from streaming.engine.hub import locate
from streaming.engine.loading import load_engine
from streaming.engine.runners.base import ModelRunner
from streaming.engine.runners.network import read_network
from streaming.engine.runners.reference import TransformersRunner
from streaming.settings import Settings

WINDOW, SINKS, CHUNK = 1024, 4, 128


class Reader(Protocol):
    def logits(self, tokens: Sequence[int]) -> Tensor: ...

    def evict(self, start: int, count: int) -> None: ...


class RunnerReader:
    def __init__(self, runner: ModelRunner) -> None:
        self._runner, self._cache = runner, runner.new_cache(WINDOW)

    def logits(self, tokens: Sequence[int]) -> Tensor:
        return self._runner.forward_one(self._cache, tokens, range(len(tokens)))

    def evict(self, start: int, count: int) -> None:
        self._cache.keep([range(start), range(start + count, self._cache.length)])


def read_book(reader: Reader, tokens: Sequence[int]) -> Iterator[Tensor]:
    for start in range(0, len(tokens), CHUNK):
        if start >= WINDOW:
            reader.evict(SINKS, CHUNK)
        yield reader.logits(tokens[start : start + CHUNK]).log_softmax(1)


def score(got: Tensor, wanted: Tensor, targets: Tensor) -> Tensor:
    """[tokens, 3] from log-probabilities: loss, KL divergence, and the same first choice."""
    loss = -got.gather(1, targets[:, None])[:, 0]
    divergence = (wanted.exp() * (wanted - got)).sum(1)
    return torch.stack([loss, divergence, (got.argmax(1) == wanted.argmax(1)).float()], dim=1)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--tokens", type=int, default=4096)
    parser.add_argument("--quantize", nargs="*", default=["int4", "int8"])
    parser.add_argument("--peers", nargs="*", default=["Q4_K_M", "Q4_0"])
    arguments = parser.parse_args()

    model, book = stored_model(arguments.model), arguments.book.read_text(encoding="utf-8")
    tokenizer = AutoTokenizer.from_pretrained(locate(arguments.model))
    tokens = tokenizer(book, truncation=True, max_length=arguments.tokens + 1).input_ids
    reference = RunnerReader(TransformersRunner(model, read_network(model, WINDOW).rotary))
    wanted, targets = list(read_book(reference, tokens[:-1])), torch.tensor(tokens[1:]).split(CHUNK)

    def row(name: str, predictions: Iterator[Tensor]) -> list[str]:
        figures = torch.cat(list(map(score, predictions, wanted, targets))).double()
        cells = [name]
        for part in (figures[:WINDOW], figures[WINDOW:]):
            loss, divergence, _ = part.mean(0).tolist()
            cells += [f"{math.exp(loss):.3f}", f"{divergence:.4f}"]
        return [*cells, f"{figures[:, 2].mean():.1%}"]

    def rows() -> Iterator[list[str]]:
        yield row("float32", iter(wanted))
        for quantize in arguments.quantize:
            runner = load_engine(Settings(model=arguments.model, quantize=quantize)).runner
            yield row(f"Longplay {quantize}", read_book(RunnerReader(runner), tokens[:-1]))
        for kind in arguments.peers:
            peer = LlamaCpp(gguf_file(model, kind, arguments.folder), tokens, WINDOW, flash=True)
            yield row(f"llama.cpp {kind}", read_book(peer, tokens[:-1]))
            peer.close()

    evictions = math.ceil((len(tokens) - 1 - WINDOW) / CHUNK)
    print(f"{arguments.model}, {len(tokens) - 1:,} tokens, {evictions} evictions\n")
    titles = ["Perplexity, first window", "KL", "Perplexity, evicting", "KL", "Same first choice"]
    print_table(["", *titles], rows())


if __name__ == "__main__":
    main()
