"""A chat of 100 turns as the page plays it, and how much the character repeats itself there.

python -m benchmarks.play.chat [--ways default "no penalty"] [--show]

"Repeated" is the share of the replies' four-word runs that the character has said before.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import mean

from benchmarks.play.common import CASES, Json, card, cases, options, share
from benchmarks.play.role import speaks_for
from streaming.home import bundled_root
from streaming.service.service import Service

WAYS: dict[str, Json] = {
    "default": {},
    "no penalty": {"dry_multiplier": 0},
    "DRY and repetition 1.1": {"repetition_penalty": 1.1},
}


def play(service: Service, case: Json, lines: list[str], parameters: Json) -> tuple[list[str], str]:
    """The replies, and the last summary."""
    inputs: Json = {"character": card(case["card"]), "user": {"name": case["user"]}}
    messages = [{"role": "assistant", "content": case["card"]["first_mes"]}]
    for turn, line in enumerate(lines):
        messages.append({"role": "user", "content": line})
        body = {
            "inputs": inputs | {"messages": messages},
            "parameters": parameters | {"seed": turn},
        }
        (reply,) = service.answer(body)
        messages.append({"role": "assistant", "content": reply["generated_text"]})
        if reply["summary_due"]:
            asked = inputs | {"messages": messages, "actions": ["summarize"]}
            inputs["summary"] = service.answer({"inputs": asked})[0]["summary"]
    replies = [message["content"] for message in messages[2::2]]
    return replies, inputs.get("summary", {}).get("text", "")


def repeated(replies: list[str]) -> float:
    said: set[tuple[str, ...]] = set()
    marks = []
    for reply in replies:
        words = re.findall(r"[\w']+", reply.lower())
        for run in zip(words, words[1:], words[2:], words[3:], strict=False):
            marks.append(run in said)
            said.add(run)
    return mean(marks)


def main() -> None:
    given = options(__doc__, WAYS).parse_args()
    service = Service.load(bundled_root(), model=given.model, tracker="chat")
    case = cases(f"role_{given.split}")[0]
    lines = (CASES / "lines.txt").read_text(encoding="utf-8").splitlines()[:: given.every]
    shared = {"max_new_tokens": given.tokens, "finish_sentence": True}
    with ThreadPoolExecutor(len(given.ways)) as threads:
        chats = threads.map(
            partial(play, service, case, lines), [shared | WAYS[w] for w in given.ways]
        )
    for way, (replies, summary) in zip(given.ways, chats, strict=True):
        if given.show:
            print(*map("{}\n  {!r}".format, lines, replies), f"Summary: {summary}", sep="\n")
        speaks = share([speaks_for(case["user"], reply) for reply in replies])
        print(f"{way}: {repeated(replies):.1%} repeated; speaks for the user in {speaks}\n")


if __name__ == "__main__":
    main()
