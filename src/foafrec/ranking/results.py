"""The results of many queries, as plain numbers."""

import numpy as np

from foafrec.logic.calculi import Masses
from foafrec.ranking.arrays import Flags, Floats, Ints, items
from foafrec.ranking.chains import Chains
from foafrec.ranking.distrust import Distrust
from foafrec.ranking.estimates import Estimates
from foafrec.ranking.exact import affordable, subgraphs
from foafrec.ranking.network import Network
from foafrec.ranking.paths import FAINT, NEVER, cost_of
from foafrec.ranking.queries import Queries, with_dominators
from foafrec.ranking.subgraph import NO_CAP, Subgraph
from foafrec.ranking.trees import accumulate

SHORTLIST = 128
"""How many people are evaluated exactly."""

_CAP_ROUNDS = 16
_ROUNDING = 1 + 1e-10


def shortlist(network: Network, listed: Flags) -> Flags:
    """Everyone whose share of trust is as great as that of the first so many `listed` people.

    A share is not moved by criticism, by a faint link, or by what the person publishes. Nor, then, is this.
    """
    if np.count_nonzero(listed) <= SHORTLIST:
        return np.ones(network.size, bool)
    share, edges = network.share.copy(), np.flatnonzero(network.opinions.belief >= FAINT)
    source = network.source[edges]
    offers = network.share[source] + network.split[source] + cost_of(network.opinions.belief[edges])
    np.minimum.at(share, network.target[edges], offers)
    order = np.lexsort((network.cost * (share == NEVER), share))
    shortlisted = np.zeros(network.size, bool)
    shortlisted[order[: np.flatnonzero(listed[order])[SHORTLIST - 1] + 1]] = True
    return shortlisted


class Results:
    def __init__(self, network: Network, distrust: Distrust, asked: Queries, shortlisted: Flags) -> None:
        self._network = network
        queries, capping = with_dominators(network, asked, shortlisted)
        chains, heard = Chains.to_authors(network, queries.excluded, *queries.edges(network))
        self.has_subgraph = exact = affordable(network, queries.exact, chains, heard)
        """Whether each query was given parallel paths."""
        queries = queries._replace(exact=exact)
        self._subgraphs = subgraphs(network, distrust, queries, heard.of(exact))
        self._estimates = Estimates(network, distrust, queries, chains, heard.of(~exact))

        self.estimated = ~exact
        self.estimated[exact] = [not all(x.exact for x in found) for found in self._subgraphs.values()]
        self._dominator, self._cap = queries.person[capping], np.ones(len(exact))
        self._chosen: dict[int, Subgraph] = {}
        self.table = np.zeros((5, len(exact)))
        """Belief, disbelief, uncertainty, and the most that one opinion is worth, for and against."""
        self._uncapped = {x: x.numbers() for found in self._subgraphs.values() for x in found}
        self._voices = self._estimates.voices(~exact & (self._dominator != queries.person), self._dominator)
        """The belief in each query's dominator, before the cap."""
        self._voices[exact] = [max(map(self._voice, found)) for found in self._subgraphs.values()]
        self._evaluate(np.ones(len(exact), bool))
        self._apply_caps(capping)

    def subgraph(self, query: int) -> Subgraph:
        """The subgraph whose value is the result."""
        if self.has_subgraph[query]:
            return self._chosen[query]
        subgraph = self._estimates.subgraph(query)
        if self._cap[query] < 1:
            subgraph.cap = int(self._dominator[query]), float(self._cap[query])
        return subgraph

    def _apply_caps(self, capping: Ints) -> None:
        """A cap lowers a result, which may be the next cap. Far down, one factor serves all that follow."""
        for rounds_left in reversed(range(_CAP_ROUNDS)):
            limit, cap = self.table[0, capping].clip(0), np.ones(len(capping))
            over = self._voices > limit * _ROUNDING
            cap[over] = self._network.calculus.down_to(self._voices[over], limit[over])
            if not rounds_left:
                moved = accumulate(capping, np.where(cap == self._cap, 1.0, cap), np.minimum)[0]
                cap = np.where(self._voices > 0, np.minimum(cap, moved), 1.0)
            changed, self._cap = cap != self._cap, cap
            if not changed.any():
                break
            self._evaluate(changed)
        belief, limit = self.table[0], self.table[0, capping]
        np.minimum(belief, limit, out=belief, where=belief <= limit * _ROUNDING)  # not even by the last digit

    def _evaluate(self, wanted: Flags) -> None:
        if (estimated := wanted & ~self.has_subgraph).any():
            np.copyto(
                self.table, self._estimates.results(estimated, self._dominator, self._cap), where=estimated
            )
        for query in np.flatnonzero(wanted & self.has_subgraph).tolist():
            outcomes = {subgraph: self._capped(subgraph) for subgraph in self._subgraphs[query]}
            scores = {subgraph: b - d for subgraph, ((b, d, _), _) in outcomes.items()}
            # An alternative may leave out an opinion, so it must do clearly better than the usual subgraph.
            scores[self._subgraphs[query][0]] -= FAINT
            self._chosen[query] = chosen = min(scores, key=scores.__getitem__)
            opinion, voices = outcomes[chosen]
            self.table[:, query] = *opinion, *self._greatest(chosen, voices)

    def _voice(self, subgraph: Subgraph) -> float:
        return self._uncapped[subgraph][1].get(self._dominator[subgraph.query], 0.0)

    def _capped(self, subgraph: Subgraph) -> tuple[Masses, dict[int, float]]:
        calculus, query, voice = self._network.calculus, subgraph.query, self._voice(subgraph)
        limit = calculus.along(self._voices[query], self._cap[query])
        if voice <= limit:
            subgraph.cap = NO_CAP
            return self._uncapped[subgraph]
        subgraph.cap = int(self._dominator[query]), float(calculus.down_to(voice, limit))
        return subgraph.numbers()

    def _greatest(self, subgraph: Subgraph, voices: dict[int, float]) -> Floats:
        edges, source = subgraph.heard[subgraph.person], items(self._network.source)
        beliefs = np.array([voices[source[edge]] for edge in edges])
        worths = self._network.calculus.along(beliefs, subgraph.role.of(np.array(edges, np.int64))[:2])
        greatest: Floats = worths.max(axis=1, initial=0)
        return greatest
