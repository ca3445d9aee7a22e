import base64
import io
import json
import zipfile

import pytest
from PIL import Image

from streaming.story.cards import WRITERS, parse_card, read_card, writing
from streaming.story.cards.assets import load_asset
from tests.story.cards.files import (
    asset,
    charx,
    chunk,
    colour_of,
    data_url,
    dump,
    picture,
    png,
    refused,
    sample,
    text_chunk,
    v3,
)

LONG_PATH = "assets/emotion/images/" + "very" * 20 + ".png"
WITH_ASSETS = {
    "JSON": dump(v3(assets=[asset(data_url(picture())), asset("kept:as-is", "x_link", "link")])),
    "PNG": png(
        text_chunk(
            "ccv3", dump(v3(assets=[asset("ccdefault:"), asset("__asset:0", "emotion", "joy")]))
        ),
        text_chunk("chara-ext-asset_:0", picture("blue")),
    ),
    "CHARX": charx(
        v3(
            assets=[
                asset("embeded://assets/icon/images/main.jpg", ext="jpg"),
                asset("embeded://assets/joy.png", "emotion", "joy"),
                asset(f"embeded://{LONG_PATH}", "emotion", "awe"),
                asset("embeded://a/../../up.png", "emotion", "sly"),
            ]
        ),
        {
            "assets/icon/images/main.jpg": picture(form="JPEG"),
            "assets/joy.png": picture("blue"),
            LONG_PATH: picture("green"),
            "a/../../up.png": picture("white"),
        },
    ),
}


def convert(data, *forms):
    for form in forms:
        data = WRITERS[form](read_card(data)).data
    return data


def chunks_of(data):
    """A PNG's cards, as Pillow reads them."""
    texts = Image.open(io.BytesIO(data)).text
    return {keyword: json.loads(base64.b64decode(text)) for keyword, text in texts.items()}


def assets_of(card):
    return [(a.type, a.name, load_asset(a.uri, card.files) or a.uri) for a in card.fields.assets]


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize("name", ["v1.json", "v2.json", "v3.json", "pygmalion.json", "webui.yaml"])
def test_export_then_import_gives_the_same_card(name, form):
    assert read_card(convert(sample(name), form)).to_v3() == read_card(sample(name)).to_v3()


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize("name", ["v2.json", "v3.json"])
def test_every_field_of_the_source_survives_known_or_not(name, form):
    source = json.loads(sample(name))
    exported = read_card(convert(sample(name), form)).to_v3()
    assert source["data"].items() <= exported["data"].items()
    assert exported.get("metadata") == source.get("metadata")


@pytest.mark.parametrize("second", WRITERS)
@pytest.mark.parametrize("first", WRITERS)
@pytest.mark.parametrize("data", WITH_ASSETS.values(), ids=WITH_ASSETS)
def test_assets_survive_any_conversion_byte_for_byte(data, first, second):
    before, after = read_card(data), read_card(convert(data, first, second))
    assert assets_of(after)[: len(before.fields.assets)] == assets_of(before)
    assert after.portrait == before.portrait is not None
    assert WRITERS[first](before).left_out == []


@pytest.mark.parametrize("form", WRITERS)
def test_the_picture_of_a_v2_png_stays_its_portrait_at_full_size(form):
    image = png(chunk(b"tEXt", b"Author\0Mira"), image=picture(size=(400, 600)))
    again = convert(png(text_chunk("chara", sample("v2.json")), image=image), form, ".png")
    assert again.startswith(image[:-12])
    assert colour_of(read_card(again).portrait) == "red"


def test_a_png_holds_both_chunks_and_the_older_one_suits_older_readers():
    cards = chunks_of(convert(sample("v2.json"), ".png"))
    assert [(keyword, card["spec"]) for keyword, card in cards.items()] == [
        ("chara", "chara_card_v2"),
        ("ccv3", "chara_card_v3"),
    ]
    contents = [card["data"]["character_book"]["entries"][0]["content"] for card in cards.values()]
    assert contents == ["The string is silk.", "@@depth 2\nThe string is silk."]
    assert cards["chara"]["first_mes"] == "Hello, {{user}}."


def test_an_old_name_never_comes_back():
    old = text_chunk("chara", dump(v3(name="Old")))
    data = png(old, text_chunk("ccv3", dump(v3() | {"name": "Mira"}), "zTXt"))
    assert read_card(data).name == "Mira"
    document = json.loads(convert(data, ".json"))
    document["data"]["name"] = "Nia"
    exported = convert(dump(document), ".png")
    assert read_card(exported).name == "Nia"
    assert {(c["name"], c["data"]["name"]) for c in chunks_of(exported).values()} == {
        ("Nia", "Nia")
    }
    assert (exported.count(b"chara\0"), exported.count(b"ccv3\0")) == (1, 1)


def test_a_card_used_as_a_portrait_leaves_no_chunk_behind():
    other = png(text_chunk("ccv3", dump(v3(name="Old")), "zTXt"))
    exported = convert(dump(v3(assets=[asset(data_url(other))])), ".png")
    assert [card["data"]["name"] for card in chunks_of(exported).values()] == ["Mira", "Mira"]


def test_charx_keeps_its_portrait_as_a_member_and_its_paths_inside():
    for data in WITH_ASSETS.values():
        archive = zipfile.ZipFile(io.BytesIO(convert(data, ".charx")))
        uri = json.loads(archive.read("card.json"))["data"]["assets"][0]["uri"]
        assert colour_of(archive.read(uri.removeprefix("embeded://"))) == "red"
        assert not any(".." in path for path in archive.namelist())


def test_files_that_a_form_cannot_hold_are_named():
    card = read_card(charx(v3(), {"module.risum": b"?"}))
    assert WRITERS[".json"](card).left_out == ["module.risum"]
    for form in (".png", ".charx"):
        assert read_card(WRITERS[form](card).data).files["module.risum"]() == b"?"


def test_a_file_that_could_not_be_read_again_is_not_written(monkeypatch):
    monkeypatch.setattr(writing, "MAX_TEXT_BYTES", 1000)
    with refused("limit"):
        WRITERS[".json"](parse_card(v3(description="a" * 1000)))
