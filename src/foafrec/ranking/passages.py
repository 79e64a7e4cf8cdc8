"""Passages: far along a very long chain, each unbranched stretch is taken in one step."""

from collections.abc import Iterator, Sequence

import numpy as np

from foafrec.ranking.arrays import Floats, Ints, run_starts
from foafrec.ranking.chains import FAR, Chains
from foafrec.ranking.paths import NEVER, cost_of, strength


class Passages:
    """The chains to some `authors`, where they are more than `FAR` links beyond the `gateway`.

    Nobody is widened there, so a cutset needs only the stops: the authors, and those at whom chains part.
    """

    def __init__(self, chains: Chains, gateway: int, authors: Sequence[int]) -> None:
        network = chains.network
        self._people, stops = _climb(chains, chains.depth_of[gateway] + FAR, authors)
        self._links = chains.link[self._people]
        self._objections, self._factors = _lowerings(chains, self._people)
        starts = np.flatnonzero(np.isin(self._people, stops))
        ends, order = np.append(starts[1:], len(self._people)), self._people[starts].tolist()
        trusts = network.calculus.along(network.referrals.belief[self._links], self._factors)
        self._runs = dict(zip(order, map(slice, starts.tolist(), ends.tolist()), strict=True))
        self.entrances: dict[int, int] = dict(zip(order, self._links[ends - 1].tolist(), strict=True))
        """The first link of the passage to each stop."""
        self.trusts: dict[int, float] = dict(
            zip(order, network.calculus.along_runs(trusts, starts).tolist(), strict=True)
        )

    def steps(self, stop: int) -> Iterator[tuple[int, int, float, int]]:
        """From `stop` back: each person, their link, and by what factor and objection they are lowered."""
        columns = self._people, self._links, self._factors, self._objections
        return zip(*(column[self._runs[stop]].tolist() for column in columns), strict=True)


def _climb(chains: Chains, near: int, authors: Sequence[int]) -> tuple[Ints, list[int]]:
    """Everyone below the depth `near` on the chains, from each author up in turn; and the stops."""
    source_of, link_of = chains.network.source_of, chains.link_of
    seen: dict[int, None] = {}
    stops = list(authors)
    for person in authors:
        for _ in range(chains.depth_of[person] - near):
            if person in seen:
                stops.append(person)
                break
            seen[person] = None
            person = source_of[link_of[person]]
    return np.fromiter(seen, np.int64, len(seen)), stops


def _lowerings(chains: Chains, people: Ints) -> tuple[Ints, Floats]:
    """The weightiest objection to each, or -1, of those whose critic is no deeper and so not behind them."""
    network, objections, factors = chains.network, np.full(len(people), -1), np.ones(len(people))
    edges = network.edges_into(people)
    place = np.arange(len(people)).repeat(network.starts[people + 1] - network.starts[people])
    against = network.referrals.disbelief[edges] > 0
    edges, place = edges[against], place[against]
    critic, target = network.source[edges], people[place]
    cost = chains.cost[critic] + cost_of(network.referrals.disbelief[edges])
    heard = np.flatnonzero(
        (cost < NEVER) & (chains.depth[critic] <= chains.depth[target]) & (edges != chains.link[target])
    )
    heard = heard[np.lexsort((cost[heard], place[heard]))]
    best = heard[run_starts(place[heard])]
    objections[place[best]] = edges[best]
    factors[place[best]] = network.calculus.lowering(
        strength(chains.cost[target[best]]), strength(cost[best])
    )
    return objections, factors
