import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from streaming.engine.checks import check_model
from streaming.engine.runners.choice import choose_runner
from streaming.engine.runners.eager import TorchRunner
from streaming.engine.runners.native import compiler
from streaming.engine.runners.native.runner import NativeRunner
from streaming.engine.runners.reference import TransformersRunner
from tests.engine.runners.helpers import WINDOW, error, needs_kernels, rough_model

STORY = (
    "The ferry leaves the harbour at dawn, and the keeper watches it from the top of the tower. "
    "She has counted the steps every morning for twenty years, and there are always 212 of them. "
    "When the fog comes in, she lights the lamp, rings the bell and waits for the boats to answer. "
    "Tonight one boat has not answered, so she takes her coat and goes down to the shore to look."
)


def chosen(model, fast="auto"):
    return type(choose_runner(TransformersRunner(model), WINDOW, fast))


@pytest.fixture
def compile_with(monkeypatch):
    def use(*command):
        monkeypatch.setattr(compiler, "COMMAND", command)
        monkeypatch.setattr(
            "streaming.engine.runners.native.runner.load_kernels", compiler.load_kernels.__wrapped__
        )

    return use


@pytest.mark.parametrize(
    ("fast", "kind"),
    [
        ("off", TransformersRunner),
        ("exact", TorchRunner),
        pytest.param("auto", NativeRunner, marks=needs_kernels),
    ],
)
def test_the_setting_chooses_the_step(fast, kind, caplog):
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


@needs_kernels
def test_kernels_that_go_wrong_are_noticed(monkeypatch, caplog):
    monkeypatch.setattr("streaming.engine.runners.native.layout.pack", lambda rows: torch.tensor(1))
    assert chosen(rough_model()) is TorchRunner
    assert "differ from the reference" in caplog.text


def test_a_machine_with_no_compiler_uses_torch(compile_with, caplog):
    compile_with("no-such-compiler")
    assert chosen(rough_model()) is TorchRunner
    assert "need a C compiler" in caplog.text


@needs_kernels
def test_a_processor_without_avx2_uses_torch(compile_with, caplog):
    compile_with(*compiler.COMMAND, "-mno-avx2", "-Wfatal-errors")
    assert chosen(rough_model()) is TorchRunner
    assert "AVX2" in caplog.text


def test_widths_that_the_kernels_cannot_take_use_torch(caplog):
    assert chosen(rough_model(intermediate_size=100)) is TorchRunner
    assert "multiples of 8" in caplog.text


@pytest.mark.real
@needs_kernels
def test_a_real_model_keeps_its_predictions_also_after_an_eviction():
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    tokenizer = AutoTokenizer.from_pretrained(name)
    reference = TransformersRunner(
        AutoModelForCausalLM.from_pretrained(name, torch_dtype=torch.float32)
    )
    rotary, tokens = check_model(reference, tokenizer, WINDOW), tokenizer(STORY).input_ids
    reference = TransformersRunner(reference.model, rotary)

    def predictions(runner):
        cache = runner.new_cache(WINDOW)
        before = runner.forward_one(cache, tokens[:50], range(50))
        cache.keep([range(4), range(20, 50)])
        after = runner.forward_one(cache, tokens[50:-1], range(len(tokens) - 51))
        return torch.cat([before, after, runner.forward_one(cache, tokens[-1:])]).log_softmax(1)

    wanted = predictions(reference)
    assert error(predictions(choose_runner(reference, WINDOW, "exact")), wanted) < 1e-4
    quantised = choose_runner(reference, WINDOW, "auto")
    divergence = (wanted.exp() * (wanted - predictions(quantised))).sum(1).mean()
    assert isinstance(quantised, NativeRunner)
    assert divergence < 0.01
