import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streaming.story.recall import Recall
from streaming.story.recall.notes import UNASKED_TOKENS
from streaming.story.recall.wording import reminder
from streaming.transcript import Transcript

CAT = "My cat is called Marzipan."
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
    transcript = Transcript(b"sink", [{"role": role, "content": text} for role, text in lines])
    return (recall or Recall(count, None)).notes(
        transcript, len(past), budget, user_name="Ann", character_name="Mira", language=language
    )


def used(notes):
    return [note.text for note in notes if note.used]


def among_filler(*lines):
    return [*filler(70), *lines, *filler(70)]


class FakeEmbedder:
    """Texts with the word `topic` point one way, and all others another."""

    def __init__(self, topic="", relatives=None):
        self.topic, self.relatives, self.texts = topic, relatives or {}, []

    def __call__(self, texts):
        self.texts += texts
        return np.array([[1, 0] if self.topic in t else [0, 1] for t in texts], np.float32)

    def related(self, words):
        self.texts += words
        return [self.relatives.get(word, {}) for word in words]


@pytest.mark.parametrize(
    ("role", "note"),
    [
        ("user", 'The user said: "{}"'),
        ("assistant", 'You said: "{}"'),
        ("narrator", 'Earlier: "{}"'),
    ],
)
def test_a_note_says_who_spoke(role, note):
    notes = recall_for("What was the cat called?", among_filler((role, CAT)))
    assert note.format(CAT) in used(notes)


@pytest.mark.parametrize(
    ("sentence", "turned"),
    [
        ("I'm sure I was at my mill.", "You're sure you were at your mill."),
        (
            "We named our goat Imp, and I've kept it.",
            "You named your goat Imp, and you've kept it.",
        ),
        ("I gave you my hat.", None),
        ("Where is my hat?", None),
        ("The hat is red.", None),
    ],
)
def test_reminder(sentence, turned):
    assert reminder(sentence) == (f'You can remind them: "{turned}"' if turned else "")


def test_a_retry_embeds_nothing_again():
    embedder = FakeEmbedder()
    recall, past = Recall(count, embedder), among_filler(("user", CAT))
    first = recall_for("What is my cat called?", past, recall=recall)
    embedder.texts.clear()
    assert recall_for("What is my cat called?", past, recall=recall) == first != []
    assert embedder.texts == []


def test_the_best_note_goes_last_and_the_users_own_fact_is_turned_round():
    past = [("user", CAT), *filler(20), ("user", "The cat sleeps.")]
    assert used(recall_for("What is my cat called?", past))[-2:] == [
        f'The user said: "{CAT}"',
        'You can remind them: "Your cat is called Marzipan."',
    ]
    assert "remind" not in "".join(used(recall_for("What was the cat called?", past)))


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
    assert f'The user said: "{CAT}"' in texts
    assert sum(count(text + "\n\n") for text in texts) <= UNASKED_TOKENS


def test_an_answer_comes_back_with_its_question_in_order():
    past = among_filler(("assistant", "Which town were you born in?"), ("user", "Aldermoor."))
    texts = used(recall_for("Which town was I born in?", past))
    assert texts.index('You said: "Which town were you born in?"') + 1 == texts.index(
        'The user said: "Aldermoor."'
    )


@pytest.mark.parametrize(("whose", "colour"), [("my", "green"), ("your", "brown")])
def test_pronouns_choose_the_speaker(whose, colour):
    past = [("user", "My coat is green."), *filler(40), ("assistant", "My coat is brown.")]
    [text] = used(recall_for(f"What was {whose} coat like?", past, budget=11))
    assert colour in text


def test_of_two_equal_statements_the_newer_wins():
    past = [("user", "My room is 12."), *filler(40), ("user", "My room is 31.")]
    assert used(recall_for("Which is my room?", past, budget=9)) == [
        'The user said: "My room is 31."'
    ]


def test_a_long_message_comes_back_as_its_relevant_sentences():
    padding = " ".join(text for _, text in filler(400))
    past = [("user", f"{padding} {CAT} {padding}")]
    assert any(CAT in text for text in used(recall_for("What is my cat called?", past, budget=90)))
    assert used(recall_for("What is my cat called?", past, budget=12)) == [
        f'The user said: "{CAT}"'
    ]


def test_repeats_and_what_is_in_view_are_left_out():
    past = among_filler(*[("user", CAT)] * 9)
    assert "".join(used(recall_for("What is my cat called?", past))).count(CAT) == 1
    assert recall_for("What is my cat called?", past, in_view=[("user", CAT)]) == []


def test_a_note_that_does_not_fit_says_why():
    [note] = recall_for("What was the cat called?", [("user", CAT)], budget=5)
    assert not note.used
    assert "needs 12 tokens" in note.reason


def test_related_words_find_what_shares_no_word():
    past = among_filler(("user", "I have a puppy."))
    recall = Recall(count, FakeEmbedder(relatives={"pet": {"puppy": 0.6}}))
    assert recall_for("Do I own a pet?", past) == []
    assert 'The user said: "I have a puppy."' in used(
        recall_for("Do I own a pet?", past, recall=recall)
    )


def test_the_embedder_reorders_and_refuses():
    money, river = (
        ("user", "I dug by the bank, for gold."),
        ("user", "I sat by the bank, for hours."),
    )
    recall = Recall(count, FakeEmbedder("gold"))
    question = "Which bank did I pass with the goldsmith?"
    [text] = used(recall_for(question, [money, *filler(20), river], budget=15, recall=recall))
    assert money[1] in text
    assert recall_for(question, [river], recall=recall) == []


def test_an_embedder_that_cannot_read_a_passage_has_no_say():
    class HalfBlind(FakeEmbedder):
        def __call__(self, texts):
            return np.array([[1.0 * (text != CAT)] for text in texts], np.float32)

    notes = recall_for(
        "What was the cat called?", [("user", CAT)], recall=Recall(count, HalfBlind())
    )
    assert used(notes) == [f'The user said: "{CAT}"']


def test_an_edited_or_foreign_message_is_never_recalled():
    recall, question = Recall(count, None), "What was my password?"
    for secret in ("walrus", "pelican"):
        past = among_filler(("user", f"My password is {secret}."))
        assert secret in "".join(used(recall_for(question, past, recall=recall)))
    assert recall_for(question, among_filler(("user", "Never mind.")), recall=recall) == []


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
        assert sum(count(text + "\n\n") for text in used(notes)) <= budget
