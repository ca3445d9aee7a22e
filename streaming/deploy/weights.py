"""A local folder of weights, in the form that the hosted container reads.

A local install has transformers 5 and the container has 4.51, which misreads two of the files
that 5 saves. They are uploaded in the older form, which both versions read.
"""

import json
from pathlib import Path
from typing import Any

from streaming.deploy.bundle import listed
from streaming.errors import LongplayError

Json = dict[str, Any]

_NEEDED = {
    "config.json": ("config.json",),
    "weights": ("*.safetensors", "pytorch_model*.bin"),
    "tokenizer": ("tokenizer*",),
}
_OPTIONAL = (
    *("generation_config.json", "*.index.json", "LICENSE*", "NOTICE*"),
    *("*.model", "*.tiktoken", "vocab.*", "merges.txt", "chat_template.*"),
    *("added_tokens.json", "special_tokens_map.json"),
)


def weight_files(folder: Path, with_code: bool) -> dict[str, Path | bytes]:
    files: dict[str, Path | bytes] = {**listed(folder, _OPTIONAL)}
    for what, patterns in _NEEDED.items():
        if not (found := listed(folder, patterns)):
            raise LongplayError(
                "bad_model",
                f"{folder} has no {what}; save the model and its tokenizer with save_pretrained",
            )
        files.update(found)
    if with_code:
        files.update(listed(folder, ["*.py"]))
    for name, older in (
        ("config.json", _older_config),
        ("tokenizer_config.json", _older_tokenizer),
    ):
        if name in files:
            saved = _read(folder / name)
            if (changed := older(saved)) != saved:
                files[name] = json.dumps(changed, indent=2).encode()
    return files


def _read(file: Path) -> Json:
    try:
        return dict(json.loads(file.read_bytes()))
    except (TypeError, ValueError) as error:
        raise LongplayError("bad_model", f"{file} is no JSON object ({error})") from None


def _older_config(saved: Json) -> Json:
    """Version 4 ignores `rope_parameters`, and runs with the wrong frequencies."""
    if "rope_theta" not in (saved.get("rope_parameters") or {}):
        return saved
    config = dict(saved)
    rope = dict(config.pop("rope_parameters"))
    config |= {key: rope.pop(key) for key in ("rope_theta", "partial_rotary_factor") if key in rope}
    kind = rope.get("rope_type", "default")
    if kind == "longrope" and config.get("model_type") == "phi3":  # It takes these keys only.
        rope = {"type": kind} | {key: rope[key] for key in ("short_factor", "long_factor")}
    return config | {"rope_scaling": None if kind == "default" else rope}


def _older_tokenizer(saved: Json) -> Json:
    """Version 5 saves a whole tokenizer.json, but under names that version 4 does not have."""
    if saved.get("backend") != "tokenizers" or "auto_map" in saved:
        return saved
    config = saved | {"tokenizer_class": "PreTrainedTokenizerFast"}
    if isinstance(config.get("extra_special_tokens"), list):
        config["additional_special_tokens"] = config.pop("extra_special_tokens")
    return config
