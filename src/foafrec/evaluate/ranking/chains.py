"""The tree of introductions: each person's strongest chain from the viewer."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Self

import numpy as np

from foafrec.evaluate.ranking.arrays import Ints, items, run_starts
from foafrec.evaluate.ranking.network import Network
from foafrec.evaluate.ranking.paths import NEVER, UNIT, settle
from foafrec.evaluate.ranking.trees import Tree, accumulate

_SEARCH = 8
"""How many links up a chain another introducer is sought, to get round a go-between."""

_HORIZON = 60 * UNIT
"""No detour is sought for a voice below 1e-26, which changes no digit of any result."""


class Chains:
    """For each person: the last edge of their chain, its cost, and the cost of their share of trust.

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
        self._first, self._last = items(self.tree.first), items(self.tree.last)
        self._moved = range(0)
        self._view()

    def _view(self) -> None:
        self.cost_of, self.link_of, self.share_of = items(self.cost), items(self.link), items(self.share)

    def avoiding(self, person: int) -> Self:
        """The chains as they would be if `person` had published nothing."""
        chains = copy(self)
        chains.cost, chains.link, chains.share = self.cost.copy(), self.link.copy(), self.share.copy()
        chains._moved = range(self._first[person], self._last[person] + 1)
        chains.cost[person] = chains.share[person] = NEVER
        if len(chains._moved) > 1:
            below = self.tree.descendants(person)
            chains.cost[below] = chains.share[below] = NEVER
            chains._reach(
                below[(self.cost[below] < _HORIZON) & ~self.network.gateways.contains(person, below)]
            )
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
        settle(cost, origin[inner], end[inner], step[inner])
        self.cost[stranded] = cost[:count]

        offer = self.cost[source] + step
        best = ((offer == cost[end]) & (offer < NEVER)).nonzero()[0]
        best = best[run_starts(end[best])]
        reached, links = end[best], edges[best]
        self.link[stranded[reached]] = links
        parent, share = np.full(count + 1, count), np.zeros(count + 1, np.int64)
        parent[reached] = origin[best]
        share[reached] = (
            step[best] + network.crowding[links] + self.share[source[best]] * (origin[best] == count)
        )
        self.share[stranded[reached]] = accumulate(parent, share)[0][reached]

    def passes(self, person: int, barred: Sequence[int]) -> bool:
        """Whether the chain to `person` has any of the `barred` on it."""
        first, last = self._first, self._last
        while first[person] in self._moved:
            if person in barred:
                return True
            person = self.network.source_of[self.link_of[person]]
        place = first[person]
        for other in barred:  # noqa: SIM110 - this is the innermost loop, where a generator costs double
            if first[other] <= place <= last[other]:
                return True
        return False

    def offers(self, person: int, edge_costs: Ints) -> Iterator[tuple[int, int]]:
        """The edges into `person`, cheapest first, each with its cost and its author's together."""
        start, stop = self.network.start_of[person], self.network.start_of[person + 1]
        costs = self.cost[self.network.source[start:stop]] + edge_costs[start:stop]
        cost_of = items(costs)
        for i in items(costs.argsort(kind="stable")):
            if cost_of[i] >= NEVER:
                return
            yield cost_of[i], start + i

    def around(self, person: int, barred: Sequence[int]) -> tuple[int, int] | None:
        """A way to `person` that avoids the `barred`: its cost, and the edge that joins their chain."""
        source_of = self.network.source_of
        best, joined = (NEVER, -1), person
        for _ in range(_SEARCH):
            if joined in barred:
                break
            rest = self.cost_of[person] - self.cost_of[joined]
            for cost, edge in self.offers(joined, self.network.step):
                if cost + rest > best[0] or not self.passes(source_of[edge], barred):
                    best = min(best, (cost + rest, edge))
                    break
            joined = source_of[self.link_of[joined]]
        return best if best[0] < NEVER else None
