"""The examples in the manual, run as they are written but for the port."""

import re
import subprocess

import pytest

from streaming.home import bundled_root

DOCUMENTED = "http://127.0.0.1:8000"


def examples(language):
    for page in "api.md", "server.md":
        text = (bundled_root() / "docs" / page).read_text(encoding="utf-8")
        blocks = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
        for number, block in enumerate(block for block in blocks if DOCUMENTED in block):
            yield pytest.param(block, id=f"{page}-{number}")


def test_both_pages_have_curl_examples():
    assert {"api.md-0", "server.md-0"} <= {example.id for example in examples("sh")}


@pytest.mark.parametrize("example", list(examples("sh")))
def test_a_curl_example_succeeds(url, example):
    strict = 'curl() { command curl --silent --fail-with-body --noproxy "*" "$@"; }\n'
    script = strict + example.replace(DOCUMENTED, url)
    result = subprocess.run(["sh", "-ec", script], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout
    assert result.stdout
    assert '{"error":' not in result.stdout


@pytest.mark.parametrize("example", list(examples("python")))
def test_a_python_example_prints_a_reply(url, example, capsys):
    exec(example.replace(DOCUMENTED, url), {})
    assert capsys.readouterr().out
