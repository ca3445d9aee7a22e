"""What a turn changed is shown beside it, and can be taken back."""

import base64

import pytest

from page.wording import WORDS
from tests.space.conftest import Tab

EVERYTHING = "[day +1] [time =dusk] [place =the mill] [gold -3] [lit =yes] [bag +bread] [bag -rope]"


def flip(story, at, change=0):
    made = story.chat.messages[at].version.changes[change]
    return story.do("take_back", at=at, change=change, name=made.name, on=not made.undone)


@pytest.mark.parametrize(
    ("language", "lamp"),
    [("en", "Lamp lit: yes"), ("zh-Hant", "Lamp lit：是"), ("zh-Hans", "Lamp lit：是")],
)
def test_each_type_has_its_words(story, language, lamp):
    story.words = WORDS[language]
    day, time, place, *rest = story.say(EVERYTHING).chips
    assert (day, time[-4:], place[-8:]) == ("day +1", "dusk", "the mill")
    assert rest == ["Purse −3", lamp, "+ bread", "− rope"]


def test_each_change_is_taken_back_alone_and_can_be_made_again(story):
    before = story.chat.status()
    after = story.say(EVERYTHING, "Goodbye.").chat.status()
    assert flip(story, 2, 3).chat.status() == after | {"gold": 20}
    for change in (0, 1, 2, 4, 5, 6):
        flip(story, 2, change)
    assert story.chat.status() == before
    for change in range(7):
        flip(story, 2, change)
    assert story.chat.status() == after


def test_later_turns_and_all_their_versions_follow(story, tracker):
    story.say("[gold -3]", "[gold -5]").do("retry")
    assert (flip(story, 2).gold, story.chips) == (15, ["(Purse −3)", "Purse −5"])
    assert story.do("swipe", at=4, step=1).gold == 15
    assert story.do("retry").gold == 15
    assert story.do("undo").gold == 20


def test_a_later_change_or_a_value_set_by_hand_stands(story):
    story.say("[place =the mill] [gold -3]", "[place =the inn]").do("set", name="gold", text="9")
    flip(flip(story, 2, 0), 2, 1)
    assert (story.chat.status()["place"], story.gold) == ("the inn", 9)
    assert flip(story, 4).chat.status()["place"] == "the quay"


def test_a_number_stays_in_range_and_loses_nothing_by_it(story):
    story.say("[gold +10]", "[gold -28]", "Goodbye.")
    assert flip(story, 2).gold == 0
    assert flip(story, 2).gold == 2


def test_an_item_is_not_put_back_in_a_full_list(story):
    story.say("[bag -rope]", "[bag +a] [bag +b] [bag +c] [bag +d]")
    assert not flip(story, 2).changed
    assert "at most 4 items" in story.notice


def test_a_lock_does_not_hold_against_the_visitor(story):
    assert flip(story.say("[gold -3]").do("lock", name="gold"), 2).gold == 20
    assert flip(story.do("lock", name="gold", on=False), 2).gold == 17


def test_a_change_stays_taken_back_when_its_turn_is_judged_again(story):
    story.say("[gold -2]", "[gold -3] [bag +bread] [bag +pear]")
    flip(flip(flip(story, 4, 0), 4, 1), 2).do("continue").do("edit", at=4, text="Here.")
    assert (story.gold, story.bag) == (20, ["rope", "pear"])
    assert story.chips == ["(Purse −2)", "(Purse −3)", "(+ bread)", "+ pear"]


def test_looking_through_an_older_replys_versions_moves_nothing(story, tracker):
    story.say("Hello.")
    tracker.says = "[gold +6]"
    story.do("retry").say("Again.")
    assert story.do("swipe", at=2, step=1).gold == 32


def test_changes_outlast_a_download(story, tracker):
    flip(story.say(EVERYTHING, "[doubt +2]"), 2, 5).do("export")
    file = base64.b64encode(story.report["download"]["text"].encode()).decode()
    other = Tab(tracker).do("import", file=file)
    assert (other.chips, other.chat.status()) == (story.chips, story.chat.status())
    assert flip(other, 2, 5).bag == ["bread"]


@pytest.mark.parametrize(
    "wrong",
    [
        {"at": "9"},
        {"at": 1},
        {"change": 2},
        {"change": -1},
        {"change": 1, "name": "doubt"},
        {"name": "day"},
        {"version": 1},
    ],
)
def test_a_change_that_is_not_on_the_page_cannot_be_taken_back(story, wrong):
    story.say("[gold -3] [doubt +1]")
    assert story.do("take_back", **{"at": 2, "name": "gold"} | wrong).was_refused
