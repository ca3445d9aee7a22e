import pytest

from streaming.errors import LongplayError
from streaming.teach.work_folder import WorkFolder


def publish(out, text, *, overwrite=False, meanwhile=lambda: None):
    work_folder = WorkFolder(out, overwrite=overwrite)
    with work_folder.claimed(), work_folder.publishing() as folder:
        (folder / "config.json").write_text(text)
        meanwhile()


def test_a_model_is_replaced_only_when_asked(tmp_path):
    out = tmp_path / "model"
    out.mkdir()
    publish(out, "first")
    with pytest.raises(LongplayError, match="--overwrite"):
        publish(out, "second")
    assert (out / "config.json").read_text() == "first"
    publish(out, "second", overwrite=True)
    assert (out / "config.json").read_text() == "second"
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize("name", ["facts.csv", "vocab.csv", "tokenizer.txt", "lora.safetensors"])
def test_a_folder_with_other_work_in_it_is_never_replaced(tmp_path, name):
    out = tmp_path / "model"
    publish(out, "first")
    (out / name).touch()
    for target in (out, out / name, tmp_path):
        with pytest.raises(LongplayError, match="more than a model"):
            publish(target, "second", overwrite=True)


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_a_failure_while_writing_leaves_the_old_model_or_none(tmp_path, error):
    def fail():
        raise error

    out = tmp_path / "model"
    with pytest.raises((KeyboardInterrupt, LongplayError)):
        publish(out, "half", meanwhile=fail)
    assert not out.exists()
    publish(out, "whole")
    with pytest.raises((KeyboardInterrupt, LongplayError)):
        publish(out, "half", overwrite=True, meanwhile=fail)
    assert (out / "config.json").read_text() == "whole"


def test_two_runs_cannot_share_an_output(tmp_path):
    with pytest.raises(LongplayError, match="another run"):
        publish(tmp_path / "m", "one", meanwhile=lambda: publish(tmp_path / "m", "two"))


def test_only_a_whole_checkpoint_of_the_same_lesson_is_resumed(tmp_path):
    work_folder = WorkFolder(tmp_path / "model", overwrite=False)
    with work_folder.claimed():
        assert work_folder.saved("a") is None
        work_folder.save("a", {"done": 5})
        assert work_folder.saved("a") == {"done": 5}
        with pytest.raises(LongplayError, match="cannot_resume"):
            work_folder.saved("b")
        file = work_folder.path / "checkpoint.pt"
        file.write_bytes(file.read_bytes()[:100])
        with pytest.raises(LongplayError, match="cannot_resume"):
            work_folder.saved("a")
