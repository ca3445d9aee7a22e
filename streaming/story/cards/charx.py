"""CHARX: a zip of card.json and its assets, sometimes appended to a JPEG."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from streaming.story.cards.assets import COVER, Files
from streaming.story.cards.limits import (
    MAX_ASSET_BYTES,
    MAX_FILE_BYTES,
    MAX_TEXT_BYTES,
    bad_card,
    too_large,
)

CARD_PATH = "card.json"

_JPEG = b"\xff\xd8\xff"


def is_charx(data: bytes) -> bool:
    return data.startswith(b"PK\3\4") or (data.startswith(_JPEG) and CARD_PATH.encode() in data)


def read_charx(data: bytes) -> tuple[bytes, Files]:
    """Return the card's JSON and the archive's other members."""
    with _reporting_damage():
        archive = zipfile.ZipFile(io.BytesIO(data))
    members = {
        info.filename: info for info in archive.infolist() if not info.filename.endswith("/")
    }
    if CARD_PATH not in members:
        raise bad_card(
            f"the zip has no {CARD_PATH} at its top level; export the card as CHARX", "no_card"
        )
    if sum(info.file_size for info in members.values()) > MAX_FILE_BYTES:
        raise too_large("the CHARX, unpacked,", MAX_FILE_BYTES)
    files: dict[str, Callable[[], bytes]] = {
        path: partial(_unpack, archive, info, MAX_ASSET_BYTES)
        for path, info in members.items()
        if path != CARD_PATH
    }
    if data.startswith(_JPEG):
        files[COVER] = lambda: data[: min(info.header_offset for info in archive.infolist())]
    return _unpack(archive, members[CARD_PATH], MAX_TEXT_BYTES), files


def write_charx(card: bytes, files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for path, content in {CARD_PATH: card, **files}.items():
            with archive.open(path, "w") as member:
                member.write(content)
    return output.getvalue()


def _unpack(archive: zipfile.ZipFile, info: zipfile.ZipInfo, limit: int) -> bytes:
    if info.file_size > limit:
        raise too_large(f"{info.filename}, unpacked,", limit)
    # zipfile bounds its output only for these two methods, and only in a read of a given size.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise bad_card(f"{info.filename} is packed in an unusual way; zip it with Deflate")
    if info.flag_bits & 1:
        raise bad_card("the CHARX is encrypted; export it without a password")
    with _reporting_damage(), archive.open(info) as member:
        return member.read(info.file_size)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise bad_card("the CHARX is damaged or cut short; download or export it again") from None
