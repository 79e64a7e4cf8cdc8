"""Reading which documents are classified under which subjects."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from foafrec.errors import NotFound
from foafrec.model.documents import Problem
from foafrec.model.subjects import is_uri
from foafrec.model.triples import Literal, Triple
from foafrec.sources.tables.reader import read_table
from foafrec.store import Store
from foafrec.subjects.naming import Namer

_FILED_UNDER = {
    "http://purl.org/dc/terms/subject",
    "http://purl.org/dc/elements/1.1/subject",
    "http://xmlns.com/foaf/0.1/topic",
    "http://xmlns.com/foaf/0.1/primaryTopic",
}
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
    filings = _table_filings(corpus, problems) if isinstance(corpus, bytes) else _rdf_filings(corpus)
    return _classified(store, filings, problems), problems


class _Filing(NamedTuple):
    """That a document is classified under a subject."""

    document: str
    subject: str | Literal
    place: str


def _rdf_filings(triples: list[Triple]) -> Iterator[_Filing]:
    for document, predicate, subject in triples:
        if predicate in _FILED_UNDER and (isinstance(subject, Literal) or not subject.startswith("_:")):
            yield _Filing(document, subject, "a document with no URI" if document[0] == "_" else document)


def _table_filings(body: bytes, problems: list[Problem]) -> Iterator[_Filing]:
    table = read_table(body, _CORPUS_COLUMNS | _MORE_SUBJECTS, required=("document", "subject"))
    columns = [column for column in table.columns if column != "document"]
    for line, cells in table.rows:
        if not cells["document"]:
            table.problems.append(Problem("row", f"line {line}: the document is missing"))
            continue
        subjects = _BETWEEN_SUBJECTS.split("|".join(cells[column] for column in columns))
        for subject in filter(None, map(str.strip, subjects)):
            yield _Filing(cells["document"], Literal(subject), f"line {line}")
    problems += table.problems


def _classified(store: Store, filings: Iterator[_Filing], problems: list[Problem]) -> list[set[str]]:
    """The subjects of each document. One that is given as text is read as `--subject` would read it."""
    namer = Namer(store)
    meanings: dict[str, str | None] = {}
    documents = defaultdict(set)
    for document, subject, place in filings:
        if isinstance(subject, Literal) and subject.text not in meanings:
            try:
                meanings[subject.text] = _uri_of(namer, subject.text.strip())
            except NotFound as fault:
                meanings[subject.text] = None
                problems.append(Problem("subject", f"{place}: {fault}"))
        if uri := meanings[subject.text] if isinstance(subject, Literal) else subject:
            documents[document].add(uri)
    for document in [document for document, subjects in documents.items() if len(subjects) > _MOST_SUBJECTS]:
        message = (
            f"{document}: it has {len(documents.pop(document)):,} subjects; the limit is {_MOST_SUBJECTS}"
        )
        problems.append(Problem("document", message))
    return list(documents.values())


def _uri_of(namer: Namer, text: str) -> str:
    if is_uri(text):
        return text
    if found := namer.find(text, allow_new=True):
        return found.uri
    step = "put | between subjects, give a URI," if "," in text else "give its URI,"
    raise NotFound(f'no subject is called "{text}"; {step} or add its vocabulary first')
