"""Card files, built without Longplay's own writers."""

import base64
import io
import json
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from PIL import Image

from streaming.errors import LongplayError

SAMPLES = Path(__file__).with_name("samples")


def sample(name):
    return (SAMPLES / name).read_bytes()


def v3(**fields):
    return {"spec": "chara_card_v3", "spec_version": "3.0", "data": {"name": "Mira", **fields}}


def dump(document):
    return json.dumps(document).encode()


def picture(colour="red", form="PNG", size=(8, 12), mode="RGB", **options):
    Image.new("RGB", size, colour).convert(mode).save(output := io.BytesIO(), form, **options)
    return output.getvalue()


def colour_of(data):
    """The name of the strongest channel, which survives JPEG."""
    pixel = Image.open(io.BytesIO(data)).convert("RGB").getpixel((0, 0))
    return ("red", "green", "blue")[pixel.index(max(pixel))]


def data_url(data):
    return "data:image/png;base64," + base64.b64encode(data).decode()


def asset(uri, kind="icon", name="main", ext="png"):
    return {"type": kind, "name": name, "ext": ext, "uri": uri}


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def text_chunk(keyword, payload, form="tEXt"):
    text = base64.b64encode(payload)
    body = {
        "tEXt": lambda: text,
        "zTXt": lambda: b"\0" + zlib.compress(text, 1),
        "iTXt": lambda: b"\0\0en\0\0" + text,
        "iTXt compressed": lambda: b"\1\0\0\0" + zlib.compress(text, 1),
    }[form]()
    return chunk(form[:4].encode(), keyword.encode() + b"\0" + body)


def png(*chunks, image=None, early=False):
    """A PNG with chunks just before IEND, or if `early` just after IHDR."""
    image = image or picture()
    at = 33 if early else -12
    return image[:at] + b"".join(chunks) + image[at:]


def charx(document, members=(), method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(output := io.BytesIO(), "w", method, compresslevel=1) as archive:
        for path, content in {"card.json": dump(document), **dict(members)}.items():
            archive.writestr(path, content)
    return output.getvalue()


def refused(cause):
    return pytest.raises(LongplayError, match=f"^bad_card: .*{cause}")
