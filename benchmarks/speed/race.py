"""Running contenders in turn on the same jobs, and measuring the machine that they run on."""

import time
import timeit
from collections.abc import Callable, Mapping
from statistics import median

import numpy as np
import torch

from benchmarks.speed.contenders import Peer, Timing

LONGPLAY = "Longplay"

Results = dict[str, list[Timing]]


def race(longplay: Callable[[], Timing], peers: Mapping[str, Peer], rounds: int) -> Results:
    """In each round Longplay goes first, and the peers get the token counts that it reports.

    Taking turns spreads the machine's slow moments over all of them.
    """
    results: Results = {name: [] for name in (LONGPLAY, *peers)}
    for _ in range(rounds):
        timing = longplay()
        results[LONGPLAY].append(timing)
        for name, peer in peers.items():
            results[name].append(peer.run(timing.job))
    return results


def medians(results: Results, figure: str) -> dict[str, float]:
    return {name: median(getattr(t, figure) for t in timings) for name, timings in results.items()}


def describe(results: Results) -> str:
    jobs = [timing.job for timing in results[LONGPLAY]]
    depth, read = median(job.depth for job in jobs), median(job.read for job in jobs)
    return f"{depth:,.0f} tokens cached, {read:.0f} in, {jobs[0].write} out, {len(jobs)} rounds"


def copy_bandwidth(device: str, size: int = 2**29, repeats: int = 4) -> float:
    """Bytes a second, reads and writes both counted: the best of five trials."""
    # NumPy asks for huge pages, as the CPU runner does.
    source, target = torch.from_numpy(np.ones((2, size // 4), np.float32)).to(device)
    seconds = []
    for _ in range(5):
        began = time.perf_counter()
        for _ in range(repeats):
            target.copy_(source)
        float(target[0])  # Waits for the device.
        seconds.append(time.perf_counter() - began)
    return 2 * size * repeats / min(seconds)


def read_bandwidth(size: int = 2**30) -> float:
    """Bytes a second that the CPU's threads can sum: the best of ten trials."""
    numbers = torch.from_numpy(np.ones(size // 4, np.float32))
    return size / min(timeit.repeat(numbers.sum, number=1, repeat=10))
