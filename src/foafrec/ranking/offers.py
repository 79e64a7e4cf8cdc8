"""The edges that could lead to each person, in order of the share of trust that they would give."""

from functools import cache, partial

import numpy as np

from foafrec.ranking.arrays import Ints, items
from foafrec.ranking.chains import Chains
from foafrec.ranking.network import Network
from foafrec.ranking.paths import FAINT_COST, NEVER, UNIT
from foafrec.ranking.trees import accumulate

LAST = NEVER // 4
"""Added to the cost of a faint path, so that it takes no place from any other."""


class Offers:
    """An edge's share depends on the chain to its author, and so on the query. Its bound does not.

    Both are given as costs. Edges are looked at by their bounds, so only a few need their shares worked out.
    """

    def __init__(self, network: Network, chains: Chains) -> None:
        self.chains, split = chains, network.split[chains.person]
        shares = chains.cost + split + accumulate(chains.parent, split[chains.parent] * (chains.link >= 0))[0]
        # The node -1 is that of people with no chain.
        self._shares, self.costs = items(shares), items(np.append(chains.cost, NEVER))
        self.strengths = items(np.exp(chains.cost / -UNIT))
        self.edge_costs = items(network.referrals.cost)

        least = np.full(network.size, NEVER)
        np.minimum.at(least, chains.person, shares)
        cost = network.cost[network.source] + network.referrals.cost
        bounds = np.where(cost > FAINT_COST, cost + LAST, least[network.source] + network.referrals.cost)
        self.to = cache(partial(_sorted_offers, network, bounds))
        """The bounds of the edges into a person, the lowest first, and those edges."""
        others, least = bounds.copy(), np.full(network.size, NEVER)
        others[network.link[network.link >= 0]] = NEVER
        np.minimum.at(least, network.target, others)
        self.least = items(least)
        """The lowest bound into each person, but for the last link of their strongest chain."""

    def share(self, edge: int, node: int) -> int:
        """That which an edge gives, if its author's chain ends at `node`."""
        cost: int = self.costs[node] + self.edge_costs[edge]
        return cost + LAST if cost > FAINT_COST else self._shares[node] + self.edge_costs[edge]


def _sorted_offers(network: Network, bounds: Ints, person: int) -> tuple[list[int], list[int]]:
    start, stop = network.starts[person : person + 2].tolist()
    edges = start + bounds[start:stop].argsort(kind="stable")
    return bounds[edges].tolist(), edges.tolist()
