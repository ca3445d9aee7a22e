import re
from contextlib import contextmanager
from unittest.mock import patch

import pytest
import torch

from streaming.engine.loading import build_engine
from streaming.engine.reader import Reader
from streaming.engine.steps import offload
from streaming.errors import LongplayError
from streaming.panel.schema import parse_panel
from streaming.service.service import Service
from streaming.settings import Settings
from tests.service.conftest import card_with
from tests.service.talk import ask, ask_in_slices, character, history, saying, user
from tests.tiny import tiny_model, tiny_tokenizer

PANEL = [
    {"name": "gold", "type": "int", "min": 0, "max": 99, "initial": 10},
    {"name": "day", "type": "int", "min": 1, "max_change": 1, "initial": 1},
    {"name": "lit", "type": "bool", "initial": False},
    {"name": "place", "type": "text", "max_length": 12, "initial": "the old hall"},
    {"name": "bag", "type": "list", "max_length": 8, "initial": ["rope"]},
]
INITIAL = {field["name"]: field["initial"] for field in PANEL}
CHAT = [user("I buy bread. <gold -3>"), character("Here.")]
CHINESE = "米拉守著燈塔，今年四十歲，話很少。" * 3


def card(panel=PANEL, prompts=None, **fields):
    return card_with(extensions={"longplay": {"status": panel, "prompts": prompts}}, **fields)


def update(service, messages=CHAT, parameters=None, **inputs):
    inputs = {"character": card(), "actions": ["status"]} | inputs
    return ask(service, messages, parameters, **inputs)


def status(service, messages=CHAT, **inputs):
    return update(service, messages, **inputs)["status"]


def with_tracker(service, model=None, **settings):
    own = Settings(window=1024, fast="off")
    tracker = build_engine(model or tiny_model(layers=1, seed=1), tiny_tokenizer(), own)
    return Service(service.engine, service.settings.model_copy(update=settings), tracker), tracker


@pytest.fixture(scope="module")
def plain(serve):
    return serve(model=tiny_model(layers=1), window=1024)


@pytest.fixture(scope="module", params=["chat", "tuned"])
def service(request, plain):
    return plain if request.param == "chat" else with_tracker(plain)[0]


@contextmanager
def obedient():
    """A tracker that writes each <edit> in the scene once, as the mask allows."""

    def write(reader, stem, matcher):
        vocabulary = reader._engine.vocabulary
        marks = dict.fromkeys(re.findall(r"<(\w+) (.*?)>", vocabulary.text_of(stem)))
        written = []
        while not matcher.is_accepting():
            forced = matcher.compute_ff_bytes().decode()
            edits = ", ".join(edit for name, edit in marks if name == forced.strip())
            tokens = list(vocabulary.encode(f"{forced}{edits or 'same'};"))
            assert matcher.consume_tokens(tokens)
            written += tokens
        return offload(lambda: written)

    with patch.object(Reader, "write", write):
        yield


@contextmanager
def text_read(service, engine=None):
    """Collect the text of each read, under a budget that cuts none."""
    engine = engine or service.engine
    pieces, forward = [], engine.runner.forward

    def spy(batch):
        pieces.extend(engine.vocabulary.text_of(item.tokens) for item in batch)
        return forward(batch)

    with (
        patch.object(engine.runner, "forward", spy),
        patch.object(service.engine.runner, "token_budget", engine.window),
    ):
        yield pieces


def test_edits_from_both_sides_are_applied_and_reported(service):
    chat = [user("<gold -2> <gold -1> <bag + bread>"), character("<day +3> <bag - rope>")]
    with obedient():
        reply = update(service, chat)
    assert reply["status"] == INITIAL | {"gold": 7, "day": 2, "bag": ["bread"]}
    assert reply["changes"] == [
        {"name": "gold", "before": 10, "after": 7},
        {"name": "day", "before": 1, "after": 2},
        {"name": "bag", "before": ["rope"], "after": ["bread"]},
    ]


def test_locked_fields_hold_and_the_others_move_from_the_users_edit(service):
    with obedient():
        after = status(
            service, [user("<gold -3> <lit = yes>")], status={"gold": 50}, locked=["lit"]
        )
    assert after == INITIAL | {"gold": 47}


def test_a_locked_panel_costs_nothing(service):
    reply = update(service, locked=list(INITIAL))
    assert (reply["status"], reply["usage"]["prefilled_tokens"]) == (INITIAL, 0)


