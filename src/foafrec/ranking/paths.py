"""Cheapest paths. Costs are whole numbers, so that ties are exact and no order of summing can break them."""

from collections.abc import Iterable
from heapq import heapify, heappop, heappush

import numpy as np

from foafrec.ranking.arrays import Flags, Floats, Ints, items

UNIT = 2**30
"""The cost of dividing a belief by e."""

NEVER = 2**61
"""The cost of what cannot be reached. Three of them still fit in 64 bits."""

_HOP = 4  # more than any rounding, so that of two equally strong chains the shorter wins
_ROUNDS = 48
_ROUNDS_BEFORE_A_GUESS = 8


def cost_of(strength: Floats) -> Ints:
    """Minus the logarithm, so that the strongest chain is the cheapest path."""
    cost = (np.log(np.maximum(strength, 5e-324)) * -UNIT).astype(np.int64) + _HOP
    cost[strength <= 0] = NEVER
    return cost


def strength(cost: Ints) -> Floats:
    return np.exp(cost / -UNIT)


def settle(cost: Ints, source: Ints, target: Ints, step: Ints, forests: Iterable[Ints] = ()) -> None:
    """Bring `cost` down, in place, until no edge offers a cheaper way to its target.

    Social networks are shallow, and a few rounds over all edges settle them. Dijkstra finishes deep ones.
    `forests` are guesses at the cheapest paths, each with at most one edge into a node. They only save time.
    """
    changed = cost < NEVER
    for forest in forests:
        changed = _relax(cost, changed, source, target, step, _ROUNDS_BEFORE_A_GUESS)
        if not changed.any():
            return
        changed |= _slide(cost, source[forest], target[forest], step[forest])
    changed = _relax(cost, changed, source, target, step, _ROUNDS)
    if changed.any():
        _dijkstra(cost, changed.nonzero()[0], source, target, step)


def _relax(cost: Ints, changed: Flags, source: Ints, target: Ints, step: Ints, rounds: int) -> Flags:
    for _ in range(rounds):
        edges = changed[source].nonzero()[0]
        if not len(edges):
            return np.zeros_like(changed)
        before = cost.copy()
        np.minimum.at(cost, target[edges], cost[source[edges]] + step[edges])
        changed = cost < before
    return changed


def _slide(cost: Ints, source: Ints, target: Ints, step: Ints) -> Flags:
    """Pass costs all the way down a forest, twice as far each round. Returns which of them changed."""
    before, parent, distance = cost.copy(), np.arange(len(cost)), np.zeros_like(cost)
    parent[target], distance[target] = source, step
    for _ in range(len(source).bit_length()):
        np.minimum(cost, cost[parent] + distance, out=cost)
        distance, parent = np.minimum(distance + distance[parent], NEVER), parent[parent]
    return cost < before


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
