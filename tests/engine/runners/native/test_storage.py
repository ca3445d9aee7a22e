"""The user's cache folder saves time, and whatever happens to it costs nothing else."""

import json
import os
import shutil

import pytest
import torch

from streaming.engine.loading import load_engine
from streaming.engine.runners.native import compiler, storage
from streaming.engine.runners.native.packing import Packing
from streaming.engine.stored import StoredLinear
from streaming.settings import Settings
from tests.engine.runners.helpers import needs_kernels
from tests.tiny import tiny_model

pytestmark = needs_kernels

DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "a stretch zeroed": lambda data: data[:9000] + bytes(64) + data[9064:],
    "its end changed": lambda data: data[:-1] + bytes([data[-1] ^ 1]),
}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    compiler.load_kernels()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return storage.cache_folder()


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return shutil.copytree(tiny_folder, tmp_path / "model")


@pytest.fixture
def start(cache, folder, monkeypatch):
    """Load the model. Gives some logits, and whether it had to be packed."""
    packed, pack = [], Packing.pack
    monkeypatch.setattr(Packing, "pack", lambda *given: packed.append(1) or pack(*given))

    def load(**settings):
        packed.clear()
        runner = load_engine(Settings(model=str(folder), **settings)).runner
        return runner.forward_one(runner.new_cache(3), [50, 60, 70]).tolist(), bool(packed)

    return load


def test_a_later_start_maps_the_weights_and_never_reads_the_matrices(start, monkeypatch):
    logits, packed = start()
    assert packed
    monkeypatch.delattr(StoredLinear, "weight")
    assert start() == start(window=100) == (logits, False)


def test_code_that_is_not_trusted_does_not_stop_the_weights_being_kept(start, folder):
    config = json.loads((folder / "config.json").read_bytes())
    config["auto_map"] = {"AutoModelForCausalLM": "modeling_own.Own"}
    (folder / "config.json").write_text(json.dumps(config))
    assert [start()[1], start()[1]] == [True, False]


def test_each_width_is_kept(start):
    four, eight = start(quantize="int4")[0], start(quantize="int8")[0]
    assert four != eight
    assert (start(quantize="int4"), start(quantize="int8")) == ((four, False), (eight, False))


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_weights_are_packed_again(start, cache, damage):
    logits, _ = start()
    [file] = (cache / "weights").iterdir()
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert (start(), start()) == ((logits, True), (logits, False))


def test_a_changed_model_replaces_its_packed_weights(start, cache, folder):
    before, _ = start()
    model = tiny_model()
    model.lm_head.weight.data *= 2
    model.save_pretrained(folder)
    after, packed = start()
    assert packed
    assert torch.allclose(torch.tensor(after), 2 * torch.tensor(before), atol=0.1)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"rms_norm_eps": 0.01}))
    assert start()[1]
    assert len(list((cache / "weights").iterdir())) == 1


def test_a_cache_that_cannot_be_written_costs_only_time(start, cache, caplog):
    cache.parent.write_text("a file, so that not even root can make a folder here")
    logits, _ = start()
    assert start() == (logits, True)
    assert "was not saved" in caplog.text


def test_compiled_kernels_are_used_again_unless_damaged(cache, monkeypatch):
    compiled, run = [], compiler._run
    monkeypatch.setattr(compiler, "_run", lambda *c: compiled.append("-shared" in c) or run(*c))

    def compiles(*flags):
        compiled.clear()
        assert compiler.load_kernels.__wrapped__((*compiler.COMPILER, "-O0", *flags)).build.span
        return any(compiled)

    assert (compiles(), compiles()) == (True, False)
    [file] = (cache / "kernels").iterdir()
    file.write_bytes(DAMAGE["cut short"](file.read_bytes()))
    assert (compiles(), compiles(), compiles("-mno-bmi2")) == (True, False, True)


def test_the_files_used_longest_ago_make_room(tmp_path):
    for age in range(storage.MOST_FILES):
        storage.keep(tmp_path / str(age), b"kept")
        os.utime(tmp_path / str(age), (age, age))
    storage.mark_used(tmp_path / "0")
    storage.keep(tmp_path / "new", b"kept")
    left = {file.name for file in tmp_path.iterdir()}
    assert left == {"new", "0", *map(str, range(2, storage.MOST_FILES))}
