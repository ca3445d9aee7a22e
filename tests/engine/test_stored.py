import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig

from streaming.engine.hub import weight_files
from streaming.engine.stored import open_stored
from tests.engine.runners.helpers import SERVED, error, rough_model, some_tokens


def reopened(folder):
    return open_stored(AutoConfig.from_pretrained(folder), weight_files(str(folder)))


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("family", SERVED)
def test_a_stored_model_computes_in_float32_what_its_shards_hold(tmp_path, family, tied):
    model = rough_model(family, dtype=torch.bfloat16, tie_word_embeddings=tied, vocab_size=1500)
    model.save_pretrained(tmp_path, max_shard_size="200KB")
    for parameter in model.parameters():
        parameter.data = parameter.data.float()
    stored, tokens = reopened(tmp_path), torch.tensor([some_tokens(20)])
    assert len(weight_files(str(tmp_path))) > 1
    assert error(stored(tokens).logits[0], model(tokens).logits[0]) < 1e-4
    assert all(parameter.dim() == 1 for parameter in stored.parameters())


@pytest.mark.parametrize("change", [lambda w: None, lambda w: w[:8], lambda w: w.to(torch.int8)])
def test_files_that_lack_a_plain_matrix_are_left_to_transformers(tmp_path, change):
    rough_model().save_pretrained(tmp_path)
    tensors = {key: x.clone() for key, x in load_file(tmp_path / "model.safetensors").items()}
    name = "model.layers.1.mlp.up_proj.weight"
    if (changed := change(tensors.pop(name))) is not None:
        tensors[name] = changed
    save_file(tensors, tmp_path / "model.safetensors")
    assert reopened(tmp_path) is None
