"""A local folder of weights, in the form that the hosted container reads."""

import json
from pathlib import Path

from streaming.deploy.bundle import listed
from streaming.errors import LongplayError

_TOKENIZER = "tokenizer_config.json"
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
    if _TOKENIZER in files:
        files[_TOKENIZER] = _for_transformers_4(folder / _TOKENIZER)
    return files


def _for_transformers_4(file: Path) -> Path | bytes:
    """A local install has transformers 5, which saves a tokenizer under names that the container's
    version 4 does not know. Its tokenizer.json is whole, so the generic class serves in both."""
    try:
        config = dict(json.loads(file.read_bytes()))
    except (TypeError, ValueError) as error:
        raise LongplayError("bad_model", f"{file} is no JSON object ({error})") from None
    if config.get("backend") != "tokenizers" or "auto_map" in config:
        return file
    config["tokenizer_class"] = "PreTrainedTokenizerFast"
    if isinstance(config.get("extra_special_tokens"), list):
        config["additional_special_tokens"] = config.pop("extra_special_tokens")
    return json.dumps(config, indent=2).encode()
