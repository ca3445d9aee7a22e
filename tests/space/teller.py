"""An endpoint that takes dates and summaries. Its window holds four lines."""

import threading
from datetime import datetime

from tests.space.tracker import Tracker

WINDOW = 4


class Teller(Tracker):
    """A summary is the old one and then what the user said, so a test can tell what it rests on."""

    def __init__(self):
        super().__init__()
        self.release.set()
        self.summarised = []  # the inputs of each summary that was begun
        self.summary_slices = 0
        self.summary_fails = False
        self.may_summarise = threading.Event()
        self.may_summarise.set()

    def __call__(self, body):
        inputs = body["inputs"]
        if "describe" in inputs["actions"]:
            return super().__call__(body)
        old = inputs.get("summary", {"text": "", "through": 0})
        if old["through"] > len(inputs["messages"]):
            raise ValueError("bad_request: through")
        for message in inputs["messages"]:
            datetime.fromisoformat(message.get("date", "2026-01-01"))
        backlog = inputs["messages"][old["through"] : -WINDOW]
        if inputs["actions"] == ["summarize"]:
            return [{"generated_text": "", **self._summarise(inputs, old, backlog)}]
        [reply] = super().__call__(body)
        if old["text"]:
            reply["notes"] = [{"kind": "summary", "text": "", "used": len(old["text"]) < 200}]
            reply["spans"] = [{"kind": "summary", "tokens": 17}]
        return [reply | {"summary_due": len(backlog) >= 2}]

    def _summarise(self, inputs, old, backlog):
        self.summary_slices += 1
        if "resume" not in inputs:
            self.summarised.append(inputs)
        if self.summary_fails:
            raise ValueError("internal: no summary")
        if "resume" not in inputs or not self.may_summarise.wait(0.05):
            return {"finish_reason": "paused", "resume": 0}
        said = [message["content"] for message in backlog if message["role"] == "user"]
        text = " ".join([old["text"], *said]).strip()
        summary = {"text": text, "through": old["through"] + len(backlog)}
        return {"finish_reason": "stop", "summary": summary}

    def _description(self, inputs):
        description = super()._description(inputs)
        description["limits"]["summary_tokens"] = 100
        return description
