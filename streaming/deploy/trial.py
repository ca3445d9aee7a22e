"""Waiting for the endpoint to start, and taking one turn with it."""

import time
from collections.abc import Callable
from contextlib import suppress

from huggingface_hub import InferenceEndpoint, get_session, hf_raise_for_status
from huggingface_hub import InferenceEndpointStatus as State

from streaming.errors import LongplayError

POLL_SECONDS = 5.0
PATIENCE_SECONDS = 30 * 60
_TURN_SECONDS = 300
_TURN = {
    "inputs": {"message": "Hello!", "actions": ["reply", "status"]},
    "parameters": {"max_new_tokens": 48},
}


def first_reply(endpoint: InferenceEndpoint, token: str, report: Callable[[str], None]) -> str:
    """Report the endpoint's state as it changes, and each minute, until it answers a turn."""
    start, shown = time.monotonic(), None
    while (waited := time.monotonic() - start) < PATIENCE_SECONDS:
        time.sleep(POLL_SECONDS)  # First, since just after an update the old state may still show.
        endpoint.fetch()
        minutes, seconds = divmod(int(waited), 60)
        if shown != (endpoint.status, minutes):
            shown = (endpoint.status, minutes)
            report(f"  {minutes}:{seconds:02} {endpoint.status}")
        if endpoint.status in (State.FAILED, State.UPDATE_FAILED, State.PAUSED):
            raise _stopped(endpoint)
        # One that has scaled to zero starts only when it is called.
        callable_now = endpoint.status in (State.RUNNING, State.SCALED_TO_ZERO)
        if callable_now and endpoint.url and (reply := _turn(endpoint.url, token)) is not None:
            return reply
    raise LongplayError(
        "endpoint_timeout",
        f"no answer in {PATIENCE_SECONDS // 60} minutes, and it may be billing; run the command "
        f"again to wait longer, or pause it at {_page(endpoint)}",
    )


def _turn(url: str, token: str) -> str | None:
    """The reply, or None while the endpoint is waking."""
    headers = {"Authorization": f"Bearer {token}"}
    response = get_session().post(url, json=_TURN, headers=headers, timeout=_TURN_SECONDS)
    if response.status_code in (429, 502, 503):
        return None
    if response.status_code in (401, 402, 403):
        hf_raise_for_status(response)
    with suppress(ValueError):  # Not JSON.
        match response.json():
            case [{"generated_text": str(text)}]:
                return text
    raise LongplayError(
        "turn_failed",
        f"the endpoint answered {response.status_code} {response.text[:500]}; "
        "put that right and run the command again",
    )


def _stopped(endpoint: InferenceEndpoint) -> LongplayError:
    status = endpoint.raw["status"]
    said = status.get("errorMessage") or status.get("message")
    return LongplayError(
        "endpoint_failed",
        f"{endpoint.name} is {endpoint.status} ({said}); read its log at {_page(endpoint)}, "
        "put that right and run the command again",
    )


def _page(endpoint: InferenceEndpoint) -> str:
    return f"https://endpoints.huggingface.co/{endpoint.namespace}/endpoints/{endpoint.name}"
