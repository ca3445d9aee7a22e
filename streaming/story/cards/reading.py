"""From a file's bytes, or from parsed JSON, to a Card."""

from dataclasses import replace

from streaming.errors import LongplayError
from streaming.story.cards import charx, png
from streaming.story.cards.assets import PORTRAIT_SIZE, Files, load_portrait, main_icon, to_png
from streaming.story.cards.books import is_lorebook, merge_books, to_book
from streaming.story.cards.card import Card
from streaming.story.cards.documents import load_document, plain_copy
from streaming.story.cards.fields import Fields, read_fields
from streaming.story.cards.forms import to_v3
from streaming.story.cards.limits import MAX_FILE_BYTES, bad_card, too_large
from streaming.story.cards.unused import unused_parts

_OTHER_PICTURES = (b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"RIFF")


def read_card(data: bytes) -> Card:
    """Read a PNG, CHARX, JSON or YAML file. Its content says which; its name plays no part."""
    if len(data) > MAX_FILE_BYTES:
        raise too_large("the file", MAX_FILE_BYTES)
    files: Files = {}
    if data.startswith(png.SIGNATURE):
        data, files = png.read_png(data)
    elif charx.is_charx(data):
        data, files = charx.read_charx(data)
    elif data.startswith(_OTHER_PICTURES):
        raise bad_card("the picture holds no character card; use the card's PNG, CHARX or JSON")
    return _build(load_document(data), files)


def parse_card(source: object) -> Card:
    """Read a card of any version that has already been parsed from JSON."""
    return _build(source, {})


def with_lorebook(card: Card, data: bytes) -> Card:
    """Return the card with the entries of a lorebook file added to its own."""
    source = plain_copy(load_document(data))
    if not isinstance(source, dict) or not is_lorebook(source):
        raise bad_card("this is not a lorebook: expected World Info or a book with `entries`")
    document, book = card.to_v3(), to_book(source)
    own = document["data"].get("character_book")
    document["data"]["character_book"] = merge_books(own, book) if own else book
    merged = _build(document, card.files)
    settled = set(unused_parts(card.document["data"], card.fields))
    earlier = [warning for warning in card.warnings if warning not in settled]
    return replace(merged, warnings=list(dict.fromkeys(earlier + merged.warnings)))


def _build(source: object, files: Files) -> Card:
    document, warnings = to_v3(plain_copy(source))
    fields, ignored = read_fields(document["data"])
    warnings += [*ignored, *unused_parts(document["data"], fields)]
    try:
        portrait = _portrait(fields, files)
    except LongplayError as error:  # a character can do without a face
        portrait = None
        warnings.append(error.message)
    return Card(document, fields, files, portrait, warnings)


def _portrait(fields: Fields, files: Files) -> bytes | None:
    if picture := load_portrait(fields.assets, files):
        return to_png(picture, PORTRAIT_SIZE)
    icon = main_icon(fields.assets)
    if icon is not None and fields.assets[icon].uri != "ccdefault:":
        raise bad_card("the portrait is not inside the card, and is never fetched; embed it")
    return None
