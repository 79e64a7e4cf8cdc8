"""Measuring how subjects overlap in a corpus of classified documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from foafrec.errors import NotFound
from foafrec.logic import Opinion
from foafrec.model.documents import Problem
from foafrec.model.subjects import Mapping, Relation, is_uri
from foafrec.model.terms import DC, DCT, FOAF
from foafrec.model.triples import Literal, Triple
from foafrec.sources.tables.reader import read_table
from foafrec.store import Store
from foafrec.subjects.naming import SubjectFinder

_SUBJECT_PREDICATES = {DCT + "subject", DC + "subject", FOAF + "topic", FOAF + "primaryTopic"}
_CORPUS_COLUMNS = {
    "subject": (
        "subjects",
        "subject 1",
        "topic",
        "topics",
        "category",
        "categories",
        "tag",
        "tags",
        "keywords",
    ),
    "document": ("doc", "document id", "doc id", "id", "uri", "url", "item", "article", "title"),
}
_MORE_SUBJECTS = dict.fromkeys((f"subject {number}" for number in range(2, 21)), ())
_BETWEEN_SUBJECTS = re.compile(r"[|;\n]|(?:, ?| )(?=https?://|urn:)")
_MOST_SUBJECTS = 100
"""Of one document. Its pairs of subjects grow as the square."""


def read_corpus(store: Store, corpus: bytes | list[Triple]) -> tuple[list[set[str]], list[Problem]]:
    """The subjects of each document in a table or in RDF, and what was left out."""
    problems: list[Problem] = []
    classifications = (
        _table_classifications(corpus, problems)
        if isinstance(corpus, bytes)
        else _rdf_classifications(corpus)
    )
    return _classified(store, classifications, problems), problems


def measure_overlaps(documents: Collection[Collection[str]]) -> list[Mapping]:
    """The overlap of each two subjects that share a document: the belief that so much evidence justifies."""
    sizes = Counter(chain.from_iterable(documents))
    partners: dict[str, Counter[str]] = defaultdict(Counter)
    for subjects in documents:
        for subject in subjects:
            partners[subject].update(subjects)
    share = cache(lambda both, size: Opinion.from_evidence(both, size - both).belief)
    return [
        Mapping(source, target, Relation.OVERLAP, share(both, sizes[source]))
        for source in sorted(partners)
        for target, both in sorted(partners[source].items())
        if target != source
    ]


class _Classification(NamedTuple):
    """That a document is classified under a subject."""

    document: str
    subject: str | Literal
    place: str


def _rdf_classifications(triples: list[Triple]) -> Iterator[_Classification]:
    for document, predicate, subject in triples:
        if predicate in _SUBJECT_PREDICATES and (
            isinstance(subject, Literal) or not subject.startswith("_:")
        ):
            yield _Classification(
                document, subject, "a document with no URI" if document[0] == "_" else document
            )


def _table_classifications(body: bytes, problems: list[Problem]) -> Iterator[_Classification]:
    table = read_table(body, _CORPUS_COLUMNS | _MORE_SUBJECTS, required=("document", "subject"))
    columns = [column for column in table.columns if column != "document"]
    for line, cells in table.rows:
        if not cells["document"]:
            table.problems.append(Problem("row", f"line {line}: the document is missing"))
            continue
        subjects = _BETWEEN_SUBJECTS.split("|".join(cells[column] for column in columns))
        for subject in filter(None, map(str.strip, subjects)):
            yield _Classification(cells["document"], Literal(subject), f"line {line}")
    problems += table.problems


def _classified(
    store: Store, classifications: Iterator[_Classification], problems: list[Problem]
) -> list[set[str]]:
    """The subjects of each document. One that is given as text is read as `--subject` would read it."""
    finder = SubjectFinder(store)
    meanings: dict[str, str | None] = {}
    documents = defaultdict(set)
    for document, subject, place in classifications:
        if isinstance(subject, Literal) and subject.text not in meanings:
            try:
                meanings[subject.text] = _uri_of(finder, subject.text.strip())
            except NotFound as error:
                meanings[subject.text] = None
                problems.append(Problem("subject", f"{place}: {error}"))
        if uri := meanings[subject.text] if isinstance(subject, Literal) else subject:
            documents[document].add(uri)
    for document in [document for document, subjects in documents.items() if len(subjects) > _MOST_SUBJECTS]:
        message = (
            f"{document}: it has {len(documents.pop(document)):,} subjects; the limit is {_MOST_SUBJECTS}"
        )
        problems.append(Problem("document", message))
    return list(documents.values())


def _uri_of(finder: SubjectFinder, text: str) -> str:
    if is_uri(text):
        return text
    if found := finder.find(text, allow_new=True):
        return found.uri
    step = "put | between subjects, give a URI," if "," in text else "give its URI,"
    raise NotFound(f'no subject is called "{text}"; {step} or add its vocabulary first')
