"""The viewer's opinion of everyone in a graph."""

from collections.abc import Hashable
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from foafrec.errors import InvalidValue, NotFound
from foafrec.logic.calculi import calculus_named, contradiction
from foafrec.logic.opinion import ORDER_DECIMALS, Opinion
from foafrec.model.derivations import Explanation, Ranked
from foafrec.ranking.arrays import Ints
from foafrec.ranking.distrust import Distrust
from foafrec.ranking.explaining import Explainer
from foafrec.ranking.graphs import Table, read_graph
from foafrec.ranking.network import Network
from foafrec.ranking.queries import Queries
from foafrec.ranking.results import Results, shortlist

if TYPE_CHECKING:
    from networkx import DiGraph


def rank_experts(
    graph: "DiGraph[Any] | Table", viewer: Hashable, *, method: str = "subjective", base_rate: float = 0.5
) -> list[Ranked]:
    """Everyone of whom `viewer` can derive an opinion, the best first. See `Evaluation` for the graph."""
    return Evaluation(graph, viewer, method=method, base_rate=base_rate).ranking()


class Evaluation:
    """What `viewer` should think of the nodes of `graph`, which is read once and not kept.

    Each edge has an `opinion`. It may have a `referral`, which takes the opinion's place wherever the edge
    passes on voice; the opinion may then be None. A node with `ranked=False` takes part, but is not ranked.
    """

    def __init__(
        self,
        graph: "DiGraph[Any] | Table",
        viewer: Hashable,
        *,
        method: str = "subjective",
        base_rate: float = 0.5,
    ) -> None:
        self._calculus = calculus_named(method)
        if not 0 <= base_rate <= 1:
            raise InvalidValue(f"The base rate must be from 0 to 1, not {base_rate}.")
        self._base_rate = float(base_rate)
        self._table = graph if isinstance(graph, Table) else read_graph(graph)
        if not isinstance(viewer, Hashable) or viewer not in self._table.numbers:
            raise NotFound(f"The viewer {viewer!r} is not in the graph. Give one of its nodes.")
        self._network = network = Network(self._table, self._table.numbers[viewer], self._calculus)
        self._judged = np.zeros(network.size, bool)  # those of whom an opinion reaches the viewer
        self._judged[network.target[network.opinions.made]] = True
        listed = self._judged & self._table.ranked
        self._listed, self._shortlisted = np.flatnonzero(listed), shortlist(network, listed)
        self._distrust = Distrust(network)

    def _evaluate(self, queries: Queries) -> Results:
        return Results(self._network, self._distrust, queries, self._shortlisted)

    @cached_property
    def _results(self) -> Results:
        """Those of the listed people, in their order."""
        return self._evaluate(Queries.of(self._listed, self._shortlisted[self._listed]))

    def ranking(self, top: int | None = None) -> list[Ranked]:
        """By expectation, then by lower uncertainty, then by identifier."""
        if top is not None and top < 0:
            raise InvalidValue(f"The number of people to list must be 0 or more, not {top}.")
        belief, _, uncertainty = self._results.table[:3, : len(self._listed)].clip(0, 1)
        expectation = belief + self._base_rate * uncertainty
        order = np.lexsort((uncertainty.round(ORDER_DECIMALS), -expectation.round(ORDER_DECIMALS)))[:top]
        return self._ranked(self._results, order, self._listed[order])

    def result(self, node: Hashable) -> Ranked | None:
        """None for the viewer, and for a node of which no opinion reaches the viewer."""
        person = self._table.numbers.get(node)
        if person is None or not self._judged[person]:
            return None
        results, query = self._query(person)
        return self._ranked(results, np.array([query]), np.array([person]))[0]

    def explain(self, node: Hashable) -> Explanation:
        """How the result came about, and which opinions did not count."""
        person = self._table.numbers.get(node)
        if person is None:
            return Explanation(None)
        explainer = Explainer(self._table, self._network, self._evaluate, self._base_rate)
        if not self._judged[person]:
            return explainer.why_none(person)
        results, query = self._query(person)
        [result] = self._ranked(results, np.array([query]), np.array([person]))
        return explainer.explain(result, results.subgraph(query), exact=results.has_subgraph[query])

    def _query(self, person: int) -> tuple[Results, int]:
        """A node that is not ranked is evaluated by itself, and exactly."""
        if self._table.ranked[person]:
            return self._results, int(np.searchsorted(self._listed, person))
        return self._evaluate(Queries.of(np.array([person]), np.array([True]))), 0

    def _ranked(self, results: Results, queries: Ints, people: Ints) -> list[Ranked]:
        b, d, u, most_b, most_d = results.table[:, queries].clip(0, 1) + 0.0  # no negative zero
        conflict = self._calculus.fails_on_total_conflict & (u == 1) & (most_b > 0) & (most_d > 0)
        suspects = queries[conflict].tolist()
        conflict[conflict] = [results.subgraph(query).has_total_conflict() for query in suspects]
        excess = contradiction(most_b, most_d)
        opinions = zip(b.tolist(), d.tolist(), u.tolist(), repeat(self._base_rate))
        rows = zip(
            map(self._table.nodes.__getitem__, people.tolist()),
            map(tuple.__new__, repeat(Opinion), opinions),
            np.where(excess > 10**-ORDER_DECIMALS, excess, 0.0).tolist(),
            results.estimated[queries].tolist(),
            conflict.tolist(),
            strict=True,
        )
        return list(map(tuple.__new__, repeat(Ranked), rows))
