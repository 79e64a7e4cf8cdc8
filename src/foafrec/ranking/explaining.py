"""Showing the work: the subgraph of one person is evaluated again, this time keeping a record."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from foafrec.logic import Opinion
from foafrec.logic.calculi import Masses
from foafrec.model.derivations import (
    Chain,
    Derivation,
    Explanation,
    Fusion,
    Ranked,
    Said,
    Scaling,
    SetAside,
    Voice,
)
from foafrec.ranking.arrays import Ints, positions
from foafrec.ranking.chains import Chains
from foafrec.ranking.graphs import Table
from foafrec.ranking.network import Network, Statements
from foafrec.ranking.paths import NEVER, cost_of
from foafrec.ranking.queries import Queries
from foafrec.ranking.results import Results
from foafrec.ranking.subgraph import Algebra, Subgraph

_TRIAL_LINKS = 3000
"""How many links may be evaluated again in search of the decisive recommender."""

_UNSEEN = 0.005
"""A change of expectation that does not show in two decimals."""


class _Open(NamedTuple):
    """A chain that may still grow at its beginning."""

    masses: Masses
    parts: deque[Derivation]


class Explainer:
    def __init__(
        self, table: Table, network: Network, evaluate: Callable[[Queries], Results], base_rate: float
    ) -> None:
        self._table, self._network, self._evaluate, self._base_rate = table, network, evaluate, base_rate
        self._nodes, self._discount = table.nodes, network.calculus.discount

    def why_none(self, person: int) -> Explanation:
        return Explanation(None, set_aside=self._set_aside(person, []))

    def explain(self, result: Ranked, subgraph: Subgraph, *, exact: bool) -> Explanation:
        """`exact` says whether the subgraph was given parallel paths."""
        network, person = self._network, subgraph.person
        if not subgraph.heard[person]:
            return Explanation(result, set_aside=self._set_aside(person, []))
        _, voices = subgraph.numbers()
        worths = {
            edge: self._opinion(self._discount(voices[network.source[edge]], network.opinions[edge]))
            for edge in subgraph.heard[person]
        }
        edges = sorted(worths, key=lambda edge: (worths[edge].uncertainty, edge))
        recorder = Algebra(
            partial(self._said, network.opinions),
            partial(self._said, network.referrals),
            partial(self._said, network.referrals),
            lambda record: record,
            partial(self._scale, self._critics(subgraph)),
            self._chain,
            self._fuse,
        )
        return Explanation(
            result,
            self._closed(subgraph.value(recorder)[0]),
            tuple(Voice(self._author(e), self._published(network.opinions, e), worths[e]) for e in edges),
            self._set_aside(person, edges),
            *self._decisive(result, subgraph, np.array(edges), exact),
        )

    def _decisive(
        self, result: Ranked, subgraph: Subgraph, edges: Ints, exact: bool
    ) -> tuple[Hashable, Opinion]:
        """Whose loss moves the result most, and the result without them.

        Of very many recommenders, only the likeliest are tried. If no loss would show, it is the person
        whom all their chains pass, if there is one.
        """
        network, said = self._network, self._network.opinions
        count = max(1, _TRIAL_LINKS // (2 * (len(edges) + len(subgraph.go_betweens))))
        by_share = edges[np.argsort(network.share[network.source[edges]] + said.cost[edges], kind="stable")]
        against = edges[said.disbelief[edges] > said.belief[edges]]
        tried = np.array(list(dict.fromkeys([*edges[:count], *by_share[:count], *against[: 1 + count // 2]])))
        if exact:  # another subgraph may be chosen
            queries = Queries.of(network.target[tried], np.ones(len(tried), bool), tried)
            outcomes = list(map(self._opinion, self._evaluate(queries).table[:3, : len(tried)].T.tolist()))
        else:
            outcomes = [self._opinion(_without(subgraph, edge)) for edge in tried]
        shifts = np.round([abs(x.expectation - result.opinion.expectation) for x in outcomes], 12)

        [dominator] = network.dominators.common_ancestors(network.source[edges], np.zeros(1, np.int64))
        if shifts.max() < _UNSEEN and dominator != network.viewer:
            return self._nodes[dominator], self._opinion((0.0, 0.0, 1.0))
        return self._author(tried[shifts.argmax()]), outcomes[shifts.argmax()]

    def _critics(self, subgraph: Subgraph) -> dict[int, Hashable]:
        """For each scaled voice, the author of the weightiest disbelief that the subgraph leaves out."""
        if not subgraph.factors:
            return {}
        network, people = self._network, np.array(list(subgraph.factors), np.int64)
        query, edge = network.edges_into(people)
        included = np.sort([edge for member in subgraph.factors for edge in subgraph.heard[member]])
        against = (network.referrals.disbelief[edge] > 0) & (positions(included, edge) < 0)
        excluded = np.column_stack([people, np.full(len(people), subgraph.person)])
        chains, heard = Chains.to_authors(network, excluded, query[against], edge[against])
        belief, disbelief, _ = network.referrals.of(heard.edge)
        order = np.lexsort((chains.cost[heard.node] + cost_of(disbelief), belief >= disbelief))
        weightiest_last = heard.edge[order[::-1]].tolist()
        return {int(network.target[edge]): self._author(edge) for edge in weightiest_last}

    def _set_aside(self, person: int, heard: list[int]) -> tuple[SetAside, ...]:
        table, network = self._table, self._network
        counted = set(network.rows[heard].tolist())
        rows = range(*np.searchsorted(table.target, [person, person + 1]))
        return tuple(
            SetAside(self._nodes[table.source[row]], self._reason(person, row))
            for row in rows
            if row not in counted and table.states[row]
        )

    def _reason(self, person: int, row: int) -> str:
        network, author = self._network, int(self._table.source[row])
        b, d, _ = network.calculus.read(*self._table.opinions[:3, row])
        if author == person:
            return "an opinion of oneself does not count"
        if person == network.viewer:
            return "an opinion of the viewer does not count"
        if network.cost[author] >= NEVER:
            return "no chain of belief reaches its author"
        if network.dominators.contains(person, author):
            return "its author is reached only through the person it is about"
        if b + d == 0:
            return "it is neither for nor against"
        return "its author's chain overlaps chains that count for more"

    def _said(self, role: Statements, edge: int) -> _Open:
        subject = self._nodes[self._network.target[edge]]
        used = Opinion.clamped(*role[edge], self._published(role, edge).base_rate)
        return _Open(role[edge], deque([Said(self._author(edge), subject, used)]))

    def _scale(
        self, critics: dict[int, Hashable], trust: _Open, factor: float, member: int, cap: bool
    ) -> _Open:
        node, masses = self._nodes[member], (factor, 0.0, 1 - factor)
        step = Scaling(node, node, self._opinion(masses), None if cap else critics.get(member))
        return self._chain(trust, _Open(masses, deque([step])))

    def _chain(self, trust: _Open, said: _Open) -> _Open:
        said.parts.extendleft(reversed(trust.parts))
        return _Open(self._discount(trust.masses[0], said.masses), said.parts)

    def _fuse(self, records: Sequence[_Open]) -> _Open:
        masses = self._network.calculus.fuse([record.masses for record in records])
        parts = sorted(map(self._closed, records), key=lambda part: part.opinion.uncertainty)
        return _Open(
            masses, deque([Fusion(parts[0].source, parts[0].target, self._opinion(masses), tuple(parts))])
        )

    def _closed(self, record: _Open) -> Derivation:
        first, last = record.parts[0], record.parts[-1]
        if first is last:
            return first
        return Chain(first.source, last.target, self._opinion(record.masses), tuple(record.parts))

    def _author(self, edge: int) -> Hashable:
        return self._nodes[int(self._network.source[edge])]

    def _published(self, role: Statements, edge: int) -> Opinion:
        published = self._table.opinions if role is self._network.opinions else self._table.referrals
        return Opinion.clamped(*published[:, self._network.rows[edge]].tolist())

    def _opinion(self, masses: Masses) -> Opinion:
        return Opinion.clamped(*masses, self._base_rate)


def _without(subgraph: Subgraph, edge: int) -> Masses:
    def opinion(other: int) -> Masses:
        return (0.0, 0.0, 1.0) if other == edge else subgraph.role[other]

    return subgraph.value(subgraph.arithmetic()._replace(opinion=opinion))[0]
