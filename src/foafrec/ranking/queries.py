"""What is to be evaluated: the people asked about, and the dominators whose own results cap their voices."""

from typing import NamedTuple

import numpy as np

from foafrec.ranking.arrays import BUDGET, Flags, Ints, run_starts, within_budget
from foafrec.ranking.chains import Chains
from foafrec.ranking.network import Network
from foafrec.ranking.paths import FAINT, FAINT_COST, NEVER
from foafrec.ranking.trees import Tree

EVERYTHING, PRAISE, CRITICISM = SIDES = range(3)
"""The opinions of a person that can have a dominator. A mixed one is both praise and criticism."""

_MOST_EXCLUDED = 5
_MOST_CRITICISED = 64
"""For how many criticised people, by their share of trust, the dominator of criticism is sought."""
_WORK_FOR_CRITICISM = 256
"""What each opinion of such a dominator takes from the budget."""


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
    """The `asked` queries and those of their dominators, and for each side and query, its dominator's.

    Where there is no dominator, a query is given as its own.
    """
    queries, capping = asked, np.zeros((len(SIDES), 0), np.int64)
    criticised = network.target[network.opinions.disbelief >= FAINT]
    criticised, sought = criticised[run_starts(criticised)], np.zeros(network.size, bool)
    sought[criticised[np.argsort(network.share[criticised], kind="stable")[:_MOST_CRITICISED]]] = True
    tree, query_of = network.firm_dominators, np.full(network.size, -1)
    same = (asked.without < 0) & ~network.referred[asked.person] & (asked.exact == shortlisted[asked.person])
    query_of[asked.person[same]] = np.flatnonzero(same)
    while (done := capping.shape[1]) < len(queries.exact):
        dominators = _dominators(network, Queries._make(column[done:] for column in queries), sought)
        capping = np.hstack([capping, np.broadcast_to(np.arange(done, len(queries.exact)), dominators.shape)])
        side, query = np.nonzero(dominators != network.viewer)
        person, query = dominators[side, query], query + done

        # Someone with another way in could sway a dominator's result, which then needs a query without them.
        excluded = np.column_stack([person, queries.excluded[query]])
        voiced, count = (excluded >= 0) & (network.cost[excluded] < NEVER), (excluded >= 0).sum(axis=1)
        swayed = (voiced & ~network.dominators.contains(person[:, None], excluded)).any(axis=1)
        work = np.diff(network.starts)[person] * np.where(side == CRITICISM, _WORK_FOR_CRITICISM, 1)
        work += 8 * (network.tree.sizes[excluded] * voiced).max(axis=1)
        again = swayed & (count <= _MOST_EXCLUDED)
        again[again] = within_budget(work[again], BUDGET)
        rows, place = np.unique(excluded[again, : count[again].max(initial=1)], axis=0, return_inverse=True)
        capping[side[again], query[again]] = len(queries.exact) + place
        queries = queries.plus(network, rows, shortlisted)

        # The others share their usual query. All of a long line of dominators get theirs in one round.
        usual = ~swayed | ~again & (count == 2) & (side != CRITICISM)
        places = np.sort(tree.first[person[usual]])
        needed = np.searchsorted(places, tree.first) < np.searchsorted(places, tree.last + 1)
        people = np.flatnonzero(needed & (query_of < 0) & (network.tree.depth > 0))
        query_of[people] = len(queries.exact) + np.arange(len(people))
        capping[side[usual], query[usual]] = query_of[person[usual]]
        queries = queries.plus(network, people[:, None], shortlisted)
    return queries, capping


def _dominators(network: Network, queries: Queries, sought: Flags) -> Ints:
    """For each side and query, the nearest person through whom it all comes, apart from faint opinions."""
    (query, edge), tree = queries.edges(network), network.firm_dominators
    believes, disbelieves = network.masses(edge, queries.as_go_between[query])[:2] >= FAINT
    sides = np.array([believes | disbelieves, believes, disbelieves & sought[queries.person][query]])
    author, dominators = network.source[edge], np.full((len(SIDES), len(queries.exact)), network.viewer)

    def meet(tree: Tree, nodes: Ints, counts: Flags) -> tuple[Ints, Ints]:
        starts = run_starts(runs := query[counts])
        return runs[starts], tree.common_ancestors(nodes[counts], starts)

    others = queries.excluded[:, 1:]
    outside = (others >= 0) & (tree.depth[others] > 0) & ~tree.contains(queries.person[:, None], others)
    own_voice = (network.referred[queries.person] | outside.any(axis=1))[query]
    firm = ((tree.depth > 0) | (np.arange(network.size) == network.viewer))[author] & ~own_voice
    firm &= ~tree.contains(queries.person[query], author)
    for side in EVERYTHING, PRAISE:
        found, people = meet(tree, author, sides[side] & firm)
        dominators[side, found] = people

    # Someone with a voice of their own could give the authors a way round the network's dominators.
    # So may anyone who is praised give their critics. For them, it is where the chains that avoid them meet.
    rows = np.flatnonzero(own_voice | (np.bincount(query, sides[CRITICISM]) > 0)[query])
    if len(rows):
        query, author, own_voice = query[rows], author[rows], own_voice[rows]
        chains = Chains(network, queries.excluded, query, author)
        node = chains.nodes(query, author)
        sides = sides[:, rows] & (node >= 0) & (chains.cost[node] <= FAINT_COST)
        for side in SIDES:
            found, meeting = meet(chains.tree, node, sides[side] & (own_voice | (side == CRITICISM)))
            dominators[side, found] = chains.person[meeting]
    dominators[CRITICISM, dominators[CRITICISM] == dominators[PRAISE]] = network.viewer  # capped already
    return dominators
