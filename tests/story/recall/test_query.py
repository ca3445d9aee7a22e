import pytest

from streaming.story.recall.query import Need, Query


def parse(message, previous="", user="Ann", character="Mira Vale"):
    return Query.parse(message, previous, {"user": user, "assistant": character})


@pytest.mark.parametrize(
    ("message", "need", "about"),
    [
        ("What is my cat called?", Need.SEEK, "user"),
        ("whats my cat called", Need.SEEK, "user"),
        ("Do you remember where I live?", Need.SEEK, "user"),
        ("Am I allergic to nuts?", Need.SEEK, "user"),
        ("Mira, which boat is mine?", Need.SEEK, "user"),
        ("Where did you hide the key?", Need.SEEK, "assistant"),
        ("What does Mira's goose eat?", Need.SEEK, "assistant"),
        ("Did you like my soup?", Need.SEEK, None),
        ("Who lives in Aldermoor?", Need.SEEK, None),
        ("你還記得我的貓嗎？", Need.SEEK, "user"),
        ("Do you like rain, Mira?", Need.HINT, "assistant"),
        ("Can I open a window?", Need.HINT, None),
        ("The vet saw Marzipan.", Need.HINT, None),
        ("What a view!", Need.REMARK, None),
        ("屋裡有點冷。", Need.REMARK, None),
    ],
)
def test_need_and_speaker(message, need, about):
    query = parse(message)
    assert (query.need, query.about) == (need, about)


def test_names_are_not_subjects():
    assert list(parse("Did ann's annual trip please Mira?").words) == ["annual", "trip"]
    assert list(parse("阿青的貓呢？", user="阿青").grams) == ["貓"]


def test_a_name_made_of_ordinary_words_leaves_them_alone():
    assert "old" in parse("Where is the old map?", character="Old Keeper").words
    assert parse("Where did you sail?", user="You").about == "assistant"


def test_a_name_is_not_a_pattern():
    assert list(parse("Where is the map?", user="(.*", character="[a-z]+").words) == ["map"]


def test_only_a_vague_question_borrows_the_subject_before_it():
    assert "bicycle" in parse("What colour was it?", "I miss my bicycle.").words
    assert "bicycle" not in parse("What colour was my kite?", "I miss my bicycle.").words
