"""Time Longplay beside stock `generate` and llama.cpp, or with --gpu on random weights."""

import argparse
from pathlib import Path

import torch

from benchmarks.speed import gpu
from benchmarks.speed.synthetic import SHAPES
from streaming.settings import DEFAULT_MODELS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("book", nargs="?", type=Path, help="a long plain text, for the CPU")
    mode.add_argument("--gpu", nargs="*", choices=SHAPES, help="default: the first two shapes")
    parser.add_argument("--model", default=DEFAULT_MODELS["cpu"])
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if arguments.book is None:
        if not torch.cuda.is_available():
            parser.error("--gpu needs a CUDA device, and a build of torch for it")
        gpu.compare(arguments.gpu or list(SHAPES)[:2], arguments.rounds)
    else:
        from benchmarks.speed import cpu  # Needs the `llama` extra.

        cpu.compare(arguments.model, arguments.book, arguments.rounds)


if __name__ == "__main__":
    main()
