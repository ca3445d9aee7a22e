import pytest
import torch
from torch.nn.attention import SDPBackend
from transformers import AutoModelForCausalLM

from streaming.engine.runners import eager
from streaming.engine.runners.eager import TorchRunner
from streaming.engine.runners.network import read_network
from tests.engine.runners.helpers import (
    SERVED,
    WINDOW,
    error,
    play,
    reference_of,
    rough_model,
    some_tokens,
)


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
    fused = TorchRunner(read_network(model, WINDOW)).layers[0].qkv.weight
    part = model.model.layers[0].self_attn.v_proj.weight
    assert part.untyped_storage().data_ptr() == fused.untyped_storage().data_ptr()
    torch.testing.assert_close(model(tokens).logits, before)


def test_a_foreign_cache_or_token_is_refused():
    runner = TorchRunner(read_network(rough_model(), WINDOW))
    with pytest.raises(ValueError, match="another runner"):
        runner.forward_one(reference_of(rough_model(layers=1)).new_cache(8), [5])
    with pytest.raises(ValueError, match="vocabulary"):
        runner.forward_one(runner.new_cache(8), [5, 512])


@pytest.mark.cuda
def test_fusing_strands_no_memory_in_the_block_that_transformers_loads_into(tmp_path):
    sizes = {"hidden_size": 1024, "intermediate_size": 4096, "head_dim": 256}
    rough_model(layers=12, dtype=torch.float16, **sizes).save_pretrained(tmp_path)
    torch.cuda.empty_cache()
    model = AutoModelForCausalLM.from_pretrained(
        tmp_path, device_map="cuda", torch_dtype=torch.float16
    )
    before = torch.cuda.memory_reserved()
    TorchRunner(read_network(model, WINDOW))
    torch.cuda.empty_cache()
    assert torch.cuda.memory_reserved() - before < 0.15 * model.get_memory_footprint()


@pytest.mark.cuda
def test_only_a_tree_rules_out_flash_attention(monkeypatch):
    if torch.cuda.get_device_capability() < (8, 0):
        pytest.skip("this GPU has no flash attention")
    monkeypatch.setattr(eager, "_BACKENDS", [SDPBackend.FLASH_ATTENTION])
    model = rough_model("qwen3", dtype=torch.float16).cuda()

    def reads(runner):
        cache = runner.new_cache(WINDOW)
        return torch.cat([runner.forward_one(cache, some_tokens(n)) for n in (300, 1, 40)])

    wanted = reads(reference_of(model))
    assert error(reads(TorchRunner(read_network(model, WINDOW))), wanted) < 0.02


@pytest.mark.cuda
def test_a_gpu_with_no_flash_attention_gives_the_same_logits(monkeypatch):
    monkeypatch.setattr(eager, "_BACKENDS", [SDPBackend.EFFICIENT_ATTENTION])
    assert disagreement(rough_model("qwen3", dtype=torch.float16).cuda()) < 0.02
