import shutil

import pytest

from streaming.engine import defaults, loading
from streaming.engine.defaults import GPU_MODEL, LARGE_MODEL, MEDIUM_MODEL, SMALL_MODEL
from streaming.settings import Settings


@pytest.mark.parametrize(
    ("device", "gigabytes", "kernels", "known", "fast", "model"),
    [
        ("cuda", 2, False, [], "auto", GPU_MODEL),
        ("cpu", 8, True, ["llama", "smollm3"], "auto", LARGE_MODEL),
        ("cpu", 8, True, ["llama"], "auto", MEDIUM_MODEL),  # The hosted pins.
        ("cpu", 4, True, ["llama", "smollm3"], "auto", MEDIUM_MODEL),
        ("cpu", 2, True, ["llama", "smollm3"], "auto", SMALL_MODEL),
        ("cpu", 64, False, ["llama", "smollm3"], "auto", SMALL_MODEL),
        ("cpu", 64, True, ["llama", "smollm3"], "exact", SMALL_MODEL),
    ],
)
def test_the_default_suits_the_machine(monkeypatch, device, gigabytes, kernels, known, fast, model):
    monkeypatch.setattr(defaults, "total_memory", lambda: gigabytes * 1e9)
    monkeypatch.setattr(defaults, "_has_kernels", lambda: kernels)
    monkeypatch.setattr(defaults, "CONFIG_MAPPING", known)
    assert defaults.default_model(device, Settings(fast=fast)) == model


@pytest.mark.parametrize(
    ("replicas", "settings", "model"),
    [
        (2, {}, MEDIUM_MODEL),
        (4, {}, SMALL_MODEL),
        (1, {"pool_bytes": "256MiB"}, LARGE_MODEL),
        (2, {"pool_bytes": "256MiB"}, SMALL_MODEL),
        (2, {"pool_bytes": "256MiB", "window": 1024}, MEDIUM_MODEL),
    ],
)
def test_the_default_fits_its_share_and_the_pool(monkeypatch, replicas, settings, model):
    monkeypatch.setattr(defaults, "total_memory", lambda: 8e9)
    monkeypatch.setattr(defaults, "_has_kernels", lambda: True)
    monkeypatch.setattr(defaults, "CONFIG_MAPPING", ["llama", "smollm3"])
    assert defaults.default_model("cpu", Settings(**settings), replicas) == model


def test_a_large_default_is_never_loaded_in_float32(monkeypatch, tiny_folder, tmp_path, caplog):
    large = str(shutil.copytree(tiny_folder, tmp_path / "large"))
    monkeypatch.setattr(loading, "default_model", lambda *machine: large)
    monkeypatch.setattr(loading, "ON_KERNELS", [large])
    monkeypatch.setattr(loading, "SMALL_MODEL", str(tiny_folder))
    monkeypatch.setattr(loading, "choose_native", lambda *model: None)
    assert loading.load_engine(Settings()).name == str(tiny_folder)
    assert f"so {tiny_folder} runs" in caplog.text
    assert loading.load_engine(Settings(model=large)).name == large


def test_a_containers_limit_counts(monkeypatch, tmp_path):
    limit = tmp_path / "memory.max"
    monkeypatch.setattr(defaults, "_CONTAINER_LIMITS", [limit])
    machine = defaults.total_memory()
    for text, wanted in (("max\n", machine), ("123456\n", 123456), (str(2**63), machine)):
        limit.write_text(text)
        assert defaults.total_memory() == wanted


def test_the_start_says_what_it_chose(monkeypatch, tiny_folder, caplog):
    monkeypatch.setattr(loading, "default_model", lambda *machine: str(tiny_folder))
    loading.load_engine(Settings(fast="off"))
    assert f"The model is {tiny_folder}. Choose another with --model" in caplog.text
