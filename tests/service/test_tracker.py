"""Loading a tracker, and what the shipped one makes of plain sentences."""

import json

import pytest
import torch
from safetensors.torch import save_file

from streaming.errors import LongplayError
from streaming.service.service import Service
from streaming.service.status import loading
from streaming.service.status.loading import load_tracker
from streaming.settings import Settings, load_settings
from tests.service.conftest import card_with
from tests.service.talk import ask, character, user
from tests.tiny import tiny_model

LINEAR = "model.layers.1.mlp.down_proj"
TOKENS = list(range(5, 17))


def save_adapter(folder, base, path=LINEAR, **config):
    """Returns what it adds to the matrix."""
    outputs, inputs = tiny_model().get_submodule(LINEAR).weight.shape
    dice = torch.Generator().manual_seed(0)
    up, down = torch.randn(outputs, 2, generator=dice), torch.randn(2, inputs, generator=dice) / 8
    names = (f"base_model.model.{path}.lora_{side}.weight" for side in "BA")
    save_file(dict(zip(names, (up, down), strict=True)), folder / "adapter_model.safetensors")
    keys = {"peft_type": "LORA", "base_model_name_or_path": str(base), "r": 2, "lora_alpha": 3}
    (folder / "adapter_config.json").write_text(json.dumps(keys | config))
    return 1.5 * up @ down


def logits_of(engine):
    with torch.inference_mode():
        return engine.runner.forward_one(engine.runner.new_cache(16), TOKENS)[0].cpu()


@pytest.mark.parametrize("fast", ["off", "auto"])
def test_an_adapter_is_merged_and_leaves_its_base_as_it_was(tiny_folder, tmp_path, fast):
    added = save_adapter(tmp_path, tiny_folder)
    model = tiny_model()
    with torch.no_grad():
        plain = model(torch.tensor([TOKENS])).logits[0, -1]
        model.get_submodule(LINEAR).weight += added
        adapted = model(torch.tensor([TOKENS])).logits[0, -1]
    # In turn and then again, since each start maps the packed weights of the last.
    for folder, wanted in [(tiny_folder, plain), (tmp_path, adapted)] * 2:
        got = logits_of(load_tracker(Settings(tracker=str(folder), fast=fast)))
        assert (got - wanted).norm() < 0.1 * (adapted - plain).norm()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"use_dora": True}, "not a plain LoRA"),
        ({"r": None}, "not a plain LoRA"),
        ({"path": "model.layers.9.mlp.down_proj"}, "no place for its model.layers.9"),
        ({"path": "model.layers.1.mlp.up_proj"}, "another shape"),
    ],
)
def test_an_adapter_that_does_not_fit_is_refused(tiny_folder, tmp_path, changes, cause):
    save_adapter(tmp_path, tiny_folder, **changes)
    with pytest.raises(LongplayError, match=f"^bad_model: .*{cause}"):
        load_tracker(Settings(tracker=str(tmp_path), fast="off"))


def test_the_chat_model_stands_in_if_the_shipped_tracker_does_not_load(
    tmp_path, monkeypatch, caplog
):
    (tmp_path / "empty").mkdir()
    save_adapter(tmp_path, tmp_path / "empty")
    monkeypatch.setattr(loading, "SHIPPED", tmp_path)
    assert load_tracker(Settings(tracker="auto")) is None
    assert "The chat model keeps the status panel" in caplog.text


def test_no_tracker_is_loaded_where_no_panel_can_come(card_path):
    assert not load_tracker(
        Settings(tracker="no/such", character=card_path, allow_characters=False)
    )


def test_a_folder_is_found_beside_the_settings_but_never_taken_for_a_mode(tmp_path):
    for name in ("chat", "mine"):
        (tmp_path / "model_card" / name).mkdir(parents=True)
    assert load_settings(tmp_path, tracker="chat").tracker == "chat"
    assert load_settings(tmp_path, tracker="mine").tracker == str(tmp_path / "model_card" / "mine")


@pytest.fixture(scope="module")
def shipped(serve):
    """The chat model is a random one, which shows that it has no part in this."""
    service = serve(tracker="auto")
    return Service(service.engine, service.settings, load_tracker(service.settings))


@pytest.mark.real
@pytest.mark.parametrize(
    ("message", "reply", "purse", "bag"),
    [
        ("I give the boatman five coins.", "Step aboard.", 15, []),
        ("I pay what she asks.", "Two for the soup and one for the cot. She takes them.", 17, []),
        ("I buy three pears at two coins each.", "Good choice.", 14, ["pears"]),
        ("Would ten coins be enough for it?", "Let me think.", 20, []),
        ("Two years ago a thief took twelve from me.", "How awful.", 20, []),
        ("I refuse to pay eight.", "Suit yourself.", 20, []),
        ("I pay her four coins.", "Four coins, thank you kindly.", 16, []),
        ("Goodbye, then.", "*She slips six coins into your palm.*", 26, []),
        ("I tip every coin I have into the poor box.", "That is generous.", 0, []),
    ],
)
def test_the_shipped_tracker_keeps_a_purse(shipped, message, reply, purse, bag):
    panel = [
        {"name": "purse", "label": "{{user}}'s purse", "type": "int", "unit": " coins", "min": 0},
        {"name": "bag", "label": "{{user}}'s bag", "type": "list"},
    ]
    answer = ask(
        shipped,
        [user(message), character(reply)],
        character=card_with(extensions={"longplay": {"status": panel}}),
        status={"purse": 20},
        actions=["status"],
    )
    assert answer["status"] == {"purse": purse, "bag": bag}
