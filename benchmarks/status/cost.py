"""The time of a five-field update beside that of a 40-token reply, in one chat.

python -m benchmarks.status.cost

Each turn asks for the reply and then for the status of that same exchange. The update is set
against the whole reply, and against its decoding alone, without reading the user's line and notes.
"""

import argparse
from statistics import median

from benchmarks.status.stories import MODEL, load_stories
from streaming.home import bundled_root
from streaming.service.service import Service
from streaming.transcript import Message

REPLY_TOKENS = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=MODEL)
    options = parser.parse_args()

    service = Service.load(bundled_root(), model=options.model, embedder="off")
    lines = [story.messages[0] for story in load_stories("tuning") if story.source == "inn"]
    messages: list[Message] = []
    replies, decodings, updates = [], [], []
    for seed, line in enumerate(lines):
        parameters = {"seed": seed, "max_new_tokens": REPLY_TOKENS}
        body = {"inputs": {"messages": [*messages, line]}, "parameters": parameters}
        (reply,) = service.answer(body)
        messages += [line, Message(role="assistant", content=reply["generated_text"])]
        (update,) = service.answer({"inputs": {"messages": messages, "actions": ["status"]}})
        usage = reply["usage"]
        if seed == 0:
            print(f"first update, which reads the examples: {update['usage']['total_ms']:.0f} ms")
        elif usage["generated_tokens"] == REPLY_TOKENS:  # A shorter reply is quicker to judge.
            replies.append(usage["total_ms"])
            decodings.append(usage["total_ms"] - usage["first_token_ms"])
            updates.append(update["usage"]["total_ms"])
    print(f"{len(replies)} turns, {len(update['status'])} fields")
    print(f"update: median {median(updates):.0f} ms, slowest {max(updates):.0f} ms")
    for name, times in (("whole reply", replies), ("decoding alone", decodings)):
        ratio = median(updates) / median(times)
        print(f"{name}: median {median(times):.0f} ms; the update takes {ratio:.2f} of that")


if __name__ == "__main__":
    main()