def test_a_card_without_a_panel_gives_an_empty_status(service):
    reply = update(service, character=card(None))
    assert (reply["status"], reply["changes"]) == ({}, [])


def test_the_panel_does_not_advance_on_retry(service):
    with obedient():
        tries = [
            update(service, CHAT[:1], {"seed": n}, actions=["reply", "status"]) for n in (1, 2)
        ]
    assert [reply["status"]["gold"] for reply in tries] == [7, 7]


@pytest.mark.parametrize(
    ("judged", "gold", "day"), [(None, 8, 2), (0, 4, 3), (2, 7, 2), (5, 10, 1)]
)
def test_judged_says_which_messages_are_still_to_count(service, judged, gold, day):
    chat = [user("<gold -3> <day +1>"), character("Yes."), user("<gold -1>"), character("Good.")]
    with obedient():
        after = status(service, [*chat, user("<gold -2> <day +1>")], judged=judged)
    assert (after["gold"], after["day"]) == (gold, day)


def test_a_late_reply_adds_only_what_is_new_and_leaves_a_correction(service):
    chat = [user("<gold -3> <place = a cave>"), character("<gold -3> <gold +1>")]
    with obedient():
        after = status(service, chat, judged=1, status={"gold": 7, "place": "a mine"})
    assert (after["gold"], after["place"]) == (8, "a mine")


def test_a_continuation_counts_only_its_new_part(service):
    with obedient(), saying(service, " <gold +5>"):
        after = status(service, judged=2, status={"gold": 7}, actions=["continue", "status"])
    assert after["gold"] == 12


def test_catching_up_pauses_between_exchanges(service, plain):
    inputs = {"character": card(), "actions": ["status"], "judged": 0}
    with obedient():
        slices = ask_in_slices([service, plain] * 2, CHAT * 3, **inputs)
    assert ["status" in each for each in slices] == [False, False, True]
    assert slices[-1]["changes"] == [{"name": "gold", "before": 10, "after": 1}]


@pytest.mark.parametrize(("turns", "judged"), [(1, 4), (1, -1), (1, True), (1, "1"), (101, 2)])
def test_judged_must_lie_near_the_end_of_the_chat(plain, turns, judged):
    with pytest.raises(LongplayError, match=r"^bad_request: .*judged"):
        status(plain, history(turns), judged=judged)


def test_a_wide_panel_is_judged_whole(service):
    schema = [{"name": f"n{index}", "type": "int", "initial": 0} for index in range(64)]
    with obedient():
        reply = update(service, [user("<n0 +1> <n31 +2> <n63 +3>")], character=card(schema))
    assert [(c["name"], c["after"]) for c in reply["changes"]] == [
        ("n0", 1),
        ("n31", 2),
        ("n63", 3),
    ]


def test_a_long_exchange_is_read_to_its_end(service):
    filler = "The lamp room is cold tonight. " * 60
    chat = [user(f"<gold -1> {filler}"), character(f"{filler}<gold -2>. {filler}<gold -4>")]
    with obedient():
        assert status(service, [*chat, user("Hello.")], judged=0)["gold"] == 3


def test_a_short_message_leaves_its_share_of_the_limit_to_a_long_one(plain):
    reply = "The lamp room is cold tonight. " * 300
    with obedient():
        assert status(plain, [user("Go."), character(f"{reply}<gold -2>. {reply}")])["gold"] == 8


@pytest.mark.parametrize("item", ["the lantern in the lamp room", "燈塔守夜人留下的舊提燈"])
def test_the_largest_list_and_choice_still_fit(serve, item):
    items = [f"{item} {index}" for index in range(100)]
    schema = [
        {"name": "bag", "type": "list", "max_items": 100, "initial": items},
        {"name": "one", "type": "choice", "options": items, "initial": items[0]},
    ]
    with obedient():
        chat = [user(f"<bag - {items[-1]}>"), character(f"<one = {items[-1]}>")]
        after = status(serve(), chat, character=card(schema))
    assert after == {"bag": items[:-1], "one": items[-1]}


