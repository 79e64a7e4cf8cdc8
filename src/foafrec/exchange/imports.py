"""Imported opinions as RDF, one named graph for each table or repository."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from foafrec.ask.folders import FolderHistory
from foafrec.dates import timestamp
from foafrec.model.documents import Recommendation, SourceKind
from foafrec.model.people import Mention
from foafrec.model.terms import DCT, FOAF, RDFS, REC, SAME_AS, TYPE, WOT, XSD
from foafrec.model.triples import Literal, Triple
from foafrec.sources.rdf.extract.index import as_iri
from foafrec.store import Store
from foafrec.store.repositories import folder_counts
from foafrec.store.tables import imported_tables, ratings_in
from foafrec.subjects.labels import labels_of

_Said = Iterable[tuple[Mention, Recommendation]]


def table_graphs(store: Store) -> Iterator[tuple[str, Iterator[Triple]]]:
    for table in imported_tables(store):
        yield SourceKind.TABLE.url(quote(table.name)), _triples(store, ratings_in(store, table.name))


def repository_graphs(store: Store) -> Iterator[tuple[str, Iterator[Triple]]]:
    """What a folder borrows is left out, since its parent states it."""
    paths = defaultdict(list)
    for name, path, *_ in folder_counts(store):
        paths[name].append(path)
    for name in sorted(paths):
        yield SourceKind.GIT.url(quote(name)), _triples(store, _in_folders(store, name, paths[name]))


def _in_folders(store: Store, repository: str, paths: Iterable[str]) -> _Said:
    for path in paths:
        source = FolderHistory(store, repository, path).source(borrow=False)
        for content in map(source.content, source.by_rater):
            yield from ((content.author, said) for said in content.recommendations)


def _triples(store: Store, opinions: _Said) -> Iterator[Triple]:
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
    for uri, label in labels_of(store, subjects).items():
        yield uri, RDFS + "label", Literal(label)


def _description(node: str, person: Mention) -> Iterator[Triple]:
    yield node, TYPE, FOAF + "Person"
    if person.name:
        yield node, FOAF + "name", Literal(person.name)
    if iri := as_iri(person.webid):
        yield node, SAME_AS, iri
    yield from ((node, FOAF + "mbox_sha1sum", Literal(digest)) for digest in person.hashes)
    yield from ((node, WOT + "fingerprint", Literal(key)) for key in person.fingerprints)
