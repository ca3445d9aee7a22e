"""Several replicas under Ray Serve, which keeps a chat on one of them by its X-Session-Id."""

import math
import os
import secrets
import site
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import ray
from fastapi import FastAPI
from ray import serve

from streaming.errors import LongplayError
from streaming.settings import Settings

APPLICATION = "longplay"
ROUTER = "ray.serve.experimental.consistent_hash_router.ConsistentHashRouter"
DRAIN_SECONDS = 300


@dataclass(frozen=True)
class Blueprint:
    """What a replica is built from. It travels to every node, where its paths must exist."""

    settings: Settings
    key: str | None
    max_queue: int

    def build(self) -> FastAPI:
        # Imported here so that the process that only starts the replicas does not load torch.
        from streaming.engine.loading import load_engine
        from streaming.serve.app import create_app
        from streaming.serve.replica import Replica
        from streaming.service.service import Service

        replica = Replica(self.max_queue, serve.get_replica_context().replica_id.unique_id)
        replica.load(lambda: Service(load_engine(self.settings), self.settings))
        return create_app(replica, self.key)


@contextmanager
def replicated(
    blueprint: Blueprint, count: int, host: str, port: int, address: str | None
) -> Iterator[None]:
    """Serve from `count` replicas. Leaving finishes their turns, then removes them."""
    with _join(address) if address else _private_cluster(count):
        serve.start(http_options={"host": host, "port": port})
        try:
            _deploy(blueprint, count)
            yield
        finally:
            serve.delete(APPLICATION)


def _deploy(blueprint: Blueprint, count: int) -> None:
    gpus = ray.cluster_resources().get("GPU", 0)
    deployment = serve.deployment(
        serve.ingress(lambda: blueprint.build())(),  # Ray calls only a plain function to build
        name="replica",
        num_replicas=count,
        ray_actor_options={"num_cpus": 0, "num_gpus": gpus and 1 / math.ceil(count / gpus)},
        request_router_config={"request_router_class": ROUTER},
        # Out of reach, so that the replica's own queue fills first and answers 429.
        max_ongoing_requests=blueprint.max_queue + 1000,
        graceful_shutdown_timeout_s=DRAIN_SECONDS,
        max_constructor_retry_count=1,
        logging_config={"enable_access_log": False},
    )
    try:
        serve.run(deployment.bind(), name=APPLICATION)
    except RuntimeError as error:
        cause = str(error).strip().splitlines()[-1]
        raise LongplayError("replica_failed", f"a replica did not start: {cause}") from None


@contextmanager
def _join(address: str) -> Iterator[None]:
    try:
        ray.init(address)
    except ConnectionError as error:
        raise LongplayError("no_cluster", f"{error} Check --ray-address.") from None
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def _private_cluster(count: int) -> Iterator[None]:
    """A cluster that listens on loopback alone and calls nobody."""
    own_home = {"HOME": str(Path.home())}
    with TemporaryDirectory(prefix="longplay-ray-") as home:
        # With statistics off Ray still asks the clouds' metadata services where it is running,
        # unless this file is in its home. The replicas get the true home back, for their models.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // count)))
        os.environ.update(
            HOME=home,
            PYTHONUSERBASE=site.getuserbase(),
            RAY_AUTH_TOKEN=secrets.token_hex(32),
            RAY_USAGE_STATS_ENABLED="0",
        )
        try:
            ray.init(
                "local",
                include_dashboard=False,
                runtime_env={"env_vars": own_home},
                _node_ip_address="127.0.0.1",
            )
            yield
        finally:
            ray.shutdown()
            os.environ.update(own_home)
