"""What is read again, what is not, and that neither changes the answer."""

import pytest
import torch

from streaming.service.request import parse_request
from tests.service.conftest import PANEL_CARD, card_with
from tests.service.talk import (
    ask,
    cached_text,
    character,
    first_logits,
    history,
    one_slot,
    saying,
    user,
)
from tests.tiny import FAMILIES, tiny_model

LONG_REPLY = "Come in, before the wind takes the door, and pay 3 coins for bread in the morning."


def request(messages, **parameters):
    return parse_request({"inputs": {"messages": messages}, "parameters": {"seed": 1} | parameters})


@pytest.mark.parametrize("family", FAMILIES)
def test_greedy_output_equals_generate(serve, family):
    model = tiny_model(family)
    service = serve(model=model, fast="exact")
    engine, messages = service.engine, history(1)
    for line in ("Who are you?", "Is the lamp lit?"):  # Cold, then warm.
        messages.append(user(line))
        prompt = service.prepare(request(messages)).plan.tokens
        wanted = model.generate(
            torch.tensor([prompt]),
            attention_mask=torch.ones(1, len(prompt), dtype=torch.long),
            do_sample=False,
            max_new_tokens=24,
            eos_token_id=sorted(engine.end_tokens),
            suppress_tokens=[*engine.banned_tokens, *range(engine.vocabulary.size, 512)],
        )[0, len(prompt) :]
        reply = ask(service, messages, {"temperature": 0, "details": True})
        assert [token["id"] for token in reply["details"]["tokens"]] == wanted.tolist()
        messages.append(character(reply["generated_text"]))


def test_the_next_turn_reads_only_what_is_new(serve):
    service, messages = serve(), [*history(2), user("Hello")]
    with saying(service, LONG_REPLY):
        first = ask(service, messages, {"max_new_tokens": 99})["usage"]
    usage = ask(service, [*messages, character(LONG_REPLY), user("Yes")])["usage"]
    assert usage["reused_tokens"] == first["context_tokens"] + first["generated_tokens"] - 1
    assert usage["reused_tokens"] + usage["prefilled_tokens"] == usage["context_tokens"]


def test_a_retry_reads_one_token_and_a_seed_repeats_the_text(serve):
    service, messages = serve(), [*history(40), user("Hello")]
    first, again = (ask(service, messages, context="It rains.") for _ in range(2))
    assert again["usage"]["prefilled_tokens"] == 1
    assert again["generated_text"] == first["generated_text"]
    assert ask(service, messages, {"seed": 2})["generated_text"] != first["generated_text"]


def test_a_cold_start_reads_one_window_however_long_the_chat(serve):
    usage = ask(serve(), [*history(10_000), user("Hello")], {"max_new_tokens": 1})["usage"]
    assert 256 < usage["prefilled_tokens"] == usage["context_tokens"] <= 512


def test_a_warm_replica_plans_as_a_cold_one_does(serve):
    warm, messages = serve(), history(100)
    for length in range(100, len(messages), 2):
        plan = warm.prepare(request(messages[:length])).plan
    assert plan.spans == serve().prepare(request(messages[:length])).plan.spans


@pytest.mark.parametrize("edited", [1, 2, 3, 4])
def test_an_edited_word_keeps_no_influence(serve, edited):
    clean = [*history(2), user("What is the password?")]
    secret = [*clean]
    secret[edited] = clean[edited] | {"content": clean[edited]["content"] + " It is marmalade."}
    service = serve()
    ask(service, secret)
    torch.testing.assert_close(
        first_logits(service, clean), first_logits(serve(), clean), atol=1e-4, rtol=0
    )


def test_an_edit_to_an_evicted_message_is_exact_too(serve):
    service, messages = serve(), [user("The password is marmalade.")]
    for turn in range(20):
        messages += [character("Come in."), user(f"I walk to the door {turn}")]
        ask(service, messages, {"max_new_tokens": 1})
    assert service.prepare(request(messages)).view.start > 0
    messages[0] = user("The password is lemonade.")
    torch.testing.assert_close(
        first_logits(service, messages), first_logits(serve(), messages), atol=1e-4, rtol=0
    )


