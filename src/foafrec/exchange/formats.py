"""Writing files in which other people's text stays text."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator, Sequence

import networkx as nx
import pyoxigraph as ox

from foafrec.exchange.sparql import PREFIXES
from foafrec.extract.index import tidy

# Where a spreadsheet may start a formula. In many countries it splits cells at semicolons.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*+[-=+@＝＋－＠])')
_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")
_OBEYED = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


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


def as_rdf(statements: Iterable[ox.Quad] | Iterable[ox.Triple], syntax: ox.RdfFormat) -> str:
    """With whatever a terminal would obey escaped."""
    prefixes = {name: PREFIXES[name] for name in ("rank", "foaf", "wot", "rdfs", "xsd")}
    text = (ox.serialize(statements, format=syntax, prefixes=prefixes) or b"").decode()
    escape = "&#x{:X};" if syntax == ox.RdfFormat.RDF_XML else "\\u{:04X}"
    return _OBEYED.sub(lambda found: escape.format(ord(found[0])), text)


def as_graphml(graph: "nx.DiGraph[str]") -> str:
    out = io.BytesIO()
    nx.write_graphml(graph, out, named_key_ids=True)
    return out.getvalue().decode()


def as_dot(graph: "nx.DiGraph[str]") -> Iterator[str]:
    """Belief is a solid line and disbelief a dashed red one. The viewer has a double outline."""
    yield "digraph opinions {\n  rankdir=LR\n  node [shape=box, style=rounded]\n"
    for node, about in graph.nodes(data=True):
        score = f"\\n{about['expectation']:.2f}" if "expectation" in about else ""
        looks = {"viewer": ", peripheries=2", "thing": ", shape=note"}.get(about["kind"], "")
        yield f'  "{_dot(node)}" [label="{_dot(about["name"])}{score}"{looks}]\n'
    for author, person, said in graph.edges(data=True):
        if "belief" not in said:
            looks = "style=dotted"
        elif said["disbelief"] > said["belief"]:
            looks = f'label="−{said["disbelief"]:.2f}", style=dashed, color=red'
        else:
            looks = f'label="{said["belief"]:.2f}"'
        numbers = "".join(f', {name}="{value}"' for name, value in said.items())
        yield f'  "{_dot(author)}" -> "{_dot(person)}" [{looks}{numbers}]\n'
    yield "}\n"


def _dot(text: str) -> str:
    return text.translate(_DOT_ESCAPES)
