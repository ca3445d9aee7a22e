import pytest

from streaming.engine.runners.base import Forward, ancestry
from streaming.engine.runners.tree import depths, subtrees
from tests.engine.runners.helpers import some_tree


@pytest.mark.parametrize("parents", [None, *(some_tree(30, seed) for seed in range(5))])
def test_two_numbers_a_token_say_what_the_whole_mask_does(parents):
    item = Forward(None, range(30), parents=parents)
    sees, spans = ancestry(parents or range(-1, 29)), subtrees(item)
    assert [[own.start in other for other in spans] for own in spans] == sees.tolist()
    assert list(depths(item)) == (sees.sum(1) - 1).tolist()
