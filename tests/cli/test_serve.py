import json
import signal

import httpx
import pytest
from typer.testing import CliRunner

from streaming.cli import app
from streaming.cli.serve import read_settings
from streaming.errors import LongplayError
from streaming.home import bundled_root
from streaming.serve import server
from tests.serve.live import command, events, read_until


def refusal(*arguments, **environment):
    with pytest.raises(LongplayError) as raised:
        CliRunner().invoke(app, ["serve", *arguments], env=environment, catch_exceptions=False)
    return raised.value


@pytest.fixture
def no_listening(monkeypatch):
    """Stop the command where it would take a port."""

    def listen(*_):
        raise LongplayError("would_listen", "")

    monkeypatch.setattr(server, "listen", listen)


@pytest.mark.parametrize(
    ("arguments", "environment", "code"),
    [
        (["--host", "0.0.0.0"], {}, "key_required"),
        (["--host", ""], {}, "key_required"),
        (["--host", "::"], {"LONGPLAY_API_KEY": " "}, "key_required"),
        (["--ray-address", "127.0.0.1:1"], {}, "key_required"),
        (["--host", "0.0.0.0"], {"LONGPLAY_API_KEY": "k"}, "would_listen"),
        (["--host", "0.0.0.0", "--proxy-auth"], {}, "would_listen"),
        (["--host", "0.0.0.0"], {"LONGPLAY_PROXY_AUTH": "true"}, "would_listen"),
        (["--host", "::1"], {}, "would_listen"),
        (["--host", "localhost"], {}, "would_listen"),
    ],
)
def test_off_loopback_it_needs_a_key_or_a_proxy(no_listening, arguments, environment, code):
    assert refusal(*arguments, **environment).code == code


def test_a_busy_port_is_named_before_any_model_loads():
    with server.listen("127.0.0.1", 0) as taken:
        port = str(taken.getsockname()[1])
        error = refusal("--port", port)
    assert error.code == "cannot_listen"
    assert port in error.message


def test_a_bad_card_is_refused_before_any_model_loads(no_listening, tmp_path):
    (tmp_path / "card.json").write_text("[]")
    assert refusal("--character", str(tmp_path / "card.json")).code == "bad_card"


def test_the_working_directorys_model_card_wins_over_the_shipped_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert read_settings(None, None).character.is_relative_to(bundled_root())
    (tmp_path / "model_card").mkdir()
    (tmp_path / "model_card" / "longplay.yaml").write_text("window: 777")
    assert read_settings(None, None).window == 777


def test_it_serves_a_card_and_finishes_its_turn_at_sigterm(tiny_folder, tmp_path):
    (tmp_path / "nia.json").write_text(json.dumps({"name": "Nia", "description": "A pilot."}))
    arguments = ["serve", "--model", tiny_folder, "--character", "nia.json", "--port", 0]
    with command(*arguments, cwd=tmp_path, LONGPLAY_API_KEY="k\n") as process:
        url = read_until(process, "Loading").split()[-1]
        read_until(process, "Ready")
        assert httpx.get(f"{url}/v1/models").status_code == 401
        body = {
            "inputs": {"message": "swordfish", "actions": ["reply", "describe"]},
            "parameters": {"max_new_tokens": 150, "temperature": 0},
            "stream": True,
        }
        with httpx.stream(
            "POST", url, json=body, headers={"Authorization": "Bearer k"}
        ) as response:
            process.send_signal(signal.SIGTERM)
            *_, last = events(response)
        assert last["character"]["name"] == "Nia"
        assert last["usage"]["generated_tokens"] == 150
        assert process.wait() == 0
        assert process.stdout.read() == ""
