"""Lists, and fields that are hidden."""

import pytest


def test_a_list_is_edited_item_by_item(story, tracker):
    story.do("set", name="bag", text=" brass  key ").do("set", name="bag", text="map, torn")
    story.do("set", name="bag", text="ROPE").do("set", name="bag", item="brass key", text="key")
    assert story.bag == ["rope", "key", "map, torn"]
    story.do("set", name="bag", item="rope").say("Hello.")
    assert tracker.turns[0]["inputs"]["status"]["bag"] == ["key", "map, torn"]


@pytest.mark.parametrize("typed", [["a" * 61], ["a\x00"], ["a", "b", "c", "d"]])
def test_a_list_keeps_to_its_limits(story, typed):
    for text in typed:
        story.do("set", name="bag", text=text)
    assert story.bag == ["rope", *typed[:-1]]
    assert "at most 4 items, each one line of at most 60" in story.notice


def test_a_list_is_locked_even_when_empty(story):
    story.do("set", name="bag", item="rope").do("lock", name="bag").say("[bag +bread]")
    assert (story.bag, story.chips) == ([], [])
    assert story.do("lock", name="bag", on=False).say("[bag +pear]").bag == ["pear"]


def test_an_edited_list_still_follows_its_turn(story, tracker):
    story.say("[bag +bread] [bag +pear]").do("set", name="bag", item="bread")
    tracker.says = "[bag +map]"
    assert story.do("continue").bag == ["rope", "pear", "map"]
    assert story.do("edit", at=1, text="[bag +bread]").bag == ["rope", "map"]


def test_a_hidden_field_travels_but_is_never_drawn(story, tracker):
    story.say("[gold -1]")
    tracker.says = "[doubt +7]"
    story.say("Hello.", "Hello.").do("edit", at=4, text="Hm.").do("edit", at=6, text="Hm.")
    assert tracker.turns[-1]["inputs"]["status"]["doubt"] == 7
    assert story.chips == ["Purse −1"]
    assert not [part for part in story.html.values() if "Doubt" in part or '"doubt"' in part]
    for verb in ("set", "lock"):
        assert not story.do(verb, name="doubt", text="1").changed
