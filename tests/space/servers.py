"""The servers behind the browser tests and the benchmark: a host for a handler, and the page."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

SPACE = Path(__file__).parents[2] / "space"
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


class Host:
    """Acts as the default container: one call at a time, no streaming, any exception a 400."""

    def __init__(self, handler: Callable[[Any], Any], token: str = "") -> None:
        self.handler = handler
        self.token = token
        self.asleep = False
        self.sessions: list[str] = []
        self.fetched: list[str] = []  # paths of GET requests, which the page has no reason to make
        self.lock = threading.Lock()
        self.port = 0
        self.start()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def start(self) -> None:
        host = self

        class Route(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                host.fetched.append(self.path)
                self.send_error(404)

            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                status, reply = host.answer(self.path, self.headers, body)
                data = json.dumps(reply).encode()
                try:
                    self.send_response(status)
                    self.send_header("Content-Length", str(len(data)))
                    self.end_headers()
                    self.wfile.write(data)
                except ConnectionError:  # the work goes on after a client has left
                    pass

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Route)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def answer(self, path: str, headers: Any, body: bytes) -> tuple[int, object]:
        if self.token and headers["Authorization"] != f"Bearer {self.token}":
            return 401, {"error": "401 Unauthorized"}
        if self.asleep:
            return 503, {"error": "503 Service Unavailable"}
        if path not in ("/", "/predict"):
            return 404, {"error": "Not Found"}
        self.sessions.append(headers["X-Session-Id"])
        try:
            with self.lock:
                return 200, self.handler(json.loads(body))
        except Exception as error:
            return 400, {"error": str(error)}

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()


class PageServer:
    """`python app.py`, run as a Space runs it."""

    def __init__(
        self, endpoint_url: str, log: Path, folder: Path = SPACE, **variables: str
    ) -> None:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = log
        self._folder = folder
        self._environment = os.environ | {
            "LONGPLAY_ENDPOINT_URL": endpoint_url,
            "HF_TOKEN": "",
            "LONGPLAY_PAGE_VISITOR_RATE": "10000",
            "LONGPLAY_PAGE_TOTAL_RATE": "10000",
            "GRADIO_SERVER_NAME": "127.0.0.1",
            "GRADIO_SERVER_PORT": str(self.port),
            "PYTHONUNBUFFERED": "1",
            **variables,
        }
        self.start()

    def start(self) -> None:
        with self.log.open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "app.py"],
                cwd=self._folder,
                env=self._environment,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + 120
        while "Running on local URL" not in self.log.read_text():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"the page did not start:\n{self.log.read_text()}")
            time.sleep(0.05)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
