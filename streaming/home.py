"""Where the files that ship with Longplay are."""

from pathlib import Path


def bundled_root() -> Path:
    """The folder that holds handler.py, model_card/ and space/, in a wheel or a checkout."""
    package = Path(__file__).resolve().parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent
