"""Showing the work: the evaluation of one person is run again, this time keeping a record."""

from collections import deque
from collections.abc import Hashable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from foafrec.logic import Opinion
from foafrec.logic.calculi import Masses
from foafrec.model.derivations import (
    Chain,
    Derivation,
    Explanation,
    Fusion,
    Lowering,
    Ranked,
    Said,
    SetAside,
    Voice,
)
from foafrec.ranking.cutset import Algebra
from foafrec.ranking.graphs import Table
from foafrec.ranking.hearing import Hearing, hear
from foafrec.ranking.network import Network, Statements
from foafrec.ranking.passages import Passages
from foafrec.ranking.paths import NEVER
from foafrec.ranking.results import Results

_TRIAL_LINKS = 3000
"""How many links may be evaluated again in search of the decisive recommender."""


_DISTRUSTED = "they are distrusted"
_GIVING_WAY = "a faint voice shares these chains"
_CAPPED = "an estimate may not exceed the belief in the one person whom all its chains pass"


class _Open(NamedTuple):
    """A chain that may still grow at its beginning."""

    masses: Masses
    parts: deque[Derivation]


class Explainer:
    def __init__(self, table: Table, results: Results, base_rate: float) -> None:
        self._table, self._results, self._base_rate = table, results, base_rate
        self._network, self._nodes = results.network, table.nodes
        self._discount = results.network.calculus.discount
        self._lowerings: list[Lowering] = []

    def explain(self, person: int, result: Ranked | None) -> Explanation:
        network, results = self._network, self._results
        if result is None:
            return Explanation(None, set_aside=self._set_aside(person, []))
        hearing = results.behind_result(person)
        if not (edges := hearing.edges()):
            return Explanation(result, set_aside=self._set_aside(person, []))

        scale = self._scale(person, hearing, result.estimated)
        record = hearing.value(self._recorder(network.opinions))
        if not result.estimated:
            record = self._behind(hearing.gateway, record)
        elif scale < 1:
            record = self._chain(self._lowering(network.viewer, scale, -1, _CAPPED), record)

        worths = {
            edge: self._opinion(self._discount(scale, worth)) for edge, worth in hearing.worths().items()
        }
        edges.sort(key=lambda edge: (worths[edge].uncertainty, edge))
        decisive, without = self._decisive(hearing, edges, result)
        return Explanation(
            result,
            self._closed(record),
            tuple(Voice(self._author(e), self._published(e, network.opinions), worths[e]) for e in edges),
            self._set_aside(person, edges),
            self._author(decisive),
            without,
            tuple(sorted(self._lowerings, key=lambda lowering: lowering.opinion.belief)),
        )

    def _scale(self, person: int, hearing: Hearing, estimated: bool) -> float:
        """The discount that turns what was heard into the viewer's result."""
        if estimated:
            return self._results.cap(person, hearing.opinion[0] + hearing.opinion[1])
        return self._results.standing(hearing.gateway)

    def _behind(self, gateway: int, record: _Open) -> _Open:
        """Put the way to `gateway` in front of `record`."""
        network, results = self._network, self._results
        while gateway != network.viewer:
            role, edge = results.role(gateway), network.start_of[gateway]
            if network.start_of[gateway + 1] == edge + 1:
                trust = self._said(edge, role)
            else:
                trust = results.hearing(gateway, role).value(self._recorder(role))
            record, gateway = self._chain(trust, record), results.gateway_of[gateway]
        return record

    def _decisive(self, hearing: Hearing, edges: list[int], result: Ranked) -> tuple[int, Opinion]:
        """The edge whose loss moves the result most. Of very many, only the likeliest are tried."""
        network, chains, said = self._network, hearing.cutsets[0].chains, self._network.opinions
        trials = max(1, _TRIAL_LINKS // (2 * (len(edges) + len(hearing.cutsets[0].go_betweens))))
        by_share = sorted(
            edges, key=lambda edge: chains.share_of[network.source_of[edge]] + said.cost_of[edge]
        )
        against = [edge for edge in edges if said.disbelief[edge] > said.belief[edge]]
        outcomes = {
            edge: self._opinion(self._without(edge, hearing, result.estimated))
            for edge in dict.fromkeys([*edges[:trials], *by_share[:trials], *against[: 1 + trials // 2]])
        }
        expectation = result.opinion.expectation
        decisive = max(outcomes, key=lambda edge: round(abs(outcomes[edge].expectation - expectation), 12))
        return decisive, outcomes[decisive]

    def _without(self, edge: int, hearing: Hearing, estimated: bool) -> Masses:
        network, results, person = self._network, self._results, self._network.target_of[edge]
        rest = np.setdiff1d(network.edges_into(np.array([person])), edge)
        rest = rest[network.says_something[rest]]
        if estimated:
            trial = results.estimates.hearing(person, without=edge)
        elif not len(rest) or network.gateways_to(rest)[person] == hearing.gateway:
            trial = hear(hearing.cutsets[0].chains, hearing.gateway, person, network.opinions, without=edge)
        else:  # The person has a new gateway, whose standing may no longer draw on them.
            network = Network(self._table.without(network.rows[edge]), network.viewer, network.calculus)
            return Results(network, self._table.ranked, self._base_rate).full(person, network.opinions)[:3]
        return self._discount(self._scale(person, trial, estimated), trial.opinion)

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
        if network.gateways.contains(person, author):
            return "its author is reached only through the person it is about"
        if b + d == 0:
            return "it is neither for nor against"
        if self._results.estimated[person]:
            return "the estimate leaves it out"
        return "its author's voice is too faint to count"

    def _recorder(self, role: Statements) -> Algebra[_Open, _Open]:
        return Algebra(
            lambda edge: self._said(edge, role),
            lambda edge: self._said(edge, self._network.referrals),
            lambda edge: self._said(edge, self._network.referrals),
            lambda record: record,
            self._lowering,
            self._passage,
            self._chain,
            self._chain,
            self._fuse,
        )

    def _said(self, edge: int, role: Statements) -> _Open:
        subject = self._nodes[self._network.target_of[edge]]
        used = Opinion.clamped(*role[edge], self._published(edge, role).base_rate)
        return _Open(role[edge], deque([Said(self._author(edge), subject, used)]))

    def _lowering(self, member: int, factor: float, objection: int, reason: str = _GIVING_WAY) -> _Open:
        masses, node = (factor, 0.0, 1 - factor), self._nodes[member]
        critic = self._author(objection) if objection >= 0 else None
        if factor == 1 and critic is not None:  # to some calculi, a weak objection makes no difference
            return _Open(masses, deque())
        self._lowerings.append(
            Lowering(node, node, self._opinion(masses), reason if critic is None else _DISTRUSTED, critic)
        )
        return _Open(masses, deque(self._lowerings[-1:]))

    def _passage(self, passages: Passages, stop: int) -> _Open:
        parts = []
        for member, link, factor, objection in passages.steps(stop):
            if objection >= 0:
                parts.append(self._lowering(member, factor, objection))
            parts.append(self._said(link, self._network.referrals))
        return reduce(lambda rest, part: self._chain(part, rest), parts)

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

    def _published(self, edge: int, role: Statements) -> Opinion:
        published = self._table.opinions if role is self._network.opinions else self._table.referrals
        return Opinion.clamped(*published[:, self._network.rows[edge]].tolist())

    def _opinion(self, masses: Masses) -> Opinion:
        return Opinion.clamped(*masses, self._base_rate)
