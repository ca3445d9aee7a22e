import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from torch.nn.functional import cross_entropy

from streaming.teach.examples import Context, Example
from streaming.teach.reader import Reader, loss
from streaming.teach.tree import Tree, batches
from tests.tiny import FAMILIES, tiny_model, tiny_tokenizer

IGNORED = -100
texts = st.lists(
    st.sampled_from(["the ", "lamp ", "Who?", "燈塔", "\n", "<|im_end|>", "3"]),
    min_size=1,
    max_size=6,
).map("".join)
cases = st.tuples(texts, texts, st.sampled_from([Context(), Context([]), Context(user="Ann")]))


@pytest.fixture(scope="module")
def sides(make_script):
    """For each padding side, a script whose tokenizer pads there with its EOS."""
    made = {}
    for side in ("left", "right"):
        tokenizer = tiny_tokenizer()
        tokenizer.padding_side, tokenizer.pad_token = side, tokenizer.eos_token
        made[side] = make_script(tokenizer=tokenizer)[:2]
    return made


def padded(model, tokenizer, examples):
    """The obvious way: each example's labels and loss, from one padded batch of whole rows."""
    rows = [[*each.prompt, *each.labels] for each in examples]
    batch = tokenizer.pad({"input_ids": rows}, return_tensors="pt")
    real = batch["attention_mask"].bool()
    labels = torch.full_like(batch["input_ids"], IGNORED)
    labels[real] = torch.tensor(
        [label for each in examples for label in [IGNORED] * len(each.prompt) + list(each.labels)]
    )
    logits = model(**batch, position_ids=(real.cumsum(1) - 1).clamp(min=0)).logits
    losses = [
        cross_entropy(row[:-1], wanted[1:]) for row, wanted in zip(logits, labels, strict=True)
    ]
    return [tuple(row[row != IGNORED].tolist()) for row in labels], torch.stack(losses)


def losses(reader, examples):
    return torch.stack(list(map(loss, reader.logits(examples), examples)))


@settings(max_examples=25)
@given(st.lists(cases, min_size=2, max_size=4), st.integers(0, 200))
@example([("Who?", "3", Context())] * 2, 200)
@torch.no_grad()
def test_labels_and_loss_are_the_same_alone_and_in_a_batch_padded_either_way(
    reference, sides, cases, trunk
):
    script, model = reference
    wanted = [script.example(*case) for case in cases]
    alone = torch.cat([losses(Reader(model), [each]) for each in wanted])

    for script, engine in sides.values():
        examples = [script.example(*case) for case in cases]
        assert examples == wanted
        assert all(each.labels[-1] == engine.tokenizer.pad_token_id for each in examples)
        reader = Reader(model, examples[0].prompt[:trunk])
        torch.testing.assert_close(losses(reader, examples), alone)
        labels, in_rows = padded(model, engine.tokenizer, examples)
        assert labels == [each.labels for each in wanted]
        torch.testing.assert_close(in_rows, alone)


@pytest.fixture(scope="module")
def reference(make_script):
    script, engine, _ = make_script()
    return script, engine.runner.model


@pytest.mark.parametrize("family", FAMILIES)
@torch.no_grad()
def test_every_family_reads_a_tree_as_it_reads_rows(family):
    model = tiny_model(family)
    examples = [Example((5, 6, 7, 8), (9, 4)), Example((5, 6), (7, 8, 4)), Example((9,), (4,))]
    wanted = padded(model, tiny_tokenizer(), examples)[1]
    torch.testing.assert_close(losses(Reader(model, (5, 6, 7)), examples), wanted)


def test_replies_written_side_by_side_equal_stock_generate():
    model = tiny_model()
    prompts = [(5, 6, 7, *range(10 + n, 10 + 2 * n)) for n in (0, 1, 1, 4, 9)]

    def stock(prompt, ends):
        options = {"max_new_tokens": 6, "do_sample": False, "eos_token_id": ends}
        return tuple(model.generate(torch.tensor([prompt]), **options)[0, len(prompt) :].tolist())

    ends = [stock(prompts[3], [4])[2]]
    assert Reader(model, (5, 6, 7)).write(prompts, 6, ends) == [stock(p, ends) for p in prompts]


def test_what_examples_share_is_read_once_and_batches_are_bounded():
    trunk = tuple(range(100))
    examples = [Example((*trunk, 7, 7, 7, n), (1, 2)) for n in range(10)]
    tree = Tree(trunk)
    for each in examples:
        tree.add(each)
    assert len(tree) == 100 + 3 + 10 * 2
    assert list(batches(examples, trunk, 6)) == [slice(0, 4), slice(4, 8), slice(8, 10)]
