"""A card's pictures. They come from the card's own bytes, never from a disk or a network."""

import base64
import io
import re
from collections.abc import Callable, Mapping, Sequence

from PIL import Image, ImageOps

from streaming.story.cards.fields import Asset
from streaming.story.cards.limits import MAX_PIXELS, bad_card

# What a card's file holds beside its JSON, by path. Each is unpacked only when it is called for.
Files = Mapping[str, Callable[[], bytes]]

COVER = "ccdefault:"  # V3's address for the picture that the card file itself shows; a key of Files
PORTRAIT_SIZE = (256, 384)

_EMBEDDED = re.compile("^(?:embeded://|embedded://|__asset:)")
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")


def embedded_path(uri: str) -> str | None:
    return _EMBEDDED.sub("", uri) if _EMBEDDED.match(uri) else None


def decode_base64(text: str | bytes, what: str) -> bytes:
    try:
        # Some writers leave the padding out; too much of it does no harm.
        return base64.b64decode((text.encode() if isinstance(text, str) else text) + b"==")
    except ValueError:
        raise bad_card(f"{what} is not valid base64; export the card again") from None


def load_asset(uri: str, files: Files) -> bytes | None:
    if uri.startswith("data:"):
        return decode_base64(uri.partition(",")[2], "a data URL")
    load = files.get(COVER if uri == COVER else embedded_path(uri) or "")
    return load() if load else None


def main_icon(assets: Sequence[Asset]) -> int | None:
    """The index of the icon named "main", or else of the first icon."""
    icons = [index for index, asset in enumerate(assets) if asset.type == "icon"]
    return min(icons, key=lambda index: assets[index].name != "main", default=None)


def load_portrait(assets: Sequence[Asset], files: Files) -> bytes | None:
    icon = main_icon(assets)
    return (icon is not None and load_asset(assets[icon].uri, files)) or load_asset(COVER, files)


def to_png(picture: bytes, size: tuple[int, int] | None = None) -> bytes:
    """Encode a picture as PNG, upright, without its metadata and shrunk to fit `size`."""
    try:
        image: Image.Image = Image.open(io.BytesIO(picture), formats=_FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(image)
        if image.mode != "P" or (size and (image.width > size[0] or image.height > size[1])):
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        if size:
            image.thumbnail(size)
        image.save(output := io.BytesIO(), "PNG", icc_profile=None)
    except Image.DecompressionBombError:
        raise bad_card(
            f"the portrait has more than {MAX_PIXELS:,} pixels; shrink it", "too_large"
        ) from None
    except (OSError, ValueError, SyntaxError):  # Pillow reports damage as any of these
        raise bad_card("the portrait is damaged or is not a picture; replace it") from None
    return output.getvalue()
