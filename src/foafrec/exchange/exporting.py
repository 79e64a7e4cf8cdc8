"""The opinion graph, the verified data or a ranking, as a file for other programs."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO

import pyoxigraph as ox

from foafrec.ask import Inquiry
from foafrec.ask.results import Experts
from foafrec.errors import InvalidValue
from foafrec.exchange.documents import Nodes, as_quads, verified
from foafrec.exchange.formats import as_csv, as_rdf
from foafrec.exchange.graphs import as_dot, as_graphml, plain_graph
from foafrec.exchange.ranking import NUMBERS, described_people, numbers, ranking_triples
from foafrec.files import replacing
from foafrec.store import Store

FORMATS = {
    ".graphml": "graphml",
    ".dot": "dot",
    ".gv": "dot",
    ".csv": "csv",
    ".ttl": "turtle",
    ".rdf": "rdfxml",
    ".nq": "nquads",
}


def export(
    store: Store,
    file: str | Path | IO[bytes],
    *,
    format: str | None = None,
    subject: str | None = None,
    viewer: str | None = None,
    top: int = 0,
    include_distrusted: bool = False,
    private: bool = False,
) -> Experts | None:
    """Write the graph (graphml, dot), the ranking (csv, turtle, rdfxml) or the documents (nquads).

    The format defaults to the one that the file's extension stands for. The user's private opinions play
    no part unless `private` is true. Returns the ranking, if one was made.
    """
    format = format or (FORMATS.get(Path(file).suffix.lower()) if isinstance(file, str | Path) else None)
    if format not in FORMATS.values():
        raise InvalidValue(f"Give --format, or a file whose name ends in one of: {', '.join(FORMATS)}.")
    if format == "nquads" and subject:
        raise InvalidValue(
            "N-Quads holds the documents whole. Leave out --subject, or choose another format."
        )
    if format != "nquads" and not subject:
        raise InvalidValue("A graph or a ranking is of one subject. Choose it with --subject.")
    with store.transaction(write=False), _opened(store, file, private) as out:
        if not subject:
            for copy, url, triples in verified(store, viewer):
                out.write(as_rdf(as_quads(triples, Nodes(f"d{copy}"), url), ox.RdfFormat.N_QUADS).encode())
            return None
        inquiry = Inquiry(store, subject, viewer, private=private)
        whole = format in ("graphml", "dot") and not top
        ranking = inquiry.experts(top=top, include_distrusted=include_distrusted or whole)
        match format:
            case "graphml":
                text = as_graphml(plain_graph(inquiry, ranking, whole=whole))
            case "dot":
                text = "".join(as_dot(plain_graph(inquiry, ranking, whole=whole)))
            case "csv":
                text = "\ufeff" + as_csv(_rows(ranking))  # without the mark, Excel garbles names
            case _:
                quads = as_quads(chain(ranking_triples(ranking), described_people(ranking)), Nodes("r"))
                text = as_rdf(quads, ox.RdfFormat.TURTLE if format == "turtle" else ox.RdfFormat.RDF_XML)
        out.write(text.encode())
        return ranking


def _opened(store: Store, file: str | Path | IO[bytes], private: bool) -> AbstractContextManager[IO[bytes]]:
    if not isinstance(file, str | Path):
        return nullcontext(file)
    path = Path(file).expanduser()
    if path.resolve() == store.path.resolve():
        raise InvalidValue(f"{file} is the store itself. Choose another file.")
    if path.is_file() and Path(f"{path}.asc").exists():
        raise InvalidValue(f"{file} is a signed document, and was left alone. Choose another file.")
    return replacing(path, secret=private)


def _rows(ranking: Experts) -> Iterator[tuple[object, ...]]:
    yield "rank", "name", *NUMBERS, "id", "document"
    for expert in ranking.experts:
        yield expert.rank, expert.person.name, *numbers(expert).values(), expert.person.id, expert.person.url
