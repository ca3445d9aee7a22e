import base64
import io
import json
import re

import pytest
from huggingface_hub import RepoCard
from markdown_it import MarkdownIt
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from streaming.errors import LongplayError
from streaming.home import bundled_root
from tests.deploy.conftest import MIRA, write_card


def read(file):
    return RepoCard(file.read_text(encoding="utf-8"))


def test_the_model_card_is_filled_in(dry_run, fork):
    out = dry_run("--character", write_card(fork / "card.json", creator="The Harbour Club"))
    readme = read(out / "model/README.md")
    assert "{{" not in readme.text
    for shown in (
        "# Mira\n",
        "> Mira keeps the lighthouse.",
        "Card by The Harbour Club.",
        "> Come in, User.",
        "| coins | coins | a whole number from 0 to 500 |",
        "duplicate ann/mira ",
    ):
        assert shown in readme.text
    assert readme.data["language"] == "en"
    assert read(out / "space/README.md").data["title"] == "Mira"


def test_a_chinese_card_sets_the_language(dry_run):
    out = dry_run("--character", bundled_root() / "model_card/characters/yingtang.json")
    assert read(out / "model/README.md").data["language"] == "zh"


def test_a_card_with_only_a_name_has_a_readme(dry_run, fork):
    bare = {"description": "", "first_mes": "", "extensions": {}, "creator": 7}
    out = dry_run("--character", write_card(fork / "card.json", **bare))
    assert "no status panel" in read(out / "model/README.md").text


def test_a_portrait_is_shown(dry_run, fork):
    chunks, picture = PngInfo(), io.BytesIO()
    chunks.add_text("chara", base64.b64encode(json.dumps(MIRA).encode()).decode())
    Image.new("RGB", (8, 8), "teal").save(picture, "PNG", pnginfo=chunks)
    (fork / "mira.png").write_bytes(picture.getvalue())
    model = dry_run("--character", "mira.png") / "model"
    [path] = re.findall(r"!\[Portrait\]\((.*)\)", read(model / "README.md").text)
    with Image.open(model / path) as portrait:
        assert portrait.convert("RGB").getpixel((0, 0)) == (0, 128, 128)


def test_a_cards_text_stays_text(dry_run, fork):
    text = "<img src=x> ![a](b) `c` *d* \\g<0> {{repo}} &amp; | e"
    lines = [text, "---", "# f", "1. g", "- h", "```", "    i"]
    name = f"{text}\n---\nsdk: docker"
    card = write_card(fork / "card.json", name=name, creator=text, first_mes="\n".join(lines))
    out = dry_run("--character", card)
    blocks = MarkdownIt().parse(read(out / "model/README.md").text)
    inline = [block.children for block in blocks if block.type == "inline"]
    plain = [parts[0].content for parts in inline if [part.type for part in parts] == ["text"]]
    assert {*map(str.strip, lines), f"Card by {text}.", " ".join(name.split())} <= set(plain)
    assert read(out / "space/README.md").data["sdk"] == "gradio"


def test_the_forks_own_template_is_used_as_windows_saves_it(dry_run, fork):
    template = "---\r\nlicense: mit\r\n---\r\nMeet {{char}}, {{other}}.\r\n"
    (fork / "model_card/README.md").write_bytes(template.encode("utf-8-sig"))
    readme = read(dry_run() / "model/README.md")
    assert (readme.data["license"], readme.text) == ("mit", "Meet Mira, {{other}}.\n")


@pytest.mark.parametrize("content", [b"---\ntags: [\n---\n", "# Mira".encode("utf-16")])
def test_a_broken_template_is_named(dry_run, fork, content):
    (fork / "model_card/README.md").write_bytes(content)
    with pytest.raises(LongplayError, match=r"^bad_readme: .*model_card/README\.md"):
        dry_run()
