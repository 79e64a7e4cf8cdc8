"""Showing the work: the evaluation of one person is run again, this time keeping a record."""

from collections import deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from foafrec.evaluate.ranking.cutset import Algebra, Lowered
from foafrec.evaluate.ranking.graphs import Table
from foafrec.evaluate.ranking.hearing import Hearing, hear
from foafrec.evaluate.ranking.network import Statements
from foafrec.evaluate.ranking.paths import NEVER
from foafrec.evaluate.ranking.results import Results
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

_TRIAL_LINKS = 3000
"""How many links may be evaluated again in search of the decisive recommender."""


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
        hearing = (
            results.estimates.hearing(person)
            if result.estimated
            else results.hearing(person, network.opinions)
        )
        if not (edges := hearing.edges()):
            return Explanation(result, set_aside=self._set_aside(person, []))

        scale = self._scale(person, hearing, result.estimated)
        record = hearing.value(self._recorder(network.opinions))
        if not result.estimated:
            record = self._behind(hearing.gateway, record)
        elif scale < 1:
            cap = Lowered(
                scale,
                reason="an estimate may not exceed the belief in the one person whom all its chains pass",
            )
            record = self._chain(self._lowering(network.viewer, cap), record)

        worths = {edge: self._opinion(self._discount(scale, worth)) for edge, worth in hearing.worths()}
        edges.sort(key=lambda edge: (worths[edge].uncertainty, edge))
        decisive, without = self._decisive(person, hearing, edges, result)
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
            record, gateway = self._chain(trust, record), results.gateway(gateway, role)
        return record

    def _decisive(
        self, person: int, hearing: Hearing, edges: list[int], result: Ranked
    ) -> tuple[int, Opinion]:
        """The edge whose loss moves the result most. Of very many, the weightiest and least crowded are tried."""
        network, chains = self._network, hearing.cutsets[0].chains
        trials = max(1, _TRIAL_LINKS // (2 * (len(edges) + len(hearing.cutsets[0].go_betweens))))
        by_share = sorted(
            edges, key=lambda edge: chains.share_of[network.source_of[edge]] + network.opinions.cost[edge]
        )
        against = [edge for edge in edges if network.opinions.disbelief[edge] > network.opinions.belief[edge]]
        outcomes = {}
        for edge in dict.fromkeys([*edges[:trials], *by_share[:trials], *against[: 1 + trials // 2]]):
            if result.estimated:
                trial = self._results.estimates.hearing(person, without=edge)
            else:
                rest = np.array(sorted(set(edges) - {edge}), np.int64)
                trial = hear(
                    chains, int(network.gateways_to(rest)[person]), person, network.opinions, without=edge
                )
            outcomes[edge] = self._opinion(
                self._discount(self._scale(person, trial, result.estimated), trial.opinion)
            )
        shifts = {
            edge: abs(without.expectation - result.opinion.expectation) for edge, without in outcomes.items()
        }
        decisive = max(outcomes, key=lambda edge: round(shifts[edge], 12))
        return decisive, outcomes[decisive]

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

    def _recorder(self, role: Statements) -> Algebra[_Open]:
        return Algebra(
            lambda edge: self._said(edge, role),
            lambda edge: self._said(edge, self._network.referrals),
            self._lowering,
            self._chain,
            self._fuse,
        )

    def _said(self, edge: int, role: Statements) -> _Open:
        subject = self._nodes[self._network.target_of[edge]]
        used = Opinion.clamped(*role[edge], self._published(edge, role).base_rate)
        return _Open(role[edge], deque([Said(self._author(edge), subject, used)]))

    def _lowering(self, member: int, lowered: Lowered) -> _Open:
        masses, node = (lowered.factor, 0.0, 1 - lowered.factor), self._nodes[member]
        critic = self._author(lowered.objection) if lowered.objection >= 0 else None
        self._lowerings.append(Lowering(node, node, self._opinion(masses), lowered.reason, critic))
        return _Open(masses, deque(self._lowerings[-1:]))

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
        return self._nodes[self._network.source_of[edge]]

    def _published(self, edge: int, role: Statements) -> Opinion:
        published = self._table.opinions if role is self._network.opinions else self._table.referrals
        return Opinion.clamped(*published[:, self._network.rows[edge]].tolist())

    def _opinion(self, masses: Masses) -> Opinion:
        return Opinion.clamped(*masses, self._base_rate)
