"""The user's own vocabularies, alignments and corpora."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from foafrec.errors import FoafrecError, NotFound, Refused, Unreadable
from foafrec.memory import collector_paused
from foafrec.model.documents import Problem
from foafrec.model.subjects import Authority, Vocabulary
from foafrec.model.triples import Triple
from foafrec.settings import Settings
from foafrec.sources.rdf.extract.vocabulary import extract_vocabulary
from foafrec.sources.rdf.read import NotRdf
from foafrec.store import Store
from foafrec.store.subjects import StoredVocabulary, drop_vocabulary, list_sources, save_vocabulary
from foafrec.subjects.alignment import is_alignment, read_alignment
from foafrec.subjects.corpus import measure_overlaps, read_corpus
from foafrec.subjects.curies import declared_prefixes
from foafrec.subjects.parsing import parse_large
from foafrec.subjects.sssom import read_sssom
from foafrec.web import Response, as_url, fetch

_SSSOM_HEADING = re.compile(rb'(?:^|[\t,;])"?predicate_id"?[\t,;]', re.MULTILINE)
_TABLE_NAME = re.compile(r"\.(?:tsv|csv|tab|sssom)$", re.IGNORECASE)


class Loaded(NamedTuple):
    source: StoredVocabulary
    problems: list[Problem]
    documents: int | None = None
    """How many a corpus has."""


def add_vocabulary(store: Store, source: str, *, fuzzy: bool = False) -> Loaded:
    """Load SKOS, `rec:Overlap` statements, an SSSOM table or an alignment, in place of its last version.

    With `fuzzy`, its confidences are fuzzy degrees and not probabilities.
    """
    settings = store.settings
    response = fetch(source, settings, max_bytes=settings.max_vocabulary_bytes)
    with _loading(source):
        if is_alignment(response.body):
            vocabulary, problems = read_alignment(response.body, response.url)
        elif (triples := _triples_unless_table(response, settings)) is None:
            vocabulary, problems = _read_sssom(response, settings)
        else:
            vocabulary, problems = extract_vocabulary(triples)
            vocabulary = vocabulary._replace(prefixes=declared_prefixes(response.body, response.url))
        if not (vocabulary.labels or vocabulary.mappings):
            raise Unreadable(_nothing("it has no labels and no mappings", problems))
        if fuzzy:
            marked = tuple(m._replace(fuzzy=m.degree is not None) for m in vocabulary.mappings)
            vocabulary = vocabulary._replace(mappings=marked)
        return Loaded(_keep(store, Authority.ADDED, source, vocabulary), problems)


def learn_overlaps(store: Store, source: str) -> Loaded:
    """Measure how subjects overlap in a corpus of classified documents, in place of its last version."""
    settings = store.settings
    response = fetch(source, settings, max_bytes=settings.max_table_bytes)
    with _loading(source):
        triples = _triples_unless_table(response, settings)
        documents, problems = read_corpus(store, response.body if triples is None else triples)
        if not (overlaps := measure_overlaps(documents)):
            lacking = "no document in it has two subjects" if documents else "it has no classified documents"
            raise Unreadable(_nothing(lacking, problems))
        kept = _keep(store, Authority.LEARNED, source, Vocabulary(mappings=tuple(overlaps)))
        return Loaded(kept, problems, len(documents))


def remove_source(store: Store, source: str) -> list[StoredVocabulary]:
    """Forget what was added or learned from a file or URL, which need not exist any more."""
    given = [s for s in list_sources(store) if s.authority in (Authority.ADDED, Authority.LEARNED)]
    if not (found := [s for s in given if s.address == as_url(source)]):
        raise NotFound(
            f"Nothing was added or learned from {source}. `foafrec subjects sources` lists what was."
        )
    with store.transaction() as db:
        for each in found:
            drop_vocabulary(db, each.authority, each.address)
    return found


@contextmanager
def _loading(source: str) -> Iterator[None]:
    try:
        with collector_paused():
            yield
    except (Unreadable, Refused) as error:
        error.args = (f"Nothing was loaded from {source}: {str(error).rstrip('.')}.",)
        raise


def _nothing(cause: str, problems: list[Problem]) -> str:
    return f"{cause}. The first of its faults: {problems[0].message}" if problems else cause


def _keep(store: Store, authority: Authority, source: str, vocabulary: Vocabulary) -> StoredVocabulary:
    with store.transaction() as db:
        save_vocabulary(db, authority, as_url(source), vocabulary)
    return StoredVocabulary(authority, as_url(source), len(vocabulary.labels), len(vocabulary.mappings))


def _triples_unless_table(response: Response, settings: Settings) -> list[Triple] | None:
    """It is a table if its name, media type or headings say so, or if it is nothing like RDF."""
    url, body, media_type = response.url, response.body, response.media_type
    if (
        _TABLE_NAME.search(url)
        or media_type in ("text/csv", "text/tab-separated-values")
        or _SSSOM_HEADING.search(body, 0, 65_536)
    ):
        return None
    try:
        return parse_large(body, url, response.content_type, settings, settings.max_vocabulary_bytes).triples
    except NotRdf:
        return None


def _read_sssom(response: Response, settings: Settings) -> tuple[Vocabulary, list[Problem]]:
    """SSSOM lets the metadata of NAME.sssom.tsv stand in NAME.sssom.yml."""
    metadata = b""
    if b"curie_map" not in response.body and response.url.endswith(".tsv"):
        with suppress(FoafrecError):
            beside = response.url.removesuffix("tsv") + "yml"
            metadata = fetch(beside, settings, max_bytes=settings.max_document_bytes).body
    try:
        return read_sssom(response.body, metadata)
    except Unreadable as error:
        raise Unreadable(
            f"{error}. Give RDF, an alignment or an SSSOM table; a corpus is for `foafrec subjects learn`"
        ) from None
