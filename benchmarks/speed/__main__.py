"""Time Longplay on CUDA beside stock `generate`, on random weights. For a CPU, see `cpu.py`."""

import argparse

import torch

from benchmarks.speed import gpu
from benchmarks.speed.synthetic import SHAPES


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--gpu", nargs="*", choices=SHAPES, help="default: the first two shapes")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        parser.error("this needs a CUDA device, and a build of torch for it")
    gpu.compare(arguments.gpu or list(SHAPES)[:2], arguments.rounds)


if __name__ == "__main__":
    main()
