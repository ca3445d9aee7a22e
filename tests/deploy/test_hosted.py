"""The dry run's model folder, run as the hosted container runs it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from streaming.home import bundled_root
from streaming.service.service import Service
from tests.deploy.conftest import files_in
from tests.tiny import tiny_model, tiny_tokenizer

# Not resolved, since a virtual environment's interpreter is a link out of it.
PYTHON = Path(os.environ.get("LONGPLAY_HOSTED_PYTHON") or sys.executable).absolute()

HOST = """
import importlib.util, json, sys
from pathlib import Path

folder = Path(sys.argv[1])
# An editable install puts the checkout on the path even in isolated mode.
sys.path = [entry for entry in sys.path if not Path(entry, "streaming").exists()]
assert importlib.util.find_spec("streaming") is None
spec = importlib.util.spec_from_file_location("handler", folder / "handler.py")
module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
handler = module.EndpointHandler(str(folder))
print(json.dumps([handler(body) for body in json.load(sys.stdin)]))
"""


def test_the_model_folder_answers_by_itself(dry_run, fork, configure, tmp_path):
    book = {"entries": [{"keys": ["lamp"], "content": "The lamp burns rapeseed oil."}]}
    (fork / "world.json").write_text(json.dumps(book))
    tiny_model("llama3", rope_theta=777.0).save_pretrained(fork / "tuned")
    tiny_tokenizer().save_pretrained(fork / "tuned")
    configure("model: tuned\nlorebooks: [world.json]\nembedder: off\nmax_new_tokens: 16")
    configure("fast: off\ntemperature: 0")
    own = {"inputs": {"message": "Is the lamp lit?", "actions": ["reply", "status", "describe"]}}
    [local] = Service.load(fork).answer(own)
    # Moved, as a duplicate on the Hub is, and with the files that it came from gone.
    folder = (dry_run() / "model").rename(tmp_path / "repository")
    for path in fork.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()

    [example] = re.findall(r"-d '(.*?)'", (folder / "README.md").read_text(), re.DOTALL)
    host = subprocess.run(
        [PYTHON, "-I", "-c", HOST, folder],
        input=json.dumps([own, json.loads(example)]),
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
        cwd=fork,
        capture_output=True,
        text=True,
    )

    assert host.returncode == 0, host.stderr
    [reply], [documented] = json.loads(host.stdout.splitlines()[-1])
    assert reply["character"]["name"] == "Mira"
    assert reply["generated_text"] == local["generated_text"] != ""
    assert 0 <= reply["status"]["coins"] <= 500
    assert any("rapeseed" in note["text"] for note in reply["notes"] if note["used"])
    assert documented.keys() >= {"generated_text", "status", "suggestions", "usage"}


def test_a_wheels_layout_gives_the_same_files_as_the_checkout(dry_run, fork, tmp_path):
    expected = files_in(dry_run())
    root, site = bundled_root(), tmp_path / "site"
    shutil.copytree(root / "streaming", site / "streaming")
    (site / "streaming/bundled").mkdir()
    build = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    for source, target in build["targets"]["wheel"]["force-include"].items():
        (shutil.copytree if (root / source).is_dir() else shutil.copy)(root / source, site / target)

    script = "import typer; from streaming.cli.deploy import deploy; typer.run(deploy)"
    subprocess.run(
        [sys.executable, "-c", script, "ann/mira", "--dry-run", "--out", tmp_path / "from-wheel"],
        env=os.environ | {"PYTHONPATH": str(site), "HF_HUB_OFFLINE": "1"},
        check=True,
    )

    assert files_in(tmp_path / "from-wheel") == expected
