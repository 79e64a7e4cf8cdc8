"""The exact evaluation of a few people: a series-parallel subgraph for each, with distrust applied."""

from functools import partial
from itertools import chain

import numpy as np

from foafrec.ranking.arrays import BUDGET, Flags, ranges, within_budget
from foafrec.ranking.chains import REACH, Chains, Opinions
from foafrec.ranking.distrust import Distrust
from foafrec.ranking.network import Network
from foafrec.ranking.offers import Offers
from foafrec.ranking.parallel_paths import grown
from foafrec.ranking.paths import FAINT
from foafrec.ranking.queries import Queries
from foafrec.ranking.subgraph import Subgraph

_DETOURS = 2**13
"""For how many people, by their share of trust, a way round the excluded is found for parallel paths."""


def affordable(network: Network, exact: Flags, chains: Chains, heard: Opinions) -> Flags:
    """The `exact` queries, less the largest if their chains together have more links than the network."""
    tree, size, wanted = chains.tree, len(chains.person), exact[heard.query]
    query, place = np.divmod(np.sort(heard.query[wanted] * size + tree.first[heard.node[wanted]]), size)
    links, later = tree.depth[tree.preorder[place]], np.flatnonzero(query[1:] == query[:-1]) + 1
    links[later] -= tree.common_depths(place[later - 1], place[later])
    sizes = np.bincount(query, links, len(exact)).astype(np.int64)
    return exact & within_budget(sizes, BUDGET + len(network.source))


def subgraphs(network: Network, distrust: Distrust, queries: Queries, heard: Opinions) -> dict[int, Subgraph]:
    """One for each exact query, whose opinions are `heard`."""
    tree, exact = network.tree, np.flatnonzero(queries.exact)
    if not len(exact):
        return {}
    # A parallel path may lead through anyone, so those behind the excluded get a detour in advance.
    places = np.sort(tree.first[np.argsort(network.share, kind="stable")[:_DETOURS]])
    row, column = np.nonzero(queries.excluded[exact] >= 0)
    excluded = queries.excluded[exact[row], column]
    which, place = ranges(*places.searchsorted([tree.first[excluded] + 1, tree.last[excluded] + 1]))
    behind = tree.preorder[places[place]]
    near = tree.depth[behind] <= tree.depth[excluded][which] + REACH
    query = np.append(heard.query, exact[row][which[near]])
    person = np.append(network.source[heard.edge], behind[near])
    chains = Chains(network, queries.excluded, query, person)

    node = chains.nodes(heard.query, network.source[heard.edge])
    query, edge, node = heard.query[node >= 0], heard.edge[node >= 0], node[node >= 0]
    cost = chains.cost[node] + network.costs(edge, queries.as_go_between[query])
    order = np.lexsort((cost, query))
    opinions = list(zip(cost[order].tolist(), edge[order].tolist(), strict=True))
    offers, found = Offers(network, chains), {}
    bounds = np.searchsorted(query, [exact, exact + 1]).tolist()
    for one, rows in zip(exact.tolist(), map(slice, *bounds), strict=True):
        empty = partial(Subgraph, network, chains, one, network.role(queries.as_go_between[one]))
        found[one] = grown(empty, offers, opinions[rows])
    _apply_distrust(distrust, chains, list(chain.from_iterable(found.values())))
    return {one: _lowest(choices) for one, choices in found.items()}


def _lowest(choices: list[Subgraph]) -> Subgraph:
    """The one with the least excess: of expectation over any, or of belief over any later alternative.

    An alternative may leave out an opinion, so it must do clearly better than the first.
    """
    if len(choices) == 1:
        return choices[0]
    belief, disbelief, _ = np.array([subgraph.numbers()[0] for subgraph in choices]).T
    expectation, least_later = (belief - disbelief) / 2, np.minimum.accumulate(belief[::-1])[::-1]
    excess = np.maximum(expectation - expectation.min(), belief - least_later)
    excess[0] -= FAINT / 2
    return choices[int(excess.argmin())]


def _apply_distrust(distrust: Distrust, chains: Chains, found: list[Subgraph]) -> None:
    which = np.arange(len(found)).repeat([len(x.go_betweens) for x in found])
    person = np.fromiter(chain.from_iterable(x.go_betweens for x in found), np.int64)
    which, person = which[distrust.disputed[person]], person[distrust.disputed[person]]
    query = np.array([x.query for x in found])[which]
    node = chains.nodes(query, person)
    edges = [found[one].heard[member] for one, member in zip(which.tolist(), person.tolist(), strict=True)]
    counts, edge = np.fromiter(map(len, edges), np.int64), np.fromiter(chain.from_iterable(edges), np.int64)
    # Those who are not heard by their strongest chain alone.
    rest = (counts > 1) | (edge[counts.cumsum() - counts] != chains.link[node])
    heard = np.flatnonzero(rest).repeat(counts[rest]), edge[rest.repeat(counts)]
    factors, exact = distrust.factors(chains, query, node, *heard)
    for one in set(which[~exact].tolist()):
        found[one].exact = False
    for one, member, factor in zip(*(x[factors < 1].tolist() for x in (which, person, factors)), strict=True):
        found[one].factors[member] = factor
