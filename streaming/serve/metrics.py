"""What a replica tells Prometheus."""

from collections.abc import Callable, Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TOKEN_KINDS = ("reused", "prefilled", "evicted", "generated")
SECONDS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    """Every series names its replica, since replicas under Ray Serve share one address."""

    def __init__(self, replica: str) -> None:
        self._replica = replica
        self._registry = CollectorRegistry()
        self._responses = self._counter("responses", "Responses, by HTTP status.", "status")
        self._tokens = self._counter("tokens", "Tokens of answered turns, by kind.", "kind")
        self._first_token = self._histogram(
            "first_token", "From a turn's start to its first token."
        )
        self._turn = self._histogram("turn", "From a turn's start to its answer.")

    def watch(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        gauge = Gauge(f"longplay_{name}", meaning, ["replica"], registry=self._registry)
        gauge.labels(self._replica).set_function(read)

    def record_response(self, status: int) -> None:
        self._responses.labels(self._replica, status).inc()

    def record_turn(self, usage: Mapping[str, float]) -> None:
        for kind in TOKEN_KINDS:
            self._tokens.labels(self._replica, kind).inc(usage[f"{kind}_tokens"])
        if usage["generated_tokens"]:
            self._first_token.observe(usage["first_token_ms"] / 1000)
        self._turn.observe(usage["total_ms"] / 1000)

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def _counter(self, name: str, meaning: str, label: str) -> Counter:
        return Counter(f"longplay_{name}", meaning, ["replica", label], registry=self._registry)

    def _histogram(self, name: str, meaning: str) -> Histogram:
        histogram = Histogram(
            f"longplay_{name}_seconds",
            meaning,
            ["replica"],
            registry=self._registry,
            buckets=SECONDS,
        )
        return histogram.labels(self._replica)


class CountResponses:
    """Middleware that counts responses, and as 499 the requests whose client left before one."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        status = 499

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, send_and_note)
        except Exception:
            status = 500
            raise
        finally:
            if scope["type"] == "http":
                self._metrics.record_response(status)
