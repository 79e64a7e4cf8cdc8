"""CSV and RDF in which other people's text stays text."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence

import pyoxigraph as ox

from foafrec.exchange.engine import Statement
from foafrec.exchange.sparql import PREFIXES
from foafrec.model.text import tidy

# Where a spreadsheet may start a formula. In many countries it splits cells at semicolons.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*+[-=+@＝＋－＠])')
_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")
_ESCAPE = "\\u{:04X}"
_OBEYED = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    return tidy(text, sys.maxsize // 4)


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    out = io.StringIO()
    cells = ((one_line(str(cell)) for cell in row) for row in rows)
    csv.writer(out).writerows(
        [x if _NUMBER.fullmatch(x) else _FORMULA.sub(r"\1'", x) for x in row] for row in cells
    )
    return out.getvalue()


def as_rdf(statements: Iterable[ox.Triple], syntax: ox.RdfFormat) -> str:
    prefixes = {name: PREFIXES[name] for name in ("rank", "foaf", "wot", "rdfs", "xsd")}
    text = (ox.serialize(statements, format=syntax, prefixes=prefixes) or b"").decode()
    return _inert(text, "&#x{:X};" if syntax == ox.RdfFormat.RDF_XML else _ESCAPE)


def as_nquads(statements: Iterable[Statement], graph: ox.NamedNode) -> str:
    """Joining the terms takes a third of the time of making quads and serialising those."""
    end = f" {graph} .\n"
    return _inert("".join([f"{a!s} {b!s} {c!s}{end}" for a, b, c in statements]), _ESCAPE)


def _inert(text: str, escape: str) -> str:
    """With whatever a terminal would obey escaped."""
    return (
        text
        if text.isascii() and "\x7f" not in text
        else _OBEYED.sub(lambda found: escape.format(ord(found[0])), text)
    )
