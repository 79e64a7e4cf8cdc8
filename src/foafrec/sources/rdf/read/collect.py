"""Taking triples from a parser as they come, so that a limit stops it early."""

from collections.abc import Iterable, Iterator

import pyoxigraph
from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat
from pyoxigraph import Literal as ParsedLiteral

from foafrec.model.terms import RDF, XSD
from foafrec.model.triples import Literal, Triple
from foafrec.model.urls import document_url
from foafrec.settings import Settings
from foafrec.sources.rdf.read.limits import blows_up, most_text, too_many

Terms = tuple[str, str, str, str, str]
"""Subject, predicate, object, language and datatype. The object is a literal's text if it has a datatype."""

STRING = XSD + "string"

_STRINGS = {STRING, RDF + "langString", RDF + "dirLangString"}
_WIDEST_CHARACTER = 4
_TRIPLE_BYTES = 600


class Collector:
    """The triples of one document, from however many parsers."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.start_again()

    def start_again(self) -> None:
        self.triples: list[Triple] = []
        self._bytes_left = most_text(self.settings)

    @property
    def weight(self) -> int:
        """About the bytes that the triples take in memory, once they are indexed."""
        return most_text(self.settings) - self._bytes_left + _TRIPLE_BYTES * len(self.triples)

    def add(self, terms: Iterable[Terms]) -> None:
        triples, most = self.triples, self.settings.max_triples
        for subject, predicate, value, language, datatype in terms:
            whole = f"{subject}{predicate}{value}{language}{datatype}"
            self._bytes_left -= len(whole) if whole.isascii() else _WIDEST_CHARACTER * len(whole)
            if self._bytes_left < 0:
                raise blows_up("abbreviations")
            if len(triples) >= most:
                raise too_many(self.settings)
            if "\0" in whole:  # which SQLite takes for the end of the text
                subject, predicate, value, language, datatype = (
                    part.replace("\0", "\ufffd") for part in (subject, predicate, value, language, datatype)
                )
            if datatype:
                parts = (value, language.lower(), "" if datatype in _STRINGS else datatype)
                triples.append((subject, predicate, tuple.__new__(Literal, parts)))  # the quickest way
            else:
                triples.append((subject, predicate, value))

    def parse(self, text: bytes, syntax: RdfFormat, url: str, *, lenient: bool = True) -> None:
        """Add what pyoxigraph finds. It raises `SyntaxError`.

        A lenient parser takes IRIs and language tags as they are written, even with a space in them.
        """
        try:
            quads = pyoxigraph.parse(text, syntax, base_iri=document_url(url) or url, lenient=lenient)
        except ValueError as error:
            raise SyntaxError(str(error)) from None
        self.add(_terms(quads))


def _terms(quads: Iterable[Quad]) -> Iterator[Terms]:
    """Named graphs are merged. RDF 1.2 triple terms, which nothing here reads, are left out."""
    for quad in quads:
        node, value = quad.subject, quad.object
        subject = node.value if type(node) is NamedNode else f"_:{node.value}"  # type: ignore[union-attr]
        if type(value) is NamedNode:
            yield subject, quad.predicate.value, value.value, "", ""
        elif type(value) is ParsedLiteral:
            yield subject, quad.predicate.value, value.value, value.language or "", value.datatype.value
        elif type(value) is BlankNode:
            yield subject, quad.predicate.value, f"_:{value.value}", "", ""
