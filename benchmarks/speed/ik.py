"""ik_llama.cpp as a peer, timed by its own `llama-bench`, which spends nothing on sampling."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import torch

from benchmarks.speed.contenders import Job, Timing


@dataclass(frozen=True)
class IkLlama:
    program: Path
    file: Path
    cache: str  # The type of its keys and values, such as f16 or q8_0.

    def run(self, job: Job) -> Timing:
        """It times a read into an empty cache, or else decoding after a read that is not timed."""
        if job.write == 1:
            seconds = self._seconds("-p", str(job.read))
            return Timing(job, seconds, seconds)
        seconds = self._seconds("-p", "0", "-gp", f"{job.depth + job.read},{job.write - 1}")
        return Timing(job, 0, seconds)

    def _seconds(self, *test: str) -> float:
        # Weights repacked and on huge pages, with flash attention.
        tuning = ["-rtr", "1", "-thp", "1", "-fa", "1", "-ctk", self.cache, "-ctv", self.cache]
        common = ["-m", str(self.file), "-t", str(torch.get_num_threads()), "-n", "0", "-r", "1"]
        command = [str(self.program), *common, *tuning, *test, "-o", "json"]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        [result] = json.loads(output[output.index("[\n") :])
        return float(result["avg_ns"]) / 1e9
