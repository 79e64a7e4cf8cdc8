"""Lowering: what becomes of disbelief in a go-between for which the cutset has no place."""

from collections.abc import Iterator

import numpy as np

from foafrec.ranking.arrays import items
from foafrec.ranking.cutset import Cutset
from foafrec.ranking.paths import NEVER, strength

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
        cutset.lowered.update(zip(members, zip(factors, edges, strict=True), strict=True))


def objections(cutset: Cutset, members: list[int]) -> list[Objection]:
    """The weightiest unheard objection to each member. Only that counts, so a swarm is as one critic.

    A critic is not heard through those whose standing is in question.
    """
    chains, network = cutset.chains, cutset.chains.network
    edges, costs, starts = network.objections
    people = np.array(members, np.int64)
    criticised = starts[people] < starts[people + 1]
    people = people[criticised]
    first = starts[people]
    edge, critic = edges[first], network.source[edges[first]]
    # Nearly always, nothing stands in the way of the first.
    hindered = chains.moved[critic] | chains.tree.contains(people, critic) | (edge == chains.link[people])
    free = cutset.plain(people.tolist()) & ~hindered
    found = list(zip(people[free].tolist(), edge[free].tolist(), costs[first[free]].tolist(), strict=True))
    return found + list(_searched(cutset, people[~free].tolist()))


def _searched(cutset: Cutset, members: list[int]) -> Iterator[Objection]:
    chains, network = cutset.chains, cutset.chains.network
    edges, bounds, starts, next_outsider = map(items, (*network.objections, chains.next_outsider))
    source_of, cost_of, least_cost_of = network.source_of, chains.cost_of, items(network.cost)
    for member in members:
        heard, barred = cutset.heard[member], cutset.served_by(member)
        spoken = _spoken_for(cutset, member) if len(heard) > 1 else ()
        least, weightiest, detours, i = NEVER // 2, -1, 0, starts[member] - 1
        while (i := next_outsider[i + 1] if detours > _DETOURS else i + 1) < starts[member + 1]:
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
            yield member, weightiest, least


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
