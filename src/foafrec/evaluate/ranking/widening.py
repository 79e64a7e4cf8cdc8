"""Widening: hearing more than one opinion of a go-between."""

from math import log

import numpy as np

from foafrec.evaluate.ranking.cutset import Cutset
from foafrec.evaluate.ranking.paths import NEVER, UNIT

BUDGET = 32
"""The further opinions that are tried. A series-parallel network of 64 has at most 31."""

FAINT = int(UNIT * log(100))
"""An opinion worth a hundredth of the weightiest on its subject waits, so that it stands in no one's way."""

SEARCH = 8
"""How many links and introducers are tried for someone whose own chain cannot be used."""


class Widening:
    """The go-betweens of a cutset are widened from the person back, and the faint opinions of them last."""

    def __init__(self, cutset: Cutset) -> None:
        self._cutset = cutset
        self._budget = BUDGET
        self._done = 0
        self._faint: list[int] = []

    def hear_weighty(self) -> None:
        """Widen those who have joined since the last time, and those who join on the way."""
        cutset, chains = self._cutset, self._cutset.chains
        source_of, edge_cost = chains.network.source_of, chains.network.referrals.cost_of
        chosen = _choose(cutset, cutset.go_betweens[self._done :], self._budget)
        while self._done < len(cutset.go_betweens):
            member = cutset.go_betweens[self._done]
            self._done += 1
            if member in chosen:
                offers = sorted([(chains.cost_of[source_of[e]] + edge_cost[e], e) for e in chosen[member]])
                limit = offers[0][0] + FAINT
                for cost, edge in offers:
                    if edge not in cutset.heard[member]:
                        self._budget -= 1
                        if cost > limit or not _hear(cutset, edge, limit - cost):
                            self._faint.append(edge)

    def hear_the_rest(self) -> None:
        while self._faint or self._done < len(self._cutset.go_betweens):
            for edge in self._faint:
                _hear(self._cutset, edge)
            self._faint.clear()
            self.hear_weighty()


def _hear(cutset: Cutset, edge: int, slack: int = NEVER) -> bool:
    """Try to add `edge`. False if it was put off, as its author's detour costs more than `slack`."""
    chains, network = cutset.chains, cutset.chains.network
    author, subject = network.source_of[edge], network.target_of[edge]
    if cutset.add(edge) or author in cutset.above:
        return True
    barred = cutset.served_by(subject)
    if chains.passes(author, barred) and (detour := chains.around(author, barred, SEARCH)):
        if detour[0] - chains.cost_of[author] > slack:
            return False
        cutset.add(edge, detour[1])
    return True


def _choose(cutset: Cutset, members: list[int], budget: int) -> dict[int, list[int]]:
    """The edges worth trying, by subject: those with the greatest share of trust, so a swarm comes last."""
    chains, network = cutset.chains, cutset.chains.network
    source_of, link_of = network.source_of, chains.link_of
    best: list[tuple[int, int]] = []
    seen = set(cutset.above)
    while members and budget > 0:
        subjects = np.array(members)
        edges = network.edges_into(subjects)
        shares = chains.share[network.source[edges]] + network.share_cost[edges]
        bar = best[-1][0] if len(best) == budget else NEVER - 1
        if len(edges) > (enough := budget + len(members)):  # each member's own link is among them
            bar = min(bar, np.partition(shares, enough)[enough])
        good = (shares <= bar).nonzero()[0]
        good = good[edges[good] != chains.link[network.target[edges[good]]]]
        best = sorted(best + list(zip(shares[good].tolist(), edges[good].tolist(), strict=True)))[:budget]
        members = []  # those who would join with these edges, and could be widened in turn
        for _, edge in best:
            member = source_of[edge]
            while member not in seen and member != network.viewer:
                seen.add(member)
                members.append(member)
                member = source_of[link_of[member]]

    chosen: dict[int, list[int]] = {}
    for _, edge in best:
        subject = network.target_of[edge]
        chosen.setdefault(subject, [link_of[subject]]).append(edge)
    return chosen
