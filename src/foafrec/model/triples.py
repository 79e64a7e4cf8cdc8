"""RDF as plain strings, which is all that the extractors need."""

from typing import NamedTuple


class Literal(NamedTuple):
    text: str
    language: str = ""
    datatype: str = ""


Triple = tuple[str, str, str | Literal]
"""A node is its absolute IRI, or `_:label` if it is blank."""


class Parsed(NamedTuple):
    """What a file holds."""

    triples: list[Triple]
    pointers: tuple[str, ...] = ()
    """The RDF documents that an HTML page names as its own, with `<link rel="meta">` or `rel="alternate"`."""
