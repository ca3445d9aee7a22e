from random import Random

import pytest
import torch
from tokenizers import AddedToken

from streaming.context.vocabulary import Vocabulary
from streaming.story.wording import WORDING
from streaming.teach import variants
from streaming.teach.facts import Fact
from streaming.teach.phrases import phrases_for
from tests.tiny import tiny_tokenizer

ALIKE = [[" cat", " cats", " horse", " dog"], ["貓", "馬", "狗", "牛"]]
TAUGHT = {
    "en": Fact(question="Who is your Cat, {0}?", answer="My cat is Catkin."),
    "zh": Fact(question="你的貓是誰？", answer="我的貓是小白。"),
}
ALSO = [Fact(question=question, answer="Bo.") for question in ("Your horse 0?", "馬和牛呢？")]


@pytest.fixture
def make(monkeypatch):
    tokenizer = tiny_tokenizer()
    tokenizer.add_tokens([AddedToken(word, normalized=False) for row in ALIKE for word in row])
    vocabulary = Vocabulary(tokenizer)
    embeddings = torch.randn(vocabulary.size, 64, generator=torch.Generator().manual_seed(0))
    for first, *others in map(tokenizer.convert_tokens_to_ids, ALIKE):
        embeddings[others] = embeddings[first] + 0.1 * embeddings[others]
    monkeypatch.setattr(variants, "NEIGHBOURS", 4)
    return lambda language: variants.Variants(
        [TAUGHT[language], *ALSO], phrases_for(language), "{Mira}", vocabulary, embeddings
    )


@pytest.mark.parametrize(
    ("language", "word", "wanted"),
    [
        ("en", "Cat", ("Who is your dog, {0}?", "My dog is Catkin.")),
        ("zh", "貓", ("你的狗是誰？", "我的狗是小白。")),
    ],
)
def test_a_near_miss_swaps_the_subject_for_a_neighbour_that_is_not_taught(
    make, language, word, wanted
):
    made = make(language)
    misses = filter(None, (made.near_miss(TAUGHT[language], Random(seed)) for seed in range(20)))
    assert {(miss.question, miss.answer) for miss in misses if word not in miss.question} == {
        wanted
    }


@pytest.mark.parametrize("language", WORDING)
def test_a_rewording_keeps_the_subject_and_reads_braces_as_text(make, language):
    made = make(language)
    texts = {made.reworded(TAUGHT[language].question, Random(seed)) for seed in range(100)}
    assert len(texts) > 10
    assert all("cat" in text.lower() or "貓" in text for text in texts)


@pytest.mark.parametrize("language", WORDING)
def test_locality_is_measured_on_prompts_that_are_not_trained_on(language):
    phrases = phrases_for(language)
    assert not set(phrases.unseen) & {*phrases.unrelated, *phrases.small_talk}
