"""Reading a networkx graph into arrays that do not depend on the order in which it was built."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import chain, compress, count, islice, repeat
from operator import contains, itemgetter, methodcaller
from struct import pack
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from foafrec.errors import InvalidValue
from foafrec.logic import VACUOUS, Opinion
from foafrec.ranking.arrays import Flags, Floats, Ints, run_starts, sorting

if TYPE_CHECKING:
    from networkx import DiGraph

_BATCH = 1024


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


def read_graph(graph: "DiGraph[Any]") -> Table:
    _check_kind(graph)
    given = list(graph)
    order, number = _in_order(given), np.empty(len(given), np.int64)
    number[order] = np.arange(len(given))
    nodes, numbers = list(map(given.__getitem__, order)), dict(zip(given, number.tolist(), strict=True))
    ranked = np.ones(len(nodes), bool)
    described = filter(itemgetter(1), graph.nodes(data=True))
    ranked[[numbers[node] for node, data in described if not data.get("ranked", True)]] = False

    rows = [row for _, row in graph.adjacency()]
    source = number.repeat(list(map(len, rows)))
    target = _numbered(chain.from_iterable(rows), numbers, number)
    try:
        opinions, referrals, silent = _read_edges(chain.from_iterable(map(methodcaller("values"), rows)))
    except TypeError:
        _refuse_faulty_edge(graph)
        raise

    edges = sorting(target * len(nodes) + source)
    states = np.ones(len(edges), bool)
    states[silent] = False
    said = passed = opinions.take(edges, axis=0).T
    if referrals:
        opinions[list(referrals)] = list(referrals.values())
        passed = opinions.take(edges, axis=0).T
    return Table(nodes, numbers, ranked, source[edges], target[edges], said, passed, states[edges])


def _numbered(nodes: Iterator[Hashable], numbers: dict[Hashable, int], number: Ints) -> Ints:
    """A node's hash identifies it, unless two collide, and is found twice as fast as its place in a dict."""
    hashes = np.fromiter(map(hash, numbers), np.int64, len(numbers))
    order = np.argsort(hashes)
    if len(run_starts(hashes[order])) < len(numbers):
        return np.fromiter(map(numbers.__getitem__, nodes), np.int64)
    wanted = np.fromiter(map(hash, nodes), np.int64)
    ascending = np.argsort(wanted)  # which more than pays for itself in the search
    wanted[ascending] = number[order][np.searchsorted(hashes[order], wanted[ascending])]
    return wanted


def _read_edges(edges: Iterator[dict[str, Any]]) -> tuple[Floats, dict[int, Opinion], list[int]]:
    """Each edge's opinion, the few referrals, and which edges have only a referral."""
    packed, referrals, silent = bytearray(), {}, []
    # A batch stays in the processor's cache through its several passes, which halves the time.
    for start, batch in zip(count(0, _BATCH), iter(lambda: list(islice(edges, _BATCH)), [])):
        opinions: list[Any] = list(map(dict.get, batch, repeat("opinion")))
        for i in compress(count(), map(contains, batch, repeat("referral"))):
            if (referral := batch[i]["referral"]) is not None:
                referrals[start + i] = referral
                if opinions[i] is None:
                    opinions[i] = VACUOUS
                    silent.append(start + i)
        _check_types(opinions)
        packed += pack(f"{4 * len(batch)}d", *chain.from_iterable(opinions))
    _check_types(referrals.values())
    return np.frombuffer(packed).reshape(-1, 4), referrals, silent


def _check_types(opinions: Iterable[object]) -> None:
    if not all(issubclass(kind, Opinion) for kind in set(map(type, opinions))):
        raise TypeError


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


def _in_order(nodes: list[Any]) -> list[int]:
    """The places of the nodes, by identifier."""
    keys = nodes if set(map(type, nodes)) in ({str}, {int}) else list(map(_identifier, nodes))
    return sorted(range(len(nodes)), key=keys.__getitem__)


def _identifier(node: object) -> tuple[str, Any]:
    """A key that orders nodes of any mixture of types, whatever the hash seed."""
    if isinstance(node, int | float):
        return "", node
    if isinstance(node, tuple):
        return "(", [_identifier(part) for part in node]
    if isinstance(node, frozenset):
        return "{", sorted(map(_identifier, node))
    return type(node).__qualname__, str(node) if isinstance(node, str) else repr(node)
