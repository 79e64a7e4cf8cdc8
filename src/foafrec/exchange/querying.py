"""SPARQL over the verified documents, and over a ranking."""

import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TypeVar

import pyoxigraph as ox

from foafrec import ask
from foafrec.ask.results import Experts, People
from foafrec.dates import When
from foafrec.errors import InvalidValue, Refused
from foafrec.exchange.loading import Loader
from foafrec.exchange.properties import properties_matched
from foafrec.exchange.reader import DatasetReader
from foafrec.exchange.sparql import PREFIXES, RANK, checked_query
from foafrec.settings import Settings
from foafrec.store import Store
from foafrec.store.tables import TABLE

T = TypeVar("T")
Term = ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple

_STACK_BYTES = 512 * 1024 * 1024


class QueryResult(NamedTuple):
    """CONSTRUCT and DESCRIBE give the variables subject, predicate and object. ASK gives only `boolean`."""

    variables: tuple[str, ...] = ()
    rows: tuple[tuple[Term | None, ...], ...] = ()
    boolean: bool | None = None
    is_graph: bool = False
    ranking: Experts | None = None

    def records(self) -> list[dict[str, object]]:
        """Each row's values by variable: a literal as its Python value, and any other term as text."""
        return [dict(zip(self.variables, map(_value, row), strict=True)) for row in self.rows]

    def as_json(self) -> bytes:
        """In the SPARQL Query Results JSON Format."""
        # The serialiser takes only results of the library's own, which it can make from TSV.
        lines = ["\t".join(f"?{name}" for name in self.variables)]
        lines += ("\t".join(map(_in_tsv, row)) for row in self.rows)
        text = "\n".join(lines) + "\n" if self.boolean is None else str(self.boolean).lower()
        results = ox.parse_query_results(text, ox.QueryResultsFormat.TSV)
        return results.serialize(format=ox.QueryResultsFormat.JSON) or b""


def _value(term: Term | None) -> object:
    import rdflib  # slow to import

    if isinstance(term, ox.Literal):
        value = rdflib.Literal(term.value, datatype=term.datatype.value).value
        return term.value if value is None else value
    return term.value if isinstance(term, ox.NamedNode) else term and str(term)


def _in_tsv(term: Term | None) -> str:
    return "" if term is None else f"<<( {term} )>>" if isinstance(term, ox.Triple) else str(term)


def query(
    store: Store,
    sparql: str,
    *,
    subject: str | None = None,
    viewer: str | None = None,
    top: int = 0,
    include_distrusted: bool = False,
    exclude: People = (),
    conflicts_with: People = (),
    since: When | None = None,
) -> QueryResult:
    """Run a query, which reads nothing but the store. With a subject, its ranking is one more graph."""
    settings = store.settings
    with _faults_reported():
        sparql = _on_deep_stack(lambda: checked_query(sparql, settings.max_nesting), settings)
    wanted = properties_matched(sparql, PREFIXES)
    if not subject and any(iri.startswith(RANK) for iri in wanted or ()):
        raise InvalidValue("The query asks about a ranking. Choose its subject with --subject.")
    if not subject and (exclude or conflicts_with or since):
        raise InvalidValue(
            "--exclude, --conflicts-with and --since shape a ranking. Choose it with --subject."
        )

    def run(engine: ox.Store | DatasetReader) -> QueryResult:
        return _on_deep_stack(lambda: _answer(engine, sparql, settings), settings)

    may_cache = not (store.in_memory or store.db.in_transaction)  # whose changes may yet be undone
    with store.transaction(write=False):
        ranking = graph = None
        if subject:
            from foafrec.exchange.joins import ranking_graph  # slow to import

            inquiry = ask.Inquiry(store, subject, viewer, since=since)
            ranking = inquiry.experts(
                top=top, include_distrusted=include_distrusted, exclude=exclude, conflicts_with=conflicts_with
            )
            graph = partial(ranking_graph, ranking, inquiry.people)
            if inquiry.store is not store or inquiry.viewer.id.startswith(TABLE):
                viewer = None  # an imported source has no say in which documents count
        loader = Loader(store, viewer, sparql, wanted, graph)
        if not (may_cache and (found := loader.with_cache(run))):
            engine = loader.in_memory()
            with _faults_reported():
                found = run(engine)
    return found._replace(ranking=ranking)


@contextmanager
def _faults_reported() -> Iterator[None]:
    """The engine raises the same error for a query that it cannot run as for a damaged cache."""
    try:
        yield
    except RuntimeError as error:
        raise InvalidValue(f"The query cannot be run: {error}.") from None


def _answer(engine: ox.Store | DatasetReader, sparql: str, settings: Settings) -> QueryResult:
    found = engine.query(sparql, prefixes=PREFIXES)
    if isinstance(found, ox.QueryBoolean):
        return QueryResult(boolean=bool(found))
    if isinstance(found, ox.QueryTriples):
        rows = dict.fromkeys((x.subject, x.predicate, x.object) for x in _limited(found, settings))
        return QueryResult(("subject", "predicate", "object"), tuple(rows), is_graph=True)
    return QueryResult(
        tuple(variable.value for variable in found.variables), tuple(map(tuple, _limited(found, settings)))
    )


def _limited(rows: Iterable[T], settings: Settings) -> Iterator[T]:
    """It watches the time too, so that the thread does not go on once its caller has given up."""
    deadline = time.monotonic() + settings.query_seconds
    for count, row in enumerate(rows):
        if count == settings.max_query_rows:
            raise Refused(f"The answer has over {count:,} rows. Add a LIMIT, or raise max_query_rows.")
        if time.monotonic() > deadline:
            raise TimeoutError
        yield row


def _on_deep_stack(job: Callable[[], T], settings: Settings) -> T:
    """The engine recurses once for each operator, and hears neither Ctrl-C nor a time limit."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # the engine's results must be freed on this thread
            outcome.set_exception(error)

    usual = threading.stack_size(_STACK_BYTES)
    try:
        threading.Thread(target=run, daemon=True).start()
    finally:
        threading.stack_size(usual)
    try:
        return outcome.result(settings.query_seconds)
    except TimeoutError:
        raise Refused(
            f"The query was stopped after {settings.query_seconds:g} s. "
            "Check that its patterns share variables, or raise query_seconds."
        ) from None
