"""A real model for the CPU benchmarks, and the options that they share."""

import argparse
from pathlib import Path
from typing import Any

from transformers import AutoConfig

from streaming.engine.defaults import default_model
from streaming.engine.hub import locate, weight_files
from streaming.engine.runners.native.storage import cache_folder
from streaming.engine.stored import open_stored
from streaming.settings import Settings


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("book", type=Path, help="a long plain text")
    parser.add_argument("--model", default=default_model("cpu", Settings()))
    parser.add_argument(
        "--folder", type=Path, default=cache_folder() / "benchmarks", help="for the peers' files"
    )
    return parser


def stored_model(name: str) -> Any:
    """It computes in float32, from matrices that stay on disk."""
    source = locate(name)
    if (model := open_stored(AutoConfig.from_pretrained(source), weight_files(source))) is None:
        raise SystemExit(f"{name} is not a plain safetensors model")
    model.name_or_path = name
    return model
