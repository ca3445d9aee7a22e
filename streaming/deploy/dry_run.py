"""Writing the two repositories to disk instead of the Hub."""

from pathlib import Path

from streaming.deploy.bundle import Bundle
from streaming.deploy.contents import SETTINGS
from streaming.errors import LongplayError


def write_folders(out: Path, bundles: dict[str, Bundle]) -> None:
    """Write each bundle to its folder under `out`, over an earlier dry run and nothing else."""
    again = (out / "model" / SETTINGS).is_file()
    try:
        for folder in (out / name for name in bundles):
            is_source = any(bundle.reads_from(folder) for bundle in bundles.values())
            if is_source or (not again and folder.exists() and any(folder.iterdir())):
                raise LongplayError("bad_out", f"{folder} holds other files; choose another --out")
        for name, bundle in bundles.items():
            bundle.write(out / name)
    except OSError as error:
        raise LongplayError("bad_out", f"{error}; choose another --out") from None
