import re
import signal
import sys

import httpx
import psutil

from streaming.serve.server import listen
from tests.serve.live import command, read_until, wait_until


def test_it_opens_the_page_beside_a_busy_port_and_stops_both(tiny_folder, tmp_path):
    opened = tmp_path / "opened"
    browser = tmp_path / "browser.py"
    browser.write_text(f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])")
    environment = {"BROWSER": f"{sys.executable} {browser} %s", "HF_TOKEN": "the owner's"}
    with listen("127.0.0.1", 0) as taken:
        busy = taken.getsockname()[1]
        arguments = ["chat", "--model", tiny_folder, "--port", busy]
        with command(*arguments, cwd=tmp_path, **environment) as process:
            output = read_until(process, "Chat at")
            assert f"Port {busy} is busy" in output
            url = re.search(r"Chat at (\S+)", output)[1]
            assert httpx.get(url, timeout=60).is_success
            wait_until(lambda: opened.exists() and opened.read_text() == url)

            children = psutil.Process(process.pid).children()
            (page,) = [child for child in children if "app.py" in " ".join(child.cmdline())]
            given = page.environ()
            assert given["HF_TOKEN"] != "the owner's"
            key = {"Authorization": f"Bearer {given['HF_TOKEN']}"}
            assert httpx.get(f"{given['LONGPLAY_ENDPOINT_URL']}/v1/models", headers=key).is_success

            process.send_signal(signal.SIGINT)
            assert process.wait() == 0
            assert not page.is_running()
            assert "Traceback" not in process.stdout.read()
