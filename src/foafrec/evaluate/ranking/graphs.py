"""Reading a networkx graph into arrays that do not depend on the order in which it was built."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import chain, compress, count, repeat
from operator import contains, methodcaller
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from foafrec.errors import InvalidValue, NotFound
from foafrec.evaluate.ranking.arrays import Flags, Floats, Ints
from foafrec.logic import VACUOUS, Opinion

if TYPE_CHECKING:
    from networkx import DiGraph


class Table(NamedTuple):
    """A graph with its nodes numbered by identifier, and its edges sorted by target, then source."""

    nodes: list[Hashable]
    numbers: dict[Hashable, int]
    ranked: Flags
    source: Ints
    target: Ints
    opinions: Floats
    """Rows of belief, disbelief, uncertainty and the author's base rate."""
    referrals: Floats
    """The same where an edge passes on voice; the very same array if no edge has a referral."""
    states: Flags
    """Whether the edge has an opinion at all."""


def read_graph(graph: "DiGraph[Any]", viewer: Hashable) -> Table:
    _check_kind(graph)
    if viewer not in graph:
        raise NotFound(f"The viewer {viewer!r} is not in the graph. Give one of its nodes.")
    nodes = _in_order(graph)
    numbers = dict(zip(nodes, count()))
    ranked = np.ones(len(nodes), bool)
    ranked[[numbers[node] for node, data in graph.nodes(data=True) if not data.get("ranked", True)]] = False

    rows = [row for _, row in graph.adjacency()]
    edges = list(chain.from_iterable(map(methodcaller("values"), rows)))
    source = np.fromiter(map(numbers.__getitem__, graph), np.int64).repeat(list(map(len, rows)))
    target = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.int64, len(edges))
    opinions = list(map(dict.get, edges, repeat("opinion")))
    states = np.ones(len(edges), bool)
    referrals = {}
    for edge in compress(count(), map(contains, edges, repeat("referral"))):
        if (referral := edges[edge]["referral"]) is not None:
            referrals[edge] = referral
            if opinions[edge] is None:
                opinions[edge], states[edge] = VACUOUS, False
    if not all(issubclass(kind, Opinion) for kind in set(map(type, chain(opinions, referrals.values())))):
        _refuse_faulty_edge(graph)

    order = np.argsort(target * len(nodes) + source)
    masses = _masses(opinions)
    said = passed = masses.take(order, axis=0).T.copy()
    if referrals:
        masses[list(referrals)] = _masses(list(referrals.values()))
        passed = masses.take(order, axis=0).T.copy()
    return Table(nodes, numbers, ranked, source[order], target[order], said, passed, states[order])


def _masses(opinions: list[Any]) -> Floats:
    return np.fromiter(chain.from_iterable(opinions), float, 4 * len(opinions)).reshape(-1, 4)


def _check_kind(graph: Any) -> None:
    if not hasattr(graph, "is_directed"):
        raise InvalidValue(f"The graph is a {type(graph).__name__}. Give a networkx.DiGraph.")
    if not graph.is_directed():
        raise InvalidValue(
            "The graph is undirected, so its opinions have no author. Give a networkx.DiGraph."
        )
    if graph.is_multigraph():
        raise InvalidValue(
            "The graph is a multigraph, but a person holds one opinion of another. Give a networkx.DiGraph."
        )


def _refuse_faulty_edge(graph: "DiGraph[Any]") -> None:
    for source, target, data in graph.edges(data=True):
        if fault := _fault(data):
            raise InvalidValue(
                f"The edge from {source!r} to {target!r} {fault}. "
                "Give it opinion=Opinion(belief, disbelief, uncertainty)."
            )


def _fault(edge: Mapping[str, object]) -> str | None:
    given = {name: edge[name] for name in ("opinion", "referral") if edge.get(name) is not None}
    for name, value in given.items():
        if not isinstance(value, Opinion):
            return f"has a {type(value).__name__} as its {name}"
    return None if given else "has no opinion"


def _in_order(nodes: Iterable[Any]) -> list[Hashable]:
    kinds = set(map(type, nodes))
    return sorted(nodes) if kinds in ({str}, {int}) else sorted(nodes, key=_identifier)


def _identifier(node: object) -> tuple[str, Any]:
    """A key that orders nodes of any mixture of types, whatever the hash seed."""
    if isinstance(node, int | float):
        return "", node
    if isinstance(node, tuple):
        return "(", [_identifier(part) for part in node]
    if isinstance(node, frozenset):
        return "{", sorted(map(_identifier, node))
    return type(node).__qualname__, str(node) if isinstance(node, str) else repr(node)
