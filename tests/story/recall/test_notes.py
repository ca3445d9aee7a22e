import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streaming.story.recall import Recall
from streaming.story.recall.notes import UNASKED_TOKENS
from streaming.story.recall.vectors import MOST_PASSAGES
from streaming.story.recall.wording import RECALL_WORDING
from streaming.transcript import Transcript

CAT = "My cat is called Marzipan."
KEYS = "role", "content", "date"
FILLER = [
    "The water is calm.",
    "A heron stands on the bank.",
    "The lock opens slowly.",
    "Mind the rope.",
]


def count(text):
    return -(-len(text) // 4)


def filler(length):
    roles = ("user", "assistant")
    return [(roles[i % 2], f"{FILLER[i % 4]} Mile {i}.") for i in range(length)]


def recall_for(question, past, *, in_view=(), budget=384, recall=None, language="en"):
    lines = [*past, *in_view, ("user", question)]
    transcript = Transcript(b"sink", [dict(zip(KEYS, line, strict=False)) for line in lines])
    return (recall or Recall(count, None)).notes(
        transcript, len(past), budget, user_name="Ann", character_name="Mira", language=language
    )


def used(notes):
    """The quotations, without the advice that follows them."""
    return [note.text for note in notes if note.used and not note.text.startswith("[")]


def among_filler(*lines):
    return [*filler(70), *lines, *filler(70)]


class FakeEmbedder:
    """Texts that match `topic` point one way, and all others another."""

    def __init__(self, topic="", relatives=None):
        self.topic, self.relatives, self.texts = topic, relatives or {}, []

    def __call__(self, texts):
        self.texts += texts
        return np.array([[1, 0] if re.search(self.topic, t) else [0, 1] for t in texts], np.float32)

    def related(self, words):
        self.texts += words
        return [self.relatives.get(word, {}) for word in words]


@pytest.mark.parametrize(
    ("role", "note"),
    [
        ("user", 'Earlier Ann said: "{}"'),
        ("assistant", 'Earlier you said: "{}"'),
        ("narrator", 'Earlier: "{}"'),
    ],
)
def test_a_note_says_who_spoke(role, note):
    notes = recall_for("What was the cat called?", [(role, CAT), *filler(70)])
    assert note.format(CAT) in used(notes)


def test_a_retry_embeds_nothing_again():
    embedder = FakeEmbedder()
    recall, past = Recall(count, embedder), among_filler(("user", CAT))
    first = recall_for("What is my cat called?", past, recall=recall)
    embedder.texts.clear()
    assert recall_for("What is my cat called?", past, recall=recall) == first != []
    assert embedder.texts == []


def test_a_later_word_on_the_subject_comes_along_and_stands_last():
    past = [("user", "I drive a van."), *filler(40), ("user", "Sold the van, so I cycle now.")]
    assert used(recall_for("What do I drive?", [*past, *filler(40)])) == [
        'Earlier Ann said: "I drive a van."',
        'Later Ann said: "Sold the van, so I cycle now."',
    ]


def test_a_question_that_points_back_finds_what_was_said_next():
    uncle = ("user", "My uncle Aldo visits."), ("assistant", "Oh?"), ("user", "He mends clocks.")
    asked = [("user", "Remember my uncle?"), ("assistant", "Aldo, yes.")]
    notes = recall_for("What's his trade?", among_filler(*uncle), in_view=asked)
    assert 'Later Ann said: "He mends clocks."' in used(notes)


def test_a_question_on_the_users_life_that_finds_nothing_is_told_not_to_guess():
    [note] = recall_for("Who is my brother?", among_filler(("user", CAT)))
    assert note.text == RECALL_WORDING["en"].unknown.format(user="Ann")


DIARY = [
    ("user", "Your hat blew into my boat.", "2026-03-02"),
    ("user", "The pump broke.", "2026-06-03T23:30-05:00"),
    *(("assistant", text, "2026-06-04") for _, text in filler(20)),
    ("user", "A swan got into the shed.", "2026-06-10T08:00Z"),
    *((role, text, "2026-06-11") for role, text in filler(20)),
]


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("How did we first meet?", 'On 2 March, 3 months ago, Ann said: "Your hat blew'),
        ("What did we talk about yesterday?", 'Yesterday Ann said: "A swan'),
        ("What was my news on June 3rd?", 'On 3 June, 8 days ago, Ann said: "The pump'),
    ],
)
def test_a_time_finds_its_turns_and_notes_say_when(question, note):
    texts = used(recall_for(question, DIARY, in_view=[("assistant", "Well?", "2026-06-11")]))
    assert texts[0].startswith(note)


