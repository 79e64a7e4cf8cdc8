"""Lowering: what becomes of disbelief in a go-between for which the cutset has no place."""

import numpy as np

from foafrec.evaluate.ranking.chains import strength
from foafrec.evaluate.ranking.cutset import Cutset, Lowered
from foafrec.evaluate.ranking.paths import NEVER
from foafrec.evaluate.ranking.widening import BUDGET, SEARCH


def lower(cutset: Cutset) -> None:
    """Lower each go-between's voice by the weightiest objection to them that went unheard.

    Only the weightiest counts, so that a swarm of critics does no more than one.
    """
    chains, network = cutset.chains, cutset.chains.network
    criticised = network.criticised
    found = [(m, *_objection(cutset, m)) for m in cutset.go_betweens if criticised[m]]
    found = [(member, cost, edge) for member, cost, edge in found if cost < NEVER]
    if found:
        voices = np.array([strength(chains.cost_of[member]) for member, _, _ in found])
        objections = np.array([strength(cost) for _, cost, _ in found])
        factors = network.calculus.lowering(voices, objections).tolist()
        for (member, _, edge), factor in zip(found, factors, strict=True):
            if factor < 1:
                cutset.lowered[member] = Lowered(factor, objection=edge)


def _objection(cutset: Cutset, member: int) -> tuple[int, int]:
    """Its cost and its edge. A critic is not heard through those whose standing is in question."""
    chains, network = cutset.chains, cutset.chains.network
    heard, barred = cutset.heard[member], cutset.served_by(member)
    best = NEVER, -1
    for cost, edge in chains.offers(member, chains.cost, network.objection_cost, 2 * BUDGET):
        if cost >= best[0]:
            break
        if edge in heard:
            continue
        critic = network.source_of[edge]
        if not chains.passes(critic, barred):
            return cost, edge
        if detour := chains.around(critic, barred, SEARCH):
            best = min(best, (cost - chains.cost_of[critic] + detour[0], edge))
    return best
