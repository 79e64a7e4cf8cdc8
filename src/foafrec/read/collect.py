"""Taking triples from a parser as they come, so that a limit stops it early."""

from collections.abc import Iterable

from pyoxigraph import BlankNode, NamedNode, Quad
from pyoxigraph import Literal as ParsedLiteral

from foafrec.model.triples import Literal, Triple
from foafrec.read.limits import blows_up, most_text, too_many
from foafrec.settings import Settings

_STRING = "http://www.w3.org/2001/XMLSchema#string"
_WIDEST_CHARACTER = 4


class Collector:
    """The triples of one document, from however many parsers."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.triples: list[Triple] = []
        self._room = most_text(settings)

    def add(self, subject: str, predicate: str, value: str, language: str = "", datatype: str = "") -> None:
        """`value` is a literal's text if it has a language or a datatype, and otherwise a node."""
        whole = f"{subject}{predicate}{value}{language}{datatype}"
        self._room -= len(whole) if whole.isascii() else _WIDEST_CHARACTER * len(whole)
        if self._room < 0:
            raise blows_up("abbreviations")
        if len(self.triples) >= self.settings.max_triples:
            raise too_many(self.settings)
        if "\0" in whole:  # which SQLite takes for the end of the text
            self.add(
                *(part.replace("\0", "\ufffd") for part in (subject, predicate, value, language, datatype))
            )
        elif language or datatype:
            literal = Literal(value, language.lower(), "" if language or datatype == _STRING else datatype)
            self.triples.append((subject, predicate, literal))
        else:
            self.triples.append((subject, predicate, value))

    def add_quads(self, quads: Iterable[Quad]) -> None:
        """Named graphs are merged. RDF 1.2 triple terms, which nothing here reads, are left out."""
        add = self.add
        for quad in quads:
            node, value = quad.subject, quad.object
            subject = node.value if type(node) is NamedNode else str(node)
            if type(value) is NamedNode:
                add(subject, quad.predicate.value, value.value)
            elif type(value) is ParsedLiteral:
                language = value.language
                datatype = value.datatype.value if language is None else _STRING
                add(subject, quad.predicate.value, value.value, language or "", datatype)
            elif type(value) is BlankNode:
                add(subject, quad.predicate.value, str(value))
