"""Cheapest paths. Costs are whole numbers, so that ties are exact and no order of summing can break them."""

from heapq import heapify, heappop, heappush

import numpy as np

from foafrec.ranking.arrays import Floats, Ints, items

UNIT = 2**30
"""The cost of dividing a belief by e."""

NEVER = 2**61
"""The cost of what cannot be reached. Three of them still fit in 64 bits."""

FAINT = 0.03
"""A belief or disbelief below this is faint. It is the tolerance of the guarantees."""

FAINT_COST = int(np.log(FAINT) * -UNIT)

_HOP = 4  # more than any rounding, so that of two equally strong chains the shorter wins
_ROUNDS = 48


def cost_of(strength: Floats) -> Ints:
    """Minus the logarithm, so that the strongest chain is the cheapest path."""
    cost = (np.log(np.maximum(strength, 5e-324)) * -UNIT).astype(np.int64) + _HOP
    cost[strength <= 0] = NEVER
    return cost


def settle(cost: Ints, source: Ints, target: Ints, step: Ints) -> None:
    """Bring `cost` down, in place, until no edge offers a cheaper way to its target.

    Social networks are shallow, and a few rounds over all edges settle them. Dijkstra finishes deep ones.
    """
    changed = cost < NEVER
    for _ in range(_ROUNDS):
        edges = changed[source].nonzero()[0]
        if not len(edges):
            return
        before = cost.copy()
        np.minimum.at(cost, target[edges], cost[source[edges]] + step[edges])
        changed = cost < before
    _dijkstra(cost, changed.nonzero()[0], source, target, step)


def last_links(cost: Ints, source: Ints, target: Ints, step: Ints) -> Ints:
    """The last edge of each node's cheapest path, or -1. A tie goes to the earliest edge."""
    offer, link = cost[source] + step, np.full(len(cost), len(source))
    best = np.flatnonzero((offer == cost[target]) & (offer < NEVER))
    np.minimum.at(link, target[best], best)
    return np.where(link < len(source), link, -1)


def _dijkstra(costs: Ints, frontier: Ints, source: Ints, target: Ints, step: Ints) -> None:
    order = np.argsort(source)
    starts = items(np.searchsorted(source[order], np.arange(len(costs) + 1)))
    targets, steps, cost = items(target[order]), items(step[order]), items(costs)
    queue = [(cost[node], node) for node in frontier.tolist()]
    heapify(queue)
    while queue:
        so_far, node = heappop(queue)
        if so_far == cost[node]:
            for edge in range(starts[node], starts[node + 1]):
                if (offer := so_far + steps[edge]) < cost[targets[edge]]:
                    cost[targets[edge]] = offer
                    heappush(queue, (offer, targets[edge]))