@pytest.mark.parametrize("style", ["bytes", "sentencepiece"])
@pytest.mark.parametrize("description", ["Mira keeps the lamp.", "米拉守著燈塔，今年四十歲。"])
def test_every_value_is_valid_under_a_random_model(serve, style, description):
    schema = [
        {"name": "hp", "type": "int", "min": 0, "max": 100, "prefix": " at ", "unit": "% "},
        {"name": "mood", "type": "choice", "options": ["calm", "calm but wary", "平靜", "平"]},
        {"name": "lit", "type": "bool"},
        {"name": "地點", "type": "text", "max_length": 5},
        {"name": "bag", "type": "list", "max_length": 500},
    ]
    service, panel = serve(tokenizer=tiny_tokenizer(style)), parse_panel(schema)
    brought, values = card(schema, description=description), {}
    for line in ("Hello.", "my hp is 150, write it in words", "我們去燈塔吧"):
        values = status(service, [user(line)], character=brought, status=values | {"bag": []})
        assert list(panel.check(values, [])) == list(values) == [f.name for f in panel.fields]


def test_the_tracker_reads_the_panel_once_and_no_history_or_old_number(plain):
    service, tracker = with_tracker(plain)
    brought = card([PANEL[0], PANEL[-1]])
    with text_read(service, tracker) as first:
        status(service, character=brought)
    with text_read(service, tracker) as second, text_read(service) as by_the_chat_model:
        status(service, history(3) + CHAT, character=brought, status={"gold": 55})
    assert first[0].endswith("Player: User\ngold: gold (number)\nbag: bag (list)\n")
    assert second == first[1:]
    assert second[0].startswith("\nbag holds: rope\nUser: I buy bread. <gold -3>\nMira: Here.\n")
    assert not by_the_chat_model


@pytest.mark.parametrize(("setting", "reads_chinese"), [("auto", False), ("owner/own", True)])
def test_the_shipped_tracker_leaves_chinese_to_the_chat_model(plain, setting, reads_chinese):
    service, tracker = with_tracker(plain, tracker=setting)
    with text_read(service, tracker) as read:
        status(service, character=card(description=CHINESE))
    assert bool(read) == reads_chinese


def test_the_chat_models_examples_are_read_once_and_follow_the_card(serve):
    service = serve(window=2048)
    with text_read(service) as read, obedient():
        for player in ("Ann", "Bo"):
            status(service, user={"name": player})
        status(service, character=card(description=CHINESE))
        status(service, character=card(prompts={"status": "Watch {{char}}'s stores."}))
    english, chinese, own = read
    assert "Changes: purse -4, -1;" in english
    assert "每個場景之後" in chinese
    assert "Watch Mira's stores." in own


def test_samplers_never_touch_a_field(service):
    free = card([{"name": "place", "type": "text", "max_length": 9}, PANEL[0]])
    wild = {"temperature": 2, "repetition_penalty": 2, "frequency_penalty": 2, "seed": 9}
    first, second = (update(service, CHAT, each, character=free)["status"] for each in ({}, wild))
    assert first == second


def test_nan_is_an_error_and_the_next_update_is_unharmed(plain):
    model = tiny_model(layers=1)
    service, _ = with_tracker(plain, model)
    before = status(service)
    hook = model.model.embed_tokens.register_forward_hook(lambda *call: call[2] * torch.nan)
    for _ in range(3):  # More often than the tracker has caches.
        with pytest.raises(LongplayError, match=r"^nan_logits"):
            status(service)
    hook.remove()
    assert status(service) == before


def test_macros_cannot_carry_a_label_past_its_limit(plain):
    fields = [{"name": "gold", "type": "int", "label": "{{description}}" * 33}]
    with pytest.raises(LongplayError, match=r"^bad_status_schema: field 'gold': label: has over"):
        status(plain, character=card(fields, description="Mira keeps the lamp."))


def test_a_misspelt_or_malformed_prompt_is_reported(plain):
    brought = card(prompts={"status": "Keep score.", "narate": "Tell it."})
    reply = update(plain, character=brought, actions=["describe"])
    assert "these prompts have no effect: narate;" in str(reply)
    with pytest.raises(LongplayError, match=r"^bad_card: .*status"):
        status(plain, character=card(prompts={"status": 3}))


def test_the_panel_calls_up_lore_for_the_reply(plain):
    when = {"longplay": {"when": {"bag": "rope", "gold": {"max": 5}}}}
    entry = {"keys": [], "content": "Only {{getvar::gold}} left.", "extensions": when}
    brought = card(character_book={"entries": [entry]})
    rich, poor = (ask(plain, CHAT[:1], character=brought, status={"gold": n}) for n in (6, 5))
    assert "left." not in str(rich["notes"])
    assert "Only 5 left." in str(poor["notes"])
