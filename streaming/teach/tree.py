"""Many examples as one sequence, in which what they have in common is read once."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from streaming.context.vocabulary import Tokens
from streaming.teach.examples import Example

ROOT = -1


class Tree:
    """A trie of tokens. Its first nodes are the `trunk`, whose keys and values are known."""

    def __init__(self, trunk: Tokens) -> None:
        self.tokens = list(trunk)
        self._parents = list(range(ROOT, len(trunk) - 1))
        self._children = {(node - 1, token): node for node, token in enumerate(trunk)}
        self._trunk = len(trunk)

    def __len__(self) -> int:
        return len(self.tokens)

    def add(self, example: Example) -> list[int]:
        """Return the nodes that predict its labels."""
        nodes = [self.add_prompt(example.prompt)]
        for token in example.labels[:-1]:
            nodes.append(self.grow(nodes[-1], token))
        return nodes

    def add_prompt(self, prompt: Tokens) -> int:
        node = ROOT
        for token in prompt[:-1]:
            known = self._children.get((node, token))
            node = self.grow(node, token) if known is None else known
        return self.grow(node, prompt[-1])

    def grow(self, parent: int, token: int) -> int:
        """A node outside the trunk, since the trunk is not read again and so has no logits."""
        if self._children.get((parent, token), ROOT) < self._trunk:
            self._children[parent, token] = len(self)
            self.tokens.append(token)
            self._parents.append(parent)
        return self._children[parent, token]

    def sight(self, first: int) -> Tensor:
        """[nodes from `first` on, nodes] booleans: each row marks a node and its ancestors."""
        sees = torch.zeros(len(self), len(self), dtype=torch.bool)
        for node in range(self._trunk, len(self)):
            if (parent := self._parents[node]) < self._trunk:
                sees[node, : parent + 1] = True
            else:
                sees[node] = sees[parent]
            sees[node, node] = True
        return sees[first:]


def batches(examples: Sequence[Example], trunk: Tokens, tokens: int) -> Iterator[slice]:
    """Runs of examples that add at most `tokens` nodes to their first, which bounds memory."""
    tree, first, limit = Tree(trunk), 0, 0
    for index, example in enumerate(examples):
        tree.add(example)
        if index > first and len(tree) > limit:
            yield slice(first, index)
            tree, first = Tree(trunk), index
            tree.add(example)
        if index == first:
            limit = len(tree) + tokens
    if examples:
        yield slice(first, len(examples))
