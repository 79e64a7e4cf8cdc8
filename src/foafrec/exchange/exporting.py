"""The opinion graph, the verified data or a ranking, as a file for other programs."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, starmap
from pathlib import Path
from typing import IO

import pyoxigraph as ox

from foafrec import ask
from foafrec.ask.results import Experts, People
from foafrec.dates import When
from foafrec.errors import InvalidValue
from foafrec.exchange.documents import Nodes, as_statements, named_node, verified
from foafrec.exchange.formats import as_csv, as_nquads, as_rdf, one_line
from foafrec.exchange.local_files import FolderNumbers
from foafrec.exchange.ranking import NUMBERS, described_people, numbers, ranking_triples
from foafrec.files import replacing
from foafrec.store import Store
from foafrec.store.public import reading_view
from foafrec.subjects import find_subject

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
    exclude: People = (),
    conflicts_with: People = (),
    since: When | None = None,
) -> Experts | None:
    """Write the graph (graphml, dot), the ranking (csv, turtle, rdfxml) or the documents (nquads).

    The format defaults to the one that the file's extension stands for. Unless `private` is true, the file
    shows no trace of private opinions, and no local path. Returns the ranking, if one was made.
    """
    format = format or (FORMATS.get(Path(file).suffix.lower()) if isinstance(file, str | Path) else None)
    if not format or format not in FORMATS.values():
        raise InvalidValue(f"Give --format, or a file whose name ends in one of: {', '.join(FORMATS)}.")
    if format == "nquads" and (subject or exclude or conflicts_with or since):
        raise InvalidValue(
            "N-Quads holds the documents whole. Leave out --subject and the other options of a ranking, "
            "or choose another format."
        )
    if format != "nquads" and not subject:
        raise InvalidValue("A graph or a ranking is of one subject. Choose it with --subject.")
    folders = FolderNumbers(keep_paths=private)
    with reading_view(store, private=private), _opened(store, file, private) as out:
        if not subject:
            for text in _documents(store, viewer, folders):
                out.write(text.encode())
            return None
        inquiry = ask.Inquiry(store, subject, viewer, private=private, since=since)
        find_subject(store, inquiry.subject.uri)  # a mistyped URI must not replace a good file
        whole = format in ("graphml", "dot") and not top
        ranking = inquiry.experts(
            top=top,
            include_distrusted=include_distrusted or whole,
            exclude=exclude,
            conflicts_with=conflicts_with,
        )
        if format in ("graphml", "dot"):
            from foafrec.exchange.graphs import as_dot, as_graphml, plain_graph  # networkx is slow to import

            graph = plain_graph(inquiry, ranking, lambda text: one_line(folders.text(text)), whole=whole)
            text = as_graphml(graph) if format == "graphml" else "".join(as_dot(graph))
        else:
            text = _ranking(folders.ranking(ranking), format)
        out.write(text.encode())
        return ranking


def _documents(store: Store, viewer: str | None, folders: FolderNumbers) -> Iterator[str]:
    """Blank nodes are named by position, since a gap in the store's IDs would show a hidden document."""
    for number, (url, triples) in enumerate(verified(store, viewer), 1):
        graph = named_node(folders.text(url))
        yield as_nquads(as_statements(folders.triples(triples), Nodes(f"d{number}")), graph)


def _ranking(ranking: Experts, format: str) -> str:
    if format == "csv":
        return "\ufeff" + as_csv(_rows(ranking))  # without the mark, Excel garbles names
    statements = as_statements(chain(ranking_triples(ranking), described_people(ranking)), Nodes("r"))
    return as_rdf(
        starmap(ox.Triple, statements), ox.RdfFormat.TURTLE if format == "turtle" else ox.RdfFormat.RDF_XML
    )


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
