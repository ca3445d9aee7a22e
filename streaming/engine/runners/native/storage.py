"""Files kept in the user's cache folder. Each can be made again, so a failure here costs time."""

import contextlib
import logging
import os
import shutil
import tempfile
from pathlib import Path

import platformdirs

logger = logging.getLogger(__name__)

MOST_FILES = 6  # In each folder. Those that were used longest ago go first.


def cache_folder() -> Path:
    return platformdirs.user_cache_path("longplay")


def keep(file: Path, *parts: bytes | memoryview) -> None:
    """Write all of `file` or none of it. A process that has the old one mapped is not disturbed."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            partial = Path(folder) / file.name
            with partial.open("wb") as stream:
                stream.writelines(parts)
            partial.replace(file)
        for old in sorted(file.parent.iterdir(), key=os.path.getmtime)[:-MOST_FILES]:
            _remove(old)
    except OSError as error:
        logger.warning("%s was not saved, so the next start will make it again: %s", file, error)


def mark_used(file: Path) -> None:
    with contextlib.suppress(OSError):
        os.utime(file)


def _remove(path: Path) -> None:
    if path.is_dir():  # Left by a process that was killed as it wrote.
        shutil.rmtree(path)
    else:
        path.unlink()
