import os
import shutil
import socket
import subprocess
import sys

import pytest
from huggingface_hub import constants

from streaming.engine import hub
from tests.engine.test_embedder import save_embedder

REVISION = "0123456789" * 4
START = """
from streaming.engine.embedder import Embedder
from streaming.engine.loading import load_engine
from streaming.settings import Settings

Embedder("someone/embedder", "cpu")
for fast in ("auto", "off"):
    print(load_engine(Settings(model="someone/tiny", fast=fast)).name)
"""


def snapshot(cache, name):
    """Where the Hub's client would have put the files of `someone/name`."""
    repository = cache / f"models--someone--{name}"
    (repository / "refs").mkdir(parents=True)
    (repository / "refs" / "main").write_text(REVISION)
    return repository / "snapshots" / REVISION


def test_downloaded_models_start_without_a_word_to_the_hub(tiny_folder, tmp_path):
    shutil.copytree(tiny_folder, snapshot(tmp_path, "tiny"))
    save_embedder(snapshot(tmp_path, "embedder"))
    with socket.create_server(("127.0.0.1", 0)) as silent:  # It accepts, and never answers.
        port = silent.getsockname()[1]
        environment = os.environ | {
            "HF_ENDPOINT": f"http://127.0.0.1:{port}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_OFFLINE": "0",
            "NO_PROXY": "127.0.0.1",
        }
        started = subprocess.run(
            [sys.executable, "-c", START], env=environment, capture_output=True, timeout=120
        )
        assert started.stdout.split() == [b"someone/tiny"] * 2, started.stderr
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()


@pytest.mark.parametrize("missing", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_download_that_was_cut_off_is_left_to_the_hub(
    tiny_folder, tmp_path, monkeypatch, missing
):
    folder = shutil.copytree(tiny_folder, snapshot(tmp_path, "tiny"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    assert hub.locate("someone/tiny") == str(folder)
    (folder / missing).unlink()
    assert hub.locate("someone/tiny") == "someone/tiny"
