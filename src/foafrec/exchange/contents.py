"""Which graphs a query sees: the documents that count, and the imports."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain

from foafrec.ask.people import counted_copies
from foafrec.exchange.cache import Validity
from foafrec.exchange.documents import Nodes, as_statements, named_node, read_copy
from foafrec.exchange.engine import Graph, GraphContents
from foafrec.exchange.imports import import_graphs
from foafrec.exchange.joins import person_nodes
from foafrec.exchange.sparql import RANK, RESULT
from foafrec.model.triples import Triple
from foafrec.store import Store
from foafrec.store.facts import validity_period
from foafrec.store.versions import CopyVersion, copy_versions


def queried_graphs(
    store: Store, viewer: str | None, needed: Collection[str], held: Mapping[str, str]
) -> tuple[list[Graph], Validity]:
    """An import is left out unless its kind is `needed`, or that version of it is `held` already."""
    period = validity_period(store, time.time())
    by_name = defaultdict(list)  # two keys may each have a copy at one URL
    for copy in copy_versions(store, counted_copies(store, viewer)):
        by_name[named_node(copy.url).value].append(copy)
    graphs, lacking = [_document_graph(store, name, copies) for name, copies in by_name.items()], []
    for kind, graph in import_graphs(store):
        if kind in needed or held.get(graph.name) == graph.version:
            graphs.append(graph)
        else:
            lacking.append(kind)
    return graphs, Validity(*period, lacking)


def _document_graph(store: Store, name: str, copies: Sequence[CopyVersion]) -> Graph:
    version, size = " ".join([f"{x.id}-{x.digest}" for x in copies]), sum([x.size for x in copies])
    return Graph(name, version, size, in_default=True, read=partial(_read, store, copies))


def _read(store: Store, copies: Iterable[CopyVersion]) -> GraphContents:
    statements, people = [], []
    for copy in copies:
        (url, triples), nodes = read_copy(store, copy.id), Nodes(f"d{copy.id}")
        statements.append(as_statements([x for x in triples if not _claims_rank(x)], nodes))
        people.append(person_nodes(url, triples, copy.key, nodes))
    return GraphContents(chain(*statements), chain(*people))


def _claims_rank(triple: Triple) -> bool:
    """No document may award itself a place in the ranking."""
    return triple[0].startswith(RANK) or triple[1].startswith(RANK) or triple[2] == RESULT
