"""Join a running cluster, as test_replicas.py does inside its namespace. Takes a model folder."""

import sys
from tempfile import TemporaryDirectory

import httpx

from streaming.serve.cluster import private_cluster
from tests.serve.live import command, events, metric, read_until, wait_until

LONG = {"inputs": "Hello", "parameters": {"max_new_tokens": 600, "temperature": 0}, "stream": True}


def check_a_bad_model_is_named(arguments):
    with TemporaryDirectory() as empty, command(*arguments, "--model", empty) as process:
        assert "bad_model" in read_until(process, "replica_failed").splitlines()[-1]
        assert process.wait() == 1


def check_it_serves_and_drains(arguments, model):
    with command(*arguments, "--model", model, LONGPLAY_WINDOW="1900") as process:
        url = read_until(process, "Loading").split()[-1]
        read_until(process, "Ready")
        assert httpx.get(f"{url}/v1/models").status_code == 401
        with httpx.Client(
            base_url=url, headers={"Authorization": "Bearer k"}, timeout=60
        ) as client:
            (reply,) = client.post("/", json={"inputs": {"actions": ["describe"]}}).json()
            assert reply["limits"]["window"] == 1900

            with client.stream("POST", "/", json=LONG) as response:
                next(events(response))
            wait_until(lambda: metric(client, "turns_running") == 0)
            assert metric(client, "tokens_total", kind="generated") == 0  # It was abandoned.

            with client.stream("POST", "/", json=LONG) as response:
                process.terminate()
                *_, last = events(response)
        assert last["generated_text"]
        assert process.wait() == 0


if __name__ == "__main__":
    with private_cluster(1):
        import ray

        address = ray.get_runtime_context().gcs_address
        joining = ["serve", "--ray-address", address, "--api-key", "k", "--port", 0]
        check_it_serves_and_drains(joining, sys.argv[1])
        check_a_bad_model_is_named(joining)
        assert all(node["Alive"] for node in ray.nodes())
