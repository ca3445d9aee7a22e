"""The whole way of a request on a GPU."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
import torch

from tests.engine.runners.helpers import device_waits
from tests.engine.runners.kinds import GRAPH
from tests.service.talk import ask, history, user

pytestmark = pytest.mark.cuda

SETTINGS = [{}, {"top_k": 0}, {"mirostat": 2}, {"temperature": 0, "repetition_penalty": 1.2}]


@pytest.mark.parametrize("chats", [1, 8])
def test_each_pass_replays_one_graph_and_waits_for_the_device_at_most_once(serve, chats):
    service = serve(model=GRAPH.model())
    runner, graph = GRAPH.required(service.engine.runner), torch.cuda.CUDAGraph

    def chat(number):
        parameters = {"seed": number, "max_new_tokens": 60} | SETTINGS[number % len(SETTINGS)]
        reply = ask(service, [*history(1, number), user("Hello.")], parameters)
        return reply["usage"]["generated_tokens"]

    with (
        patch.object(runner, "forward", wraps=runner.forward) as forward,
        patch.object(graph, "replay", autospec=True, side_effect=graph.replay) as replay,
        device_waits() as waits,
        ThreadPoolExecutor(chats) as threads,
    ):
        written = list(threads.map(chat, range(chats)))
    sizes = [sum(len(item.tokens) for item in call.args[0]) for call in forward.mock_calls]
    assert max(written) <= len(waits) <= len(sizes)
    assert replay.call_count == sum(size <= 512 for size in sizes)  # Longer ones need no graph.
    assert chats == 1 or len(sizes) < sum(written)
