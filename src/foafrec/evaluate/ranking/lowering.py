"""Lowering: what becomes of disbelief in a go-between for which the cutset has no place."""

import numpy as np

from foafrec.evaluate.ranking.arrays import items
from foafrec.evaluate.ranking.cutset import Cutset
from foafrec.evaluate.ranking.paths import NEVER, strength

_DETOURS = 8
"""For how many critics of one go-between another chain is sought."""


Objection = tuple[int, int, int]
"""Its subject, its edge, and the cost of the critic's chain and the disbelief together."""


def lower(cutset: Cutset, found: list[Objection]) -> None:
    """Lower voices by the objections that still have not been heard."""
    heard, chains = cutset.heard, cutset.chains
    if found := [objection for objection in found if objection[1] not in heard[objection[0]]]:
        members, edges, costs = zip(*found, strict=True)
        voices, disbeliefs = strength(np.array([chains.cost.take(members), costs]))
        factors = chains.network.calculus.lowering(voices, disbeliefs).tolist()
        cutset.lowered = dict(zip(members, zip(factors, edges, strict=True), strict=True))


def objections(cutset: Cutset, members: list[int]) -> list[Objection]:
    """The weightiest unheard objection to each member. Only that counts, so a swarm is as one critic.

    A critic is not heard through those whose standing is in question.
    """
    chains, network = cutset.chains, cutset.chains.network
    edges, bounds, starts = map(items, network.objections)
    source_of, cost_of, least_cost_of = network.source_of, chains.cost_of, items(network.cost)
    found = []
    for member in members:
        start, stop = starts[member], starts[member + 1]
        if start == stop:
            continue
        heard, barred = cutset.heard[member], cutset.served_by(member)
        spoken = _spoken_for(cutset, member) if len(heard) > 1 else ()
        least, weightiest, detours = NEVER // 2, -1, 0
        for i in range(start, stop):
            if bounds[i] > least:
                break
            edge = edges[i]
            critic = source_of[edge]
            chain = cost_of[critic]
            if chain >= NEVER or edge in heard or (spoken and chains.passes(critic, spoken)):
                continue
            if chains.passes(critic, barred):
                detours += 1
                if detours > _DETOURS or not (detour := chains.around(critic, barred)):
                    continue
                chain = detour[0]
            cost = bounds[i] - least_cost_of[critic] + chain
            if cost < least or (cost == least and edge < weightiest):
                least, weightiest = cost, edge
                if cost == bounds[i]:
                    break
        if weightiest >= 0:
            found.append((member, weightiest, least))
    return found


def _spoken_for(cutset: Cutset, member: int) -> list[int]:
    """Those off `member`'s own chain who have passed on an objection, and so may not pass on another."""
    chains, above, judge = cutset.chains, cutset.above, cutset.above[member]
    spoken = set()
    for edge in cutset.heard[member]:
        belief, disbelief, _ = chains.network.referrals[edge]
        branch, next_up = [], chains.network.source_of[edge]
        while disbelief > belief and next_up != judge and not chains.passes(member, [next_up]):
            branch.append(next_up)
            next_up = above[next_up]
        spoken.update(branch[1:] or branch)
    return list(spoken)
