"""How much the character repeats itself over a long chat, under each kind of penalty.

python -m benchmarks.repetition

"Repeated" is the share of a reply's four-word runs that the character has said before. The mean
log-probability of the sampled tokens shows how far a penalty pushes the model from its own text.
"""

import argparse
import re
from itertools import islice
from statistics import mean
from typing import Any

from benchmarks.talk import user_lines
from streaming.home import bundled_root
from streaming.service.service import Service

_NONE = {"dry_multiplier": 0, "repetition_penalty": 1, "frequency_penalty": 0}
CHOICES: dict[str, dict[str, Any]] = {
    "no penalty": _NONE,
    "repetition 1.1": _NONE | {"repetition_penalty": 1.1},
    "frequency 0.3": _NONE | {"frequency_penalty": 0.3},
    "DRY 0.8": _NONE | {"dry_multiplier": 0.8},
    "DRY 0.8 and repetition 1.1": _NONE | {"dry_multiplier": 0.8, "repetition_penalty": 1.1},
}


def play(service: Service, parameters: dict[str, Any], turns: int) -> tuple[float, float]:
    messages: list[dict[str, str]] = []
    said: set[tuple[str, ...]] = set()
    repeated, logprobs = [], []
    for turn, line in enumerate(islice(user_lines(), turns)):
        messages.append({"role": "user", "content": line})
        options = parameters | {"seed": turn, "max_new_tokens": 40, "details": True}
        (reply,) = service.answer({"inputs": {"messages": messages}, "parameters": options})
        messages.append({"role": "assistant", "content": reply["generated_text"]})
        logprobs += [token["logprob"] for token in reply["details"]["tokens"]]
        words = re.findall(r"[\w']+", reply["generated_text"].lower())
        for run in zip(words, words[1:], words[2:], words[3:], strict=False):
            repeated.append(run in said)
            said.add(run)
    return mean(repeated), mean(logprobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--turns", type=int, default=30)
    args = parser.parse_args()
    service = Service.load(bundled_root(), model=args.model, recall_tokens=0)
    for name, parameters in CHOICES.items():
        repeated, logprob = play(service, parameters, args.turns)
        print(f"{name}: {repeated:.1%} repeated, mean log-probability {logprob:.2f}", flush=True)


if __name__ == "__main__":
    main()
