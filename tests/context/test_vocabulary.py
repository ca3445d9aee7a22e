import pytest
from hypothesis import given
from hypothesis import strategies as st

from streaming.context.vocabulary import Vocabulary
from tests.tiny import SPECIAL, tiny_tokenizer

pieces = st.sampled_from([*SPECIAL, "<think>", " ", "\n", "燈", "🦊"]) | st.text(
    st.characters(codec="utf-8", exclude_characters="▁"), max_size=5
)


@pytest.mark.parametrize("style", ["bytes", "sentencepiece"])
def test_any_text_comes_back_whole_with_no_control_token(style):
    vocabulary = Vocabulary(tiny_tokenizer(style))

    @given(st.lists(pieces, max_size=8).map("".join))
    def holds(text):
        tokens = vocabulary.encode(text)
        assert vocabulary.control.isdisjoint(tokens)
        assert vocabulary.bytes_of(tokens) == text.encode()

    holds()


def test_the_models_own_tokenizer_is_left_alone():
    tokenizer = tiny_tokenizer()
    Vocabulary(tokenizer).encode("<think><|im_end|>")
    assert len(tokenizer.encode("<think><|im_end|>", add_special_tokens=False)) == 2


def test_encoding_stops_early_only_past_the_limit():
    vocabulary = Vocabulary(tiny_tokenizer())
    text = " character" * 50
    assert vocabulary.encode_past(text, vocabulary.count(text)) == vocabulary.encode(text)
    assert 10 < len(vocabulary.encode_past(text * 1000, 10)) < 200
