"""JSON and YAML text, turned into plain data of bounded size and depth."""

import json
import math
import re
from itertools import count
from typing import Any

import yaml

from streaming.story.cards import limits
from streaming.story.cards.limits import bad_card, too_deep, too_large

Json = dict[str, Any]

_SURROGATE = re.compile("[\ud800-\udfff]")


def load_document(data: bytes) -> object:
    if len(data) > limits.MAX_TEXT_BYTES:
        raise too_large("the card's text", limits.MAX_TEXT_BYTES)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise bad_card(
            f"byte {error.start:,} is not UTF-8; save a JSON or YAML file as UTF-8, "
            "or use a PNG or CHARX card"
        ) from None
    return _load_json(text) if text.lstrip().startswith(("{", "[")) else _load_yaml(text)


def _load_json(text: str) -> object:
    try:
        return json.loads(text, strict=False)  # people type line breaks inside strings
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        raise bad_card(f"the JSON is damaged ({error}); repair it or export it again") from None


def _load_yaml(text: str) -> object:
    if len(text) > limits.MAX_YAML_BYTES:
        raise too_large("the YAML text", limits.MAX_YAML_BYTES)
    try:
        _check_yaml_shape(text)
        return yaml.load(text, yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError) as error:
        problem = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise bad_card(f"the file is neither JSON nor valid YAML ({problem}); repair it") from None


def _check_yaml_shape(text: str) -> None:
    """Look before building: aliases can double the data at each line, and the builder recurses."""
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.AliasEvent):
            raise bad_card(
                f"*{event.anchor} is a YAML alias, which cards may not use; write the value out, "
                "or put quotes around text that starts with an asterisk"
            )
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.MAX_DEPTH:
            raise too_deep()


def plain_copy(document: object) -> object:
    """Copy parsed data into values that any JSON encoder and any tokenizer accept."""
    values = count(1)

    def copy(value: object, depth: int) -> object:
        if depth > limits.MAX_DEPTH:
            raise too_deep()
        if next(values) > limits.MAX_VALUES:
            raise bad_card(
                f"the card holds more than {limits.MAX_VALUES:,} values; trim it", "too_large"
            )
        match value:
            case dict():
                return {_text(key): copy(item, depth + 1) for key, item in value.items()}
            case list():
                return [copy(item, depth + 1) for item in value]
            case float():
                return value if math.isfinite(value) else None
            case None | int():
                return value
            case _:
                return _text(value)

    return copy(document, 0)


def _text(value: object) -> str:
    # JavaScript editors leave half an emoji behind when they cut a string.
    return _SURROGATE.sub("\ufffd", str(value))
