"""One chat as commit 49040ce stored it and downloaded it, before there were lists or changes."""

import base64
import json
from pathlib import Path

import pytest

from tests.space.conftest import Tab

STORED = Path(__file__).with_name("released-chat.json").read_text(encoding="utf-8")
DOWNLOAD = Path(__file__).with_name("released-download.jsonl").read_bytes()


@pytest.fixture(params=["stored", "downloaded"])
def old(request, tracker):
    tab = Tab(tracker)
    if request.param == "downloaded":
        return tab.do("import", file=base64.b64encode(DOWNLOAD).decode())
    tab.stored = json.loads(STORED)
    assert not tab.do("open").changed
    return tab


def test_it_opens_whole(old):
    status = {"day": 1, "time": "dusk", "place": "the quay", "gold": 39, "lit": False}
    assert old.chat.status().items() >= status.items()
    assert old.chat.locked == {"place": "the quay"}
    assert (old.chat.character.name, old.chat.profile.facts) == ("Nia", "Ann has a key.")
    again = old.do("export").report["download"]["text"].split("\n")
    assert again[1:] == DOWNLOAD.decode().splitlines()[1:]


def test_it_plays_on_with_the_fields_that_the_card_has_gained(old, tracker):
    old.say("[gold -3] [bag +bread]")
    inputs = tracker.turns[0]["inputs"]
    assert inputs["messages"][inputs["judged"]]["content"] == "And <b>three</b> more."
    assert (old.gold, old.bag) == (36, ["rope", "bread"])
