"""The viewer's opinion of everyone in a graph."""

from collections.abc import Hashable
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from foafrec.errors import InvalidValue
from foafrec.logic.calculi import calculus_named, contradiction
from foafrec.logic.opinion import ORDER_DECIMALS, Opinion
from foafrec.memory import collector_paused
from foafrec.model.derivations import Explanation, Ranked
from foafrec.ranking.arrays import Floats, Ints
from foafrec.ranking.explaining import Explainer
from foafrec.ranking.graphs import read_graph
from foafrec.ranking.network import Network
from foafrec.ranking.results import Results

if TYPE_CHECKING:
    from networkx import DiGraph


def rank_experts(
    graph: "DiGraph[Any]", viewer: Hashable, *, method: str = "subjective", base_rate: float = 0.5
) -> list[Ranked]:
    """Everyone of whom `viewer` can derive an opinion, the best first. See `Evaluation` for the graph."""
    return Evaluation(graph, viewer, method=method, base_rate=base_rate).ranking()


class Evaluation:
    """What `viewer` should think of the nodes of `graph`, which is read once and not kept.

    Each edge has an `opinion`. It may have a `referral`, which takes the opinion's place wherever the edge
    passes on voice; the opinion may then be None. A node with `ranked=False` takes part, but is not ranked.
    """

    @collector_paused()
    def __init__(
        self, graph: "DiGraph[Any]", viewer: Hashable, *, method: str = "subjective", base_rate: float = 0.5
    ) -> None:
        self._calculus = calculus_named(method)
        if not 0 <= base_rate <= 1:
            raise InvalidValue(f"The base rate must be from 0 to 1, not {base_rate}.")
        self._base_rate = float(base_rate)
        self._table = read_graph(graph, viewer)
        network = Network(self._table, self._table.numbers[viewer], self._calculus)
        self._results = Results(network, self._table.ranked, self._base_rate)

    @collector_paused()
    def ranking(self, top: int | None = None) -> list[Ranked]:
        """By expectation, then by lower uncertainty, then by identifier."""
        if top is not None and top < 0:
            raise InvalidValue(f"The number of people to list must be 0 or more, not {top}.")
        people, table = self._results.table()
        table = table.clip(0, 1)
        belief, _, uncertainty = table[:3]
        expectation = belief + self._base_rate * uncertainty
        order = np.lexsort((uncertainty.round(ORDER_DECIMALS), -expectation.round(ORDER_DECIMALS)))[:top]
        return self._ranked(people[order], table[:, order])

    def result(self, node: Hashable) -> Ranked | None:
        """None for the viewer, and for a node of which no opinion reaches the viewer."""
        person = self._table.numbers.get(node)
        if person is None or not self._results.judged[person]:
            return None
        return self._ranked(np.array([person]), np.array([self._results[person]]).T.clip(0, 1))[0]

    def explain(self, node: Hashable) -> Explanation:
        """How the result came about, and which opinions did not count."""
        if node not in self._table.numbers:
            return Explanation(None)
        explainer = Explainer(self._table, self._results, self._base_rate)
        return explainer.explain(self._table.numbers[node], self.result(node))

    def _ranked(self, people: Ints, table: Floats) -> list[Ranked]:
        b, d, u, most_b, most_d = table + 0.0  # no negative zero
        conflict = self._calculus.fails_on_total_conflict & (u == 1) & (most_b > 0) & (most_d > 0)
        suspects = people[conflict].tolist()
        conflict[conflict] = [self._results.behind_result(person).has_total_conflict() for person in suspects]
        excess = contradiction(most_b, most_d)
        opinions = zip(b.tolist(), d.tolist(), u.tolist(), repeat(self._base_rate))
        rows = zip(
            map(self._table.nodes.__getitem__, people.tolist()),
            map(partial(tuple.__new__, Opinion), opinions),
            np.where(excess > 10**-ORDER_DECIMALS, excess, 0.0).tolist(),
            self._results.estimated[people].tolist(),
            conflict.tolist(),
            strict=True,
        )
        return list(map(partial(tuple.__new__, Ranked), rows))
