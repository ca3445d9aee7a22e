"""Many continuations as one tree of tokens, cut into pieces that each fit in a pass."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from streaming.context.vocabulary import Tokens


@dataclass(frozen=True)
class Piece:
    """Nodes that are read together. A node is the path to it from the root, which is ()."""

    nodes: Sequence[Tokens]  # The first one's ancestors must be in the cache, and nothing more.
    parents: Sequence[int] | None  # As in `Forward`. With None, a chain that stays in the cache.
    edges: Sequence[tuple[int, int]]  # A node's index here, and a token that follows it.


def cut_trie(paths: Iterable[Tokens], budget: int, room: int) -> list[Piece]:
    """Pieces of at most `budget` nodes, in depth-first order, that hold each inner node once.

    Subtrees that fit go whole. Above one that does not, a chain is left in the cache for the
    pieces below it to share. No piece outgrows a cache with `room` free, if each path fits.
    """
    followers: dict[Tokens, set[int]] = defaultdict(set)
    for path in paths:
        for depth in reversed(range(len(path))):
            known = path[:depth] in followers
            followers[path[:depth]].add(path[depth])
            if known:
                break
    nodes = sorted(followers)
    pieces = []
    for run, is_chain in _runs([len(node) for node in nodes], budget, room):
        index = {nodes[place]: row for row, place in enumerate(run)}
        parents = [index.get(node[:-1], -1) if node else -1 for node in index]
        edges = [(row, token) for node, row in index.items() for token in followers[node]]
        pieces.append(Piece(list(index), None if is_chain else parents, edges))
    return pieces


def _runs(depths: Sequence[int], budget: int, room: int) -> Iterator[tuple[range, bool]]:
    """Cut a depth-first walk into runs of sibling subtrees, and chains (True) above large ones."""
    ends = _subtree_ends(depths)

    def fits(first: int, last: int) -> bool:
        return ends[last] - first <= min(budget, room - depths[first])

    first = 0
    while first < len(depths):
        end = first
        while end < len(depths) and depths[end] == depths[first] and fits(first, end):
            end = ends[end]
        if is_chain := end == first:
            end += 1
            while end < ends[end - 1] and end - first < budget and not fits(end, end):
                end += 1
        yield range(first, end), is_chain
        first = end


def _subtree_ends(depths: Sequence[int]) -> list[int]:
    """For each node of a depth-first walk, the place just after its last descendant."""
    ends = [len(depths)] * len(depths)
    ancestors: list[int] = []
    for place, depth in enumerate(depths):
        while len(ancestors) > depth:
            ends[ancestors.pop()] = place
        ancestors.append(place)
    return ends
