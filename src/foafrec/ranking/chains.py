"""The tree of introductions: each person's strongest chain from the viewer."""

from collections.abc import Sequence
from copy import copy
from functools import cache, partial, reduce
from typing import Self

import numpy as np

from foafrec.ranking.arrays import Ints, items, run_starts
from foafrec.ranking.network import Network
from foafrec.ranking.paths import NEVER, UNIT, settle
from foafrec.ranking.trees import Tree, accumulate

FAR = 64
"""Past so many links, a chain is only followed to a recommender, and is not searched for anything else."""

_SEARCH = 8
"""How many links up a chain another introducer is sought, to get round a go-between."""

_HORIZON = 60 * UNIT
"""No detour is sought for a voice below 1e-26, which changes no digit of any result."""

Offers = list[tuple[int, int]]


class Chains:
    """For each person: the last edge, length and cost of their chain, and the cost of their share of trust.

    A share is split among all whom an author recommends, so each member of a swarm has next to none.
    """

    def __init__(self, network: Network) -> None:
        self.network = network
        self.cost = network.cost
        self.link = network.links(self.cost, network.source, network.target, network.step)
        self.tree = Tree(network.introducers(self.link, network.source), network.voiced)
        introduced = network.voiced[1:]
        crowding = np.zeros(network.size, np.int64)
        crowding[introduced] = network.crowding[self.link[introduced]]
        self.share = self.cost + accumulate(self.tree.parent, crowding)[0]
        self.depth = accumulate(self.tree.parent, (self.link >= 0).astype(np.int32))[0]
        self._last_detours = np.full(network.size, -1)  # a long way round one person leads round the next too
        self._first, self._last = items(self.tree.first), items(self.tree.last)
        self.next_outsider = self._outsiders()
        """From each of the network's objections on, the first whose critic is not behind its subject."""
        self._strongest_offers = cache(partial(_offers, network, network.cost, edge_costs=network.step))
        self._strongest = self.cost, self.link, self.share, self.depth
        self.avoided: tuple[int, ...] = ()
        self.moved = np.zeros(network.size, bool)
        """Those whose strongest chain has someone on it who is avoided."""
        self._view()

    def _outsiders(self) -> Ints:
        network, edges = self.network, self.network.objections.edges
        outsiders = np.flatnonzero(~self.tree.contains(network.target[edges], network.source[edges]))
        return np.append(outsiders, len(edges))[np.searchsorted(outsiders, np.arange(len(edges) + 1))]

    def _view(self) -> None:
        self.cost_of, self.link_of, self.share_of = items(self.cost), items(self.link), items(self.share)
        self.depth_of, self._is_moved = items(self.depth), items(self.moved)

    def avoiding(self, person: int) -> Self:
        """The chains as they would be if `person`, too, had published nothing."""
        chains = copy(self)
        chains.cost, chains.link, chains.share, chains.depth = map(np.copy, self._strongest)
        chains.avoided, chains.moved = (*self.avoided, person), np.zeros(self.network.size, bool)
        avoided = list(chains.avoided)
        below = reduce(np.union1d, map(self.tree.descendants, avoided))
        for people in (below, avoided):
            chains.moved[people], chains.cost[people], chains.share[people] = True, NEVER, NEVER
        below = below[self.network.cost[below] < _HORIZON]
        for one in avoided:
            below = below[~self.network.gateways.contains(one, below)]
        chains._reach(below)
        chains._view()
        return chains

    def _reach(self, stranded: Ints) -> None:
        """Find new chains for the `stranded`, entering from those who still have one."""
        if not len(stranded):
            return
        network, count = self.network, len(stranded)
        edges = network.edges_into(stranded)
        source, step = network.source[edges], network.step[edges]
        # The search numbers the stranded from 0, and has one more node for everyone else.
        place = np.full(network.size, count)
        place[stranded] = np.arange(count)
        origin, end = place[source], place[network.target[edges]]
        cost = np.full(count + 1, NEVER)
        np.minimum.at(cost, end, self.cost[source] + step)
        inner = (origin < count).nonzero()[0]
        known = (self._last_detours, self.link) if count > FAR else ()
        forests = (np.flatnonzero(links[stranded[end[inner]]] == edges[inner]) for links in known)
        settle(cost, origin[inner], end[inner], step[inner], forests)
        self.cost[stranded] = cost[:count]

        offer = self.cost[source] + step
        best = ((offer == cost[end]) & (offer < NEVER)).nonzero()[0]
        best = best[run_starts(end[best])]
        reached, links, entry = end[best], edges[best], origin[best] == count
        moved = stranded[reached]
        self.link[moved] = self._last_detours[moved] = links
        parent = np.full(count + 1, count)
        parent[reached] = origin[best]
        for totals, own in (self.share, step[best] + network.crowding[links]), (self.depth, 1):
            values = np.zeros(count + 1, np.int64)
            values[reached] = own + totals[source[best]] * entry
            totals[moved] = accumulate(parent, values)[0][reached]

    def passes(self, person: int, barred: Sequence[int]) -> bool:
        """Whether the chain to `person` has any of the `barred` on it, or is too long a detour to tell."""
        first, last, steps = self._first, self._last, 0
        while self._is_moved[person]:
            if person in barred or (steps := steps + 1) > FAR:
                return True
            person = self.network.source_of[self.link_of[person]]
        place = first[person]
        for other in barred:  # noqa: SIM110 - this is the innermost loop, where a generator costs double
            if first[other] <= place <= last[other]:
                return True
        return False

    def offers(self, person: int, edge_costs: Ints) -> Offers:
        """The edges into `person`, cheapest first, each with its cost and its author's together."""
        return _offers(self.network, self.cost, person, edge_costs)

    def around(self, person: int, barred: Sequence[int]) -> tuple[int, int] | None:
        """A way to `person` that avoids the `barred`: its cost, and the edge that joins their chain."""
        source_of, step_of, cost_of = self.network.source_of, self.network.step_of, self.cost_of
        least, entrance, joined = NEVER, -1, person
        for _ in range(_SEARCH):
            if joined in barred or self.link_of[joined] < 0:
                break
            rest = cost_of[person] - cost_of[joined]
            for bound, edge in self._strongest_offers(joined):
                if bound + rest > least:
                    break
                cost = cost_of[source_of[edge]] + step_of[edge] + rest
                if (cost, edge) < (least, entrance) and not self.passes(source_of[edge], barred):
                    least, entrance = cost, edge
            joined = source_of[self.link_of[joined]]
        return (least, entrance) if least < NEVER else None


def _offers(network: Network, chain_costs: Ints, person: int, edge_costs: Ints) -> Offers:
    start, stop = network.start_of[person], network.start_of[person + 1]
    costs = chain_costs[network.source[start:stop]] + edge_costs[start:stop]
    order = costs.argsort(kind="stable")[: np.count_nonzero(costs < NEVER)]
    return list(zip(costs[order].tolist(), (order + start).tolist(), strict=True))
