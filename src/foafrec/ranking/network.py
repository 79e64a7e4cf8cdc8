"""The opinions that can reach the viewer, and what is known of them before anyone is evaluated."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foafrec.logic.calculi import Calculus, Masses
from foafrec.ranking.arrays import Flags, Floats, Ints, first_of_each, items, run_starts
from foafrec.ranking.gateways import nearest_gateways
from foafrec.ranking.graphs import Table
from foafrec.ranking.paths import NEVER, UNIT, cost_of, settle
from foafrec.ranking.trees import Tree

_OCTAVES = 12
_CIRCLE = 8
"""Past this many equals, a share shrinks faster still: a swarm that could fill a budget has next to none."""


class Statements:
    """What each edge says in one of its roles: as the last link, or as a link that passes on voice."""

    def __init__(self, masses: Sequence[Floats], made: Flags) -> None:
        self.belief, self.disbelief, self.uncertainty = masses
        self.made = made
        self.cost = cost_of(np.minimum(self.belief + self.disbelief, 1))
        """Low for an opinion that says much, for or against."""
        self.cost_of = items(self.cost)
        self._b, self._d, self._u = map(items, masses)

    def __getitem__(self, edge: int) -> Masses:
        return self._b[edge], self._d[edge], self._u[edge]

    def of(self, edges: Ints | slice) -> Masses:
        return self.belief[edges], self.disbelief[edges], self.uncertainty[edges]


class Objections(NamedTuple):
    """The edges with disbelief in a go-between: by target, and then the weightiest first."""

    edges: Ints
    cost: Ints
    """Of the critic's strongest chain and the disbelief together."""
    starts: Ints


class Network:
    """Numbered people and edges. The edges into a person are `starts[person]` up to `starts[person + 1]`.

    Left out are opinions of the viewer, those of authors with no voice, and echoes: opinions of a person
    by someone whom no chain reaches but through that person.
    """

    def __init__(self, table: Table, viewer: int, calculus: Calculus) -> None:
        self.viewer, self.calculus, self.size = viewer, calculus, len(table.nodes)
        source, target = table.source, table.target
        referrals = calculus.read(*table.referrals[:3])
        step = cost_of(referrals[0])
        self.cost = self._costs(source, target, step)
        """Of each person's strongest chain."""
        self.voiced = np.argsort(self.cost, kind="stable")[: np.count_nonzero(self.cost < NEVER)]
        """Those whom a chain of belief reaches, each after everyone on their strongest chain."""

        heard = (self.cost[source] < NEVER) & (target != viewer)
        carries = heard & (step < NEVER)
        introducer = self.introducers(self.links(self.cost, source, target, step), source)
        self.gateways = Tree(
            nearest_gateways(introducer, viewer, source[carries], target[carries]), self.voiced
        )

        self.rows = kept = np.flatnonzero(heard & ~self.gateways.contains(target, source))
        """Where each edge is in the table."""
        self.source, self.target, self.step = source[kept], target[kept], step[kept]
        self.starts = np.searchsorted(self.target, np.arange(self.size + 1))
        self.referrals = Statements(tuple(mass[kept] for mass in referrals), np.ones(len(kept), bool))
        self.opinions = self.referrals
        self.referred = np.zeros(self.size, bool)
        """Who is trusted otherwise as a go-between than as an expert."""
        if table.referrals is not table.opinions:
            opinions = table.opinions[:3, kept]
            self.opinions = Statements(calculus.read(*opinions), table.states[kept])
            differs = (opinions != table.referrals[:3, kept]).any(axis=0) | ~table.states[kept]
            self.referred[self.target[differs]] = True

        self.says_something: Flags = np.minimum(self.opinions.cost, self.referrals.cost) < NEVER

        # The same arrays, for looking at one number at a time.
        self.step_of = items(self.step)
        self.source_of, self.target_of, self.start_of = map(items, (self.source, self.target, self.starts))

    def _costs(self, source: Ints, target: Ints, step: Ints) -> Ints:
        cost = np.full(self.size, NEVER)
        cost[self.viewer] = 0
        settle(cost, source, target, step)
        return cost

    def links(self, cost: Ints, source: Ints, target: Ints, step: Ints) -> Ints:
        """The last edge of each person's cheapest chain, or -1. A tie goes to the first identifier."""
        offer = cost[source] + step
        return first_of_each(target, np.flatnonzero((offer == cost[target]) & (offer < NEVER)), self.size)

    def introducers(self, links: Ints, source: Ints) -> Ints:
        introducer = np.arange(self.size)
        introducer[links >= 0] = source[links[links >= 0]]
        return introducer

    def edges_into(self, people: Ints) -> Ints:
        starts, stops = self.starts[people], self.starts[people + 1]
        counts = stops - starts
        offsets = (stops - counts.cumsum()).repeat(counts)
        edges: Ints = np.arange(len(offsets)) + offsets
        return edges

    def gateways_to(self, edges: Ints) -> Ints:
        """For each person, the nearest one whom all the chains to their ascending `edges` pass."""
        gateway = np.full(self.size, self.viewer)
        starts = run_starts(self.target[edges])
        gateway[self.target[edges[starts]]] = self.gateways.meetings(self.source[edges], starts)
        return gateway

    @cached_property
    def crowding(self) -> Ints:
        """For each edge, the cost of sharing its author's trust with others of like or greater strength."""
        octave = np.minimum(self.referrals.cost // int(UNIT * np.log(2)), _OCTAVES - 1)
        place = self.source * _OCTAVES + octave
        counts = np.bincount(place, minlength=self.size * _OCTAVES).reshape(-1, _OCTAVES).cumsum(axis=1)
        crowd = np.arange(counts.max(initial=0) + 1).clip(1)
        return cost_of(1 / (crowd * np.maximum(crowd / _CIRCLE, 1) ** 2)).take(counts.ravel()[place])

    @cached_property
    def share_cost(self) -> Ints:
        """Low for an edge that says much, and is one of few by its author."""
        return self.referrals.cost + self.crowding

    @cached_property
    def objections(self) -> Objections:
        edges = np.flatnonzero(self.referrals.disbelief > 0)
        cost = self.cost[self.source[edges]] + cost_of(self.referrals.disbelief[edges])
        order = np.lexsort((cost, self.target[edges]))
        return Objections(
            edges[order], cost[order], np.searchsorted(self.target[edges], np.arange(self.size + 1))
        )
