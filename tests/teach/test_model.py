import pytest
import torch
from peft.helpers import rescale_adapter_scale

from streaming.errors import LongplayError
from streaming.teach.course import Task
from streaming.teach.model import STRENGTH, AdaptedModel
from streaming.teach.reader import Reader, loss
from streaming.teach.training import Trainer
from tests.tiny import tiny_model

UNRELATED = ["Who goes there?", "Is it morning?", "I walk to the market."]


@pytest.fixture(params=[128, 512], ids=["part of the persona", "all of it"])
def taught(request, make_script):
    script, engine, _ = make_script(tiny_model(layers=3, intermediate_size=request.param))
    adapted = AdaptedModel(engine.runner.model, engine, list(map(script.prompt, UNRELATED)))
    example = script.example("Who is the cat?", "Pip.")
    trainer = Trainer(adapted.peft, adapted.reader, steps=20, rate=0.01)
    losses = [trainer.step([Task(example, 1.0)]) for _ in range(4)]
    assert losses[-1] < losses[0] - 0.1
    return adapted, example


def test_loss_and_gradient_on_the_kept_trunk_equal_those_of_reading_it_again(taught):
    adapted, example = taught
    model = adapted.reader.model
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    assert len(adapted.reader.trunk) > 40

    def slope(reader):
        value = loss(reader.logits([example])[0], example)
        return value, torch.autograd.grad(value, weights)

    torch.testing.assert_close(slope(adapted.reader), slope(Reader(model)), atol=1e-4, rtol=1e-3)


@torch.no_grad()
def test_merging_keeps_what_was_learnt(taught):
    adapted, example = taught
    with rescale_adapter_scale(adapted.peft, STRENGTH):
        wanted = adapted.reader.logits([example])[0]
    with adapted.as_before():
        assert not torch.allclose(adapted.reader.logits([example])[0], wanted, atol=0.1)
    tokens = torch.tensor([[*example.prompt, *example.labels[:-1]]])
    got = adapted.merged()(tokens).logits[0, -len(example.labels) :]
    torch.testing.assert_close(got, wanted, atol=1e-3, rtol=1e-3)


def test_a_held_example_pulls_back_to_the_base_model(taught):
    adapted, example = taught
    trainer = Trainer(adapted.peft, adapted.reader, steps=20, rate=0.005)
    drifts = [trainer.step([Task(example, 1.0, held=True)]) for _ in range(8)]
    assert 0 < drifts[-1] < drifts[0] / 2


def test_a_model_without_the_usual_mlp_is_refused(make_script):
    script, engine, _ = make_script(tiny_model("starcoder2"))
    with pytest.raises(LongplayError, match="unsupported_model"):
        AdaptedModel(engine.runner.model, engine, [script.prompt("Hi.")])
