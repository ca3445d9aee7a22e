"""test_hosted.py has the hosted libraries read the same rewritten files."""

import json

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from streaming.deploy.bundle import Bundle
from streaming.deploy.weights import weight_files
from streaming.errors import LongplayError
from tests.deploy.conftest import files_in
from tests.tiny import FAMILIES, tiny_model, tiny_tokenizer


def uploaded(folder, copy):
    Bundle(weight_files(folder, with_code=False)).write(copy)
    return copy


@pytest.mark.parametrize("family", FAMILIES)
def test_the_older_config_describes_the_same_model(family, tmp_path):
    model = tiny_model(family, rope_theta=777.0)
    model.save_pretrained(tmp_path)
    (tmp_path / "tokenizer.json").write_text("{}")
    copy = uploaded(tmp_path, tmp_path / "copy")
    assert json.loads((copy / "config.json").read_text())["rope_theta"] == 777.0
    tokens = torch.arange(40)[None]
    again = AutoModelForCausalLM.from_pretrained(copy)
    torch.testing.assert_close(again(tokens).logits, model(tokens).logits)


def test_the_older_tokenizer_keeps_its_special_tokens(tmp_path):
    tokenizer = tiny_tokenizer("sentencepiece")
    tokenizer.add_special_tokens({"additional_special_tokens": ["<|scene|>"]})
    tokenizer.save_pretrained(tmp_path)
    tiny_model().save_pretrained(tmp_path)
    copy = uploaded(tmp_path, tmp_path / "copy")
    assert "extra_special_tokens" not in (copy / "tokenizer_config.json").read_text()
    again = AutoTokenizer.from_pretrained(copy)
    assert set(again.all_special_tokens) == set(tokenizer.all_special_tokens)
    assert again.encode("Come in.<|scene|>") == tokenizer.encode("Come in.<|scene|>")


def test_files_in_the_older_form_go_as_they_are(tiny_folder, tmp_path):
    older = uploaded(tiny_folder, tmp_path / "older")
    assert weight_files(older, with_code=False) == {name: older / name for name in files_in(older)}


@pytest.mark.parametrize("text", ["{", "7"])
def test_a_broken_config_is_named(tiny_folder, tmp_path, text):
    (uploaded(tiny_folder, tmp_path) / "config.json").write_text(text)
    with pytest.raises(LongplayError, match=r"^bad_model: .*config\.json"):
        weight_files(tmp_path, with_code=False)
