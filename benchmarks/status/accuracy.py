"""How often the panel moves rightly and holds, beside plain masked decoding.

python -m benchmarks.status.accuracy [--half tuning] [--methods longplay plain after-reply]
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from queue import SimpleQueue

from benchmarks.status.stories import MODEL, Story, load_stories
from streaming.context.vocabulary import Tokens
from streaming.engine.fields import PanelProcessor
from streaming.engine.reader import Reader
from streaming.home import bundled_root
from streaming.service.request import parse_request
from streaming.service.service import Service
from streaming.story.characters import Character
from streaming.story.status import Panel, Value

Status = Mapping[str, Value]


def character_of(service: Service, story: Story) -> Character:
    request = parse_request({"inputs": story.inputs(story.messages, "status")})
    return service.prepare(request).character


def longplay(service: Service, story: Story) -> Status:
    status: Status = service.answer({"inputs": story.inputs(story.messages, "status")})[0]["status"]
    return status


def after_reply(service: Service, story: Story) -> Status:
    """The model writes the reply itself, with the old values in view."""
    inputs = story.inputs(story.messages[:1], "reply", "status")
    body = {"inputs": inputs, "parameters": {"seed": 0, "max_new_tokens": 40}}
    status: Status = service.answer(body)[0]["status"]
    return status


def plain(service: Service, story: Story) -> Status:
    """Show the chat and the old panel, then decode the new one greedily under its mask."""
    engine, character = service.engine, character_of(service, story)
    chat, encode = engine.format, engine.vocabulary.encode
    line, reply = (message["content"] for message in story.messages)
    request = character.panel.note(story.before, "en") + "\n\nUpdate it for what just happened."
    prompt = (
        *(*chat.opening, *encode(story.card["data"]["description"]), *chat.after_sink),
        *(*encode(line), *chat.to_character, *encode(reply), *chat.to_user),
        *(*encode(request), *chat.direct_cue),
    )
    processor = PanelProcessor(engine.vocabulary, character.panel)
    reader = Reader(engine, engine.runner.new_cache(512))
    outcome: SimpleQueue[Tokens | BaseException] = SimpleQueue()
    with service.loop.submit(reader.write(prompt, processor.matcher()), outcome.put):
        if isinstance(written := outcome.get(), BaseException):
            raise written
    return processor.parse(written)


METHODS: dict[str, Callable[[Service, Story], Status]] = {
    "longplay": longplay,
    "plain": plain,
    "after-reply": after_reply,
}


def marks(story: Story, panel: Panel, status: Status) -> Iterator[tuple[str, bool]]:
    """Each row of the table that a result counts towards, and whether it is right."""
    for field in panel.fields:
        value, wanted = status[field.name], story.after.get(field.name)
        yield "valid", field.allows(value)
        if field.name in story.unclear:
            continue
        if wanted is None:
            yield f"{field.type} holds", value == story.before[field.name]
        elif field.type == "text":
            yield "text moves", str(wanted).lower() in str(value).lower()
        else:
            yield f"{field.type} moves", value == wanted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--half", choices=["kept_aside", "tuning"], default="kept_aside")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--save", type=Path, help="a file for every result, as JSON lines")
    options = parser.parse_args()

    service = Service.load(bundled_root(), model=options.model, embedder="off")
    saved = []
    for method in options.methods:
        table = defaultdict(list)
        for story in load_stories(options.half):
            if method == "after-reply" and not story.told_by_user:
                continue
            status = METHODS[method](service, story)
            saved.append({"method": method, "line": story.messages[0]["content"], "status": status})
            for row, right in marks(story, character_of(service, story).panel, status):
                table[row].append(right)
        print(method)
        for row, results in sorted(table.items()):
            right_count, count = sum(results), len(results)
            print(f"  {row:13} {right_count / count:4.0%}  {right_count} of {count}", flush=True)
    if options.save:
        options.save.write_text("".join(json.dumps(result) + "\n" for result in saved))


if __name__ == "__main__":
    main()
