"""The results of many queries, as plain numbers."""

from itertools import starmap

import numpy as np

from foafrec.ranking.arrays import Flags, Floats, Ints
from foafrec.ranking.chains import Chains
from foafrec.ranking.distrust import Distrust
from foafrec.ranking.estimates import Estimates
from foafrec.ranking.exact import affordable, subgraphs
from foafrec.ranking.network import Network
from foafrec.ranking.paths import FAINT, NEVER, cost_of
from foafrec.ranking.queries import CRITICISM, PRAISE, Queries, with_dominators
from foafrec.ranking.subgraph import Subgraph
from foafrec.ranking.trees import accumulate

SHORTLIST = 128
"""How many people are evaluated exactly."""

_CAP_ROUNDS = 16
_LEEWAY = np.array([[0], [0], [FAINT / 2]])
"""For each side. The cap on criticism is a bound, and is not worth applying for less than this."""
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

        self.estimated = ~exact | chains.gave_up
        self.estimated[[query for query, subgraph in self._subgraphs.items() if not subgraph.exact]] = True
        self._dominators, self._caps = queries.person[capping], np.ones(capping.shape)
        self.table = np.zeros((5, len(exact)))
        """Belief, disbelief, uncertainty, and the most that one opinion is worth, for and against."""
        self._evaluate(np.ones(len(exact), bool))
        self._apply_caps(capping, self._voices(self._dominators != queries.person))

    def subgraph(self, query: int) -> Subgraph:
        """The subgraph whose value is the result."""
        subgraph = self._subgraphs.get(query) or self._estimates.subgraph(query)
        caps = zip(self._dominators[:, query].tolist(), self._caps[:, query].tolist(), strict=True)
        subgraph.caps = {dominator: cap for dominator, cap in caps if cap < 1}
        return subgraph

    def _voices(self, dominated: Flags) -> Floats:
        """For each side and query, the voice that its dominator's result limits."""
        wanted = zip(dominated & ~self.has_subgraph, self._dominators, strict=True)
        voices = np.array(list(starmap(self._estimates.voices, wanted)))
        for query in np.flatnonzero(dominated.any(axis=0) & self.has_subgraph).tolist():
            _, beliefs = self._subgraphs[query].numbers()
            voices[:, query] = [beliefs.get(x, 0.0) for x in self._dominators[:, query].tolist()]
        # Criticism is capped only as far as the disbelief requires. Its dominator may pass on praise too,
        # and a further critic, who lifts the cap, must not raise the person.
        voices[CRITICISM] = np.minimum(voices[CRITICISM], self.table[1])
        return voices

    def _apply_caps(self, capping: Ints, voices: Floats) -> None:
        """A cap lowers a result, which may be the next cap. The last round passes a change on to the end."""
        along, limits = self._network.calculus.along, voices
        for rounds_left in reversed(range(_CAP_ROUNDS)):
            before, limits = limits, np.minimum(self.table[0, capping].clip(0) + _LEEWAY, voices)
            if not rounds_left:
                falls, _ = accumulate(capping[PRAISE], self._factors(before[PRAISE], limits[PRAISE]), along)
                limits = along(limits, falls[capping])
            # The dominator of everything comes first on the chains to the others.
            first = self._factors(voices[:1], limits[:1])
            caps = np.append(first, self._factors(along(voices[1:], first), limits[1:]), axis=0)
            changed, self._caps = (caps != self._caps).any(axis=0), caps
            if not changed.any():
                break
            self._evaluate(changed)
        belief, limit = self.table[0], self.table[0, capping[PRAISE]]
        np.minimum(belief, limit, out=belief, where=belief <= limit * _ROUNDING)  # not even by the last digit

    def _factors(self, voices: Floats, limits: Floats) -> Floats:
        """Those that bring the `voices` within their `limits`."""
        factors, over = np.ones(voices.shape), voices > limits * _ROUNDING
        factors[over] = self._network.calculus.down_to(voices[over], limits[over])
        return factors

    def _evaluate(self, wanted: Flags) -> None:
        if (estimated := wanted & ~self.has_subgraph).any():
            results = self._estimates.results(estimated, self._dominators, self._caps)
            np.copyto(self.table, results, where=estimated)
        for query in np.flatnonzero(wanted & self.has_subgraph).tolist():
            subgraph = self.subgraph(query)
            opinion, voices = subgraph.numbers()
            self.table[:, query] = *opinion, *subgraph.greatest(voices)
