import shutil

from huggingface_hub import constants

from streaming.teach import export
from tests.engine.test_hub import snapshot
from tests.tiny import tiny_model


def test_the_tokenizer_comes_from_the_revision_that_was_taught(tiny_folder, tmp_path, monkeypatch):
    taught = shutil.copytree(tiny_folder, snapshot(tmp_path, "tiny"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    newer = tmp_path / "newer"  # Asked by name, the Hub gives one file of its newest revision.
    newer.mkdir()
    shutil.copy(taught / "config.json", newer)
    folders = {"someone/tiny": newer, str(taught): taught}
    monkeypatch.setattr(export, "cached_file", lambda name, file: folders[name] / file)
    export.write_model(tmp_path / "out", tiny_model(), "someone/tiny", [])
    assert (tmp_path / "out" / "tokenizer.json").is_file()
