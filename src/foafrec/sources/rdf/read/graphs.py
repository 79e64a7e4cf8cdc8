"""Triples as rdflib objects, for SPARQL and for writing."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import quote

from foafrec.model.triples import Literal, Triple

if TYPE_CHECKING:
    import rdflib

_NOT_IN_AN_IRI = re.compile(r'[\s\x00-\x20<>"{}|\\^`\x7f-\x9f]')
_ABSOLUTE = re.compile(r"_:|[a-zA-Z][a-zA-Z0-9+.-]*:")
_LANGUAGE = re.compile(r"[a-z]+(?:-[a-z0-9]+)*")


def to_rdflib(triples: Iterable[Triple]) -> "rdflib.Graph":
    """One document's graph. Its blank nodes are fresh, so graphs can be merged without mixing them up.

    It is fit to write out: a space in an IRI is escaped, and what cannot be mended so is left out.
    """
    import rdflib

    nodes: dict[str, rdflib.BNode | rdflib.URIRef] = {}

    def iri(text: str) -> rdflib.URIRef:
        return rdflib.URIRef(_NOT_IN_AN_IRI.sub(lambda found: quote(found[0]), text))

    def term(value: str | Literal) -> rdflib.term.Identifier:
        if isinstance(value, Literal):
            language = value.language if _LANGUAGE.fullmatch(value.language) else None
            return rdflib.Literal(value.text, language, iri(value.datatype) or None, normalize=False)
        if value not in nodes:
            nodes[value] = rdflib.BNode() if value.startswith("_:") else iri(value)
        return nodes[value]

    graph = rdflib.Graph()
    for subject, predicate, value in triples:
        last = (value.datatype or predicate) if isinstance(value, Literal) else value
        if all(map(_ABSOLUTE.match, (subject, predicate, last))) and not predicate.startswith("_:"):
            graph.add((term(subject), term(predicate), term(value)))
    return graph
