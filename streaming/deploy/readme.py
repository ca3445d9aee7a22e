"""The READMEs of the two repositories, filled in for one character."""

import html
import re

import yaml
from huggingface_hub import RepoCard

from streaming.deploy.project import TEMPLATE, Project
from streaming.errors import LongplayError

PORTRAIT = "model_card/portrait.png"

_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
# Inline markup, and what would start a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]#|~$]|^[-+]|(?<=\d)[.)](?= )")


def model_readme(project: Project, repo: str) -> bytes:
    persona = project.persona
    data = persona.card.to_v3()["data"]
    texts = {key: value.strip() for key, value in data.items() if isinstance(value, str)}
    values = {
        "repo": repo,
        "char": _plain(persona.name),
        "portrait": f"![Portrait]({PORTRAIT})" if persona.card.portrait else "",
        "about": _quoted(
            persona.expand(texts.get("creator_notes") or texts.get("description", ""))
        ),
        "credit": f"Card by {_plain(texts['creator'])}." if texts.get("creator") else "",
        "greeting": _quoted("".join(persona.greetings[:1])),
        "status": _status(project),
    }
    readme = _parse(project.template, TEMPLATE)
    # One pass over the body alone: a card's text is never searched, and never becomes metadata.
    readme.text = _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), readme.text)
    readme.data["language"] = readme.data.get("language") or persona.language
    return str(readme).encode()


def space_readme(template: str, name: str) -> bytes:
    readme = _parse(template, "space/README.md")
    readme.data["title"] = " ".join(name.split())
    return str(readme).encode()


def _parse(text: str, file: str) -> RepoCard:
    try:
        return RepoCard(text)
    except (TypeError, ValueError, yaml.YAMLError) as error:
        raise LongplayError("bad_readme", f"fix the front matter of {file}: {error}") from None


def _status(project: Project) -> str:
    rows = [
        f"| {_plain(field.name)} | {_plain(field.label)} | {_plain(field.expected)} |"
        for field in project.panel.fields
    ]
    if not rows:
        return "This character has no status panel."
    return "\n".join(["| Field | Label | Values |", "|---|---|---|", *rows])


def _plain(text: str) -> str:
    """One line of Markdown that shows `text` as it was typed."""
    return _MARKUP.sub(r"\\\g<0>", html.escape(" ".join(text.split()), quote=False))


def _quoted(text: str) -> str:
    return "\n>\n".join(f"> {_plain(line)}" for line in text.splitlines() if line.strip())
