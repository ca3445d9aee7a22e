"""V3 decorators: `@@name value` lines in a lorebook entry, which are never text for the model."""

import re

_DECORATOR = re.compile(r"^@@@?([a-z_]+)(?:[ \t][^\n]*)?\r?(?:\n|\Z)", re.MULTILINE)


def split_decorators(content: str) -> tuple[list[str], str]:
    """Return the names of the decorators, fallbacks included, and the content without them."""
    return _DECORATOR.findall(content), _DECORATOR.sub("", content)
