import pytest
import torch
from transformers import DynamicCache

from streaming.engine.runners.reference import TransformersRunner
from tests.tiny import FAMILIES, tiny_model


@pytest.mark.parametrize("family", FAMILIES)
def test_a_tree_gives_the_logits_of_each_branch_read_alone(family):
    model = tiny_model(family)
    runner = TransformersRunner(model)
    cache = runner.new_cache(16)
    runner.forward_one(cache, [10, 11, 12], rows=())
    logits = runner.forward_one(
        cache, [20, 21, 22, 23, 24], rows=[2, 3, 4], parents=[-1, 0, 1, 0, -1]
    )
    for got, branch in zip(logits, ([20, 21, 22], [20, 23], [24]), strict=True):
        wanted = model(torch.tensor([[10, 11, 12, *branch]])).logits[0, -1]
        torch.testing.assert_close(got, wanted, atol=1e-4, rtol=0)
    assert cache.get_seq_length() == 3


def test_the_cache_is_a_dynamic_cache_written_in_place_and_never_past_its_end():
    runner = TransformersRunner(tiny_model())
    cache = runner.new_cache(4)
    address = cache.key_store.data_ptr()
    runner.forward_one(cache, [10, 11, 12, 13])
    assert isinstance(cache, DynamicCache)
    assert cache.key_store.data_ptr() == address
    with pytest.raises(ValueError, match="do not fit"):
        runner.forward_one(cache, [14])
