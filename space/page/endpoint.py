"""The endpoint's client: it waits for a host to wake, and streams by slices or by events."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated, Any

import httpx
from pydantic import Field, TypeAdapter, ValidationError

from page.answers import Answer, Description, Token
from page.notices import PageError

SLICE_SECONDS = 0.5
WAKE_SECONDS = 600.0
RETRY_SECONDS = 1.0
_WAKING = (502, 503)
_BY_STATUS = {401: "token_refused", 403: "token_refused", 413: "too_large", 429: "busy"}
_BY_CODE = {"message_too_long": "does_not_fit", "bad_card": "bad_card", "busy": "busy"}


@dataclass(frozen=True)
class Caller:
    session: str  # the chat's random id, a hint that lets a router keep it on one replica
    on_wait: Callable[[int | None], None]  # seconds spent on a waking host; None once it is awake


@dataclass(frozen=True)
class _Event:
    """One server-sent event, or the body of a refusal."""

    token: Token | None = None
    generated_text: str | None = None
    error: object = None
    detail: object = None


_EVENT = TypeAdapter(_Event)
_ANSWER = TypeAdapter(Answer)
_ANSWERS: TypeAdapter[list[Answer]] = TypeAdapter(Annotated[list[Answer], Field(min_length=1)])
_DESCRIPTIONS = TypeAdapter(tuple[Description])


class Endpoint:
    def __init__(
        self, url: str, token: str, transport: httpx.AsyncBaseTransport | None = None
    ) -> None:
        self._url = url
        self._token = token
        self._client = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=httpx.Timeout(300, connect=15),
            transport=transport,
        )

    async def describe(self, inputs: Mapping[str, Any], caller: Caller) -> Description:
        async with self._post({"inputs": {**inputs, "actions": ["describe"]}}, caller) as response:
            return _DESCRIPTIONS.validate_json(await response.aread())[0]

    async def slices(
        self, inputs: Mapping[str, Any], parameters: Mapping[str, Any], caller: Caller
    ) -> AsyncIterator[Answer]:
        """The answer so far, after each short call to a host that cannot stream."""
        body = {"inputs": inputs, "parameters": {**parameters, "max_seconds": SLICE_SECONDS}}
        answer = None
        while answer is None or answer.finish_reason == "paused":
            async with self._post(body, caller) as response:
                piece = _ANSWERS.validate_json(await response.aread())[0]
            answer = answer.then(piece) if answer else piece
            body["inputs"] = {**inputs, "resume": piece.resume}
            yield answer

    async def events(
        self, inputs: Mapping[str, Any], parameters: Mapping[str, Any], caller: Caller
    ) -> AsyncIterator[Answer]:
        """The answer so far, after each server-sent event."""
        body = {"inputs": inputs, "parameters": parameters, "stream": True}
        text = ""
        async with self._post(body, caller) as response:
            async for data in _event_data(response):
                event = _EVENT.validate_json(data)
                if event.error is not None:
                    raise self._refusal(response.status_code, event)
                if event.generated_text is not None:
                    yield _ANSWER.validate_json(data)
                    return
                if event.token and not event.token.special:
                    text += event.token.text
                    yield Answer(text, "paused")
        raise PageError("cut_off")

    @asynccontextmanager
    async def _post(self, body: object, caller: Caller) -> AsyncIterator[httpx.Response]:
        # The errors' own texts are dropped: they may hold the address, which is the owner's.
        try:
            response = await self._wake(body, caller)
            try:
                if not response.is_success:
                    raise self._refusal(response.status_code, _read_refusal(await response.aread()))
                yield response
            finally:
                await response.aclose()
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise PageError("unreachable") from None
        except httpx.HTTPError:
            raise PageError("cut_off") from None
        except ValidationError:
            raise PageError("not_longplay") from None

    async def _wake(self, body: object, caller: Caller) -> httpx.Response:
        headers = {"X-Session-Id": caller.session}
        request = self._client.build_request("POST", self._url, json=body, headers=headers)
        started = time.monotonic()
        while (response := await self._client.send(request, stream=True)).status_code in _WAKING:
            await response.aclose()
            waited = time.monotonic() - started
            if waited > WAKE_SECONDS:
                raise PageError("never_woke", minutes=round(WAKE_SECONDS / 60))
            caller.on_wait(int(waited))
            await asyncio.sleep(RETRY_SECONDS)
        caller.on_wait(None)
        return response

    def _refusal(self, status: int, body: _Event) -> PageError:
        if status in _BY_STATUS:
            return PageError(_BY_STATUS[status])
        said = str(body.error or body.detail or f"HTTP {status}")
        if self._token:
            said = said.replace(self._token, "…")
        coded = re.fullmatch(r"([a-z_]+): (.+)", said, re.DOTALL)
        code, cause = coded.groups() if coded else ("", said)
        return PageError(_BY_CODE.get(code, "endpoint_failed"), cause[:600])


def _read_refusal(body: bytes) -> _Event:
    try:
        return _EVENT.validate_json(body)
    except ValidationError:  # a proxy's error page
        return _Event()


async def _event_data(response: httpx.Response) -> AsyncIterator[bytes]:
    # Not `aiter_lines`, which also breaks at U+2028, a character that JSON leaves unescaped.
    rest = b""
    async for chunk in response.aiter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                yield line.removeprefix(b"data:")
