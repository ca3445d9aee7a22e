"""Chat completions as OpenAI's clients read them, whole or in chunks."""

import asyncio
import time
import uuid
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from starlette.responses import Response

from streaming.errors import LongplayError
from streaming.serve.openai_request import ChatRequest, parse_chat_request
from streaming.serve.replica import Replica
from streaming.serve.responses import TurnResponse
from streaming.service.events import Answer, Event, Token
from streaming.service.request import parse_request

Json = dict[str, Any]
_Choices = AsyncGenerator[tuple[int, Event], None]


def list_models(replica: Replica) -> Json:
    model = {"id": replica.service.engine.name, "object": "model", "created": 0}
    return {"object": "list", "data": [model | {"owned_by": "longplay"}]}


def complete(replica: Replica, body: Json) -> Response:
    request = parse_chat_request(body)
    head = {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion.chunk" if request.stream else "chat.completion",
        "created": int(time.time()),
        "model": replica.service.engine.name,
        "system_fingerprint": "longplay",
    }
    render = _chunks if request.stream else _whole
    return TurnResponse(render(request, head, _choices(replica, request)), stream=request.stream)


async def _choices(replica: Replica, request: ChatRequest) -> _Choices:
    """Each choice's events with its index. A later choice is a retry: it reuses the prompt."""
    system, messages = await asyncio.to_thread(request.chat)
    if system is not None and not replica.service.settings.allow_characters:
        raise LongplayError(
            "characters_not_allowed",
            "this server plays its own character; do not open the chat with a system message",
        )
    action = "continue" if messages[-1]["role"] == "assistant" else "reply"
    inputs = {"messages": messages, "actions": [action], "user": {"name": request.user_name}}
    for index in range(request.n):
        body = {"inputs": inputs, "parameters": request.parameters(index)}
        turn = await asyncio.to_thread(parse_request, body)
        events = replica.events(
            turn, has_place=index > 0, system=system, json_schema=request.json_schema
        )
        async with aclosing(events):
            async for event in events:
                yield index, event


async def _whole(request: ChatRequest, head: Json, events: _Choices) -> AsyncGenerator[Json, None]:
    choices, usages, tokens = [], [], []
    async with aclosing(events):
        async for index, event in events:
            match event:
                case Token():
                    tokens.append(event)
                case Answer(reply):
                    message = {"role": "assistant", "content": reply["generated_text"]}
                    choice = _choice(request, index, tokens, reply["finish_reason"])
                    choices.append(choice | {"message": message})
                    usages.append(reply["usage"])
                    tokens = []
    yield head | {"choices": choices, "usage": _usage(usages)}


async def _chunks(request: ChatRequest, head: Json, events: _Choices) -> AsyncGenerator[Json, None]:
    usages = []
    # Only a choice's first chunk names the role: clients join all the strings of its deltas.
    role = {"role": "assistant"}
    async with aclosing(events):
        async for index, event in events:
            match event:
                case Token(text=text):
                    choice = _choice(request, index, [event], None)
                    yield head | {"choices": [choice | {"delta": role | {"content": text}}]}
                    role = {}
                case Answer(reply):
                    choice = _choice(request, index, [], reply["finish_reason"])
                    yield head | {"choices": [choice | {"delta": role | {"content": ""}}]}
                    usages.append(reply["usage"])
                    role = {"role": "assistant"}
    if request.stream_options.include_usage:
        yield head | {"choices": [], "usage": _usage(usages)}


def _choice(request: ChatRequest, index: int, tokens: list[Token], finish: str | None) -> Json:
    logprobs = None
    if request.logprobs:
        logprobs = {"content": [_logprob(token) for token in tokens]}
    return {"index": index, "logprobs": logprobs, "finish_reason": finish}


def _logprob(token: Token) -> Json:
    data = list(token.text.encode())
    return {"token": token.text, "logprob": token.logprob, "bytes": data, "top_logprobs": []}


def _usage(usages: list[Json]) -> Json:
    prompt = usages[0]["context_tokens"]
    completion = sum(usage["generated_tokens"] for usage in usages)
    return {
        "prompt_tokens": prompt,
        "completion_tokens": completion,
        "total_tokens": prompt + completion,
        "prompt_tokens_details": {"cached_tokens": usages[0]["reused_tokens"]},
    }
