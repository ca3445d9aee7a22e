"""The Ray cluster that replicas run on: a private one on this machine, or one that exists.

Ray reads some of its settings when it is imported, so nothing may import it before these run.
"""

import os
import secrets
import site
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from streaming.errors import LongplayError


@contextmanager
def joined_cluster(address: str) -> Iterator[None]:
    import ray

    try:
        ray.init(address)
    except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
        raise LongplayError(
            "no_cluster", f"cannot join the cluster at {address}: {error}"
        ) from None
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def private_cluster(replicas: int) -> Iterator[None]:
    """A cluster on loopback that calls nobody.

    Ray Serve also gives each replica a gRPC port on every interface, and has no setting for it.
    The token, which is new at each start, guards those.
    """
    true_home = {"HOME": str(Path.home())}
    with TemporaryDirectory(prefix="longplay-ray-") as home:
        # With statistics off Ray still asks the clouds' metadata services where it is running,
        # unless this file is in its home. The replicas get the true home back, for their models.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // replicas)))
        os.environ.update(
            HOME=home,
            PYTHONUSERBASE=site.getuserbase(),
            RAY_AUTH_MODE="token",
            RAY_AUTH_TOKEN=secrets.token_hex(32),
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # Despite its name: loopback, on any system.
            RAY_USAGE_STATS_ENABLED="0",
        )
        import ray

        try:
            ray.init("local", include_dashboard=False, runtime_env={"env_vars": true_home})
            yield
        finally:
            ray.shutdown()
            os.environ.update(true_home)
