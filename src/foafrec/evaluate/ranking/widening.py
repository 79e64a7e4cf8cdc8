"""Widening: hearing more than one opinion of a go-between."""

from collections import defaultdict
from heapq import heapify, heappop, heappush
from math import log

from foafrec.evaluate.ranking.cutset import Cutset
from foafrec.evaluate.ranking.paths import NEVER, UNIT

BUDGET = 32
"""The further opinions that are tried. A series-parallel network of 64 has at most 31."""

FAINT = int(UNIT * log(100))
"""An opinion worth a hundredth of the weightiest on its subject waits, so that it stands in no one's way."""

SEARCH = 8
"""How many links and introducers are tried for someone whose own chain cannot be used."""

_OPEN = -1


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
    """The edges worth trying, by subject. Those with the greatest share of trust come first, and a swarm last."""
    chains, network = cutset.chains, cutset.chains.network
    share_of, link_of, start_of, source_of = (
        chains.share_of,
        chains.link_of,
        network.start_of,
        network.source_of,
    )
    queue = [(share_of[m], m, _OPEN) for m in members if start_of[m + 1] - start_of[m] > 1]
    heapify(queue)
    seen: set[int] = set()
    chosen = defaultdict(list)
    while queue and budget > 0:
        _, member, edge = heappop(queue)
        if edge == _OPEN:
            chosen[member].append(link_of[member])
            for share, edge in chains.offers(member, chains.share, network.share_cost, budget + 1):
                if edge != link_of[member]:
                    heappush(queue, (share, member, edge))
            continue
        chosen[member].append(edge)
        budget -= 1
        author = source_of[edge]
        while author not in cutset.above and author not in seen and author != network.viewer:
            seen.add(author)
            if start_of[author + 1] - start_of[author] > 1:
                heappush(queue, (share_of[author], author, _OPEN))
            author = source_of[link_of[author]]
    return {member: edges for member, edges in chosen.items() if len(edges) > 1}
