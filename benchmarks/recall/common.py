"""Chats for the recall benchmarks, and a way to see what the service would plan for them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import yaml

from streaming.home import bundled_root
from streaming.service.prepare import PreparedRequest
from streaming.service.request import parse_request
from streaming.service.service import Service
from streaming.transcript import Message

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@dataclass(frozen=True)
class Conversation:
    """One of LoCoMo's (Maharana et al., arXiv 2402.17753). Whoever speaks first is the user."""

    name: str
    user: str
    character: str
    messages: list[Message]
    questions: list[tuple[str, list[int]]]  # each with the indices of its evidence
    answers: list[str]

    @classmethod
    def read(cls, file: Path) -> "Conversation":
        data = json.loads(file.read_bytes())
        turns = data["turns"]
        user, character = dict.fromkeys(turn["speaker"] for turn in turns)
        places = {turn["id"]: index for index, turn in enumerate(turns)}
        messages = [
            Message(role="user" if turn["speaker"] == user else "assistant", content=turn["text"])
            for turn in turns
        ]
        questions = [(q["question"], [places[e] for e in q["evidence"]]) for q in data["questions"]]
        answers = [str(question["answer"]) for question in data["questions"]]
        return cls(file.stem, user, character, messages, questions, answers)


def cases(name: str) -> Any:
    return yaml.safe_load(Path(__file__).with_name(f"{name}.yaml").read_bytes())


def exchange(said: str, answer: str) -> list[Message]:
    return [Message(role="user", content=said), Message(role="assistant", content=answer)]


def filler(files: Sequence[Path], turns: int) -> list[Message]:
    """LoCoMo's lines, strictly alternating, between the default user and the shipped character."""
    lines = [
        message["content"].replace(chat.user, "friend").replace(chat.character, "Odile")
        for chat in map(Conversation.read, files)
        for message in chat.messages
    ]
    taken = list(islice(cycle(lines), 2 * turns))
    return [m for pair in zip(taken[::2], taken[1::2], strict=True) for m in exchange(*pair)]


def load_service(model: str = SMALL_MODEL, **settings: Any) -> Service:
    return Service.load(bundled_root(), model=model, window=2048, **settings)


def plan(service: Service, **inputs: Any) -> PreparedRequest:
    return service.prepare(parse_request({"inputs": inputs}))


def prompt(service: Service, prepared: PreparedRequest) -> str:
    return service.engine.vocabulary.text_of(prepared.plan.tokens)


def recalled_tokens(prepared: PreparedRequest) -> int:
    return sum(len(span.tokens) for span in prepared.plan.spans if span.kind == "recall")
