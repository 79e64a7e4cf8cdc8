"""How disbelief in a go-between weakens their voice.

A person's *standing* is the belief and disbelief of all opinions of them, fused along the strongest chains
that avoid them. If their voice rests on only some of those opinions, it is scaled to make up for the rest.
"""

import numpy as np

from foafrec.logic.calculi import CALCULI
from foafrec.ranking.arrays import BUDGET, Flags, Floats, Ints, distinct, sorting
from foafrec.ranking.chains import Chains, Opinions
from foafrec.ranking.fusion import TreeFusion
from foafrec.ranking.network import Network
from foafrec.ranking.paths import FAINT, NEVER, UNIT


class Distrust:
    def __init__(self, network: Network) -> None:
        self._network = network
        # Under levels, no disbelief lowers a belief, so it would find no distrust.
        self._calculus = CALCULI["subjective"] if network.calculus is CALCULI["levels"] else network.calculus
        self.disputed = np.zeros(network.size, bool)
        """The go-betweens of whom there are several opinions, and some disbelief."""
        self.disputed[network.target[network.referrals.disbelief > 0]] = True
        self.disputed &= (np.diff(network.starts) > 1) & (network.cost < NEVER)

        edges, everyone = np.flatnonzero(self.disputed[network.target]), np.arange(network.size)
        chains, heard = Chains.to_authors(network, everyone[:, None], network.target[edges], edges)
        self._standings = self._fused(chains, heard)
        """With nobody excluded but the person. It is set only for the disputed."""
        self._gave_up = chains.gave_up

        # For each person, in preorder: those through whom opinions of them come, and what part these are.
        detour = chains.detours
        subject = np.append(heard.query, chains.queries(detour))
        through = chains.person[np.append(heard.node, chains.parent[detour])]
        cost = np.append(chains.cost[heard.node] + network.referrals.cost[heard.edge], chains.cost[detour])
        weight = np.exp(cost / -UNIT) + 1e-300
        part = np.maximum(weight / np.bincount(subject, weight)[subject], 1 / np.bincount(subject)[subject])
        places = subject * network.size + network.tree.first[through]
        order = sorting(places)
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

    def factors(
        self, chains: Chains, query: Ints, node: Ints, which: Ints, edge: Ints
    ) -> tuple[Floats, Flags]:
        """What is left of the voice at each `node` in its `query`, and whether the excluded had no say.

        Those who are heard otherwise than by their chain alone are given as their places, with each `edge`.
        """
        network, person, excluded = self._network, chains.person[node], chains.excluded[query]
        parts = self.parts(person, excluded)
        affordable = np.diff(network.starts)[person[parts > 0]].sum() <= BUDGET
        again, others = np.flatnonzero(parts > (0 if affordable else FAINT)), distinct(which)
        standings, heard = self._standings[:, person], self._by_chain(chains, node)
        exact = (affordable | (parts == 0) | (parts > FAINT)) & ~self._gave_up[person]
        if len(rows := np.append(again, others)):
            place, every = network.edges_into(person[again])
            edges = np.append(place, len(again) + others.searchsorted(which)), np.append(every, edge)
            without = np.column_stack([person, excluded])[rows]
            detours, opinions = Chains.to_authors(network, without, *edges, shared=True)
            exact[rows[detours.gave_up]] = False
            fused = self._fused(detours, opinions)
            standings[:, again], heard[:, others] = np.split(fused, [len(again)], axis=1)
        return _scaling(standings, heard), exact

    def usual_factors(self, chains: Chains) -> Floats:
        """The same for every node, wherever the excluded have no part in their standing."""
        factors, node = np.ones(len(chains.person)), np.flatnonzero(self.disputed[chains.person])
        factors[node] = _scaling(self._standings[:, chains.person[node]], self._by_chain(chains, node))
        return factors

    def _by_chain(self, chains: Chains, node: Ints) -> Floats:
        """The standing by only the chain to each `node`."""
        voice: Floats = np.exp(chains.cost[chains.parent[node]] / -UNIT)
        return voice * self._network.referrals.of(chains.link[node])[:2]

    def _fused(self, chains: Chains, heard: Opinions) -> Floats:
        fusion = TreeFusion(chains.tree, self._network.beliefs(chains.link), self._calculus)
        masses = self._network.referrals.of(heard.edge)
        return fusion.fuse(len(chains.excluded), heard.query, heard.node, masses)[:2]


def _scaling(standing: Floats, heard: Floats) -> Floats:
    """What is left of a voice that rests on the opinions `heard`, given the `standing` by all opinions.

    The praise that was heard is fused with disbelief in the ratio that all opinions have.
    Nor may it exceed the belief that they all give.
    """
    (b, d), (heard_b, heard_d) = standing, heard
    whole = np.maximum(b * (1 - heard_d) + heard_b * d, heard_b)
    factors: Floats = np.divide(b, whole, out=np.ones(len(b)), where=b < whole * (1 - 1e-12))
    return factors
