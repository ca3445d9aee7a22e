"""Bad input gets a code and a cause, and the next request works."""

import base64
import json
from unittest.mock import patch

import pytest
import torch

from streaming.errors import LongplayError
from streaming.service.request import MAX_MESSAGES, MAX_REQUEST_BYTES, parse_request
from tests.service.conftest import PANEL_CARD, card_with
from tests.service.talk import ask, character, history, one_slot, user
from tests.story.cards.files import picture, sample

BROKEN_PANEL = card_with(extensions={"longplay": {"status": [{"name": "hp", "type": "float"}]}})


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.fixture(scope="module")
def service(serve):
    return serve()


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ([], "bad_request: the body"),
        ({}, "bad_request: inputs"),
        *(({"inputs": value}, "bad_request: inputs") for value in (None, 5, True, ["Hi"])),
        ({"inputs": " \n"}, "empty_message"),
        ({"inputs": {}}, "empty_message"),
        ({"inputs": {"messages": [user("")]}}, "empty_message"),
        ({"inputs": {"message": 5}}, "bad_request: inputs.message"),
        ({"inputs": {"message": "Hi", "contxt": "x"}}, "bad_request: inputs.contxt: unknown key"),
        ({"inputs": {"message": "Hi", "contxt": None}}, "bad_request: inputs.contxt: unknown key"),
        ({"inputs": {"messages": [{"role": "cat", "content": "x"}]}}, "bad_request: .*0.role"),
        ({"inputs": {"message": "Hi", "actions": ["dance"]}}, "bad_request: inputs.actions"),
        (
            {"inputs": {"message": "Hi", "actions": ["reply", "continue"]}},
            "bad_request: .*not both",
        ),
        ({"inputs": {"message": "Hi", "actions": ["continue"]}}, "nothing_to_continue"),
        ({"inputs": "half \ud83e"}, "bad_request: .*surrogate"),
        ({"inputs": {"message": "Hi", "status": {"x": nested(2000)}}}, "bad_request: .*nested"),
        ({"inputs": "Hi", "parameters": {"temprature": 1}}, "bad_request: parameters.temprature"),
        ({"inputs": "Hi", "parameters": {"temperature": "nan"}}, "bad_request: .*temperature"),
        ({"inputs": "Hi", "parameters": {"top_k": True}}, "bad_request: .*top_k"),
        ({"inputs": "Hi", "parameters": {"return_full_text": True}}, "bad_request: .*full_text"),
        ({"inputs": "Hi", "stream": True}, "stream_unsupported"),
        (
            {"inputs": "the door " * 300},
            r"message_too_long: the message has 6\d\d tokens and \d+ fit",
        ),
        ({"inputs": "the door " * 300_000}, "message_too_long: the message has over"),
        (
            {"inputs": {"message": "Hi", "context": "the door " * 300}},
            "context_too_long: .*context",
        ),
        ({"inputs": {"message": "Hi", "memory": ["the door " * 300]}}, "persona_too_long"),
        ({"inputs": {"message": "Hi", "character": {"file": 5}}}, "bad_card"),
        ({"inputs": {"message": "Hi", "character": BROKEN_PANEL}}, "bad_status_schema: .*hp"),
        (
            {"inputs": {"message": "Hi", "character": PANEL_CARD, "status": {"gold": 150}}},
            "bad_status: 'gold'",
        ),
        ({"inputs": {"messages": [user("Hi")] * (MAX_MESSAGES + 1)}}, "request_too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_the_next_request_works(service, body, error):
    with pytest.raises(LongplayError, match=f"^{error}"):
        service.answer(body)
    assert service.answer({"inputs": "Hi"})[0]["usage"]["generated_tokens"]


def refusal(service, **inputs):
    with pytest.raises(LongplayError) as caught:
        service.answer({"inputs": {"message": "Hi", "actions": ["inspect"]} | inputs})
    return caught.value


@pytest.mark.parametrize(
    ("code", "inputs"),
    [
        ("message_too_long", lambda size: {"message": "~" * size}),
        ("context_too_long", lambda size: {"context": "~" * size}),
        ("persona_too_long", lambda size: {"memory": ["~" * size]}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_values_say_exactly_how_much_to_cut(service, code, inputs):
    error = refusal(service, **inputs(700))  # Each of these characters is one token.
    fitting = 700 - (error.values["tokens"] - error.values["fit"])
    assert error.code == refusal(service, **inputs(fitting + 1)).code == code
    assert service.answer({"inputs": {"message": "Hi", "actions": ["inspect"]} | inputs(fitting)})


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (picture(), "no_card"),
        (picture(form="JPEG"), "no_card"),
        (b"A shopping list", "no_card"),
        (sample("world_info.json"), "lorebook"),
        (json.dumps({"description": nested(100)}).encode(), "too_large"),
        (b'{"name": "Mi', "unreadable"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_card_has_a_reason(service, file, reason):
    error = refusal(service, character={"file": base64.b64encode(file).decode()})
    assert (error.code, error.values) == ("bad_card", {"reason": reason})


@pytest.mark.parametrize(("name", "field"), [("gold", "gold"), ("x" * 5000, "x" * 100)], ids=len)
def test_a_refused_status_names_its_field_but_not_the_value(service, name, field):
    assert refusal(service, character=PANEL_CARD, status={name: "lots"}).values == {"field": field}


def test_an_oversized_request_is_refused():
    with pytest.raises(LongplayError, match=r"^request_too_large"):
        parse_request({"inputs": "x" * MAX_REQUEST_BYTES})


@pytest.mark.parametrize(
    "text", ["123", "null", "[1]", '{"other": 1}', '{"message"', "[" * 5000], ids=len
)
def test_a_string_that_holds_no_chat_is_text(text):
    assert parse_request({"inputs": text}).inputs.message == text


def test_a_string_may_hold_the_object():
    inputs = parse_request({"inputs": json.dumps({"message": "Hi", "context": "Rain"})}).inputs
    assert (inputs.message, inputs.context) == ("Hi", "Rain")


def test_query_strings_and_nulls_are_parameters_too():
    given = {"temperature": "0.5", "top_k": "7", "details": "true", "seed": None, "stop": "END"}
    read = parse_request({"inputs": "Hi", "parameters": given | {"return_full_text": False}})
    assert (read.parameters.temperature, read.parameters.top_k) == (0.5, 7)
    assert (read.parameters.details, read.parameters.stop) == (True, ("END",))


def test_a_message_is_whole_or_the_error_says_what_does_not_fit(service):
    outcomes = set()
    for words in range(150, 260, 3):
        message = "Who" + " goes" * words
        try:
            reply = ask(
                service, history(9), message=message, context="the door " * 120, actions=["inspect"]
            )
        except LongplayError as error:
            outcomes.add(error.code)
        else:
            assert message in [span["text"] for span in reply["spans"]]
            assert sum(span["tokens"] for span in reply["spans"]) < 512
            outcomes.add("whole")
    assert outcomes == {"whole", "context_too_long"}


@pytest.mark.parametrize("huge", [user, character])
@pytest.mark.parametrize("after", [[], [character("Yes")]])
def test_an_old_message_too_large_for_the_window_is_evicted(service, huge, after):
    messages = [*history(2), huge("the door " * 5000), *after, user("Hello")]
    assert 0 < ask(service, messages)["usage"]["context_tokens"] < 200


@pytest.mark.parametrize("role", ["user", "assistant", "narrator", "system"])
def test_thousands_of_messages_from_one_side_get_a_reply(service, role):
    messages = [{"role": role, "content": f"Line {number}"} for number in range(2000)]
    assert ask(service, messages)["usage"]["context_tokens"] <= 512


def test_a_brought_character_can_be_forbidden(serve):
    with pytest.raises(LongplayError, match=r"^characters_not_allowed"):
        ask(serve(allow_characters=False), [user("Hi")], character=PANEL_CARD)


def test_a_bad_status_schema_is_refused_at_load(serve, tmp_path):
    (tmp_path / "card.json").write_text(json.dumps(BROKEN_PANEL))
    with pytest.raises(LongplayError, match=r"^bad_status_schema"):
        serve(character=tmp_path / "card.json")


def poison(cache, logits):
    cache.key_store.fill_(torch.nan)
    return logits.index_fill(1, torch.tensor([77]), torch.nan)


def exhaust(cache, logits):
    return torch.empty(2**60, dtype=torch.uint8)


def exhaust_gpu(cache, logits):
    raise torch.OutOfMemoryError("CUDA out of memory")


@pytest.mark.parametrize(
    ("fault", "code", "fast"),
    [
        (poison, "nan_logits", "exact"),
        (exhaust, "out_of_memory", "auto"),
        (exhaust_gpu, "out_of_memory", "auto"),
    ],
)
def test_a_fault_in_mid_reply_leaves_no_trace(serve, fault, code, fast):
    fresh = serve(fast=fast)
    service = serve(fast=fast, pool_bytes=one_slot(fresh))
    chat, read = [*history(1), user("Hello")], service.engine.runner.forward

    def faulty(batch):
        (item,), (logits,) = batch, read(batch)
        return [fault(item.cache, logits) if len(item.tokens) == 1 else logits]

    with (
        patch.object(service.engine.runner, "forward", faulty),
        pytest.raises(LongplayError, match=f"^{code}"),
    ):
        ask(service, chat)
    assert ask(service, chat)["generated_text"] == ask(fresh, chat)["generated_text"]


@pytest.mark.parametrize("role", ["user", "narrator", "system"])
@pytest.mark.parametrize("size", [400, 448, 468, 900])
def test_an_old_message_in_the_last_turn_makes_way_for_the_new_one(service, role, size):
    messages = [{"role": role, "content": "z" * size}, user("Hi")]
    assert ask(service, messages, character=PANEL_CARD)["usage"]["generated_tokens"]
