"""Imported opinions as RDF, one named graph for each table or repository."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from urllib.parse import quote

from foafrec.ask.folders import FolderHistory
from foafrec.dates import timestamp
from foafrec.exchange.documents import Nodes, as_statements
from foafrec.exchange.engine import Graph, GraphContents
from foafrec.model.documents import Recommendation, SourceKind
from foafrec.model.people import Mention
from foafrec.model.repositories import Repository, folder_uri
from foafrec.model.terms import DCT, FOAF, RDFS, REC, SAME_AS, TYPE, WOT, XSD
from foafrec.model.triples import Literal, Triple
from foafrec.sources.rdf.extract.index import as_iri
from foafrec.store import Store
from foafrec.store.repositories import folder_counts, imported_repositories
from foafrec.store.tables import StoredTable, imported_tables, ratings_in
from foafrec.store.usage import copies_at, subjects_in
from foafrec.subjects.labels import labels_of

_Said = Iterable[tuple[Mention, Recommendation]]
_OPINION_BYTES = 300


def import_graphs(store: Store) -> Iterator[tuple[SourceKind, Graph]]:
    """What a folder borrows is left out, since its parent states it."""
    for table in imported_tables(store):
        subjects = subjects_in(store, copies_at(store, [SourceKind.TABLE.url(table.name)]))
        ratings = partial(ratings_in, store, table.name)
        yield _graph(store, SourceKind.TABLE, table, table.ratings, subjects, ratings)
    folders: dict[str, dict[str, int]] = defaultdict(dict)
    for name, path, said, _ in folder_counts(store):
        folders[name][path] = said
    for repository in imported_repositories(store):
        counts = folders[repository.name]
        subjects = {folder_uri(repository.name, path) for path in counts}
        opinions = partial(_in_folders, store, repository.name, counts)
        yield _graph(store, SourceKind.GIT, repository, sum(counts.values()), subjects, opinions)


def _graph(
    store: Store,
    kind: SourceKind,
    source: StoredTable | Repository,
    count: int,
    subjects: Collection[str],
    opinions: Callable[[], _Said],
) -> tuple[SourceKind, Graph]:
    """`source` has the time of the import. Only the labels can change after that."""
    name, labels = kind.url(quote(source.name)), labels_of(store, subjects)
    version = sha256(ascii((source, sorted(labels.items()))).encode()).hexdigest()

    def read() -> GraphContents:
        nodes = Nodes(f"i{sha256(name.encode()).hexdigest()[:16]}")
        return GraphContents(as_statements(_triples(opinions(), labels), nodes))

    return kind, Graph(name, version, count * _OPINION_BYTES, in_default=False, read=read)


def _in_folders(store: Store, repository: str, paths: Iterable[str]) -> _Said:
    for path in paths:
        source = FolderHistory(store, repository, path).source(borrow=False)
        for content in map(source.content, source.by_rater):
            yield from ((content.author, said) for said in content.recommendations)


def _triples(opinions: _Said, labels: Mapping[str, str]) -> Iterator[Triple]:
    """People are blank nodes, so that a source can say nothing of a node that a signed document uses."""
    people: dict[Mention, str] = {}
    subjects = set()
    for number, (rater, said) in enumerate(opinions):
        node = f"_:opinion{number}"
        subjects.add(said.subject)
        yield node, TYPE, REC + "Recommendation"
        yield node, REC + "field", said.subject
        for role, person in (("recommender", rater), ("judge" if said.referral else "expert", said.expert)):
            if person:
                yield node, REC + role, people.setdefault(person, f"_:person{len(people)}")
        for name, mass in zip(("belief", "disbelief", "uncertainty"), said.opinion, strict=False):
            yield node, REC + name, Literal(repr(mass), datatype=XSD + "double")
        if said.date is not None:
            yield node, DCT + "date", Literal(timestamp(said.date), datatype=XSD + "dateTime")
        if said.comment:
            yield node, RDFS + "comment", Literal(said.comment)
    for person, node in people.items():
        yield from _description(node, person)
    for uri in subjects:
        yield uri, RDFS + "label", Literal(labels[uri])


def _description(node: str, person: Mention) -> Iterator[Triple]:
    yield node, TYPE, FOAF + "Person"
    if person.name:
        yield node, FOAF + "name", Literal(person.name)
    if iri := as_iri(person.webid):
        yield node, SAME_AS, iri
    yield from ((node, FOAF + "mbox_sha1sum", Literal(digest)) for digest in person.hashes)
    yield from ((node, WOT + "fingerprint", Literal(key)) for key in person.fingerprints)
