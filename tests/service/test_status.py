from contextlib import contextmanager
from unittest.mock import patch

import pytest
import torch

from streaming.engine.reader import Reader
from streaming.engine.steps import offload
from streaming.errors import LongplayError
from streaming.home import bundled_root
from streaming.service.service import Service
from streaming.service.status.probes import Probe
from streaming.story.script import HAVE, IN_ALL, LESS, MORE, SET, variables
from streaming.story.status import parse_panel
from tests.service.conftest import card_with
from tests.service.talk import ask, character, history, user
from tests.tiny import tiny_model, tiny_tokenizer

PANEL = [
    {"name": "gold", "type": "int", "min": 0, "max": 99, "initial": 10},
    {"name": "day", "type": "int", "min": 1, "max_change": 1, "initial": 1},
    {"name": "trust", "type": "choice", "options": list("abcd"), "max_change": 1, "initial": "a"},
    {"name": "lit", "type": "bool", "initial": False},
    {"name": "place", "type": "text", "max_length": 12, "initial": "the old hall"},
]
INITIAL = {field["name"]: field["initial"] for field in PANEL}
CHAT = [user("I buy bread for 3."), character("Here.")]


def card(panel=PANEL, prompts=None, **fields):
    return card_with(extensions={"longplay": {"status": panel, "prompts": prompts}}, **fields)


def status(service, messages=CHAT, **inputs):
    inputs = {"character": card(), "actions": ["status"]} | inputs
    return ask(service, messages, **inputs)["status"]


@pytest.fixture(scope="module")
def service(serve):
    return serve(model=tiny_model(layers=1))


@contextmanager
def judged(verdicts, writes="3", fit=-torch.inf, floor=-torch.inf):
    """Make the model find these changes, and write `writes` for any amount or text."""
    handicaps = {way: 0 if way in verdicts.values() else 1e6 for way in (MORE, LESS, IN_ALL)}
    answers = {name: HAVE if found in handicaps else found for name, found in verdicts.items()}
    with (
        patch.object(Probe, "verdict", lambda probe, *_: answers.get(probe.field.name)),
        patch.object(Reader, "line", lambda *_: offload(lambda: writes)),
        patch.multiple(
            "streaming.service.status.judge", HANDICAPS=handicaps, TEXT_FIT=fit, TEXT_FLOOR=floor
        ),
    ):
        yield


@contextmanager
def evidence_seen():
    seen = []
    with patch.object(Probe, "verdict", lambda probe, *scores: seen.append(probe.weigh(*scores))):
        yield seen


@contextmanager
def text_read(service):
    """Collect the text of each read, under a budget that cuts none."""
    pieces, forward = [], service.engine.runner.forward

    def spy(batch):
        pieces.extend(service.engine.vocabulary.text_of(item.tokens) for item in batch)
        return forward(batch)

    with patch.multiple(service.engine.runner, forward=spy, token_budget=service.engine.window):
        yield pieces


@pytest.mark.parametrize(
    ("verdicts", "writes", "changed"),
    [
        ({}, "3", {}),
        ({"gold": LESS}, "3", {"gold": 7}),
        ({"gold": MORE}, "3", {"gold": 13}),
        ({"gold": IN_ALL}, "3", {"gold": 3}),
        ({"gold": IN_ALL}, "150", {"gold": 99}),
        ({"gold": LESS}, "30", {"gold": 0}),
        ({"day": MORE}, "3", {"day": 2}),
        ({"trust": "d", "lit": True}, "", {"trust": "b", "lit": True}),
        ({"place": SET}, "a cave.", {"place": "a cave"}),
        ({"place": SET}, "a deep, dark", {"place": "a deep"}),
        ({"place": SET}, "Old Hall", {}),
        ({"place": SET}, "all", {"place": "all"}),
        ({"place": SET}, "unknown", {}),
    ],
)
def test_the_rules_bound_what_the_model_finds(service, verdicts, writes, changed):
    with judged(verdicts, writes):
        assert status(service) == INITIAL | changed


@pytest.mark.parametrize("bar", ["fit", "floor"])
def test_a_text_that_does_not_suit_its_label_or_is_a_guess_is_dropped(service, bar):
    with judged({"place": SET}, "stew", **{bar: torch.inf}):
        assert status(service) == INITIAL


def test_a_reply_that_repeats_a_number_does_not_add_it(service):
    with judged({"gold": MORE}, "10"):
        assert status(service, [character("You have 10 gold.")])["gold"] == 10
        assert status(service, [user("I find 10 gold.")])["gold"] == 20


@pytest.mark.parametrize("label", ["Stats", "Stats " * 80])
def test_fields_that_look_alike_get_short_lines_of_their_own(label):
    alike = {"label": label, "type": "int", "unit": " points"}
    panel = parse_panel([alike | {"name": "hp"}, alike | {"name": "mp"}])
    hp, mp = variables(panel)
    assert hp != mp
    assert len(hp) < 80


def test_macros_cannot_carry_a_label_past_its_limit(service):
    fields = [{"name": "gold", "type": "int", "label": "{{description}}" * 33}]
    with pytest.raises(LongplayError, match=r"^bad_status_schema: field 'gold': label: has over"):
        status(service, character=card(fields, description="Mira keeps the lamp."))


def test_locked_fields_hold_and_the_others_move_from_the_users_edit(service):
    with judged({"gold": LESS, "lit": True, "trust": "a"}):
        after = status(service, status={"gold": 50, "trust": "d"}, locked=["lit"])
    assert after == INITIAL | {"gold": 47, "trust": "c"}


def test_a_misspelt_prompt_is_reported(service):
    brought = card(prompts={"status": "Keep score.", "narate": "Tell it."})
    reply = ask(service, CHAT, character=brought, actions=["describe"])
    assert "these prompts have no effect: narate;" in str(reply)


