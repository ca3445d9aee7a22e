import json
import re
import shutil
from types import SimpleNamespace

import pytest
import torch

from streaming.engine.checks import overflow_advice
from streaming.engine.loading import build_engine, load_engine
from streaming.errors import LongplayError
from streaming.settings import Settings
from tests.tiny import tiny_model, tiny_tokenizer


def engine_for(model, **settings):
    return build_engine(model, tiny_tokenizer(), Settings(fast="off", **settings))


@pytest.mark.parametrize(
    ("family", "changes", "window"),
    [
        ("llama", {}, 4096),
        ("mistral", {"sliding_window": 300}, 300),  # Any further and the sink is out of sight.
        ("qwen2", {"sliding_window": 300, "use_sliding_window": False}, 4096),
        ("phi3-longrope", {}, 2048),
    ],
)
def test_the_window_is_at_most_the_models_own(family, changes, window):
    assert engine_for(tiny_model(family, **changes), window=9999).window == window


def test_a_recurrent_model_is_refused():
    with pytest.raises(LongplayError, match=r"^unsupported_model: Mamba"):
        engine_for(tiny_model("mamba"))


def test_a_model_that_ignores_its_cache_is_refused():
    model = tiny_model()
    forward = model.forward
    model.forward = lambda input_ids, **ignored: forward(input_ids)
    with pytest.raises(LongplayError, match=r"^unsupported_model"):
        engine_for(model)


def test_a_model_that_overflows_is_refused():
    model = tiny_model(dtype=torch.float16)
    model.lm_head.weight.data.fill_(6e4)
    with pytest.raises(LongplayError, match=r"^nan_logits: .*float16"):
        engine_for(model)


def test_a_model_that_overflows_only_at_its_templates_tokens_is_refused():
    model = tiny_model(dtype=torch.float16)
    opens_a_turn = tiny_tokenizer().convert_tokens_to_ids("<|im_start|>")
    model.model.embed_tokens.weight.data[opens_a_turn] = torch.inf
    with pytest.raises(LongplayError, match=r"^nan_logits: .*float16; set dtype to float32"):
        engine_for(model)


@pytest.mark.parametrize(
    ("generation", "parameters", "advice"),
    [(8, 4e9, "^set dtype to bfloat16"), (7, 1e9, "^set dtype to float32"), (7, 4e9, "newer GPU")],
)
def test_the_advice_on_overflow_fits_a_16_gb_gpu(generation, parameters, advice, monkeypatch):
    gpu = SimpleNamespace(major=generation, total_memory=16e9)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda device: gpu)
    assert re.search(advice, overflow_advice(torch.device("cuda"), torch.float16, parameters))


def test_every_end_token_counts():
    model = tiny_model()
    model.generation_config.eos_token_id = [2, 9]
    assert engine_for(model).end_tokens == {2, 9, 3, 4}  # 3 and 4 frame the user's turn.


def test_a_model_is_loaded_in_its_dtype_with_exact_frequencies(tiny_folder):
    engine = load_engine(Settings(model=str(tiny_folder), dtype="float16", fast="off"))
    assert engine.runner.model.dtype == torch.float16
    assert torch.equal(
        engine.runner.rotary.layouts[0].frequencies.cpu(), tiny_model().model.rotary_emb.inv_freq
    )


def test_a_models_own_code_does_not_run_unasked(tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    own = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "own", "auto_map": own}))
    (folder / "own.py").write_text("raise SystemExit('it ran')")
    with pytest.raises(LongplayError, match=r"(?s)^bad_model: .*trust_remote_code"):
        load_engine(Settings(model=str(folder)))


def test_a_config_saved_by_transformers_5_keeps_its_rotary_base(tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    config = {key: value for key, value in config.items() if not key.startswith("rope")}
    config["rope_parameters"] = {"rope_type": "linear", "factor": 2.0, "rope_theta": 256.0}
    (folder / "config.json").write_text(json.dumps(config))
    engine = load_engine(Settings(model=str(folder), fast="off"))
    assert engine.runner.rotary.layouts[0].frequencies.tolist()[:3] == pytest.approx(
        [0.5, 0.25, 0.125]
    )
