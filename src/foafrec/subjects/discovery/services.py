"""Asking the user's mapping services, which are SPARQL endpoints, about the subjects in use."""

import asyncio
from collections.abc import Iterable, Iterator
from urllib.parse import quote, urlencode

from foafrec.errors import Refused, Unreadable
from foafrec.model.documents import Problem
from foafrec.model.subjects import ANY_SUBJECT, RELATIONS, Authority, Vocabulary
from foafrec.model.urls import document_url
from foafrec.settings import Settings
from foafrec.sources.rdf.extract.vocabulary import LABELS, OVERLAP_PARTS, extract_vocabulary
from foafrec.store import Store
from foafrec.store.usage import subjects_in
from foafrec.subjects.discovery.schedule import Schedule
from foafrec.subjects.parsing import parse_large
from foafrec.subjects.proximity import copies_by_distance
from foafrec.web import Client, NetworkScope, Unreachable

# Each request stays under the 8 KB that servers commonly allow a URL.
_TERM_BYTES = 4_000
_LONGEST_TERM = 1_000
_ACCEPT = "text/turtle, application/n-triples;q=0.9, application/rdf+xml;q=0.8"


async def ask_services(store: Store, client: Client, schedule: Schedule) -> None:
    settings = store.settings
    if not settings.mapping_services:
        return
    terms = _terms_in_use(store)
    for service in settings.mapping_services:
        lookup = schedule.due(Authority.SERVICE, service, [str(settings.max_mapping_steps), *terms])
        if not lookup:
            continue
        try:
            if not (endpoint := document_url(service)) or endpoint.startswith("file:"):
                raise Refused("mapping_services must list the http or https URLs of SPARQL endpoints")
            schedule.answered(lookup, read=await _neighbourhood(client, endpoint, terms, settings))
        except (Refused, Unreachable, Unreadable) as error:
            schedule.failed(lookup, error)


def _terms_in_use(store: Store) -> list[str]:
    """Those of the people nearest the user come first, in case the limits are reached."""
    groups = [subjects_in(store, group) for group in (*copies_by_distance(store), None)]
    return list(dict.fromkeys(term for group in groups for term in sorted(group) if _can_ask_about(term)))


def _can_ask_about(term: str) -> bool:
    """A well-formed IRI has nothing in it that could end a term in a query, or make a server reject it."""
    from pyoxigraph import NamedNode

    try:
        NamedNode(term)
    except ValueError:
        return False
    return term != ANY_SUBJECT and not term.startswith("file:") and len(quote(term)) <= _LONGEST_TERM


async def _neighbourhood(
    client: Client, endpoint: str, terms: list[str], settings: Settings
) -> tuple[Vocabulary, list[Problem]]:
    """The mappings within reach of `terms`, a step at a time, with the labels of the terms asked about."""
    answers: list[Vocabulary] = []
    problems: list[Problem] = []
    asked: set[str] = set()
    size = 0
    try:
        async with asyncio.timeout(settings.lookup_seconds):
            for _ in range(max(1, settings.max_mapping_steps)):
                asked.update(terms)
                first = len(answers)
                for batch in _batches(terms):
                    if len(answers) >= settings.max_lookups or size > settings.max_vocabulary_bytes:
                        raise TimeoutError
                    answer, faults, length = await _ask(client, endpoint, batch, settings)
                    answers.append(answer)
                    problems += faults
                    size += length
                met = {term for answer in answers[first:] for term in answer.terms}
                terms = sorted(filter(_can_ask_about, met - asked))
    except TimeoutError:
        limits = "the limit max_lookups, lookup_seconds or max_vocabulary_bytes was reached"
        if not answers:
            raise Unreachable(limits) from None
        problems.insert(0, Problem("mapping", f"Some of its mappings were not fetched: {limits}."))
    labels = dict.fromkeys(label for answer in answers for label in answer.labels)
    mappings = dict.fromkeys(mapping for answer in answers for mapping in answer.mappings)
    return Vocabulary(tuple(labels), tuple(mappings)), list(dict.fromkeys(problems))


def _batches(terms: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for term in terms:
        size += (length := len(quote(f"<{term}> ", safe="")))
        if size > _TERM_BYTES:
            yield batch
            batch, size = [], length
        batch.append(term)
    if batch:
        yield batch


async def _ask(
    client: Client, endpoint: str, terms: list[str], settings: Settings
) -> tuple[Vocabulary, list[Problem], int]:
    from foafrec.sources.rdf.read import NoStatements

    url = endpoint + ("&" if "?" in endpoint else "?") + urlencode({"query": _query(terms)})
    limit = settings.max_lookup_bytes
    response = await client.get(
        url, scope=NetworkScope.FILES, max_bytes=limit, accept=_ACCEPT, heed_robots=False
    )
    if response.status != 200:
        raise Unreachable(f"the server answered HTTP {response.status}")
    if "html" in response.media_type:
        raise Unreadable("it answered with a web page. Give the URL of the SPARQL endpoint itself")
    try:
        parsed = parse_large(response.body, endpoint, response.content_type, settings, limit)
    except NoStatements:  # such as Virtuoso's "# Empty TURTLE"
        return Vocabulary(), [], 0
    return *extract_vocabulary(parsed.triples), len(response.body)


def _query(terms: list[str]) -> str:
    def values(iris: Iterable[str]) -> str:
        return "{ " + " ".join(f"<{iri}>" for iri in iris) + " }"

    source, target, _ = OVERLAP_PARTS
    return f"""CONSTRUCT {{ ?term ?link ?other . ?another ?link ?term .
?term ?label ?text . ?overlap ?part ?value }}
WHERE {{ VALUES ?term {values(terms)}
{{ VALUES ?link {values(RELATIONS)} {{ ?term ?link ?other }} UNION {{ ?another ?link ?term }} }}
UNION {{ VALUES ?label {values(LABELS)} ?term ?label ?text }}
UNION {{ ?overlap <{source}>|<{target}> ?term ; ?part ?value }} }}"""
