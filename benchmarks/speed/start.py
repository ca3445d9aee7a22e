"""Time to be ready, and peak memory to the first reply, each in a new process (Linux)."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from huggingface_hub.constants import HF_HOME

from benchmarks.speed.table import print_table

ROOT = Path(__file__).parents[2]
MESSAGE_CHARACTERS, MESSAGES = 300, 61  # Enough for recall and its embedder to take part.

# It uses only the handler, so that it can run in a checkout of any release.
PROGRAM = """
import json, resource, sys, time
began = time.perf_counter()
from handler import EndpointHandler
handler = EndpointHandler()
ready = time.perf_counter() - began
handler(json.load(sys.stdin))
print(json.dumps([ready, 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss]))
"""


def start(checkout: Path, messages: list[dict[str, str]], **variables: str) -> list[float]:
    body = {"inputs": {"messages": messages}, "parameters": {"max_new_tokens": 8}}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        cwd=checkout,
        env=os.environ | variables,
        input=json.dumps(body).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return list(json.loads(done.stdout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--model", default="", help="in place of the default")
    parser.add_argument("--beside", type=Path, help="a checkout of another release")
    options = parser.parse_args()
    book = options.book.read_text(encoding="utf-8")
    messages = [
        {
            "role": ("user", "assistant")[index % 2],
            "content": book[index * MESSAGE_CHARACTERS :][:MESSAGE_CHARACTERS],
        }
        for index in range(MESSAGES)
    ]
    with tempfile.TemporaryDirectory() as cache:
        variables = {"LONGPLAY_MODEL": options.model, "HF_HOME": HF_HOME, "XDG_CACHE_HOME": cache}
        results = {"First start": start(ROOT, messages, **variables)}
        later = [start(ROOT, messages[-1:], **variables) for _ in range(2)]
        later.append(start(ROOT, messages, **variables))
        results["Later start"] = [median(ready for ready, _ in later), later[-1][1]]
        if options.beside:
            results[str(options.beside)] = start(options.beside, messages, **variables)
    rows = ([name, f"{ready:.1f}", f"{peak / 1e9:.2f}"] for name, (ready, peak) in results.items())
    print_table(["", "Ready in, s", "Peak, GB"], rows)


if __name__ == "__main__":
    main()
