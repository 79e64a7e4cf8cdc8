"""Trees over numbered people, which answer questions of ancestry without being walked."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foafrec.ranking.arrays import Flags, Ints


def accumulate(
    parent: Ints, values: NDArray[Any], combine: Callable[[Any, Any], Any] = np.add
) -> tuple[NDArray[Any], Ints]:
    """Each node's value combined with all its ancestors', and its root.

    A root is its own parent, and its value must be neutral. Each round doubles the reach.
    """
    while True:
        grandparent = parent[parent]
        if (grandparent == parent).all():
            return values, parent
        values, parent = combine(values[parent], values), grandparent


class Tree:
    """Nodes numbered in preorder, so that a node and its descendants are the range `first` to `last`."""

    def __init__(self, parent: Ints, members: Ints) -> None:
        """`members` begins with the root and has parents before children. Others are their own parents."""
        self.parent = parent
        parents, descendants = parent.tolist(), members[1:].tolist()
        size = [1] * len(parent)
        offset = [0] * len(parent)
        for node in reversed(descendants):
            above = parents[node]
            offset[node] = size[above]
            size[above] += size[node]
        self.first: Ints = accumulate(parent, np.array(offset))[0]
        outsiders = np.ones(len(parent), bool)
        outsiders[members] = False
        self.first[outsiders] = np.arange(len(members), len(parent))
        self.last: Ints = self.first + size - 1
        self.preorder = np.empty_like(parent)
        self.preorder[self.first] = np.arange(len(parent))

    def contains(self, ancestor: Any, node: Any) -> Flags:
        """Whether each `node` is its `ancestor`, or descends from it."""
        place = self.first[node]
        return (self.first[ancestor] <= place) & (place <= self.last[ancestor])  # type: ignore[no-any-return]

    def descendants(self, node: int) -> Ints:
        return self.preorder[self.first[node] + 1 : self.last[node] + 1]

    def meetings(self, members: Ints, starts: Ints) -> Ints:
        """The lowest common ancestor of each run of `members`."""
        places = self.first[members]
        node = self.preorder[np.minimum.reduceat(places, starts)]
        other = self.preorder[np.maximum.reduceat(places, starts)]
        for leap in reversed(self._leaps):
            node = np.where(self.contains(leap[node], other), node, leap[node])
        return np.where(self.contains(node, other), node, self.parent[node])

    @cached_property
    def _leaps(self) -> list[Ints]:
        """Each node's ancestor 1, 2, 4, … generations up."""
        leaps = [self.parent]
        while ((further := leaps[-1][leaps[-1]]) != leaps[-1]).any():
            leaps.append(further)
        return leaps
