"""`longplay teach`: tune a character's voice and facts into a model."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from streaming.errors import LongplayError

if TYPE_CHECKING:
    from streaming.teach.lesson import Lesson
    from streaming.teach.work_folder import WorkFolder


def teach(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the taught model.")],
    character: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A card, in place of the settings' own.")
    ] = None,
    chats: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE...", help="SillyTavern chats, or JSON Lines of `messages`."),
    ] = None,
    more_chats: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    facts: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="CSV or JSON Lines: question, answer, and rephrase."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="The model to start from, in place of the settings' own.")
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, help="Steps of training.", show_default="by the files")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the model that is in DIR.")
    ] = False,
) -> None:
    """Make a persona model from a card's example dialogue, chats and facts.

    If it is interrupted, run the same command again to resume.
    """
    # An option takes one value, so the rest of `--chats a b c` arrive as arguments.
    if more_chats and not chats:
        raise typer.BadParameter(f"put --chats before {more_chats[0]}; --facts takes one file")
    if facts and len(facts) > 1:
        raise typer.BadParameter("give --facts once, with all the facts in one file")
    if find_spec("peft") is None:
        raise LongplayError("missing_extra", "teaching needs peft; pip install 'longplay[teach]'")

    from streaming.home import project_root
    from streaming.settings import load_settings
    from streaming.story.characters import hosted_card
    from streaming.teach.chats import read_chats
    from streaming.teach.facts import read_facts

    settings = load_settings(
        project_root(), character=character and character.absolute(), model=model
    )
    card = hosted_card(settings)
    files = [*(chats or ()), *(more_chats or ())]
    dialogue = [chat for file in files for chat in read_chats(file, card)]
    known = read_facts(facts[0]) if facts else []

    from torch import OutOfMemoryError

    from streaming.teach.export import is_taught
    from streaming.teach.lesson import Lesson
    from streaming.teach.work_folder import WorkFolder

    # A corrected fact would be taught on top of the wrong one, and the table would hide the drift.
    if model is None and settings.model and is_taught(settings.model):
        raise LongplayError(
            "bad_model",
            f"the model setting, {settings.model}, is already taught; "
            "give its base as --model to start afresh, or that folder to add to it",
        )
    work_folder = WorkFolder(out, overwrite=overwrite)
    try:
        with work_folder.claimed():
            typer.echo("Loading the model and laying out the examples.")
            _run(Lesson(settings, known, dialogue, steps), work_folder)
    except KeyboardInterrupt:
        typer.echo("Interrupted. Run the same command again to resume.", err=True)
        raise
    except OutOfMemoryError:
        raise LongplayError("out_of_memory", "lower window, or teach a smaller model") from None
    typer.echo(f"Wrote {work_folder.out}. To play or deploy it, set `model` to that folder.")


def _run(lesson: "Lesson", work_folder: "WorkFolder") -> None:
    from rich.console import Console
    from rich.table import Table
    from tqdm import tqdm

    from streaming.teach.exam import HEADINGS
    from streaming.teach.lesson import Run

    material = lesson.material
    for cause in material.left_out:
        typer.echo(f"Left out {cause}", err=True)
    typer.echo(
        f"Teaching {lesson.engine.name}. Facts: {len(material.facts):,}. Replies from chats: "
        f"{len(material.replies):,}. Replies from the card: {len(material.card_replies):,}."
    )
    run = Run(lesson, work_folder)
    if run.done:
        typer.echo(f"Resuming after step {run.done:,}.")
    with tqdm(run.train(), total=lesson.steps, initial=run.done, unit="step") as progress:
        for loss in progress:
            progress.set_postfix(loss=f"{loss:.2f}", refresh=False)
    table = Table(*HEADINGS, box=None, pad_edge=False)
    for row in run.finish():
        table.add_row(*row)
    Console().print(table)
