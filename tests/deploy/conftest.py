import json
import threading

import pytest
import typer
from huggingface_hub import HfApi, constants, set_client_factory
from huggingface_hub.utils import httpx
from huggingface_hub.utils._http import default_client_factory
from typer.testing import CliRunner

from streaming.cli.deploy import deploy as deploy_command
from streaming.deploy import trial
from tests.deploy.fake_hub import OWNER_TOKEN, SPACE_TOKEN, FakeHub

MIRA = {
    "name": "Mira",
    "description": "{{char}} keeps the lighthouse.",
    "first_mes": "Come in, {{user}}.",
    "extensions": {
        "longplay": {"status": [{"name": "coins", "type": "int", "min": 0, "max": 500}]}
    },
}


def write_card(path, **changes):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"spec": "chara_card_v2", "data": MIRA | changes}))
    return path


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    """A fake Hub, with the real client pointed at it and unable to reach anything else."""
    fake = FakeHub()

    def keep_to_the_fake(request):
        if not str(request.url).startswith(fake.url + "/"):
            fake.faults.append(f"a request for {request.url}")
            raise AssertionError(fake.faults[-1])

    for name, value in {
        "ENDPOINT": fake.url,
        "INFERENCE_ENDPOINTS_ENDPOINT": f"{fake.url}/v2",
        "HF_TOKEN_PATH": str(tmp_path / "no-token"),
        "HF_HUB_DISABLE_XET": True,  # Xet has a client of its own, which the hook would not see.
        "HF_HUB_DISABLE_TELEMETRY": True,
        "HF_HUB_OFFLINE": False,
    }.items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setattr(trial, "POLL_SECONDS", 0)
    monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
    monkeypatch.setenv("HF_TOKEN", OWNER_TOKEN)
    monkeypatch.setenv("LONGPLAY_SPACE_TOKEN", SPACE_TOKEN)
    options = {"event_hooks": {"request": [keep_to_the_fake]}, "trust_env": False, "verify": False}
    set_client_factory(lambda: httpx.Client(**options))
    assert HfApi().endpoint == fake.url
    threading.Thread(target=fake.serve_forever, args=(0.005,)).start()
    yield fake
    fake.shutdown()
    fake.server_close()
    set_client_factory(default_client_factory)
    assert fake.faults == []


@pytest.fixture
def fork(tmp_path, monkeypatch):
    """The working directory: a model_card/ whose character is Mira."""
    folder = tmp_path / "fork"
    write_card(folder / "model_card" / "characters" / "mira.json")
    (folder / "model_card" / "longplay.yaml").write_text("character: characters/mira.json\n")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def configure(fork):
    def add_settings(lines):
        with (fork / "model_card" / "longplay.yaml").open("a") as file:
            file.write(lines + "\n")

    return add_settings


@pytest.fixture
def deploy(fork):
    """Run the command and return its result. `answer` is typed at the question."""
    app = typer.Typer()
    app.command()(deploy_command)

    def run(*arguments, repo="ann/mira", answer="y\n"):
        words = [repo, *map(str, arguments)]
        return CliRunner().invoke(app, words, input=answer, catch_exceptions=False)

    return run


@pytest.fixture
def dry_run(deploy, tmp_path):
    """Run a dry run and return its folder."""

    def run(*arguments, **options):
        assert deploy("--dry-run", "--out", tmp_path / "out", *arguments, **options).exit_code == 0
        return tmp_path / "out"

    return run
