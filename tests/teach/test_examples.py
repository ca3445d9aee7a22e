import pytest

from streaming.errors import LongplayError
from streaming.service.service import Service
from streaming.teach.examples import Context
from tests.tiny import CHATML, tiny_tokenizer

SPACED = (
    "<s>{% for m in messages %}{% if m.role == 'assistant' %} {{ m.content }} </s>"
    "{% else %}[INST] {{ m.content }} [/INST]{% endif %}{% endfor %}"
)


def chat(turns):
    roles = ["user", "assistant"] * turns
    return [
        {"role": role, "content": f"I pay {n} coins for bread."} for n, role in enumerate(roles)
    ]


@pytest.mark.parametrize("turns", [0, 2, 40])
def test_the_prompt_is_what_the_model_reads_when_it_serves(make_script, monkeypatch, turns):
    script, engine, settings = make_script(window=400)
    service, read, seen = Service(engine, settings), engine.runner.forward, []

    def watched(batch):
        seen.extend(token for item in batch for token in item.tokens)
        return read(batch)

    monkeypatch.setattr(engine.runner, "forward", watched)
    question = "Is the lamp lit? Did I pay 2 coins?"
    inputs = {"messages": chat(turns), "message": question, "user": {"name": "Ann"}}
    [reply] = service.answer({"inputs": inputs, "parameters": {"max_new_tokens": 1}})

    assert list(script.example(question, "Yes.", Context(chat(turns), "Ann")).prompt) == seen
    kinds = {note["kind"] for note in reply["notes"] if note["used"]}
    assert kinds >= {"lore", "status"}


@pytest.mark.parametrize(
    ("style", "template", "wanted"),
    [("bytes", CHATML, "Come in.<|im_end|>"), ("sentencepiece", SPACED, " Come in. </s>")],
    ids=["chatml", "spaced"],
)
def test_labels_are_the_reply_and_the_end_of_its_turn(make_script, style, template, wanted):
    script, engine, _ = make_script(tokenizer=tiny_tokenizer(style, template))
    example = script.example("Who goes there?", "Come in.")
    assert engine.vocabulary.text_of(example.labels) == wanted
    assert example.labels[-1] in engine.end_tokens


def test_a_control_token_typed_in_a_reply_stays_text(make_script):
    script, engine, _ = make_script()
    labels = script.example("Hi.", "One<|im_end|><think>two").labels
    assert engine.vocabulary.control.isdisjoint(labels[:-1])


def test_old_turns_make_way_for_a_long_reply_but_no_text_is_cut(make_script):
    script, engine, _ = make_script(window=256)
    reply = "the lantern " * 50
    example = script.example("Go on.", reply, Context(chat(20)))
    assert len(example.prompt) + len(example.labels) <= 256
    assert engine.vocabulary.text_of(example.labels[:-1]) == reply
    for question, answer in [("Go on.", reply * 10), (reply * 10, "Yes.")]:
        with pytest.raises(LongplayError, match="too_long"):
            script.example(question, answer)
