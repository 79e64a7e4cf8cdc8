"""Widening: hearing more than one opinion of a go-between."""

from collections.abc import Iterator
from itertools import islice
from math import log

import numpy as np

from foafrec.ranking.arrays import Flags, Ints
from foafrec.ranking.cutset import Cutset
from foafrec.ranking.paths import NEVER, UNIT

BUDGET = 32
"""The further opinions that are tried. A series-parallel network of 64 has at most 31."""

FAINT = int(UNIT * log(100))
"""An opinion worth a hundredth of the weightiest on its subject waits, so that it stands in no one's way."""

_LAST = 1000 * UNIT


class Widening:
    """Go-betweens are widened in the order in which they joined, which is from the person back."""

    def __init__(self, cutset: Cutset) -> None:
        self._cutset = cutset
        self._budget = BUDGET

    def widen(self, done: int) -> list[tuple[int, int]]:
        """Widen all but the first `done` go-betweens, and whoever joins on the way.

        Returns the edges that must wait, each with how much more it costs than the weightiest on its subject.
        """
        cutset, chains = self._cutset, self._cutset.chains
        source_of, edge_cost = chains.network.source_of, chains.network.referrals.cost_of
        chosen = _choose(cutset, cutset.near_members(done), self._budget)
        waiting = []
        for member in islice(cutset.go_betweens, done, None):
            if member not in chosen:
                continue
            offers = sorted(
                [(chains.cost_of[source_of[edge]] + edge_cost[edge], edge) for edge in chosen[member]]
            )
            for cost, edge in offers:
                if edge not in cutset.heard[member]:
                    self._budget -= 1
                    if faintness := self.hear(edge, cost - offers[0][0]):
                        waiting.append((faintness, edge))
        return waiting

    def hear(self, edge: int, faintness: int = -NEVER) -> int:
        """Add `edge` if it fits, by a detour if need be. If it must wait, returns how faint it is."""
        cutset, chains = self._cutset, self._cutset.chains
        author = chains.network.source_of[edge]
        if faintness > FAINT:
            return faintness
        if cutset.add(edge) or author in cutset.above:
            return 0
        barred = cutset.served_by(chains.network.target_of[edge])
        if chains.passes(author, barred) and (detour := chains.around(author, barred)):
            if cutset.is_far(chains.network.source_of[detour[1]]):
                return 0
            faintness += detour[0] - int(chains.cost[author])
            if faintness > FAINT:
                return faintness
            cutset.add(edge, {chains.network.target_of[detour[1]]: detour[1]})
        return 0


def _choose(cutset: Cutset, members: list[int], budget: int) -> dict[int, list[int]]:
    """The edges worth trying, by subject: those with the greatest share of trust, so a swarm comes last."""
    chains, network = cutset.chains, cutset.chains.network
    source_of, target_of, link_of = network.source_of, network.target_of, chains.link_of
    best: list[tuple[int, int]] = []
    floor: dict[int, int] = {}  # an edge about someone who has yet to join ranks below those that bring them
    while members and budget > 0:
        bar = best[-1][0] if len(best) == budget else NEVER - 1
        offers = _best_offers(cutset, members, bar, budget)
        # Ties are broken, so that what backs the first of a swarm comes before the rest of it.
        for rank, (share, edge) in enumerate(offers):
            best.append((max(share, floor.get(target_of[edge], 0)) + rank * BUDGET, edge))
        best = sorted(best)[:budget]
        members = []
        for share, edge in best:
            member = source_of[edge]
            while member not in cutset.above and member not in floor and member != network.viewer:
                floor[member] = share + 1
                members.append(member)
                member = source_of[link_of[member]]

    chosen: dict[int, list[int]] = {}
    for _, edge in best:
        chosen.setdefault(target_of[edge], [link_of[target_of[edge]]]).append(edge)
    return chosen


def _best_offers(cutset: Cutset, members: list[int], bar: int, count: int) -> Iterator[tuple[int, int]]:
    """The share and edge of the best further opinions of `members`, who may have thousands."""
    chains, network = cutset.chains, cutset.chains.network
    edges = network.edges_into(np.array(members))
    shares = chains.share[network.source[edges]] + network.share_cost[edges]

    def pick() -> Ints:
        good = _least(shares, bar, count + len(members))  # each member's own link may be among them
        found = edges[good]
        is_new = found != chains.link[network.target[found]]
        return good.compress(is_new & (chains.depth[network.source[found]] <= cutset.near))[:count]

    good = pick()
    if (swarm := _swarm(cutset, edges, good)) is not None:
        shares[swarm] += _LAST
        good = pick()
    return zip(shares[good].tolist(), edges[good].tolist(), strict=True)


def _least(shares: Ints, bar: int, count: int) -> Ints:
    """Where the `count` least `shares` are, the least first, of those that are within the `bar`."""
    good = (shares <= bar).nonzero()[0]
    if len(good) > count:
        within = shares[good]
        # A plain sort is vectorised, and unlike a partition it is not slow where most shares are equal.
        good = good[within <= np.sort(within)[count]]
    return good[shares[good].argsort(kind="stable")[:count]]


def _swarm(cutset: Cutset, edges: Ints, good: Ints) -> Flags | None:
    """If one introducer's people would spend most of the budget on one subject: all but their first few."""
    if len(good) <= BUDGET // 2:
        return None
    network, link = cutset.chains.network, cutset.chains.link

    def kinds(edges: Ints) -> Ints:
        return network.target[edges] * network.size + network.source[link[network.source[edges]]]

    best = kinds(edges[good])
    usual = np.sort(best)[len(best) // 2]
    theirs = good[best == usual]
    if len(theirs) <= BUDGET // 2 or usual % network.size == cutset.gateway:
        return None
    swarm: Flags = kinds(edges) == usual
    swarm[theirs[: BUDGET // 4]] = False
    return swarm
