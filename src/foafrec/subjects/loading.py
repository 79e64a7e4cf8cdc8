"""The user's own vocabularies, alignments and corpora."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from foafrec.errors import FoafrecError, InvalidValue, NotFound, Refused, Unreadable
from foafrec.model.documents import Problem
from foafrec.model.subjects import Authority, Vocabulary
from foafrec.model.triples import Triple
from foafrec.model.urls import document_url
from foafrec.settings import Settings
from foafrec.sources.decoding import in_utf8, other_kind, unpacked
from foafrec.sources.rdf.extract.namespaces import wrong_namespaces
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
_TABLE_NAME = re.compile(r"\.(?:tsv|csv|tab|sssom)(?:\.gz)?$", re.IGNORECASE)


class Loaded(NamedTuple):
    source: StoredVocabulary
    problems: list[Problem]
    documents: int | None = None
    """How many a corpus has."""
    notes: tuple[str, ...] = ()
    """What was loaded as written, but may have been meant otherwise."""


def add_vocabulary(store: Store, source: str, *, fuzzy: bool = False, base: str | None = None) -> Loaded:
    """Load SKOS, `rec:Overlap` statements, an SSSOM table or an alignment, in place of its last version.

    With `fuzzy`, its confidences are fuzzy degrees and not probabilities. Relative IRIs resolve against
    `base`, or else against the file's own URL.
    """
    settings = store.settings
    if base is not None and not (document_url(base) or "").startswith("http"):
        raise InvalidValue(f'"{base}" cannot be a base. Give the http or https URL that the terms are under.')
    response = fetch(source, settings, max_bytes=settings.max_vocabulary_bytes)
    with _loading(source):
        response = _unpacked(response, settings.max_vocabulary_bytes)
        based = response._replace(url=base or response.url)
        if is_alignment(response.body):
            vocabulary, problems = read_alignment(response.body, based.url)
        elif (triples := _triples_unless_table(based, settings)) is None:
            vocabulary, problems = _read_sssom(response, settings)
        else:
            vocabulary, problems = extract_vocabulary(triples)
            vocabulary = vocabulary._replace(prefixes=declared_prefixes(response.body, based.url))
            problems += wrong_namespaces({predicate for _, predicate, _ in triples}).values()
        if not (vocabulary.labels or vocabulary.mappings):
            raise Unreadable(_nothing("it has no labels and no mappings", problems))
        if fuzzy:
            marked = tuple(m._replace(fuzzy=m.degree is not None) for m in vocabulary.mappings)
            vocabulary = vocabulary._replace(mappings=marked)
        return Loaded(_keep(store, Authority.ADDED, source, vocabulary), problems, notes=_notes(vocabulary))


def learn_overlaps(store: Store, source: str) -> Loaded:
    """Measure how subjects overlap in a corpus of classified documents, in place of its last version."""
    settings = store.settings
    response = fetch(source, settings, max_bytes=settings.max_table_bytes)
    with _loading(source):
        response = _unpacked(response, settings.max_table_bytes)
        triples = _triples_unless_table(response, settings)
        documents, problems = read_corpus(store, _table_text(response) if triples is None else triples)
        problems += wrong_namespaces({predicate for _, predicate, _ in triples or ()}).values()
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
        yield
    except (Unreadable, Refused) as error:
        error.args = (f"Nothing was loaded from {source}: {str(error).rstrip('.')}.",)
        raise


def _unpacked(response: Response, max_bytes: int) -> Response:
    body = unpacked(response.body, max_bytes)
    if kind := other_kind(body):
        raise Unreadable(f"it is {kind}. Give RDF or a table as plain text, or gzipped")
    return response._replace(body=body)


def _table_text(response: Response) -> bytes:
    return in_utf8(response.body, response.content_type)


def _notes(vocabulary: Vocabulary) -> tuple[str, ...]:
    if not (local := sorted(term for term in vocabulary.terms if term.startswith("file:"))):
        return ()
    return (
        f"Its IRIs are relative, so its terms are named after this file, as in <{local[0]}>. Nobody else can "
        "use those. To publish opinions in them, add it again with --base and the URL that they are under.",
    )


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
    if b"curie_map" not in response.body and (url := response.url.removesuffix(".gz")).endswith(".tsv"):
        with suppress(FoafrecError):
            beside = url.removesuffix("tsv") + "yml"
            metadata = fetch(beside, settings, max_bytes=settings.max_document_bytes).body
    try:
        return read_sssom(_table_text(response), metadata)
    except Unreadable as error:
        raise Unreadable(
            f"{error}. Give RDF, an alignment or an SSSOM table; a corpus is for `foafrec subjects learn`"
        ) from None
