"""Question a model through the handler, on the default step, and keep all that it says."""

import os
from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from statistics import fmean
from typing import Any

import torch
from torch import Tensor

from benchmarks.teach.data import CARD, CHATS_KEPT_ASIDE, FACTS, Probe
from handler import EndpointHandler
from streaming.service.request import parse_request
from streaming.story.characters import hosted_card
from streaming.teach.chats import read_chats
from streaming.teach.examples import Context, Script
from streaming.teach.facts import read_facts
from streaming.teach.reader import loss

Json = dict[str, Any]

REPLY_TOKENS = 24
# Nothing here was in training: another user, another state of the panel, and a chat under way.
MID_CHAT: Json = {
    "user": {"name": "Wren", "description": "A travelling bookbinder."},
    "status": {"day": 4, "time": "evening", "place": "the lock", "coins": 7, "trust": "friendly"},
}


class Examiner:
    def __init__(self, model: str) -> None:
        os.environ.update(LONGPLAY_MODEL=model, LONGPLAY_CHARACTER=str(CARD))
        self._handler = EndpointHandler()
        self._service = self._handler.service
        self._cache = self._service.engine.runner.new_cache(self._service.engine.window)
        self._held: list[int] = []
        self._chats = read_chats(CHATS_KEPT_ASIDE, hosted_card(self._service.settings))

    def old_answers(self, prompts: Sequence[str]) -> Json:
        replies = (self._ask({"message": prompt}) for prompt in prompts)
        tokens = ([token["id"] for token in reply["details"]["tokens"]] for reply in replies)
        return dict(zip(prompts, tokens, strict=True))

    def results(self, probes: Sequence[Probe], old_answers: Json, *, taught: bool) -> Json:
        """An untaught model is asked the taught questions only."""
        questions = [fact.question for fact in read_facts(FACTS)]
        others = [text for probe in probes for text in (*probe.rewordings, *probe.similar)]
        keys = [probe.key for probe in probes]
        earlier = MID_CHAT | {"messages": [m for c in self._chats[:2] for m in c.messages]}
        return {
            "opening": self._replies([*questions, *others] if taught else questions, {}, keys),
            "mid_chat": self._replies(questions if taught else [], earlier, keys),
            "agreement": [hit for item in old_answers.items() for hit in self._agreement(*item)],
            "dialogue_loss": self._dialogue_loss(),
        }

    def _ask(self, inputs: Json) -> Json:
        parameters = {"temperature": 0, "max_new_tokens": REPLY_TOKENS, "details": True}
        return self._handler({"inputs": inputs, "parameters": parameters})[0]

    def _prompt(self, inputs: Json) -> list[int]:
        return self._service.prepare(parse_request({"inputs": inputs})).plan.tokens

    def _replies(self, questions: Sequence[str], before: Json, keys: Sequence[str]) -> Json:
        replies = {}
        for question in questions:
            inputs = before | {"message": question}
            prompt = self._service.engine.vocabulary.text_of(self._prompt(inputs))
            if given := [key for key in keys if gives(prompt, key)]:
                raise ValueError(f"the prompt for {question!r} gives away {given}")
            replies[question] = self._ask(inputs)["generated_text"]
        return replies

    def _agreement(self, prompt: str, answer: list[int]) -> list[bool]:
        choices = self._logits(self._prompt({"message": prompt}), answer).argmax(1)
        return (choices == torch.tensor(answer)).tolist()

    def _dialogue_loss(self) -> float:
        script = Script(self._service.engine, self._service.settings)
        examples = [
            script.example(None, chat.messages[index]["content"], Context(chat.messages[:index]))
            for chat in self._chats
            for index in chat.replies
        ]
        return fmean(loss(self._logits(e.prompt, e.labels), e).item() for e in examples)

    def _logits(self, prompt: Sequence[int], reply: Sequence[int]) -> Tensor:
        """From the handler's own step, a row for each token of `reply`."""
        tokens = [*prompt, *reply[:-1]]
        shared = sum(takewhile(bool, map(eq, self._held, prompt[:-1])))
        self._cache.truncate(shared)
        self._held = tokens
        return self._service.engine.runner.forward_one(
            self._cache, tokens[shared:], range(-len(reply), 0)
        )


def gives(text: str, key: str) -> bool:
    return key.casefold() in text.casefold()
