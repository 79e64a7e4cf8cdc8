"""The verified documents as RDF, one named graph each."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import pyoxigraph as ox

from foafrec.ask.people import counted_copies
from foafrec.errors import Refused, Unreadable
from foafrec.exchange.engine import Node, Statement
from foafrec.model.triples import Literal, Triple
from foafrec.sources.rdf.read import parse
from foafrec.sources.rdf.read.collect import STRING
from foafrec.store import Store
from foafrec.store.copies import bodies, in_url_order

if TYPE_CHECKING:
    import rdflib


def dataset(store: Store, viewer: str | None = None) -> "rdflib.Dataset":
    """Each verified document as a graph named by its URL. The default graph is their union."""
    import rdflib

    found = rdflib.Dataset(default_union=True)
    with store.transaction(write=False):
        for url, triples in verified(store, viewer):
            graph = found.graph(rdflib.URIRef(url))
            graph += to_rdflib(triples)
    return found


def to_rdflib(triples: Iterable[Triple]) -> "rdflib.Graph":
    """One document's graph. Its blank nodes are fresh, so graphs can be merged without mixing them up."""
    import rdflib

    def term(found: Any) -> rdflib.term.Identifier:
        if isinstance(found, ox.Literal):
            datatype = None if found.language or found.datatype.value == STRING else found.datatype.value
            return rdflib.Literal(found.value, found.language, datatype, normalize=False)
        return rdflib.BNode(found.value) if isinstance(found, ox.BlankNode) else rdflib.URIRef(found.value)

    graph = rdflib.Graph()
    for subject, predicate, value in as_statements(triples, Nodes(str(rdflib.BNode()))):
        graph.add((term(subject), term(predicate), term(value)))
    return graph


def verified(store: Store, viewer: str | None) -> Iterator[tuple[str, list[Triple]]]:
    """The URL and triples of each copy that counts, one at a time, in the order of their URLs."""
    for copy in in_url_order(store, counted_copies(store, viewer)):
        yield read_copy(store, copy)


def read_copy(store: Store, copy: int) -> tuple[str, list[Triple]]:
    """A signed document's URL and triples."""
    [(url, media_type, body)] = bodies(store, [copy])
    try:
        return url, parse(body, url, media_type, store.settings).triples
    except (Refused, Unreadable) as error:
        raise type(error)(
            f"{url} was read when it was crawled, but cannot be now: {error} "
            "Give this command the limits that the crawl had."
        ) from None


class Nodes(dict[str, Node]):
    """One document's nodes. Blank ones are numbered as they are met, after a prefix that no other has."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix

    def __missing__(self, text: str) -> Node:
        self[text] = (
            ox.BlankNode(f"{self._prefix}_{len(self)}") if text.startswith("_:") else named_node(text)
        )
        return self[text]


def as_statements(triples: Iterable[Triple], nodes: Nodes) -> Iterator[Statement]:
    """Well-formed statements from triples that were read leniently."""
    for subject, predicate, value in triples:
        try:
            term = _literal(value) if isinstance(value, Literal) else nodes[value]
            yield nodes[subject], named_node(predicate), term
        except ValueError:  # an IRI that no escaping repairs
            continue


@lru_cache(maxsize=4096)
def named_node(text: str) -> ox.NamedNode:
    with suppress(ValueError):
        return ox.NamedNode(text)
    with suppress(ValueError):
        return ox.NamedNode(quote(text, safe="%/:?#@!$&'()*+,;="))
    return ox.NamedNode(quote(text, safe="/:?@!$&'()*+,;="))


def _literal(value: Literal) -> ox.Literal:
    if value.datatype:
        return ox.Literal(value.text, datatype=named_node(value.datatype))
    try:
        return ox.Literal(value.text, language=value.language or None)
    except ValueError:
        return ox.Literal(value.text)
