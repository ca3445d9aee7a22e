"""Finding a model's files: on this machine if they are here, and only otherwise on the Hub."""

import contextlib
import json
from pathlib import Path

from huggingface_hub import try_to_load_from_cache
from transformers.utils import SAFE_WEIGHTS_INDEX_NAME, SAFE_WEIGHTS_NAME
from transformers.utils.hub import cached_file


def locate(name: str) -> str:
    """The folder of a model that has been downloaded whole, or else its name.

    Given a name, transformers asks the Hub about each file, and waits as long as the Hub likes.
    """
    with contextlib.suppress(OSError, ValueError):
        if isinstance(config := try_to_load_from_cache(name, "config.json"), str):
            folder = str(Path(config).parent)
            if has_file(folder, "tokenizer.json") and weight_files(folder):
                return folder
    return name


def weight_files(name: str) -> list[Path]:
    """A model's safetensors files, downloaded if need be. Raises `OSError` if it has none."""
    if not has_file(name, SAFE_WEIGHTS_INDEX_NAME):
        return [find_file(name, SAFE_WEIGHTS_NAME)]
    index = json.loads(find_file(name, SAFE_WEIGHTS_INDEX_NAME).read_bytes())
    return [find_file(name, shard) for shard in sorted(set(index["weight_map"].values()))]


def has_file(name: str, file: str) -> bool:
    with contextlib.suppress(OSError):
        return bool(find_file(name, file))
    return False


def find_file(name: str, file: str) -> Path:
    if (found := cached_file(name, file)) is None:
        raise OSError(f"{name} has no {file}")
    return Path(found)