def test_interleaved_chats_equal_the_same_chats_alone(serve):
    def play(services):
        chats = [history(0) for _ in services]
        for turn in range(14):
            for number, (service, chat) in enumerate(zip(services, chats, strict=True)):
                chat.append(user(f"I am {number}, on day {turn}"))
                reply = ask(service, chat, {"temperature": 0}, context=f"Note {turn}")
                chat.append(character(reply["generated_text"]))
        assert services[0].prepare(request(chats[0])).view.start > 0
        return chats

    assert play([serve()] * 3) == play([serve() for _ in range(3)])


def test_a_branch_copies_the_shared_beginning_and_spares_the_original(serve):
    service, messages = serve(), [*history(5), user("Hello")]
    ask(service, messages)
    branch = ask(service, [*messages[:5], user("Another way")])["usage"]
    assert branch["reused_tokens"] > branch["prefilled_tokens"]
    assert ask(service, messages)["usage"]["prefilled_tokens"] == 1


def test_the_pool_stays_within_its_bytes(serve):
    each = one_slot(serve())
    service = serve(pool_bytes=int(2.5 * each))
    for chat in range(6):
        ask(service, [*history(3, tag=chat), user("Hello")])
    assert service.pool.bytes == 2 * each
    assert ask(service, [*history(3, tag=4), user("Hello")])["usage"]["prefilled_tokens"] == 1
    assert ask(service, [*history(3, tag=0), user("Hello")])["usage"]["prefilled_tokens"] > 50


def test_a_long_reply_evicts_turns_and_ends_when_none_is_left(serve):
    service = serve(window=256)
    with saying(service, "the door " * 300):
        reply = ask(service, [*history(20), user("Hello")], {"max_new_tokens": 999})
    assert reply["finish_reason"] == "length"
    assert reply["usage"]["evicted_tokens"] > 0
    assert "I walk" not in cached_text(service)
    assert "Hello" in cached_text(service)


@pytest.mark.parametrize("turns", [4, 400])
def test_changing_lore_costs_the_same_whatever_the_history(serve, turns):
    entries = [
        {"keys": [key], "content": f"The {key} is old.", "enabled": True}
        for key in ("lamp", "boat")
    ]
    card = card_with(character_book={"entries": entries, "scan_depth": 1})
    service, messages, read = serve(), history(turns), []
    for line in ("Yes", "the lamp", "the boat", "Yes"):
        messages.append(user(line))
        with saying(service, LONG_REPLY):
            reply = ask(service, messages, {"max_new_tokens": 99}, character=card)
        messages.append(character(LONG_REPLY))
        read.append(reply["usage"]["prefilled_tokens"] - service.engine.vocabulary.count(line))
        notes = sum(
            service.engine.vocabulary.count(n["text"] + "\n\n") for n in reply.get("notes", [])
        )
        assert bool(notes) == (line != "Yes")
        read[-1] -= notes
    frames = service.engine.format
    assert read[1:] == [len(frames.to_user) + len(frames.cue)] * 3


@pytest.mark.parametrize("keeps_narration", [False, True])
@pytest.mark.parametrize(
    "others", [["status"], ["narrate"], ["suggest"], ["narrate", "status", "suggest", "inspect"]]
)
def test_after_any_actions_the_next_reply_reads_only_the_new_turn(serve, others, keeps_narration):
    service, messages = serve(window=1024), history(30)
    count, frames = service.engine.vocabulary.count, service.engine.format
    new_turn = len(frames.to_user) + count("Yes") + len(frames.cue)
    evicted = 0
    for turn in range(6):
        messages.append(user("Yes"))
        with saying(service, LONG_REPLY):
            reply = ask(
                service,
                messages,
                {"max_new_tokens": 99},
                character=PANEL_CARD,
                actions=["reply", *others],
            )
        usage = reply["usage"]
        allowed = new_turn + sum(count(note["text"] + "\n\n") for note in reply["notes"])
        if messages[-2]["role"] == "narrator":
            allowed += count(f"({messages[-2]['content']})\n\n")
        assert turn == 0 or usage["context_tokens"] - usage["reused_tokens"] <= allowed
        assert not any(word in cached_text(service) for word in ("Describe", "Write", "gold"))
        evicted += usage["evicted_tokens"]
        messages.append(character(reply["generated_text"]))
        if keeps_narration and "narration" in reply:
            messages.append({"role": "narrator", "content": reply["narration"]})
    assert evicted > 0