def test_the_same_words_on_other_days_are_searched_anew():
    recall, today = Recall(count, None), [("assistant", "Well?", "2026-06-11")]
    for days, text in ((("06-10", "06-01"), "Herons."), (("06-01", "06-10"), "Swans.")):
        past = [("user", "Herons.", f"2026-{days[0]}"), ("user", "Swans.", f"2026-{days[1]}")]
        notes = recall_for("What did I say yesterday?", past, in_view=today, recall=recall)
        assert used(notes) == [f'Yesterday Ann said: "{text}"']


def test_meaning_alone_finds_a_fact():
    past = among_filler(("user", "I breed canaries."))
    recall = Recall(count, FakeEmbedder("birds|canaries"))
    assert used(recall_for("Do I keep birds?", past)) == []
    assert "canaries" in used(recall_for("Do I keep birds?", past, recall=recall))[0]


def test_a_long_chat_is_embedded_once_and_only_so_far():
    embedder, past = FakeEmbedder("cat"), [("user", CAT), *filler(3 * MOST_PASSAGES)]
    recall = Recall(count, embedder)
    assert CAT in used(recall_for("What is my cat called?", past, recall=recall))[0]
    assert MOST_PASSAGES - 64 < len(embedder.texts) < MOST_PASSAGES + 20
    embedder.texts.clear()
    recall_for("Where is my hat?", [*past, *filler(2)], recall=recall)
    assert len(embedder.texts) < 64


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("我養了一隻貓，叫湯圓。", "我的貓叫什麼？"),
        ("钥匙藏在花盆底下。", "你还记得钥匙在哪里吗？"),
    ],
)
def test_chinese(fact, question):
    notes = recall_for(question, among_filler(("user", fact)), language="zh")
    assert any(f"「{fact}」" in text for text in used(notes))


@pytest.mark.parametrize(
    "line", ["Hello!", "How was your day?", "*yawns*", "The water looks cold.", "你好！", "???"]
)
def test_small_talk_recalls_nothing(line):
    assert recall_for(line, among_filler(("user", CAT), ("user", "I had a slow day."))) == []


def test_a_remark_that_matches_nothing_never_reaches_the_embedder():
    embedder = FakeEmbedder()
    recall_for("It may rain.", among_filler(("user", CAT)), recall=Recall(count, embedder))
    assert embedder.texts == []


def test_a_passing_mention_gets_a_short_reminder():
    past = among_filler(("user", CAT + " And that is all there is to it." * 14))
    texts = used(recall_for("I took Marzipan along.", past))
    assert f'Earlier Ann said: "{CAT}"' in texts
    assert sum(count(text + "\n\n") for text in texts) <= UNASKED_TOKENS


def test_an_answer_comes_back_with_its_question_in_order():
    past = [("assistant", "Which town were you born in?"), ("user", "Aldermoor."), *filler(70)]
    texts = used(recall_for("Which town was I born in?", past))
    assert texts.index('Earlier you said: "Which town were you born in?"') + 1 == texts.index(
        'Later Ann said: "Aldermoor."'
    )


@pytest.mark.parametrize(("whose", "colour"), [("my", "green"), ("your", "brown")])
def test_pronouns_choose_the_speaker(whose, colour):
    past = [("user", "My coat is green."), *filler(40), ("assistant", "My coat is brown.")]
    [text] = used(recall_for(f"What was {whose} coat like?", past, budget=13))
    assert colour in text


def test_of_two_equal_statements_the_newer_wins():
    past = [("user", "My room is 12."), *filler(40), ("user", "My room is 31.")]
    assert used(recall_for("Which is my room?", past, budget=10)) == [
        'Earlier Ann said: "My room is 31."'
    ]


