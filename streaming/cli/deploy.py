"""`longplay deploy`: publish a character on Hugging Face."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

_KEEPS = "or the endpoint's own"


def deploy(
    repo: Annotated[
        str, typer.Argument(metavar="OWNER/NAME", help="Names the model, endpoint and Space.")
    ],
    character: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A card, in place of the settings' own.")
    ] = None,
    gpu: Annotated[
        str | None, typer.Option(help="The instance type.", show_default=f"nvidia-t4, {_KEEPS}")
    ] = None,
    region: Annotated[
        Literal["us", "eu"] | None,
        typer.Option(help="Where the endpoint runs.", show_default=f"any, {_KEEPS}"),
    ] = None,
    max_replicas: Annotated[
        int | None,
        typer.Option(min=1, help="The most GPUs to run at once.", show_default=f"1, {_KEEPS}"),
    ] = None,
    space: Annotated[bool, typer.Option(help="Publish the chat page too.")] = True,
    yes: Annotated[bool, typer.Option("--yes", help="Accept the price without asking.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Write the files to --out, with no network.")
    ] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The dry run's folder.")] = None,
) -> None:
    """Publish a character: a model repository, a private GPU endpoint and a chat page.

    The Space gets the token in LONGPLAY_SPACE_TOKEN, and no other. Run again to update or resume.
    """
    if dry_run != (out is not None):
        raise typer.BadParameter("--dry-run and --out go together")

    from streaming.deploy.contents import hosted_settings, model_bundle, space_bundle
    from streaming.deploy.deployment import Deployment, check_name
    from streaming.deploy.dry_run import write_folders
    from streaming.deploy.endpoint import Compute
    from streaming.deploy.project import load_project
    from streaming.deploy.space import TOKEN_VARIABLE

    check_name(repo)
    project = load_project(character)
    bundles = {"model": model_bundle(project, repo)}
    if space:
        bundles["space"] = space_bundle(project)
    settings = ", ".join(f"{k}: {v}" for k, v in hosted_settings(project.settings).items())
    _show({"Character": repr(project.persona.name), "Settings": settings}, project.warnings())
    if out is not None:
        write_folders(out, bundles)
        typer.echo("Wrote " + " and ".join(str(out / name) for name in bundles))
        return

    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    compute = Compute(gpu, region, max_replicas)
    deployment = Deployment.plan(repo, project.settings, bundles, compute, token)
    _show(deployment.summary(), deployment.warnings())
    if not yes:
        typer.confirm("Deploy at this price?", abort=True)
    deployment.run(typer.echo)


def _show(lines: dict[str, str], warnings: list[str]) -> None:
    for label, text in [*lines.items(), *(("Warning", warning) for warning in warnings)]:
        typer.echo(f"{label:<10} {text}")
