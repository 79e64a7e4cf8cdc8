"""Lowering: what becomes of disbelief in a go-between for which the cutset has no place."""

import numpy as np

from foafrec.evaluate.ranking.arrays import items
from foafrec.evaluate.ranking.cutset import Cutset, Lowered
from foafrec.evaluate.ranking.paths import NEVER, strength
from foafrec.evaluate.ranking.widening import SEARCH


def lower(cutset: Cutset) -> None:
    """Lower each go-between's voice by the weightiest objection to them that went unheard.

    Only the weightiest counts, so that a swarm of critics does no more than one.
    """
    if found := _objections(cutset):
        members, edges, costs = zip(*found, strict=True)
        voices = strength(cutset.chains.cost[list(members)])
        factors = cutset.chains.network.calculus.lowering(voices, strength(np.array(costs))).tolist()
        for member, edge, factor in zip(members, edges, factors, strict=True):
            if factor < 1:
                cutset.lowered[member] = Lowered(factor, edge)


def _objections(cutset: Cutset) -> list[tuple[int, int, int]]:
    """Each one's target, edge and cost. A critic is not heard through those whose standing is in question."""
    chains, network = cutset.chains, cutset.chains.network
    edges, bounds, starts = map(items, network.objections)
    source_of, cost_of, least_cost_of = network.source_of, chains.cost_of, items(network.cost)
    found = []
    for member in cutset.go_betweens:
        if starts[member] == starts[member + 1]:
            continue
        heard, barred = cutset.heard[member], cutset.served_by(member)
        least, weightiest, searches = NEVER // 2, -1, 0
        for i in range(starts[member], starts[member + 1]):
            if bounds[i] > least:
                break
            edge = edges[i]
            critic = source_of[edge]
            chain = cost_of[critic]
            if chain >= NEVER or edge in heard:
                continue
            if chains.passes(critic, barred):
                searches += 1
                if searches > SEARCH or not (detour := chains.around(critic, barred, SEARCH)):
                    continue
                chain = detour[0]
            cost = bounds[i] - least_cost_of[critic] + chain
            if cost < least or (cost == least and edge < weightiest):
                least, weightiest = cost, edge
        if weightiest >= 0:
            found.append((member, weightiest, least))
    return found