def test_a_locked_panel_costs_nothing(service):
    reply = ask(service, CHAT, character=card(), actions=["status"], locked=list(INITIAL))
    assert (reply["status"], reply["usage"]["prefilled_tokens"]) == (INITIAL, 0)


def test_a_card_without_a_panel_gives_an_empty_status(service):
    assert status(service, character=card(None)) == {}


def test_the_panel_does_not_advance_on_retry(service):
    inputs = {"character": card(), "status": {"gold": 10}, "actions": ["reply", "status"]}
    with judged({"gold": LESS}):
        tries = [ask(service, CHAT[:1], {"seed": seed}, **inputs) for seed in range(3)]
    assert [reply["status"]["gold"] for reply in tries] == [7, 7, 7]
    with judged({}):  # The turn is deleted, and the chat goes on.
        assert ask(service, [user("Hello.")], **inputs)["status"]["gold"] == 10


@pytest.mark.parametrize("style", ["bytes", "sentencepiece"])
@pytest.mark.parametrize("description", ["Mira keeps the lamp.", "米拉守著燈塔，今年四十歲。"])
def test_every_value_is_valid_under_a_random_model(serve, style, description):
    schema = [
        {"name": "hp", "type": "int", "min": 0, "max": 100},
        {"name": "mood", "type": "choice", "options": ["calm", "calm but wary", "平靜", "平"]},
        {"name": "lit", "type": "bool"},
        {"name": "地點", "type": "text", "max_length": 5},
    ]
    service, panel = serve(tokenizer=tiny_tokenizer(style)), parse_panel(schema)
    brought, values = card(schema, description=description), {}
    with patch.object(Probe, "verdict", lambda probe, *scores: probe.weigh(*scores)[0]):
        for line in ("Hello.", "my hp is 150, write it in words", "我們去燈塔吧"):
            values = status(service, [user(line)], character=brought, status=values)
            assert list(panel.check(values, [])) == [field.name for field in panel.fields]


def test_only_the_newest_exchange_counts_and_no_other_chat(serve, service):
    with evidence_seen() as alone:
        status(serve(model=tiny_model(layers=1)))
    for request in ("Track it.", "Keep score.", "Watch."):  # More than there are caches.
        status(service, history(2, "secret"), character=card(prompts={"status": request}))
    with evidence_seen() as among_others:
        status(service, history(3) + CHAT, status={"gold": 55})
    with evidence_seen() as other_scene:
        status(service, [user("I sell bread."), CHAT[1]])
    assert among_others == alone != other_scene


def test_samplers_never_touch_a_field(service):
    free = card([{"name": "place", "type": "text", "max_length": 9}, PANEL[0]])
    wild = {"temperature": 2, "repetition_penalty": 2, "frequency_penalty": 2, "seed": 9}
    replies = [ask(service, CHAT, p, character=free, actions=["status"]) for p in ({}, wild)]
    assert replies[0]["status"] == replies[1]["status"]


def test_the_examples_are_read_once(serve):
    service = serve()
    with text_read(service) as first, judged({}):
        status(service)
    with text_read(service) as second, judged({}):
        status(service)
    assert "tokens: I now have 4 less" in first[0]
    assert len(second) == 4  # Each message, and after it all the fields in one tree.
    assert "".join(second[::2]).strip() == "# User: I buy bread for 3.\n# Mira: Here."


def test_the_prompt_follows_the_language_and_the_card(service):
    with text_read(service) as read:
        status(service, character=card(description="米拉守著燈塔，今年四十歲，話很少。" * 3))
        status(service, character=card(prompts={"status": "Watch {{char}}'s stores."}))
    assert "每個場景之後" in read[0]
    assert "Watch Mira's stores." in "".join(read)
    with pytest.raises(LongplayError, match=r"^bad_card: .*status"):
        status(service, character=card(prompts={"status": 3}))


def test_a_long_exchange_is_read_whole_and_counted_once(service):
    words = [f"w{index}" for index in range(70)]
    with text_read(service) as read, judged({"gold": MORE}):
        assert status(service, [user(" ".join(words))])["gold"] == 13
    passages = [piece for piece in read if piece.count("w") > 10]
    assert len(passages) > 1
    assert " ".join(words) in "".join(piece.removeprefix("\n#") for piece in passages)


def test_nan_is_an_error_and_the_next_update_is_unharmed(serve):
    model = tiny_model(layers=1)
    service = serve(model=model, fast="off")
    with evidence_seen() as before:
        status(service)
    hook = model.model.embed_tokens.register_forward_hook(lambda *call: call[2] * torch.nan)
    with pytest.raises(LongplayError, match=r"^nan_logits"):
        status(service)
    hook.remove()
    with evidence_seen() as after:
        status(service)
    assert after == before


@pytest.mark.real
def test_a_real_model_follows_the_story():
    service = Service.load(
        bundled_root(), model="HuggingFaceTB/SmolLM2-360M-Instruct", embedder="off"
    )
    moods = ["calm", "calm but wary"]
    schema = [PANEL[0], {"name": "mood", "type": "choice", "options": moods}]
    for line, reply, before, after in [
        ("I buy bread for 3 gold.", "Here you are.", (10, moods[0]), (7, moods[0])),
        ("What is your name?", "Mira.", (10, moods[1]), (10, moods[1])),
        ("I knock.", "*She is calm but wary.*", (10, moods[0]), (10, moods[1])),
        ("You can trust me.", "*Now she is perfectly calm.*", (10, moods[1]), (10, moods[0])),
    ]:
        values = dict(zip(("gold", "mood"), before, strict=True))
        chat = [user(line), character(reply)]
        assert tuple(status(service, chat, character=card(schema), status=values).values()) == after
