"""A client for tests, and ways to see what the model was given."""

from contextlib import contextmanager
from unittest.mock import patch

import torch

from streaming.engine.decode import Generation


def user(text):
    return {"role": "user", "content": text}


def character(text):
    return {"role": "assistant", "content": text}


def history(turns, tag=""):
    messages = [character("Who goes there?")]
    for turn in range(turns):
        messages += [user(f"I walk to the door {tag}{turn}"), character(f"Come in {tag}{turn}.")]
    return messages


def ask(service, messages, parameters=None, **inputs):
    body = {
        "inputs": {"messages": messages, **inputs},
        "parameters": {"seed": 1} | (parameters or {}),
    }
    (reply,) = service.answer(body)
    return reply


def ask_in_slices(services, messages, parameters=None, **inputs):
    """One token a slice. `services` gives the replica for each."""
    slices = []
    for service in services:
        slices.append(ask(service, messages, (parameters or {}) | {"max_seconds": 0}, **inputs))
        if slices[-1]["finish_reason"] != "paused":
            return slices
        inputs["resume"] = slices[-1]["resume"]
    raise AssertionError("the answer never finished")


@contextmanager
def sampled_from():
    """Collect the logits from which each token is sampled."""
    seen = []
    next_sample = Generation.next_sample

    def spy(self, logits):
        seen.append(logits.clone())
        return next_sample(self, logits)

    with patch.object(Generation, "next_sample", spy):
        yield seen


def first_logits(service, messages, **inputs):
    with sampled_from() as seen:
        ask(service, messages, {"max_new_tokens": 1}, **inputs)
    return seen[0]


@contextmanager
def saying(service, text):
    """Make the model's next answer `text` and then its end token. The cache is still real."""
    engine = service.engine
    script = [
        *engine.tokenizer.encode(text, add_special_tokens=False),
        engine.tokenizer.eos_token_id,
    ]
    next_sample = Generation.next_sample

    def scripted(self, logits):
        forced = torch.zeros_like(logits)
        forced[script[len(self.tokens)]] = 1e6  # Past any penalty.
        return next_sample(self, forced)

    with patch.object(Generation, "next_sample", scripted):
        yield


def cached_text(service):
    """The text of the chat that was served last. The tracker's slot holds a sink alone."""
    *_, slot = (slot for slot in service.pool._idle if len(slot.ledger) > 1)
    tokens = [token for entry in slot.ledger for token in entry.span.tokens[: entry.held]]
    assert len(tokens) == slot.cache.length
    return service.engine.vocabulary.text_of(tokens)


def one_slot(service):
    """The `pool_bytes` that gives another service like this one a single cache."""
    return service.engine.runner.token_bytes * service.engine.window
