"""The estimate of many people at once: the opinions of each, fused up the tree of strongest chains."""

import numpy as np

from foafrec.ranking.arrays import Flags, Floats, Ints, distinct, positions
from foafrec.ranking.chains import REACH, Chains, Opinions
from foafrec.ranking.distrust import Distrust
from foafrec.ranking.fusion import Overrides, TreeFusion
from foafrec.ranking.network import Network
from foafrec.ranking.queries import Queries
from foafrec.ranking.subgraph import Subgraph
from foafrec.ranking.trees import accumulate


class Estimates:
    def __init__(
        self, network: Network, distrust: Distrust, queries: Queries, chains: Chains, heard: Opinions
    ) -> None:
        self._network, self._queries, self._chains, self._heard = network, queries, chains, heard
        self._size = len(chains.person)
        self._belief = network.beliefs(chains.link)
        self._factor = distrust.usual_factors(chains)
        """What distrust leaves of the voice at each node."""
        along = network.calculus.along
        self._fusion = TreeFusion(chains.tree, along(self._belief, self._factor), network.calculus)

        self._keys = self._dependent(distrust)
        query, node = np.divmod(self._keys, self._size)
        self._own_factor, _ = distrust.factors(chains, query, node, query[:0], query[:0])
        """The same where that depends on who is excluded, for each of the keys."""

    def _dependent(self, distrust: Distrust) -> Ints:
        """As keys, the queries and go-betweens whose standing draws on someone who is excluded."""
        chains, queries = self._chains, self._queries
        disputed = distrust.disputed[chains.person]
        nearest = accumulate(np.where(disputed, np.arange(self._size), chains.parent), chains.link * 0)[1]
        query, node, keys = self._heard.query, nearest[self._heard.node], [np.zeros(0, np.int64)]
        above = nearest[chains.parent]
        for _ in range(REACH):
            pairs = distinct((node << 32 | query)[disputed[node]])
            if not len(pairs):
                break
            node, query = pairs >> 32, pairs & 2**32 - 1
            depends = distrust.parts(chains.person[node], queries.excluded[query]) > 0
            keys.append(query[depends] * self._size + node[depends])
            node = above[node]
        return distinct(np.concatenate(keys))

    def _factors(self, keys: Ints) -> Floats:
        factors, place = self._factor[keys % self._size], positions(self._keys, keys)
        factors[place >= 0] = self._own_factor[place[place >= 0]]
        return factors

    def _overrides(self, wanted: Flags, capped: Ints, caps: Floats) -> Overrides:
        """Those of the `wanted` queries. The keys `capped` have further factors."""
        along = self._network.calculus.along
        keys = distinct(np.append(self._keys[wanted[self._keys // self._size]], capped))
        query, node = np.divmod(keys, self._size)
        trust, place = along(self._belief[node], self._factors(keys)), np.searchsorted(keys, capped)
        trust[place] = along(trust[place], caps)
        return Overrides(query, node, trust)

    def results(self, wanted: Flags, dominator: Ints, cap: Floats) -> Floats:
        """A column for each query, of which the `wanted` are filled in."""
        query, edge, node = self._heard.of(wanted)
        side, capped = np.nonzero(wanted & (cap < 1))
        keys = capped * self._size + self._chains.nodes(capped, dominator[side, capped])
        masses = self._network.masses(edge, self._queries.as_go_between[query])[[0, 1, 2, 0, 1]]
        overrides = self._overrides(wanted, keys, cap[side, capped])
        return self._fusion.fuse(len(wanted), query, node, masses, overrides)

    def voices(self, wanted: Flags, person: Ints) -> Floats:
        """The belief in one `person` for each of the `wanted` queries, and else 0."""
        query = np.flatnonzero(wanted)
        node = self._chains.nodes(query, person[query])
        query, node = query[node >= 0], node[node >= 0]
        certain = np.array([[1.0], [0.0], [0.0]]).repeat(len(query), axis=1)
        overrides = self._overrides(wanted, query[:0], np.zeros(0))
        voices: Floats = self._fusion.fuse(len(wanted), query, node, certain, overrides)[0]
        return voices

    def subgraph(self, query: int) -> Subgraph:
        """One estimate in the form that can be explained."""
        network, queries = self._network, self._queries
        role = network.role(queries.as_go_between[query])
        subgraph, nodes = Subgraph(network, self._chains, query, role), self._chains.nodes_in(query)
        for edge in self._heard.edge[slice(*np.searchsorted(self._heard.query, [query, query + 1]))].tolist():
            subgraph.add(edge, subgraph.links_to(int(network.source[edge]), nodes))
        keys = query * self._size + np.array([nodes[member] for member in subgraph.go_betweens], np.int64)
        factors = zip(subgraph.go_betweens, self._factors(keys).tolist(), strict=True)
        subgraph.factors = {member: factor for member, factor in factors if factor < 1}
        return subgraph
