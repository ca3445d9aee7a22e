"""Drives an ordinary Firefox by WebDriver BiDi. Playwright needs a patched build of its own."""

import json
import re
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

PATIENCE_SECONDS = 90
ENTER = "\ue006"


def until(read, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := read()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE_SECONDS))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        target = {"context": self.context}
        answer = self.call(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def wait_for(self, expression):
        until(lambda: self.evaluate(f"Boolean({expression})"), expression)

    def click(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        box = json.loads(self.evaluate(f"JSON.stringify({element}.getBoundingClientRect())"))
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def type(self, text):
        self._act("key", [{"type": t, "value": key} for key in text for t in ("keyDown", "keyUp")])

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.call("input.performActions", context=self.context, actions=[source])


@contextmanager
def firefox(program, folder):
    log = folder / "firefox.log"
    command = [program, "--headless", "--profile", folder, "--remote-debugging-port=0"]
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:
        try:
            address = until(lambda: re.search(r"ws://127\.0\.0\.1:\d+", log.read_text()), "Firefox")
            with connect(f"{address[0]}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
