import pytest
import torch

from streaming.engine.runners.eager import TorchRunner
from streaming.engine.runners.fusing import fuse
from streaming.engine.runners.network import read_network
from tests.engine.runners.helpers import SERVED, WINDOW, error, play, reference_of, rough_model


def disagreement(model):
    wanted = play(reference_of(model))
    return error(play(TorchRunner(read_network(model, WINDOW))), wanted)


@pytest.mark.parametrize("family", SERVED)
def test_logits_are_the_references_within_rounding(family):
    assert disagreement(rough_model(family)) < 1e-4


def test_every_projection_may_have_a_bias():
    assert disagreement(rough_model(attention_bias=True, mlp_bias=True)) < 1e-4


def test_half_precision_survives_activations_whose_squares_overflow():
    model = rough_model("qwen3", dtype=torch.float16)
    model.model.embed_tokens.weight.data *= 3000
    assert disagreement(model) < 0.01


def test_fusing_holds_no_weight_twice_and_leaves_the_model_as_it_was():
    model = rough_model("qwen2")
    tokens = torch.tensor([[5, 6, 7]])
    before = model(tokens).logits
    fused = fuse(read_network(model, WINDOW).layers[0].qkv).weight
    part = model.model.layers[0].self_attn.v_proj.weight
    assert part.untyped_storage().data_ptr() == fused.untyped_storage().data_ptr()
    torch.testing.assert_close(model(tokens).logits, before)
