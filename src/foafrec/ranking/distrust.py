"""How disbelief in a go-between weakens their voice.

A person's *standing* is the belief and disbelief of all opinions of them, fused along the strongest chains
that avoid them. If only some of those opinions give them their voice, `scaling` makes up for the rest.
"""

import numpy as np

from foafrec.logic.calculi import CALCULI
from foafrec.ranking.arrays import Flags, Floats, Ints
from foafrec.ranking.chains import Chains, Opinions
from foafrec.ranking.fusion import TreeFusion
from foafrec.ranking.network import Network
from foafrec.ranking.paths import FAINT, NEVER, UNIT

_BUDGET = 2**16
"""How many opinions may be fused again before a faint part of a standing is left in it."""


class Distrust:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.disputed = np.zeros(network.size, bool)
        """The go-betweens of whom there are several opinions, and some disbelief."""
        self.disputed[network.target[network.referrals.disbelief > 0]] = True
        self.disputed &= (np.diff(network.starts) > 1) & (network.cost < NEVER)

        edges, everyone = np.flatnonzero(self.disputed[network.target]), np.arange(network.size)
        chains, heard = Chains.to_authors(network, everyone[:, None], network.target[edges], edges)
        self.standings = self._fused(chains, heard)
        """With nobody excluded but the person. It is set only for the disputed."""

        # For each person, in preorder: those through whom opinions of them come, and what part these are.
        detour = network.size + np.flatnonzero(chains.link[network.size :] >= 0)
        subject = np.append(heard.query, chains.queries(detour))
        through = chains.person[np.append(heard.node, chains.parent[detour])]
        cost = np.append(chains.cost[heard.node] + network.referrals.cost[heard.edge], chains.cost[detour])
        weight = np.exp(cost / -UNIT) + 1e-300
        part = np.maximum(weight / np.bincount(subject, weight)[subject], 1 / np.bincount(subject)[subject])
        places = subject * network.size + network.tree.first[through]
        order = np.argsort(places, kind="stable")
        self._places, self._parts = places[order], np.append(0, part[order].cumsum())
        # A bit for each 62nd of the preorder rules out most look-ups.
        first, last = (1 << 62 * place // network.size for place in (network.tree.first, network.tree.last))
        self._descendants, self._through = 2 * last - first, np.zeros(network.size, np.int64)
        np.bitwise_or.at(self._through, subject, first[through])

    def parts(self, person: Ints, excluded: Ints) -> Floats:
        """Roughly what part of each `person`'s standing comes through those in their row of `excluded`."""
        tree, parts = self._network.tree, np.zeros(len(person))
        for column in excluded.T:
            some = np.flatnonzero((column >= 0) & (self._through[person] & self._descendants[column] > 0))
            base, other = person[some] * self._network.size, column[some]
            start = np.searchsorted(self._places, base + tree.first[other])
            last = base + tree.last[other]
            found = np.flatnonzero(self._places.take(start, mode="clip") <= last)
            stop = np.searchsorted(self._places, last[found], "right")
            parts[some[found]] += self._parts[stop] - self._parts[start[found]]
        return parts

    def standings_without(self, person: Ints, excluded: Ints) -> tuple[Floats, Flags]:
        """The standing of each `person` without those in their row of `excluded`, and whether it is exact."""
        parts, standings = self.parts(person, excluded), self.standings[:, person]
        affordable = np.diff(self._network.starts)[person[parts > 0]].sum() <= _BUDGET
        again = parts > (0 if affordable else FAINT)
        edges = self._network.edges_into(person[again])
        standings[:, again] = self.standings_by(person[again], excluded[again], *edges)
        return standings, again | (parts == 0)

    def standings_by(self, person: Ints, excluded: Ints, which: Ints, edge: Ints) -> Floats:
        """The same by only some edges, each with the place of its target in `person`."""
        if not len(person):
            return np.zeros((2, 0))
        excluded = np.column_stack([person, excluded])
        return self._fused(*Chains.to_authors(self._network, excluded, which, edge, shared=True))

    def standings_by_chain(self, chains: Chains, node: Ints) -> Floats:
        """The same by only the chain to each `node`."""
        voice: Floats = np.exp(chains.cost[chains.parent[node]] / -UNIT)
        return voice * self._network.links(chains.link[node])[:2]

    def _fused(self, chains: Chains, heard: Opinions) -> Floats:
        fusion = TreeFusion(chains.tree, self._network.links(chains.link)[0], CALCULI["subjective"])
        masses = self._network.referrals.of(heard.edge)
        return fusion.fuse(len(chains.excluded), heard.query, heard.node, masses)[:2]


def scaling(standing: Floats, heard: Floats) -> Floats:
    """What is left of a voice that rests on the opinions `heard`, given the `standing` by all opinions.

    The praise that was heard is fused with disbelief in the ratio that all opinions have.
    Nor may it exceed the belief that they all give.
    """
    (b, d), (heard_b, heard_d) = standing, heard
    whole = np.maximum(b * (1 - heard_d) + heard_b * d, heard_b)
    factors: Floats = np.divide(b, whole, out=np.ones(len(b)), where=b < whole * (1 - 1e-12))
    return factors
