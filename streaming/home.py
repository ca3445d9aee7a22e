"""Where the files that ship with Longplay are."""

from pathlib import Path


def bundled_root() -> Path:
    """The folder that holds handler.py, model_card/ and space/, in a wheel or a checkout."""
    package = Path(__file__).resolve().parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


def project_root() -> Path:
    """Where a command finds model_card/: the working directory's own, or else the bundled one."""
    return Path.cwd() if (Path.cwd() / "model_card").is_dir() else bundled_root()
