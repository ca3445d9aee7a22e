from hypothesis import given
from hypothesis import strategies as st

from streaming.engine.trie import cut_trie

paths = st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=9).map(tuple), max_size=30)


@given(paths, st.integers(1, 12), st.integers(9, 20))
def test_each_node_is_read_once_after_its_own_ancestors_and_within_bounds(paths, budget, room):
    cached, reached = [], []
    for piece in cut_trie(paths, budget, room):
        del cached[len(piece.nodes[0]) :]
        assert len(piece.nodes) <= min(budget, room - len(cached))
        parents = range(-1, len(piece.nodes) - 1) if piece.parents is None else piece.parents
        views = []
        for node, parent in zip(piece.nodes, parents, strict=True):
            views.append([*(cached if parent < 0 else views[parent]), node])
            assert views[-1] == [node[:depth] for depth in range(len(node) + 1)]
        if piece.parents is None:
            cached += piece.nodes
        reached += [(*piece.nodes[row], token) for row, token in piece.edges]
    assert sorted(reached) == sorted({path[: n + 1] for path in paths for n in range(len(path))})


def test_a_tree_that_fits_is_one_piece_and_a_wide_one_fills_its_pieces():
    wide = [(0, branch, 1, 2) for branch in range(40)]
    assert len(cut_trie(wide, budget=82, room=99)) == 1
    assert [len(piece.nodes) for piece in cut_trie(wide, budget=20, room=99)] == [2, 20, 20, 20, 20]
