"""Cards and lore through the whole service, on a tiny model."""

import base64

import pytest

from tests.story.cards.files import charx, dump, png, text_chunk, v3
from tests.story.lore.books import entry

BOOK = {"entries": [entry("lamp", "The lamp is brass."), entry("boat", "The boat leaks a lot.")]}
CARD = v3(description="She mends kites.", first_mes="Hello, {{user}}.", character_book=BOOK)


@pytest.fixture(scope="module")
def service(make_service):
    return make_service(window=1024, recall_tokens=0, max_new_tokens=1)


def test_tokens_read_depend_on_the_new_text_and_notes_but_not_on_the_history(service):
    def play(length):
        roles = ("user", "assistant")
        messages = [{"role": roles[n % 2], "content": f"Line {n}."} for n in range(length)]
        for line in ["hello", "the lamp", "the boat", "neither"] * 4:
            messages.append({"role": "user", "content": line})
            (reply,) = service.answer({"inputs": {"character": CARD, "messages": messages}})
            messages.append({"role": "assistant", "content": "I see."})
            yield reply["usage"]["prefilled_tokens"], [n["text"] for n in reply.get("notes", [])]

    (_, *short), (cold, *long) = play(2), play(2000)
    assert short == long
    assert [notes for _, notes in long[:3]] == [
        ["The lamp is brass."],
        ["The boat leaks a lot."],
        [],
    ]
    assert max(read for read, _ in long) < cold[0] / 3


@pytest.mark.parametrize("data", [png(text_chunk("chara", dump(CARD))), charx(CARD)], ids=[0, 1])
def test_a_card_file_plays_in_a_request_and_as_the_setting(service, make_service, tmp_path, data):
    (file := tmp_path / "mira").write_bytes(data)
    brought = {"character": {"file": base64.b64encode(data).decode()}}
    for host, inputs in ((service, brought), (make_service(character=file), {})):
        (reply,) = host.answer(
            {"inputs": inputs | {"actions": ["describe"], "user": {"name": "Ann"}}}
        )
        assert reply["character"]["greetings"] == ["Hello, Ann."]