def test_a_long_message_comes_back_as_its_relevant_sentences():
    padding = " ".join(text for _, text in filler(400))
    past = [("user", f"{padding} {CAT} {padding}")]
    assert any(CAT in text for text in used(recall_for("What is my cat called?", past, budget=90)))
    assert used(recall_for("What is my cat called?", past, budget=13)) == [
        f'Earlier Ann said: "{CAT}"'
    ]


def test_repeats_and_what_is_in_view_are_left_out():
    past = among_filler(*[("user", CAT)] * 9)
    assert "".join(used(recall_for("What is my cat called?", past))).count(CAT) == 1
    assert used(recall_for("What is my cat called?", past, in_view=[("user", CAT)])) == []


def test_a_note_that_does_not_fit_says_why():
    [note] = recall_for("What was the cat called?", [("user", CAT)], budget=5)
    assert not note.used
    assert "needs 12 tokens" in note.reason


def test_related_words_find_what_shares_no_word():
    past = [("user", "I have a puppy."), *filler(70)]
    recall = Recall(count, FakeEmbedder(relatives={"pet": {"puppy": 0.6}}))
    assert used(recall_for("Do I own a pet?", past)) == []
    assert 'Earlier Ann said: "I have a puppy."' in used(
        recall_for("Do I own a pet?", past, recall=recall)
    )


def test_the_embedder_reorders_and_refuses():
    money, river = (
        ("user", "I dug by the bank, for gold."),
        ("user", "I sat by the bank, for hours."),
    )
    recall = Recall(count, FakeEmbedder("gold"))
    question = "Which bank did I pass with the goldsmith?"
    [text] = used(recall_for(question, [money, *filler(20), river], budget=16, recall=recall))
    assert money[1] in text
    assert used(recall_for(question, [river], recall=recall)) == []


def test_an_embedder_that_cannot_read_a_passage_has_no_say():
    class HalfBlind(FakeEmbedder):
        def __call__(self, texts):
            return np.array([[1.0 * (text != CAT)] for text in texts], np.float32)

    notes = recall_for(
        "What was the cat called?", [("user", CAT)], recall=Recall(count, HalfBlind())
    )
    assert used(notes) == [f'Earlier Ann said: "{CAT}"']


def test_an_edited_or_foreign_message_is_never_recalled():
    recall, question = Recall(count, None), "What was my password?"
    for secret in ("walrus", "pelican"):
        past = among_filler(("user", f"My password is {secret}."))
        assert secret in "".join(used(recall_for(question, past, recall=recall)))
    assert used(recall_for(question, among_filler(("user", "Never mind.")), recall=recall)) == []


LINES = st.lists(
    st.tuples(
        st.sampled_from(["user", "assistant", "narrator", "system"]),
        st.sampled_from([CAT, "A cat?", "", " ", "{text} {0} cat", "貓。" * 400, *FILLER])
        | st.text(),
    ),
    max_size=12,
)


@settings(max_examples=40)
@given(st.lists(st.tuples(LINES, st.integers(0, 200), st.text()), max_size=4))
def test_warm_equals_cold_and_stays_in_budget(steps):
    warm, past = Recall(count, FakeEmbedder("cat")), filler(55)
    for lines, budget, noise in steps:
        past = past + lines
        question = f"Where is my cat 貓? {noise}"
        notes = recall_for(question, past, budget=budget, recall=warm)
        cold = Recall(count, FakeEmbedder("cat"))
        assert notes == recall_for(question, past, budget=budget, recall=cold)
        assert sum(count(note.text + "\n\n") for note in notes if note.used) <= budget


@pytest.mark.parametrize("question", ["Where is my kayak?", "Where did we leave the kayak?"])
def test_a_question_on_the_users_life_gets_a_few_passages_in_a_frame(question):
    past = among_filler(*(("user", f"I left the kayak at pier {n}.") for n in range(20)))
    heading, *quotes, advice = recall_for(question, past)
    assert heading.text == RECALL_WORDING["en"].heading
    assert advice.kind == "instruction"
    assert len(quotes) == 6


@pytest.mark.parametrize(
    "line",
    ["Where am I?", "What do I see?", "I lift my kayak. Who is there?", "Paint my kayak, ok?"],
)
def test_play_is_no_test_of_memory(line):
    notes = recall_for(line, among_filler(("user", "My kayak is in the barn.")))
    assert [note.text for note in notes] == used(notes)
