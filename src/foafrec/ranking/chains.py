"""Strongest chains from the viewer, and the detours that they take when certain people are left out.

Many questions are answered at once. Each is a *query*, with a row of *excluded* people, padded with -1.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foafrec.ranking.arrays import Flags, Ints, distinct, items, positions, ranges, sorting
from foafrec.ranking.network import Network, parents
from foafrec.ranking.paths import NEVER, last_links, settle
from foafrec.ranking.trees import Tree

REACH = 64
"""How many links up or down a chain are searched for the influence of an excluded person."""

# A search for detours goes on while it is within the budget, and in any case for some links.
_BUDGET = 2**18
_SURE_LINKS = 16
_WORK_OF_A_ROUND = 256


class Opinions(NamedTuple):
    """Edges that are heard, each with its query and the node of its author's chain."""

    query: Ints
    edge: Ints
    node: Ints

    def of(self, wanted: Flags) -> "Opinions":
        """Those of the `wanted` queries."""
        rows = np.flatnonzero(wanted[self.query])
        return Opinions(self.query[rows], self.edge[rows], self.node[rows])


class Chains:
    """A tree of chains. Its first nodes are the people, each at the end of their strongest chain.

    Whoever needs a detour in some query has a further node for that query.
    """

    def __init__(
        self, network: Network, excluded: Ints, query: Ints, person: Ints, known: "Chains | None" = None
    ) -> None:
        """Find the strongest chain to each `person` that avoids those excluded from their `query`.

        To save time, `known` may have chains that avoid each row's first person, in the query of that number.
        """
        self._network, self.excluded, self._known = network, excluded, known
        self._blocked = network.tree.subtrees(excluded)
        people = np.arange(network.size), network.cost, network.tree.parent, network.link
        old_person, old_cost, old_parent, old_link = (
            (known.person, known.cost, known.parent, known.link) if known else people
        )
        self._old = old = len(old_person)
        self.gave_up: Flags = known.gave_up[excluded[:, 0]] if known else np.zeros(len(excluded), bool)
        """The queries in which the search ran out of budget, so that a detour may be missing."""
        self._keys, key, edge, source = self._search(query, person)
        source = self._with_detours(source, key // network.size, network.source[edge])
        target, rows = old + np.searchsorted(self._keys, key), np.flatnonzero(source >= 0)
        rows = rows[sorting(edge[rows])]  # so that ties go as in the network
        edge, source, target = edge[rows], source[rows], target[rows]

        self.person: Ints = np.append(old_person, self._keys % network.size)
        self.cost: Ints = np.append(old_cost, np.full(len(self._keys), NEVER))
        settle(self.cost, source, target, network.step[edge])
        link = last_links(self.cost, source, target, network.step[edge])
        self.parent: Ints = np.append(old_parent, parents(link, source)[old:])
        self.link: Ints = np.append(old_link, np.append(edge, -1)[link[old:]])

    @classmethod
    def to_authors(
        cls, network: Network, excluded: Ints, query: Ints, edge: Ints, *, shared: bool = False
    ) -> tuple["Chains", Opinions]:
        """The chains to the authors of some edges, and those edges whose author has one.

        With `shared`, queries share the detours round the one whom they exclude with the most descendants.
        """
        author, known = network.source[edge], None
        blocked = np.flatnonzero(network.tree.subtrees(excluded)(query, author))
        if shared and len(blocked) > _WORK_OF_A_ROUND:
            largest_first = np.argsort(-network.tree.sizes[excluded] * (excluded >= 0), axis=1)
            excluded, everyone = np.take_along_axis(excluded, largest_first, axis=1), np.arange(network.size)
            known = cls(network, everyone[:, None], excluded[query[blocked], 0], author[blocked])
        chains = cls(network, excluded, query[blocked], author[blocked], known)
        author[blocked] = chains.nodes(query[blocked], author[blocked])
        heard = author >= 0
        return chains, Opinions(query[heard], edge[heard], author[heard])

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.parent) if len(self.parent) > self._network.size else self._network.tree

    def nodes(self, query: Ints, person: Ints) -> Ints:
        """The node of each `person` in their `query`, or -1 if no chain to them was found."""
        node = self._with_detours(self._old_nodes(query, person), query, person)
        return np.where(self.cost[node] < NEVER, node, -1)

    def nodes_in(self, query: int) -> Sequence[int]:
        """The same for everyone in one query."""
        size, tree = self._network.size, self._network.tree
        nodes = np.arange(size)
        for person in items(self.excluded[query]):
            if person >= 0:
                nodes[tree.preorder[tree.first[person] : tree.last[person] + 1]] = -1
        if len(own := self.detours[self._starts[query] : self._starts[query + 1]]):
            nodes[self.person[own]] = own
        return items(nodes)  # type: ignore[no-any-return]

    @cached_property
    def detours(self) -> Ints:
        """The nodes of those that were found, in the order of their queries."""
        return self._old + np.flatnonzero(self.link[self._old :] >= 0)

    @cached_property
    def _starts(self) -> Ints:
        """Where each query's begin among the `detours`."""
        return self.queries(self.detours).searchsorted(np.arange(len(self.excluded) + 1))

    def queries(self, detours: Ints) -> Ints:
        """The query that each of these nodes serves."""
        return self._keys[detours - self._old] // self._network.size

    def _with_detours(self, node: Ints, query: Ints, person: Ints) -> Ints:
        """Fill in each `node` that is -1, where its `person` has a detour in their `query`."""
        blocked = np.flatnonzero(node < 0)
        place = positions(self._keys, query[blocked] * self._network.size + person[blocked])
        node[blocked] = np.where(place < 0, -1, self._old + place)
        return node

    def _old_nodes(self, query: Ints, person: Ints) -> Ints:
        """The node of each `person` who needs no new detour, and else -1."""
        node = person.copy()
        blocked = np.flatnonzero(self._blocked(query, person))
        node[blocked] = -1
        if known := self._known:
            query = query[blocked]
            found = known.nodes(self.excluded[query, 0], person[blocked])
            node[blocked] = np.where(self._blocked_again(query, found), -1, found)
        return node

    @cached_property
    def _blocked_again(self) -> Callable[[Ints, Ints], Flags]:
        """Whether one of the known chains passes another who is excluded from the query."""
        assert self._known
        nodes = np.full_like(self.excluded[:, 1:], -1)
        row, column = np.nonzero(self.excluded[:, 1:] >= 0)
        nodes[row, column] = self._known.nodes(self.excluded[row, 0], self.excluded[row, column + 1])
        return self._known.tree.subtrees(nodes)

    def _search(self, query: Ints, person: Ints) -> tuple[Ints, ...]:
        """Go backward from all who need a detour.

        Returns their keys, and then for each edge that may serve one: that key, the edge, and its old node.
        """
        network, none = self._network, np.zeros(0, np.int64)
        keys, found, work, links = none, [(none, none, none)], 0, 0
        node, hopeless = self._old_nodes(query, person), network.dominators.subtrees(self.excluded)
        while len(new := distinct((query * network.size + person)[node < 0])):
            new = new[positions(keys, new) < 0]
            new = new[~hopeless(*np.divmod(new, network.size))]
            if not len(new) or (work >= _BUDGET and links >= _SURE_LINKS):
                self.gave_up[new // network.size] = True
                break
            keys = np.sort(np.append(keys, new), kind="stable")  # which merges the two runs
            key, edge = self._candidates(new)
            query, person = key // network.size, network.source[edge]
            found.append((key, edge, node := self._old_nodes(query, person)))
            work, links = work + len(edge) + _WORK_OF_A_ROUND, links + 1
        return keys, *map(np.concatenate, zip(*found, strict=True))

    def _candidates(self, keys: Ints) -> tuple[Ints, Ints]:
        """The strongest edges into each person, down to the first whose author needs no detour."""
        network, found, width = self._network, [], 3 + 4 * _WORK_OF_A_ROUND // len(keys)
        query, person = np.divmod(keys, network.size)
        start, end = network.starts[person], network.starts[person + 1]
        while len(keys):
            stop = np.minimum(start + width, end)
            which, place = ranges(start, stop)
            edge = network.by_strength[place]
            clear = ~self._blocked(query[which], network.source[edge])
            last = end.copy()
            np.minimum.at(last, which[clear], place[clear])
            wanted = (place <= last[which]) & (network.step[edge] < NEVER)
            found.append((keys[which[wanted]], edge[wanted]))
            more = (last == end) & (stop < end)
            keys, query, start, end, width = keys[more], query[more], stop[more], end[more], 4 * width
        key, edge = map(np.concatenate, zip(*found, strict=True))
        return key, edge
