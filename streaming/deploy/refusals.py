"""The Hub's failures, as errors that name a cause and a cure."""

from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]  # Exported lazily.

from streaming.errors import LongplayError

_CAUSES = {
    401: ("bad_token", "log in with `hf auth login`, or set HF_TOKEN, which takes precedence"),
    402: ("payment_required", "add a payment method or credit to the owner's account"),
    403: ("forbidden", "use a token that can write the owner's repositories and endpoints"),
    409: ("conflict", "run the command again, or free the name or quota that is in use"),
}
_OTHER = ("hub_error", "run the command again to carry on from here")


@contextmanager
def hub_step(doing: str, cures: dict[int, str] | None = None) -> Iterator[None]:
    """Explain a failure while `doing` something. `cures` replace the usual ones, by status."""
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        said = error.server_message or error.response.reason_phrase
        # The endpoints API reports a missing payment method as 403.
        kind = 402 if status == 403 and "payment" in said.lower() else status
        code, cure = _CAUSES.get(kind, _OTHER)
        cure = (cures or {}).get(kind, cure)
        raise LongplayError(code, f"{doing} failed with {status} ({said}); {cure}") from None
    except (httpx.TransportError, OfflineModeIsEnabled) as error:
        raise LongplayError("hub_unreachable", f"{doing} failed ({error}); {_OTHER[1]}") from None
