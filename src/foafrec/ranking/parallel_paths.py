"""Choosing a subgraph: the opinions of the person, and then parallel paths to their go-betweens."""

from collections.abc import Callable, Set
from functools import cache, partial
from heapq import heappop, heappush
from itertools import islice

import numpy as np

from foafrec.ranking.arrays import Ints, items
from foafrec.ranking.chains import Chains
from foafrec.ranking.independence import IndependentChains
from foafrec.ranking.network import Network
from foafrec.ranking.paths import FAINT_COST, NEVER
from foafrec.ranking.subgraph import Subgraph
from foafrec.ranking.trees import accumulate

PATHS = 32
"""How many parallel paths are tried. A series-parallel network of 64 opinions has no more."""

_ALTERNATIVES = 3
_OTHER_LINKS = 4

_LAST = NEVER // 4
"""Added to the cost of a faint path, so that it takes no place from any other."""


class ParallelPaths:
    """Paths are tried in order of their share of trust, so that a Sybil group cannot use up the tries."""

    def __init__(self, network: Network, chains: Chains) -> None:
        split = network.split[chains.person]
        splits = accumulate(chains.parent, np.where(chains.link >= 0, split[chains.parent], 0))[0]
        self._cost, self._share = items(chains.cost), items(chains.cost + splits + split)
        self._source, self._edge_cost = items(network.source), items(network.referrals.cost)

        # Whoever is excluded, no path costs less than these bounds. So few edges need be looked at.
        cost = network.cost[network.source] + network.referrals.cost
        shares = (network.share + network.split)[network.source] + network.referrals.cost
        bounds = np.where(cost > FAINT_COST, cost + _LAST, shares)
        self._offers = cache(partial(_offers, network, bounds))
        others, least = bounds.copy(), np.full(network.size, NEVER)
        others[network.link[network.link >= 0]] = NEVER
        np.minimum.at(least, network.target, others)
        self._least = items(least)

    def subgraphs(self, empty: Callable[[], Subgraph], opinions: list[tuple[int, int]]) -> list[Subgraph]:
        """The usual subgraph and any alternatives. `opinions` are costs and edges, the cheapest first.

        A critic's chain can take the place of paths that would have lowered the result more than the critic
        does. In an alternative, one critic who is in the way comes last, or all but a critic who lost a path.
        """
        found = [usual := empty()]
        critics = frozenset(edge for cost, edge in opinions if cost <= FAINT_COST and not usual.role[edge][0])
        conflicts = self._grow(usual, opinions, critics, frozenset())
        one = dict.fromkeys(frozenset([critic]) for critic, loser in conflicts if critic != loser)
        losers = (loser for _, loser in conflicts if usual.role[loser][1] > usual.role[loser][0])
        others = dict.fromkeys(critics - {loser} for loser in losers)
        for last in dict.fromkeys([*islice(one, _ALTERNATIVES), *islice(others, _ALTERNATIVES)]):
            if last:
                found.append(empty())
                self._grow(found[-1], opinions, critics, last)
        return found

    def _share_by(self, subgraph: Subgraph, edge: int) -> int:
        """The cost of the share of trust that an edge gives, on a chain that avoids the excluded."""
        if not subgraph.has_chain(author := self._source[edge]):
            return NEVER
        node = subgraph.detours.get(author, author)
        if (cost := self._cost[node] + self._edge_cost[edge]) >= NEVER:
            return NEVER
        return int(cost + _LAST if cost > FAINT_COST else self._share[node] + self._edge_cost[edge])

    def _best_links(self, subgraph: Subgraph, person: int) -> list[int]:
        """The few edges that give a person the greatest share of trust, and are not faint."""
        best = [(_LAST, -1)] * _OTHER_LINKS
        for bound, edge in zip(*self._offers(person), strict=True):
            if bound > best[-1][0]:
                break
            best = sorted([*best, (self._share_by(subgraph, edge), edge)])[:-1]
        return [edge for _, edge in best if edge >= 0]

    def _grow(
        self, subgraph: Subgraph, opinions: list[tuple[int, int]], critics: Set[int], last: Set[int]
    ) -> list[tuple[int, int]]:
        """Returns each of the `critics` who was in the way of a path, with the opinion it would serve."""
        source, cost_of, edge_cost, least = self._source, self._cost, self._edge_cost, self._least
        detours, go_betweens, tries = subgraph.detours, subgraph.go_betweens, PATHS
        conflicts: list[tuple[int, int]] = []
        taken: dict[int, list[int]] = {}  # for the sake of which critics a go-between joined or forked
        # A path has its cost, its go-between, its last edge, the cost onward, and the opinion it serves.
        # If the cost is only a bound, the edge is given as ~n: it is the go-between's nth offer.
        queue: list[tuple[int, int, int, int, int]] = []

        def hear(edge: int, cost: int, opinion: int, links: list[int] | None = None) -> None:
            known, forks = len(go_betweens), len(subgraph.forks)
            obstacles = subgraph.add(edge, links)
            if obstacles and cost <= FAINT_COST:
                conflicts.extend((critic, opinion) for x in obstacles for critic in taken.get(x, ()))
            if not obstacles and opinion in critics:
                joint = subgraph.above[go_betweens[-1]] if go_betweens[known:] else source[edge]
                for member in go_betweens[known:] + [joint] * (len(subgraph.forks) > forks):
                    taken.setdefault(member, []).append(opinion)
            for member in go_betweens[known:]:
                if member in detours:
                    onward = cost - cost_of[detours[member]]
                    heappush(queue, (onward, member, ~0, onward, opinion))
                elif least[member] < NEVER:
                    onward = cost - cost_of[member]
                    heappush(queue, (least[member] + onward, member, ~0, onward, opinion))

        def try_paths(limit: int) -> None:
            nonlocal tries
            while tries and queue and queue[0][0] < limit:
                _, member, edge, onward, opinion = heappop(queue)
                if edge >= 0:
                    tries -= 1
                    cost = cost_of[detours.get(source[edge], source[edge])] + edge_cost[edge] + onward
                    hear(edge, cost, opinion)
                    continue
                place, (bounds, edges) = ~edge, self._offers(member)
                if place + 1 < len(edges):
                    heappush(queue, (bounds[place + 1] + onward, member, ~(place + 1), onward, opinion))
                edge = edges[place]
                if edge != subgraph.heard[member][0] and (share := self._share_by(subgraph, edge)) < NEVER:
                    heappush(queue, (share + onward, member, edge, onward, opinion))

        chains = IndependentChains(subgraph, partial(self._best_links, subgraph))
        for cost, edge in sorted(opinions, key=lambda opinion: opinion[1] in critics):
            if cost <= FAINT_COST and edge not in last:
                hear(edge, cost, edge, chains.choose(edge))
        try_paths(_LAST // 2)
        for cost, edge in opinions:
            if cost > FAINT_COST or edge in last:
                hear(edge, cost + _LAST * (cost > FAINT_COST), edge)
        try_paths(NEVER)
        return conflicts


def _offers(network: Network, bounds: Ints, person: int) -> tuple[list[int], list[int]]:
    """The bounds of the edges into `person`, the lowest first, and those edges."""
    start, stop = network.starts[person : person + 2]
    edges = start + bounds[start:stop].argsort(kind="stable")
    return bounds[edges].tolist(), edges.tolist()
