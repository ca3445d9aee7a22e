import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from streaming.engine.embedder import DEFAULT_EMBEDDER, Embedder
from streaming.errors import LongplayError
from streaming.story.recall import Recall
from streaming.transcript import Transcript

TOKENS = ["[PAD]", "[UNK]", "cat", "kitten", "##s", *"abcdefghijklmnop"]


def save_embedder(folder):
    """A random encoder in which "kitten" is twice the row of "cat"."""
    tokenizer = Tokenizer(models.WordPiece({t: i for i, t in enumerate(TOKENS)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="[PAD]", unk_token="[UNK]"
    ).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    model = BertModel(BertConfig(vocab_size=len(TOKENS), num_hidden_layers=1, **sizes))
    table = model.get_input_embeddings().weight.data
    table[3] = 2 * table[2]
    model.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_embedder(tmp_path_factory.mktemp("embedder"))


@pytest.fixture(scope="module")
def embedder(folder):
    return Embedder(str(folder), "cpu")


def test_a_padded_batch_gives_each_text_its_own_mean_state(embedder, folder):
    model = BertModel.from_pretrained(folder)
    for vector, ids in zip(embedder(["cat", "a b kittens"]), [[2], [5, 6, 3, 4]], strict=True):
        expected = model(torch.tensor([ids])).last_hidden_state[0].mean(0).detach()
        np.testing.assert_allclose(vector, expected / expected.norm(), atol=1e-5)


def test_a_script_that_the_model_lacks_gives_zeros(embedder):
    assert embedder(["燈 塔 a", "cat " * 5000 + "燈"]).any(axis=1).tolist() == [False, True]


def test_only_words_of_one_known_token_have_relatives(embedder):
    cat, cats, unknown = embedder.related(["cat", "cats", "燈"])
    assert cat["kitten"] == pytest.approx(1, abs=1e-5)
    assert sorted(cat.values())[-3] < 0.9
    assert cats == unknown == {}


def test_a_folder_without_a_model_is_refused_with_a_code(tmp_path):
    with pytest.raises(LongplayError, match=r"^bad_embedder"):
        Embedder(str(tmp_path), "cpu")


@pytest.mark.real
@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("What am I afraid of?", "Moths have scared me since childhood."),
        ("What did I purchase?", "I bought a telescope."),
        ("我的貓叫什麼？", "我養了一隻貓，叫湯圓。"),
    ],
)
def test_the_default_model_finds_a_fact(real_embedder, question, fact):
    lines = [fact, *(f"We pass bridge {number}." for number in range(30)), question]
    transcript = Transcript(b"", [{"role": "user", "content": line} for line in lines])
    notes = Recall(len, real_embedder).notes(
        transcript, 31, 200, user_name="Ann", character_name="Mira", language="en"
    )
    assert any(fact in note.text for note in notes if note.used)


@pytest.fixture(scope="module")
def real_embedder():
    return Embedder(DEFAULT_EMBEDDER, "cpu")
