import re

import pytest
from typer.testing import CliRunner

from streaming.cli import app
from streaming.errors import LongplayError
from streaming.home import bundled_root
from streaming.story.cards import read_card
from tests.story.cards.files import SAMPLES, charx, colour_of, dump, picture, v3
from tests.story.playing import PANEL
from tests.tiny import tiny_tokenizer

ODILE = bundled_root() / "model_card" / "characters" / "odile.json"


def run(*arguments):
    return CliRunner().invoke(app, ["card", *map(str, arguments)], catch_exceptions=False).output


@pytest.fixture
def check(tmp_path):
    """`card check` on a file or a document, with a folder that holds a tokenizer and no model."""
    tiny_tokenizer().save_pretrained(tmp_path / "tokenizer")

    def check(card, *options):
        if isinstance(card, dict):
            (tmp_path / "card.json").write_bytes(dump(card))
            card = tmp_path / "card.json"
        return run("check", card, "--model", tmp_path / "tokenizer", *options)

    return check


def row(report, label):
    return int(re.search(rf"^ *{label} +([\d,]+)", report, re.MULTILINE)[1].replace(",", ""))


@pytest.mark.parametrize("suffix", [".json", ".PNG", ".charx"])
def test_a_new_card_checks_without_warnings(tmp_path, check, suffix):
    run("new", card := tmp_path / f"old_tam{suffix}")
    report = check(card)
    assert report.startswith("Old Tam,")
    assert "Greetings: 1. Status fields: 2. Keyed lore entries: 1." in report
    assert "Warning" not in report


def test_check_gives_the_services_own_figures(check, make_service):
    report = check(ODILE, "--window", 2048)
    (reply,) = make_service(window=2048).answer({"inputs": {"actions": ["inspect"]}})
    assert row(report, "Persona") == reply["spans"][0]["tokens"]
    assert sum(row(report, name) for name in ("Persona", "Notes and reply", "History")) == 2048
    assert row(report, "keyed lore, at most") == 256


def test_check_counts_hidden_fields_and_conditions_and_names_a_bad_one(check):
    entries = [
        {"content": "It hurts.", "extensions": {"longplay": {"when": when}}}
        for when in ({"hp": {"max": 5}}, {"mana": 1})
    ]
    report = check(
        v3(character_book={"entries": entries}, extensions={"longplay": {"status": PANEL}})
    )
    assert "Status fields: 5 (1 hidden). Keyed lore entries: 1 (1 with a when)." in report
    assert "Warning: lore entry 2 ('It hurts.') is never active" in report


def test_check_counts_a_hidden_list_wherever_the_model_reads_it(check):
    def report(*items):
        bag = {"name": "bag", "type": "list", "hidden": True, "initial": list(items)}
        extensions = {"longplay": {"status": [bag]}}
        return check(v3(post_history_instructions="{{getvar::bag}}", extensions=extensions))

    light, heavy = report("rope"), report("rope", "a lamp", "a map of the hills")
    for label in ("status, at the start", "instructions"):
        assert row(light, label) < row(heavy, label)


def test_check_warns_of_lore_that_can_never_fit(check):
    book = {"entries": [{"keys": ["a"], "content": "word " * 400}]}
    assert "larger than the whole lore budget" in check(v3(character_book=book))


@pytest.mark.parametrize(
    ("card", "code"),
    [
        (v3(description="word " * 3000), "persona_too_long"),
        (v3(extensions={"longplay": {"status": [{"name": "hp"}]}}), "bad_status_schema"),
        (v3(extensions={"longplay": {"prompts": 3}}), "bad_card"),
    ],
)
def test_check_fails_on_what_the_service_would_refuse(check, card, code):
    with pytest.raises(LongplayError, match=f"^{code}"):
        check(card, "--window", 2048)


def test_a_cards_text_sends_no_commands_to_the_terminal(check):
    assert "\x1b" not in check(v3(name="Mi\x1b]0;ra\x07", extensions={"\x1bc": 1}))


def test_convert_adds_a_lorebook_and_a_portrait(tmp_path):
    (face := tmp_path / "face.jpg").write_bytes(picture("blue", "JPEG"))
    options = ["--lorebook", SAMPLES / "world_info.json", "--portrait", face]
    run("convert", SAMPLES / "webui.yaml", target := tmp_path / "mira.png", *options)
    card = read_card(target.read_bytes())
    assert (card.name, colour_of(card.portrait)) == ("Mira", "blue")
    assert len(card.fields.character_book.entries) == 3


def test_convert_says_what_it_changed_or_left_out(tmp_path):
    (source := tmp_path / "a.charx").write_bytes(charx(v3(name=""), {"module.risum": b"?"}))
    output = run("convert", source, tmp_path / "a.json")
    assert "has no name" in output
    assert "module.risum is left out" in output


def test_no_file_is_ever_replaced(tmp_path):
    (target := tmp_path / "mira.json").write_text("my only copy")
    for arguments in (["new", target], ["convert", ODILE, target]):
        with pytest.raises(LongplayError, match=r"mira\.json: File exists"):
            run(*arguments)
    assert target.read_text() == "my only copy"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.json", "a.png"], "absent.json: No such file"),
        ([ODILE, "a.webp"], "must end in one of .json, .png, .charx"),
        ([ODILE, "a.png", "--lorebook", SAMPLES / "v1.json"], "v1.json: this is not a lorebook"),
        ([ODILE, "a.png", "--portrait", ODILE], "not a picture"),
    ],
)
def test_a_failed_conversion_names_its_cause_and_writes_nothing(
    tmp_path, monkeypatch, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LongplayError, match=cause):
        run("convert", *arguments)
    assert list(tmp_path.iterdir()) == []
