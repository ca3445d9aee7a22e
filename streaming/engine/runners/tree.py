"""Where each token of a `Forward` stands in its tree. A plain read is a tree of one branch."""

from collections.abc import Sequence

from streaming.engine.runners.base import Forward


def depths(item: Forward) -> Sequence[int]:
    """How many ancestors each token has, and so how far its position is past the cache's end."""
    if item.parents is None:
        return range(len(item.tokens))
    found: list[int] = []
    for parent in item.parents:
        found.append(found[parent] + 1 if parent >= 0 else 0)
    return found


def subtrees(item: Forward) -> list[range]:
    """For each token, the numbers that a depth-first walk gives to it and to its descendants.

    Token i sees token j if `subtrees[i].start in subtrees[j]`: a mask in two numbers a token.
    """
    count = len(item.tokens)
    if item.parents is None:
        return [range(index, count) for index in range(count)]
    sizes = [1] * (count + 1)  # The last entry, at -1, stands for the cache.
    for child in reversed(range(count)):
        sizes[item.parents[child]] += sizes[child]
    found, unused = [], {-1: 0}  # The first number that is left under each token.
    for child, parent in enumerate(item.parents):
        found.append(range(unused[parent], unused[parent] + sizes[child]))
        unused[child], unused[parent] = found[child].start + 1, found[child].stop
    return found
