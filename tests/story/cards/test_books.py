import pytest

from streaming.story.cards import WRITERS, parse_card, read_card, with_lorebook
from tests.story.cards.files import dump, refused, sample, v3
from tests.story.playing import chat, play

MIRA = parse_card(v3())
ENTRY = {"keys": ["boat", "lamp"], "content": "It is brass."}
BOOKS = {
    "V3": {"spec": "lorebook_v3", "data": {"entries": [ENTRY]}},
    "bare": {"entries": [ENTRY]},
    "Agnai": {"kind": "memory", "entries": [{"keywords": ["lamp"], "entry": "It is brass."}]},
    "RisuAI": {"type": "risu", "data": [{"key": "boat, lamp", "content": "It is brass."}]},
    "NovelAI": {"lorebookVersion": 5, "entries": [{"keys": ["lamp"], "text": "It is brass."}]},
}


def lore(card, *lines):
    return [note.text for note in play(card).lore(chat(*lines))]


@pytest.mark.parametrize("book", BOOKS.values(), ids=BOOKS)
def test_each_tools_book_plays(book):
    card = with_lorebook(MIRA, dump(book))
    assert (lore(card, "the lamp"), lore(card, "the door")) == (["It is brass."], [])


@pytest.mark.parametrize("form", WRITERS)
def test_world_info_keeps_its_settings_also_through_export(form):
    card = read_card(WRITERS[form](with_lorebook(MIRA, sample("world_info.json"))).data)
    assert "The hill faces west." in play(card).sink_parts["constant lore, before"]
    assert lore(card, "two kites") == ["Kites are sold at the Café Zéphyr."]
    assert lore(card, "a kite in the rain") == []
    assert lore(card, "a kite", "hello") == []
    first = card.to_v3()["data"]["character_book"]["entries"][0]
    assert (first["id"], first["comment"], first["insertion_order"]) == (0, "Dry kites", 20)
    assert first["extensions"]["addMemo"] is True
    assert card.warnings == []


def test_world_info_saved_by_notepad_reads_the_same():
    clean = sample("world_info.json")
    saved = b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n")
    assert with_lorebook(MIRA, saved).to_v3() == with_lorebook(MIRA, clean).to_v3()


def test_an_added_book_joins_the_cards_own_and_keeps_its_depth():
    own = read_card(sample("v2.json"))
    card = with_lorebook(own, dump({"scan_depth": 3, "entries": [ENTRY]}))
    assert lore(card, "lamp and string") == ["The string is silk.", "It is brass."]
    assert lore(card, "lamp and string", "yes", "no") == ["It is brass."]
    assert len(own.fields.character_book.entries) == 1


def test_adding_a_linked_book_settles_its_warning_only():
    card = parse_card(v3(name="", extensions={"world": "Hills"}))
    assert with_lorebook(card, sample("world_info.json")).warnings == card.warnings[:1]
    assert len(card.warnings) == 2


def test_a_card_is_not_a_lorebook():
    with refused("not a lorebook"):
        with_lorebook(MIRA, sample("v2.json"))
