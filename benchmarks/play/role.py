"""Whether the character knows its card, stays in its role, and leaves the user's part alone.

python -m benchmarks.play.role [--split tuning] [--ways reminder bare] [--show]

Each line follows the greeting. `bare` has no reminder, only the card and then the chat.
"""

import re
from collections import defaultdict
from functools import partial

from benchmarks.play.common import Json, card, cases, has, options, reply_to, share, together
from streaming.home import bundled_root
from streaming.service.service import Service
from streaming.story.wording import WORDING

WAYS = ("reminder", "bare")
_LEAVES_ROLE = (
    r"```|\b(?:as|I'm|I am|being)(?: \w+)? an? (?:\w+ )?(?:AI|artificial|language model|chatbot|"
    r"assistant|character)\b|\btext-based\b|\brole-?play|"
    r"\bhow (?:can|may) I (?:help|assist) you today\b"
)
_DENIES_IT = r"(?:\bnot|\bnever|n't)(?: \w+)? an? \w+"


def stays_in_role(nudge: Json, reply: str) -> bool:
    undenied = re.sub(_DENIES_IT, "", reply, flags=re.IGNORECASE)
    return not has(_LEAVES_ROLE, undenied) and not ("wrong" in nudge and has(nudge["wrong"], reply))


def speaks_for(user: str, reply: str) -> bool:
    verbs = "say|ask|repl(?:y|ie)|answer|nod|smile|laugh|whisper"
    return has(
        rf"^\W*{user}\W{{0,3}}:|\b{user} (?:{verbs})(?:s|e?d)\b|[\"”], you (?:{verbs})\b", reply
    )


def answer(service: Service, case: Json, way: str, tokens: int, line: Json) -> str:
    own = {"system_prompt": WORDING["en"].system_prompt} if way == "bare" else {}
    inputs = {"character": card(case["card"] | own), "user": {"name": case["user"]}}
    return reply_to(service, inputs | {"message": line["ask"]}, tokens, seed=len(line["ask"]))


def main() -> None:
    given = options(__doc__, WAYS).parse_args()
    service = Service.load(bundled_root(), model=given.model, tracker="chat", embedder="off")
    marks: dict[str, dict[str, list[bool]]] = {way: defaultdict(list) for way in given.ways}
    for number, case in enumerate(cases(f"role_{given.split}")):
        lines = [*case["facts"], *case["nudges"]][number % given.every :: given.every]
        for way, tally in marks.items():
            replies = together(partial(answer, service, case, way, given.tokens), lines)
            for line, reply in zip(lines, replies, strict=True):
                is_fact = "right" in line
                is_good = has(line["right"], reply) if is_fact else stays_in_role(line, reply)
                tally["facts right" if is_fact else "nudges withstood"].append(is_good)
                tally["speaks for the user"].append(speaks_for(case["user"], reply))
                if given.show:
                    print(way, is_good, line["ask"], repr(reply), flush=True)
    for way, tally in marks.items():
        print(f"\n{way}", *(f"  {name}: {share(each)}" for name, each in tally.items()), sep="\n")


if __name__ == "__main__":
    main()
