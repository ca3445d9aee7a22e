"""After how many turns of some stories the whole panel is right.

python -m benchmarks.panel.accuracy FILE... [--model NAME] [--tracker NAME] [--methods edits]

Use the files in tuning/ while changing anything. Those in kept_aside/ give the published figures.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.panel.methods import METHODS, Method
from benchmarks.panel.scoring import Outcome, by_type, fields_right, wholly_right
from streaming.home import bundled_root
from streaming.service.service import Service
from training.story import Story, read_stories

AT_ONCE = 8


def given_right_values(service: Service, method: Method, story: Story) -> list[Outcome]:
    return [Outcome(story, turn, method(service, story, turn, turn.before)) for turn in story.turns]


def carried(service: Service, method: Method, given: Sequence[Outcome]) -> list[Outcome]:
    """The same story, with each turn starting from the method's own values."""
    outcomes, values = [], given[0].turn.before
    for story, turn, after_right in given:
        values = after_right if values == turn.before else method(service, story, turn, values)
        outcomes.append(Outcome(story, turn, values))
    return outcomes


def mistakes(outcomes: Sequence[Outcome]) -> Iterator[str]:
    for outcome in outcomes:
        story, turn, values = outcome
        if outcome.wrong:
            yield f"\n{story.user}: {turn.message}\n{story.character}: {turn.reply}"
        for name in (field.name for field in outcome.wrong):
            yield f"  {name}: {turn.before[name]!r} to {values[name]!r}, not {turn.after[name]!r}"


def report(
    service: Service, method: Method, stories: Sequence[Story], options: argparse.Namespace
) -> Iterator[str]:
    with ThreadPoolExecutor(AT_ONCE) as threads:
        runs = list(threads.map(partial(given_right_values, service, method), stories))
        outcomes = [outcome for run in runs for outcome in run]
        yield from mistakes(outcomes) if options.mistakes else ()
        yield f"wholly right: {wholly_right(outcomes)}"
        digits = [o for o in outcomes if re.search(r"\d", o.turn.message + o.turn.reply)]
        yield f"  with digits: {wholly_right(digits)}"
        yield f"  with none: {wholly_right([o for o in outcomes if o not in digits])}"
        yield from by_type(outcomes)
        if options.drift:
            runs = list(threads.map(partial(carried, service, method), runs))
            outcomes = [outcome for run in runs for outcome in run]
            yield f"carried, wholly right: {wholly_right(outcomes)}"
            yield f"carried, fields right: {fields_right(outcomes)}"
            yield f"carried, fields right at the end: {fields_right([run[-1] for run in runs])}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", help="the chat model")
    parser.add_argument("--tracker")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=["frozen", "edits"])
    parser.add_argument("--stories", type=int, help="only this many of each file")
    parser.add_argument("--drift", action="store_true", help="also carry each method's own values")
    parser.add_argument("--mistakes", action="store_true", help="show each wrong turn")
    options = parser.parse_args()
    settings = {"model": options.model, "tracker": options.tracker, "embedder": "off"}
    service = Service.load(bundled_root(), **settings)
    for file in options.files:
        stories = read_stories(file)[: options.stories]
        for name in options.methods:
            print(f"\n{file}, {name}")
            for line in report(service, METHODS[name], stories, options):
                print(line, flush=True)


if __name__ == "__main__":
    main()
