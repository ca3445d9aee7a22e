"""The taught model as a folder that every supported version of transformers loads."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import ModelCardData
from transformers.utils.hub import cached_file

from streaming.engine.hub import locate
from streaming.model_files import COMPANIONS, TOKENIZER_CONFIG, for_transformers_4
from streaming.teach.exam import HEADINGS

# What --overwrite may delete. Narrower than what is copied: `vocab.csv` is somebody's work.
_OUTPUT = (
    *("config.json", "generation_config.json", "README.md", "LICENSE*", "NOTICE*", ".DS_Store"),
    *("model.safetensors", "model-*-of-*.safetensors", "model.safetensors.index.json"),
    *("tokenizer.json", TOKENIZER_CONFIG, "tokenizer.model", "*.tiktoken", "merges.txt"),
    *("vocab.json", "vocab.txt", "added_tokens.json", "special_tokens_map.json"),
    *("chat_template.jinja", "chat_template.json"),
)
_TITLE = "# A persona model for Longplay"
_CARD = """\
---
{metadata}
---

{title}

`longplay teach` tuned {base} on one character's dialogue and facts, and merged the result into
its weights. The base model's licence applies. Anyone who has these weights can draw out what they
were taught.

Use it with the same character card, by setting `model` to this folder.

{table}

Reliability and generalisation are the shares of greedy replies that equal the taught answer word
for word. Locality is top-1 agreement with the base model.
"""


def is_output(path: Path) -> bool:
    return path.is_file() and any(map(path.match, _OUTPUT))


def is_taught(model: str) -> bool:
    card = Path(model, "README.md")
    return card.is_file() and _TITLE.encode() in card.read_bytes()


def write_model(folder: Path, model: Any, base: str, rows: Sequence[Sequence[str]]) -> None:
    # Not the base's own bfloat16, whose steps are wider than much of what was added.
    model.to(torch.float16).save_pretrained(folder)

    # transformers 5 writes these in a form that 4 misreads, so the base model's own are kept.
    source = Path(str(cached_file(locate(base), "config.json"))).parent
    for file in source.iterdir():
        if file.is_file() and any(map(file.match, COMPANIONS)):
            data = for_transformers_4(file) if file.name == TOKENIZER_CONFIG else file
            (folder / file.name).write_bytes(data if isinstance(data, bytes) else data.read_bytes())
    config = json.loads((source / "config.json").read_bytes())
    config |= dict.fromkeys(config.keys() & {"dtype", "torch_dtype"}, "float16")
    (folder / "config.json").write_text(json.dumps(config, indent=2), encoding="utf-8")
    (folder / "README.md").write_text(_model_card(base, rows), encoding="utf-8")
    for shard in folder.glob("*.safetensors"):  # Saved as private, which a container cannot read.
        shutil.copymode(folder / "config.json", shard)


def _model_card(base: str, rows: Sequence[Sequence[str]]) -> str:
    hub_id = None if Path(base).is_dir() else base  # A folder's path is nobody else's business.
    metadata = ModelCardData(
        base_model=hub_id,
        library_name="transformers",
        pipeline_tag="text-generation",
        tags=["longplay", "roleplay"],
    )
    lines = [f"| {' | '.join(row)} |" for row in (HEADINGS, ["---"] * len(HEADINGS), *rows)]
    return _CARD.format(
        metadata=metadata.to_yaml(),
        title=_TITLE,
        base=f"`{hub_id}`" if hub_id else "a local model",
        table="\n".join(lines),
    )
