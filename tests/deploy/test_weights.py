"""test_hosted.py has the hosted libraries read the rewritten tokenizer."""

import shutil

import pytest
from transformers import AutoTokenizer

from streaming.deploy.bundle import Bundle
from streaming.deploy.weights import weight_files
from streaming.errors import LongplayError
from tests.tiny import tiny_tokenizer


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return shutil.copytree(tiny_folder, tmp_path / "tuned")


def test_a_rewritten_tokenizer_keeps_its_special_tokens(folder, tmp_path):
    tokenizer = tiny_tokenizer("sentencepiece")
    tokenizer.add_special_tokens({"additional_special_tokens": ["<|scene|>"]})
    tokenizer.save_pretrained(folder)
    Bundle(weight_files(folder, with_code=False)).write(tmp_path / "copy")
    assert "extra_special_tokens" not in (tmp_path / "copy/tokenizer_config.json").read_text()
    again = AutoTokenizer.from_pretrained(tmp_path / "copy")
    assert set(again.all_special_tokens) == set(tokenizer.all_special_tokens)
    assert again.encode("Come in.<|scene|>") == tokenizer.encode("Come in.<|scene|>")


def test_a_tokenizer_saved_by_transformers_4_goes_as_it_is(folder):
    config = folder / "tokenizer_config.json"
    config.write_text('{"tokenizer_class": "LlamaTokenizer"}')
    assert weight_files(folder, with_code=False)[config.name] == config


@pytest.mark.parametrize("text", ["{", "7"])
def test_a_broken_tokenizer_config_is_named(folder, text):
    (folder / "tokenizer_config.json").write_text(text)
    with pytest.raises(LongplayError, match=r"^bad_model: .*tokenizer_config\.json"):
        weight_files(folder, with_code=False)
