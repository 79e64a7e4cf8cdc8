"""Trees over numbered people, which answer questions of ancestry without being walked."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foafrec.ranking.arrays import Flags, Ints, run_starts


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

    def __init__(self, parent: Ints) -> None:
        """The root is its own parent, and so is each node that is not in the tree."""
        self.parent = parent
        nodes = np.arange(len(parent))
        self.depth, _ = accumulate(parent, (parent != nodes).astype(np.int64))
        self.leaps = [parent]
        """Each node's ancestor 1, 2, 4, … generations up."""
        while 2 ** len(self.leaps) <= self.depth.max():
            self.leaps.append(self.leaps[-1][self.leaps[-1]])
        self.sizes = sizes = np.ones(len(parent), np.int64)
        for power, leap in enumerate(self.leaps):
            sizes += np.bincount(leap, sizes * (self.depth >= 2**power), len(parent)).astype(np.int64)

        # A node comes after its parent and its earlier siblings' descendants. The roots count as siblings.
        family, node = np.divmod(np.sort((parent + 1) * (self.depth > 0) * len(parent) + nodes), len(parent))
        before, eldest = sizes[node].cumsum() - sizes[node], run_starts(family)
        offset = np.empty_like(parent)
        offset[node] = before - before[eldest].repeat(np.diff(eldest, append=len(node))) + (family > 0)
        within, root = accumulate(parent, offset * (self.depth > 0))
        self.first: Ints = within + offset[root]
        self.last: Ints = self.first + sizes - 1
        self.preorder = np.empty_like(parent)
        self.preorder[self.first] = nodes

    def contains(self, ancestor: Any, node: Any) -> Flags:
        """Whether each `node` is its `ancestor`, or descends from it."""
        place = self.first[node]
        return (self.first[ancestor] <= place) & (place <= self.last[ancestor])  # type: ignore[no-any-return]

    def common_depths(self, earlier: Ints, later: Ints) -> Ints:
        """The depth of the lowest common ancestor of the nodes at each two places in the preorder."""
        power = np.frexp(np.maximum(later - earlier, 1))[1] - 1
        table, row = self._least_depths.ravel(), power * np.int64(len(self.parent))
        between = np.minimum(table[row + earlier + (earlier < later)], table[row + later + 1 - (1 << power)])
        depths: Ints = between.astype(np.int64) - (earlier < later)
        return depths

    def common_ancestors(self, nodes: Ints, starts: Ints) -> Ints:
        """The lowest common ancestor of each run of `nodes`."""
        places = self.first[nodes]
        earlier, later = np.minimum.reduceat(places, starts), np.maximum.reduceat(places, starts)
        node = self.preorder[earlier]
        steps = self.depth[node] - self.common_depths(earlier, later)
        for power, leap in enumerate(self.leaps):
            node = np.where(steps >> power & 1, leap[node], node)
        return node

    def subtrees(self, roots: Ints) -> Callable[[Ints, Ints], Flags]:
        """A test of whether each node is in a subtree of its row of `roots`, which are padded with -1."""
        columns = [
            (self.first[x], np.where(x >= 0, self.last[x], -1)) for x in roots.T if x.max(initial=-1) >= 0
        ]

        def contain(row: Ints, node: Ints) -> Flags:
            place, found = self.first[node], np.zeros(len(node), bool)
            for first, last in columns:
                found |= (first[row] <= place) & (place <= last[row])
            return found

        return contain

    @cached_property
    def _least_depths(self) -> NDArray[np.int32]:
        """The least depth among the 1, 2, 4, … nodes from each place in the preorder."""
        size = len(self.parent)
        table = np.zeros((size.bit_length(), size), np.int32)
        table[0] = self.depth[self.preorder]
        for power in range(1, len(table)):
            half = 2 ** (power - 1)
            np.minimum(table[power - 1, :-half], table[power - 1, half:], out=table[power, :-half])
        return table
