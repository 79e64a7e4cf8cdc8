"""The results of many queries, as plain numbers."""

import numpy as np

from foafrec.ranking.arrays import Flags, Floats, items
from foafrec.ranking.chains import Chains
from foafrec.ranking.distrust import Distrust
from foafrec.ranking.estimates import Estimates
from foafrec.ranking.exact import affordable, subgraphs
from foafrec.ranking.network import Network
from foafrec.ranking.paths import FAINT, NEVER, cost_of
from foafrec.ranking.queries import Queries, with_dominators
from foafrec.ranking.subgraph import Subgraph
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
        queries = queries._replace(exact=exact)
        self._subgraphs = subgraphs(network, distrust, queries, heard.of(exact))
        self._estimates = Estimates(network, distrust, queries, chains, heard.of(~exact))

        self.estimated = ~exact
        self.estimated[exact] = [not all(x.exact for x in found) for found in self._subgraphs.values()]
        self._chosen: dict[int, Subgraph] = {}
        count = len(exact)
        self._dominator, self._cap = queries.person[capping], np.ones(count)
        self.table = np.zeros((5, count))
        """Belief, disbelief, uncertainty, and the most that one opinion is worth, for and against."""
        capped = capping != np.arange(count)
        self._voices = self._estimates.voices(capped & ~exact, self._dominator)
        self._evaluate(np.ones(count, bool))
        voices = self._voices * capped

        # A cap lowers a result, which may be the next cap. Far down, one factor serves for all that follow.
        for rounds_left in reversed(range(_CAP_ROUNDS)):
            limit, cap = self.table[0, capping].clip(0), np.ones(count)
            over = voices > limit * _ROUNDING
            cap[over] = network.calculus.down_to(voices[over], limit[over])
            if not rounds_left:
                moved = accumulate(capping, np.where(cap == self._cap, 1.0, cap), np.minimum)[0]
                cap = np.where(voices > 0, np.minimum(cap, moved), 1.0)
            changed, self._cap = cap != self._cap, cap
            if not changed.any():
                break
            self._evaluate(changed)
        belief, limit = self.table[0], self.table[0, capping]
        np.minimum(belief, limit, out=belief, where=belief <= limit * _ROUNDING)  # not even by the last digit

    def _evaluate(self, wanted: Flags) -> None:
        if (estimated := wanted & ~self.has_subgraph).any():
            self.table[:, estimated] = self._estimates.results(estimated, self._dominator, self._cap)[
                :, estimated
            ]
        for query in np.flatnonzero(wanted & self.has_subgraph).tolist():
            outcomes = [(self._capped(x), *x.numbers()) for x in self._subgraphs[query]]
            subgraph, opinion, voices = usual = outcomes[0]
            lowest = min(outcomes, key=lambda x: x[1][0] - x[1][1])
            if lowest[1][0] - lowest[1][1] < usual[1][0] - usual[1][1] - FAINT:
                subgraph, opinion, voices = lowest
            self._chosen[query] = subgraph
            self._voices[query] = voices.get(self._dominator[query], 0.0)
            self.table[:, query] = *opinion, *self._greatest(subgraph, voices)

    def _greatest(self, subgraph: Subgraph, voices: dict[int, float]) -> Floats:
        edges, source = subgraph.heard[subgraph.person], items(self._network.source)
        beliefs = np.array([voices[source[edge]] for edge in edges])
        worths = self._network.calculus.along(beliefs, subgraph.role.of(np.array(edges, np.int64))[:2])
        greatest: Floats = worths.max(axis=1, initial=0)
        return greatest

    def subgraph(self, query: int) -> Subgraph:
        """The subgraph whose value is the result."""
        return (
            self._chosen[query] if self.has_subgraph[query] else self._capped(self._estimates.subgraph(query))
        )

    def _capped(self, subgraph: Subgraph) -> Subgraph:
        cap = float(self._cap[subgraph.query])
        subgraph.cap = int(self._dominator[subgraph.query]) if cap < 1 else -1, cap
        return subgraph
