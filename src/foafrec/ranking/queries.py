"""What is to be evaluated: the people asked about, and the dominators whose own results cap their voices."""

from typing import NamedTuple

import numpy as np

from foafrec.ranking.arrays import Flags, Ints, run_starts
from foafrec.ranking.network import Network
from foafrec.ranking.paths import FAINT, NEVER

_MOST_EXCLUDED = 5
_FEW_OPINIONS = 32


class Queries(NamedTuple):
    """A row for each result that is wanted."""

    excluded: Ints
    """The person, and then any others whose opinions may not count, padded with -1."""
    as_go_between: Flags
    """Whether the last links are referrals."""
    exact: Flags
    without: Ints
    """An edge that is left out, or -1."""

    @classmethod
    def of(cls, people: Ints, exact: Flags, without: Ints | int = -1) -> "Queries":
        return cls(people[:, None], np.zeros(len(people), bool), exact, np.broadcast_to(without, len(people)))

    @property
    def person(self) -> Ints:
        return self.excluded[:, 0]

    def edges(self, network: Network) -> tuple[Ints, Ints]:
        """Each query, with each edge that says something of its person."""
        query, edge = network.edges_into(self.person)
        says = (network.costs(edge, self.as_go_between[query]) < NEVER) & (edge != self.without[query])
        return query[says], edge[says]

    def plus(self, network: Network, excluded: Ints, shortlisted: Flags) -> "Queries":
        """These queries, and further ones for people as go-betweens."""
        count, person = len(self.exact), excluded[:, 0]
        both = np.full((count + len(person), max(self.excluded.shape[1], excluded.shape[1])), -1)
        both[:count, : self.excluded.shape[1]], both[count:, : excluded.shape[1]] = self.excluded, excluded
        return Queries(
            both,
            np.append(self.as_go_between, network.referred[person]),
            np.append(self.exact, shortlisted[person]),
            np.append(self.without, np.full(len(person), -1)),
        )


def with_dominators(network: Network, asked: Queries, shortlisted: Flags) -> tuple[Queries, Ints]:
    """The `asked` queries and those of their dominators. For each, also its dominator's, or else itself."""
    tree, viewer = network.firm_dominators, network.viewer
    dominator = _dominators(network, asked)

    # Every dominator gets a query, unless that is the same as one that was asked.
    places = np.sort(tree.first[dominator])
    needed = np.searchsorted(places, tree.first) < np.searchsorted(places, tree.last + 1)
    query_of = np.full(network.size, -1)
    same = (asked.without < 0) & ~network.referred[asked.person] & (asked.exact == shortlisted[asked.person])
    query_of[asked.person[same]] = np.flatnonzero(same)
    people = np.flatnonzero(needed & (query_of < 0) & (tree.depth > 0))
    query_of[people] = len(dominator) + np.arange(len(people))
    queries = asked.plus(network, people[:, None], shortlisted)
    dominator = np.append(dominator, tree.parent[people])
    capping = np.where(dominator == viewer, np.arange(len(dominator)), query_of[dominator])

    # Someone with another way in can speak of their dominator, who then needs a query that excludes them.
    latest = np.arange(len(dominator))
    while queries.excluded.shape[1] < _MOST_EXCLUDED:
        excluded = queries.excluded[latest]
        outside = ~network.dominators.contains(dominator[:, None], excluded) & (
            network.cost[excluded] < NEVER
        )
        cheap = queries.exact[latest] | (np.diff(network.starts)[dominator] <= _FEW_OPINIONS)
        again = (outside & (excluded >= 0)).any(axis=1) & (dominator != viewer) & cheap
        if not again.any():
            break
        people, excluded = dominator[again], excluded[again]
        redirected, latest = latest[again], len(capping) + np.arange(len(people))
        capping[redirected] = latest
        queries = queries.plus(network, np.column_stack([people, excluded]), shortlisted)
        # By referrals, the excluded may be a way round the next dominator, which must then not matter.
        inside = tree.contains(people[:, None], excluded) | (tree.depth[excluded] == 0) | (excluded < 0)
        dominator = np.where(inside.all(axis=1), tree.parent[people], viewer)
        capping = np.append(capping, np.where(dominator == viewer, latest, query_of[dominator]))
    return queries, capping


def _dominators(network: Network, asked: Queries) -> Ints:
    """The nearest person through whom all praise comes, or else all criticism, apart from faint links."""
    tree, (query, edge) = network.firm_dominators, asked.edges(network)
    person, author = asked.person[query], network.source[edge]
    firm = ((tree.depth[author] > 0) | (author == network.viewer)) & ~tree.contains(person, author)
    praise = firm & (network.opinions.belief[edge] >= FAINT)
    praised = np.bincount(query[praise], minlength=len(asked.exact)) > 0
    counts = praise | (firm & ~praised[query] & (network.opinions.disbelief[edge] >= FAINT))
    query, author = query[counts], author[counts]

    dominator, starts = np.full(len(asked.exact), network.viewer), run_starts(query)
    dominator[query[starts]] = tree.common_ancestors(author, starts)
    # With a voice of their own, a person can give their recommenders a way round a dominator.
    several = np.bincount(query, minlength=len(dominator)) > 1
    voiced = np.flatnonzero(several & (tree.depth[asked.person] > 0) & network.referred[asked.person])
    pairs = np.column_stack([dominator[voiced], tree.parent[asked.person[voiced]]])
    dominator[voiced] = tree.common_ancestors(pairs.ravel(), 2 * np.arange(len(voiced)))
    return dominator
