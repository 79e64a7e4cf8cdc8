"""Choosing a subgraph: the opinions of the person, and then parallel paths to their go-betweens."""

from collections import defaultdict
from collections.abc import Callable, Collection
from heapq import heappop, heappush
from math import expm1

from foafrec.logic.calculi import CALCULI
from foafrec.ranking.arrays import items
from foafrec.ranking.independence import IndependentChains
from foafrec.ranking.offers import LAST, Offers
from foafrec.ranking.paths import FAINT, FAINT_COST, NEVER, UNIT
from foafrec.ranking.subgraph import Subgraph

PATHS = 32
"""How many parallel paths are tried. A series-parallel network of 64 opinions has no more."""

_ORDERS, _HEARD_AGAIN = 4, 128
"""A person's critics may be tried in so many orders, and in more until so many opinions were heard again."""


def grown(empty: Callable[[], Subgraph], offers: Offers, opinions: list[tuple[int, int]]) -> list[Subgraph]:
    """The usual subgraph and any alternatives. `opinions` are costs and edges, the cheapest first.

    A critic's chain can take the place of paths that would have lowered the result more than the critic
    does. So for each critic who is in the way, there is an alternative in which that one comes last too.
    The search is depth first, from the mildest critic.
    """
    found: dict[frozenset[int], Subgraph] = {}
    orders = [frozenset[int]()]
    while orders and (len(found) - _ORDERS) * len(opinions) < _HEARD_AGAIN:
        if (last := orders.pop()) not in found:
            growth = _Growth(empty(), offers, opinions, last)
            found[last] = growth.subgraph
            orders += [last | {edge} for _, edge in opinions if edge in growth.in_the_way]
    return list(found.values())


class _Growth:
    """Paths are tried in order of their share of trust, so that a Sybil group cannot use up the tries."""

    def __init__(
        self, subgraph: Subgraph, offers: Offers, opinions: list[tuple[int, int]], last: Collection[int]
    ) -> None:
        self.subgraph, self._offers, role = subgraph, offers, subgraph.role
        self._source, self._strongest = items(subgraph.network.source), items(subgraph.network.link)
        self._nodes, self._tries = offers.chains.nodes_in(subgraph.query), PATHS
        self._critics = frozenset(edge for cost, edge in opinions if cost <= FAINT_COST and not role[edge][0])
        self._taken: defaultdict[int, list[int]] = defaultdict(list)
        """For the sake of which critics a go-between joined or forked."""
        self._lost: defaultdict[int, float] = defaultdict(float)
        """The evidence on the paths that each critic kept out."""
        self._kept_out: set[int] = set()
        """The links of those paths. If they served praise, the critic would raise the person."""
        self._queue: list[tuple[int, int, int, int | None, int, int]] = []
        """A path has its share, its go-between, its last edge, that edge's place among the offers to them
        if the share is only a bound, the cost onward, and the opinion that it serves."""

        chains = IndependentChains(subgraph, offers, self._nodes)
        for cost, edge in sorted(opinions, key=lambda opinion: opinion[1] in self._critics):
            if cost <= FAINT_COST and edge not in last:
                self._hear(edge, chains.choose(edge), cost, edge)
        self._try_paths(LAST // 2)
        # Only under subjective logic does much evidence make a little more of it negligible.
        least = FAINT * (1 + chains.evidence * (subgraph.network.calculus is CALCULI["subjective"]))
        self.in_the_way = {critic for critic, lost in self._lost.items() if lost > least}
        """The critics who kept out enough evidence to matter."""
        for cost, edge in opinions:
            if cost > FAINT_COST or edge in last:
                links = subgraph.links_to(self._source[edge], self._nodes)
                self._hear(edge, links, cost + LAST * (cost > FAINT_COST), edge)
        self._try_paths(NEVER)

    def _hear(self, edge: int, links: list[int], cost: int, opinion: int) -> None:
        subgraph, offers, source = self.subgraph, self._offers, self._source
        forks = len(subgraph.forks)
        if obstacles := subgraph.add(edge, links):
            if self._taken:
                self._blame(edge, links, opinion, obstacles)
            return
        member, is_critic = source[edge], opinion in self._critics
        for link in links:
            if self._tries and (bound := offers.least[member] * (link == self._strongest[member])) < NEVER:
                onward = cost - offers.costs[self._nodes[member]]
                heappush(self._queue, (bound + onward, member, -1, -1, onward, opinion))
            if is_critic:
                self._taken[member].append(opinion)
            member = source[link]
        if is_critic and len(subgraph.forks) > forks:
            self._taken[member].append(opinion)

    def _blame(self, edge: int, links: list[int], opinion: int, obstacles: Collection[int]) -> None:
        """A path that did not fit counts in full, since its go-between may serve more than one opinion."""
        cost = self._offers.costs[self._nodes[self._source[edge]]] + self._offers.edge_costs[edge]
        critics = {critic for member in obstacles for critic in self._taken.get(member, ())}
        for critic in critics if cost <= FAINT_COST else ():
            self._lost[critic] += (critic != opinion) / expm1(cost / UNIT)
            self._kept_out.update(links)

    def _try_paths(self, limit: int) -> None:
        subgraph, offers, nodes, queue = self.subgraph, self._offers, self._nodes, self._queue
        while self._tries and queue and queue[0][0] < limit:
            bound, member, edge, place, onward, opinion = heappop(queue)
            if place is not None:
                bounds, edges = offers.to(member)
                place += 1 + (place + 1 < len(edges) and edges[place + 1] == subgraph.heard[member][0])
                if place < len(edges):
                    heappush(queue, (bounds[place] + onward, member, edges[place], place, onward, opinion))
                if edge < 0:
                    continue
            author = self._source[edge]
            if (share := offers.share(edge, nodes[author]) + onward) == bound:
                self._tries -= 1
                cost = offers.costs[nodes[author]] + offers.edge_costs[edge] + onward
                links = subgraph.links_to(author, nodes)
                if self._kept_out.isdisjoint(links) or not subgraph.role[opinion][0]:
                    self._hear(edge, links, cost, opinion)
            elif share < NEVER:
                heappush(queue, (share, member, edge, None, onward, opinion))
