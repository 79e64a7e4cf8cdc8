"""Putting graphs into a pyoxigraph store, and taking them out, whether it is on disk or in memory."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import pyoxigraph as ox

from foafrec.model.people import Mention

Node = ox.NamedNode | ox.BlankNode
Statement = tuple[Node, ox.NamedNode, Node | ox.Literal]
PersonNode = tuple[str, Mention | str]
"""A node as N-Triples spells it, and whom it stands for: a description, or the signer's fingerprint."""

_FEW_QUADS = 20_000
_QUADS_AT_ONCE = 300_000  # each takes about 1 KB of memory


class GraphContents(NamedTuple):
    """These must come from one parse, since another may number the blank nodes differently."""

    statements: Iterable[Statement]
    people: Iterable[PersonNode] = ()


class Graph(NamedTuple):
    """A named graph, which is read only if that is needed."""

    name: str
    version: str
    """It changes whenever the statements do."""
    size: int
    """About how many bytes it would take as Turtle."""
    in_default: bool
    """Whether the default graph has its statements too."""
    read: Callable[[], GraphContents]


def add_graphs(
    engine: ox.Store,
    graphs: Iterable[Graph],
    note_people: Callable[[str, Iterable[PersonNode]], object] | None = None,
    *,
    named: bool = True,
    properties: set[str] | None = None,
) -> None:
    """For an engine that serves one query, `named` and `properties` leave out what that cannot match."""

    names = []

    def quads() -> Iterator[ox.Quad]:
        for graph in graphs:
            name = ox.NamedNode(graph.name)
            names.append(name)
            statements, people = graph.read()
            for subject, predicate, value in statements:
                if properties is not None and predicate.value not in properties:
                    continue
                if named:
                    yield ox.Quad(subject, predicate, value, name)
                # The engine's own union of graphs would repeat a triple that two documents state.
                if graph.in_default:
                    yield ox.Quad(subject, predicate, value)
            if note_people:
                note_people(graph.name, people)

    remaining = quads()
    while batch := list(islice(remaining, _FEW_QUADS)):
        if len(batch) < _FEW_QUADS:
            engine.extend(batch)  # which makes fewer files
        else:
            engine.bulk_extend(chain(batch, islice(remaining, _QUADS_AT_ONCE)))
    for name in names if named else ():
        engine.add_graph(name)  # it may be empty


def remove_graphs(engine: ox.Store, names: Iterable[str], staying_in_default: Collection[str]) -> None:
    """The default graph keeps a statement if one of the graphs `staying_in_default` makes it too."""
    for name in map(ox.NamedNode, names):
        for subject, predicate, value, _ in engine.quads_for_pattern(None, None, None, name):
            is_own = isinstance(subject, ox.BlankNode) or isinstance(value, ox.BlankNode)
            makers = (
                () if is_own else (x.graph_name for x in engine.quads_for_pattern(subject, predicate, value))
            )
            if not any(isinstance(x, ox.NamedNode) and x.value in staying_in_default for x in makers):
                engine.remove(ox.Quad(subject, predicate, value))
        engine.remove_graph(name)
