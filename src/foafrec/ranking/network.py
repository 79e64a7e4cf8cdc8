"""The opinions that can reach the viewer, and what is known of them before anyone is evaluated."""

from functools import cached_property

import numpy as np

from foafrec.logic.calculi import Calculus, Masses
from foafrec.ranking.arrays import Flags, Floats, Ints, items, ranges
from foafrec.ranking.dominators import immediate_dominators
from foafrec.ranking.graphs import Table
from foafrec.ranking.paths import FAINT, NEVER, cost_of, last_links, settle
from foafrec.ranking.trees import Tree


class Statements:
    """What each edge says in one of its roles: as the last link, or as a link that passes on voice."""

    def __init__(self, masses: Masses, made: Flags) -> None:
        self._masses = np.array(masses)
        self.belief, self.disbelief, self.uncertainty = self._masses
        self.made = made
        self.cost = cost_of(np.minimum(self.belief + self.disbelief, 1))
        """Low for an opinion that says much, for or against."""
        self._b, self._d, self._u = map(items, self._masses)

    def __getitem__(self, edge: int) -> Masses:
        return self._b[edge], self._d[edge], self._u[edge]

    def of(self, edges: Ints) -> Floats:
        """Rows of belief, disbelief and uncertainty."""
        return self._masses.take(edges, axis=1)


class Network:
    """Numbered people and edges. The edges into a person are `starts[person]` up to `starts[person + 1]`.

    Left out are opinions of the viewer, those of authors with no voice, and echoes: opinions of a person
    by someone whom no chain reaches but through that person.
    """

    def __init__(self, table: Table, viewer: int, calculus: Calculus) -> None:
        self.viewer, self.calculus, self.size = viewer, calculus, len(table.nodes)
        source, target = table.source, table.target
        referrals = calculus.read(*table.referrals[:3])
        step = self._steps(source, target, referrals[0])
        self.cost, link, self.dominators = self._strongest_chains(source, target, step)
        """The cost of each person's strongest chain."""

        # Echoes count here, since whether an opinion is one depends on what others publish.
        recommends = (referrals[0] >= FAINT) & (target != viewer) & (target != source)
        self.split = cost_of(1 / (1 + np.bincount(source[recommends], minlength=self.size)))
        """The cost of dividing each author's share of trust among themselves and all they recommend."""

        heard = (self.cost[source] < NEVER) & (target != viewer)
        self.rows = kept = np.flatnonzero(heard & ~self.dominators.contains(target, source))
        """Where each edge is in the table."""
        self.source, self.target, self.step = source[kept], target[kept], step[kept]
        self.starts = np.searchsorted(self.target, np.arange(self.size + 1))
        self.link = np.where(link < 0, -1, kept.searchsorted(link))
        """The last edge of each person's strongest chain."""
        self.tree = Tree(parents(self.link, self.source))

        b, d, u = (mass[kept] for mass in referrals)
        self.opinions = self.referrals = Statements((b, d, u), np.ones(len(kept), bool))
        self.referred = np.zeros(self.size, bool)
        """Who is trusted otherwise as a go-between than as an expert."""
        if table.referrals is not table.opinions:
            opinions = table.opinions[:3, kept]
            self.opinions = Statements(calculus.read(*opinions), table.states[kept])
            differs = (opinions != table.referrals[:3, kept]).any(axis=0) | ~table.states[kept]
            self.referred[self.target[differs]] = True

    def _steps(self, source: Ints, target: Ints, belief: Floats) -> Ints:
        """The cost of each edge as a link in a chain.

        The viewer's close friends are reached directly. Otherwise one of them, by praising the others, would
        become their strongest chain, and their opinions would no longer add up.
        """
        own = np.flatnonzero((source == self.viewer) & (target != self.viewer))
        close = np.zeros(self.size, bool)
        close[target[own]] = belief[own] >= max(belief[own].max(initial=0) / 2, FAINT)
        return cost_of(belief * ((source == self.viewer) | ~close[target]))

    def _path_costs(self, source: Ints, target: Ints, step: Ints) -> Ints:
        cost = np.full(self.size, NEVER)
        cost[self.viewer] = 0
        settle(cost, source, target, step)
        return cost

    def _strongest_chains(self, source: Ints, target: Ints, step: Ints) -> tuple[Ints, Ints, Tree]:
        """Their costs and last links, and the dominators."""
        cost = self._path_costs(source, target, step)
        link = last_links(cost, source, target, step)
        carries = np.flatnonzero((cost[source] < NEVER) & (step < NEVER))
        dominators = immediate_dominators(
            parents(link, source), self.viewer, source[carries], target[carries]
        )
        return cost, link, Tree(dominators)

    def edges_into(self, people: Ints) -> tuple[Ints, Ints]:
        """For each edge into one of the `people`: that person's place among them, and the edge."""
        return ranges(self.starts[people], self.starts[people + 1])

    def role(self, as_go_between: bool) -> Statements:
        return self.referrals if as_go_between else self.opinions

    def beliefs(self, link: Ints) -> Floats:
        """The belief in each `link` as a referral. Where a chain has none, it is complete."""
        beliefs = np.ones(len(link))
        beliefs[link >= 0] = self.referrals.belief[link[link >= 0]]
        return beliefs

    def costs(self, edges: Ints, as_go_between: Flags) -> Ints:
        costs, some = self.opinions.cost[edges], np.flatnonzero(as_go_between)
        costs[some] = self.referrals.cost[edges[some]]
        return costs

    def masses(self, edges: Ints, as_go_between: Flags) -> Floats:
        masses, some = self.opinions.of(edges), np.flatnonzero(as_go_between)
        masses[:, some] = self.referrals.of(edges[some])
        return masses

    @cached_property
    def by_strength(self) -> Ints:
        """The edges into each person, in order of the strongest chain that ends with each."""
        cost = np.minimum(self.cost[self.source] + self.step, NEVER)
        ceiling = cost[cost < NEVER].max(initial=0) + 1
        if int(ceiling + 1) * self.size >= 2**63:
            return np.lexsort((cost, self.target))
        return np.argsort(
            self.target * (ceiling + 1) + cost.clip(max=ceiling), kind="stable"
        )  # twice as fast

    @cached_property
    def firm_dominators(self) -> Tree:
        """The dominators once faint links are ignored. Those whom only such links reach are not in it."""
        faint = (self.referrals.belief < FAINT) & (self.step < NEVER)
        if not faint.any():
            return self.dominators
        return self._strongest_chains(self.source, self.target, np.where(faint, NEVER, self.step))[2]

    @cached_property
    def share(self) -> Ints:
        """The cost of each person's greatest share of trust. A member of a Sybil group has almost none."""
        step = np.where(self.referrals.belief >= FAINT, self.step + self.split[self.source], NEVER)
        return self._path_costs(self.source, self.target, step)


def parents(link: Ints, source: Ints) -> Ints:
    """The author of each node's `link`, or the node itself if it has none."""
    parent = np.arange(len(link))
    parent[link >= 0] = source[link[link >= 0]]
    return parent
