import pytest
import torch

from streaming.engine.runners.choice import choose_runner
from streaming.engine.runners.eager import TorchRunner
from streaming.engine.runners.reference import TransformersRunner
from tests.engine.runners.helpers import WINDOW, rough_model


def chosen(model, fast="auto"):
    return type(choose_runner(TransformersRunner(model), WINDOW, fast))


@pytest.mark.parametrize(
    ("fast", "kind"),
    [
        ("off", TransformersRunner),
        ("exact", TorchRunner),
        ("auto", TorchRunner),
    ],
)
def test_the_setting_chooses_the_runner(fast, kind, caplog):
    assert chosen(rough_model(), fast) is kind
    assert "not used" not in caplog.text


@pytest.mark.parametrize(
    ("family", "changes", "reason"),
    [
        ("cohere", {}, "cohere is not one of"),
        ("llama", {"hidden_act": "gelu"}, "gelu"),
        ("mistral", {"sliding_window": 64}, "slides over 64"),
        ("phi3-longrope", {"original_max_position_embeddings": 64}, "frequencies change"),
    ],
)
def test_other_architectures_keep_the_reference(family, changes, reason, caplog):
    assert chosen(rough_model(family, **changes)) is TransformersRunner
    assert reason in caplog.text


def test_adapted_layers_keep_the_reference(caplog):
    model = rough_model()
    attention = model.model.layers[1].self_attn
    attention.q_proj = torch.nn.Sequential(attention.q_proj)
    assert chosen(model) is TransformersRunner
    assert "adapters" in caplog.text


def test_a_model_that_computes_something_else_is_noticed(caplog):
    model = rough_model()
    model.model.layers[1].mlp.register_forward_hook(lambda _, __, output: output * 1.02)
    assert chosen(model) is TransformersRunner
    assert "differ from the reference" in caplog.text
