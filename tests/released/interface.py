"""The public interface as plain data. `interface.json` is what this gave for release 0.1.0."""

import inspect
import re
from importlib import import_module

import typer.main

from streaming.cli import app
from streaming.codes import ERRORS, status_of
from streaming.home import bundled_root
from streaming.serve.app import create_app
from streaming.serve.replica import Replica
from streaming.service.request import Request
from streaming.settings import Settings

PYTHON_NAMES = [
    "handler:EndpointHandler",
    "handler:EndpointHandler.__call__",
    "streaming.context.vocabulary:Vocabulary",
    "streaming.engine.fields:FieldProcessor",
    "streaming.engine.fields:FieldProcessor.parse",
    "streaming.engine.fields:PanelProcessor",
    "streaming.engine.fields:PanelProcessor.__call__",
    "streaming.engine.fields:PanelProcessor.parse",
    "streaming.story.status:parse_panel",
]
_PROSE = {"title", "description", "summary"}


def interface():
    settings = _schema(Settings.model_json_schema())
    del settings["properties"]["character"]["default"]  # A path on the machine at hand.
    paths = create_app(Replica(0), None).openapi()["paths"]
    return {
        "request": _schema(Request.model_json_schema()),
        "settings": settings,
        "errors": {code: status_of(code) for code in _error_codes()},
        "commands": dict(_commands(typer.main.get_command(app), "longplay")),
        "routes": {path: sorted(methods) for path, methods in paths.items()},
        "python": {name: _signature(name) for name in PYTHON_NAMES},
    }


def _schema(schema):
    """A JSON schema without its prose. A property may itself be called `description`."""
    if isinstance(schema, list):
        return list(map(_schema, schema))
    if not isinstance(schema, dict):
        return schema
    kept = {k: _schema(v) for k, v in schema.items() if not (k in _PROSE and isinstance(v, str))}
    return {"required": []} | kept if "properties" in kept else kept


def _error_codes():
    files = (bundled_root() / "streaming").rglob("*.py")
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    return sorted({*re.findall(r'LongplayError\(\s*"(\w+)"', source), *ERRORS})


def _commands(command, name):
    flags = {
        flag: {"default": str(each.default), "variable": each.envvar}
        for each in command.params
        for flag in (*each.opts, *each.secondary_opts)
    }
    required = [each.opts[0] for each in command.params if each.required]
    yield name, {"flags": flags, "required": required}
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(subcommand, f"{name} {word}")


def _signature(name):
    module, path = name.split(":")
    found = import_module(module)
    for attribute in path.split("."):
        found = getattr(found, attribute)
    parameters = inspect.signature(found).parameters.values()
    return {
        "positions": {each.name: index for index, each in enumerate(parameters)},
        "required": [each.name for each in parameters if each.default is each.empty],
    }
