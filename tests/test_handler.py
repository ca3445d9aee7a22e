"""The handler as a host runs it, and on a real model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from handler import EndpointHandler
from streaming.service.request import parse_request
from streaming.service.service import Service
from tests.service.talk import ask, character, user

ROOT = Path(__file__).parents[1]
REAL = "HuggingFaceTB/SmolLM2-135M-Instruct"
EVERYTHING = ["reply", "narrate", "status", "suggest", "describe", "inspect"]

HOST = """
import importlib.util, json, sys
from concurrent.futures import ThreadPoolExecutor
spec = importlib.util.spec_from_file_location("hosted", sys.argv[1] + "/handler.py")
module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
handler = module.EndpointHandler(sys.argv[1])
replies = ThreadPoolExecutor(1).map(handler, json.load(sys.stdin))
print(json.dumps(list(replies), allow_nan=False))
"""


def test_it_is_loaded_by_path_and_called_on_a_thread_from_another_folder(tiny_folder, tmp_path):
    bodies = [
        {"inputs": "Hello"},
        {"inputs": {"message": "Hello", "context": "It rains."}},
        {"inputs": {"messages": [user("Hello")], "actions": EVERYTHING}},
    ]
    settings = {"MODEL": str(tiny_folder), "EMBEDDER": "off", "MAX_NEW_TOKENS": "8"}
    host = subprocess.run(
        [sys.executable, "-I", "-c", HOST, str(ROOT)],
        input=json.dumps(bodies),
        cwd=tmp_path,
        env=os.environ | {f"LONGPLAY_{name}": value for name, value in settings.items()},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    (plain,), (noted,), (everything,) = json.loads(host.stdout)
    assert plain["usage"]["generated_tokens"] > 0
    assert {"kind": "context", "text": "It rains.", "used": True} in noted["notes"]
    assert {"narration", "status", "suggestions", "character", "limits", "spans"} <= set(everything)


@pytest.mark.cuda
def test_on_a_gpu_it_runs_in_fp16_through_evictions(tiny_folder, monkeypatch):
    monkeypatch.setenv("LONGPLAY_MODEL", str(tiny_folder))
    monkeypatch.setenv("LONGPLAY_EMBEDDER", "off")
    monkeypatch.setenv("LONGPLAY_WINDOW", "2048")
    service = EndpointHandler(str(ROOT)).service
    store = service.engine.runner.new_cache(1).key_store
    assert (store.device.type, store.dtype) == ("cuda", torch.float16)
    messages, evicted = [], 0
    for turn in range(12):
        messages.append(user(f"I walk to the door {turn}. " * 9))
        reply = ask(service, messages, {"max_new_tokens": 24}, actions=EVERYTHING)
        messages.append(character(reply["generated_text"]))
        evicted += reply["usage"]["evicted_tokens"]
    assert evicted > 0


@pytest.mark.real
def test_a_real_model_gets_its_own_template_and_answers_as_generate_does():
    service = Service.load(ROOT, model=REAL, fast="off", embedder="off", dtype="float32")
    card = {"name": "Mira", "description": "Mira, 40, keeps a lamp.", "first_mes": "Hello."}
    card["system_prompt"] = "You are Mira."  # So that no reminder joins the last message.
    messages = [user("Hi!"), character("Come in."), user("What is the capital of France?")]
    prepared = service.prepare(parse_request({"inputs": {"messages": messages, "character": card}}))
    system = {"role": "system", "content": prepared.character.persona.sink}
    prompt = service.engine.tokenizer.apply_chat_template(
        [system, *messages], add_generation_prompt=True, return_tensors="pt", return_dict=True
    )
    assert prepared.plan.tokens == prompt["input_ids"][0].tolist()

    model = service.engine.runner.model
    wanted = model.generate(**prompt.to(model.device), do_sample=False, max_new_tokens=12)[
        0, prepared.plan.size :
    ]
    reply = ask(service, messages, {"temperature": 0, "max_new_tokens": 12}, character=card)
    assert reply["generated_text"] == service.engine.tokenizer.decode(
        wanted, skip_special_tokens=True
    )
    assert "Paris" in reply["generated_text"]
