"""Finding, during a crawl, the vocabularies of the subjects that signed recommendations use."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from foafrec.errors import Refused, Unreadable
from foafrec.model.addresses import document_url
from foafrec.model.documents import Problem
from foafrec.model.hosts import is_on_host, is_reserved
from foafrec.model.subjects import ANY_SUBJECT, Authority, Vocabulary
from foafrec.sources.rdf.extract.vocabulary import extract_vocabulary
from foafrec.store import Store
from foafrec.store.decisions import blocked_hosts
from foafrec.store.lookups import Lookup, definitions_claimed, definitions_found, terms_used
from foafrec.store.mappings import broader_terms
from foafrec.subjects.curies import declared_prefixes
from foafrec.subjects.discovery.schedule import Ledger
from foafrec.subjects.discovery.services import ask_services
from foafrec.subjects.parsing import parse_large
from foafrec.subjects.proximity import copies_by_distance
from foafrec.web import Client, NetworkScope, Response, Unreachable

_AT_ONCE = 8
_BUILT_IN = document_url(ANY_SUBJECT)


async def refresh_vocabularies(
    store: Store, client: Client, *, everything: bool, reach_of: Callable[[str], int]
) -> list[tuple[str, Problem]]:
    """Bring found vocabularies and mapping services' answers up to date, and return their faults."""
    ledger = Ledger(store, everything=everything)
    await ask_services(store, client, ledger)
    ledger.forget_unwanted([Authority.SERVICE])
    finder = _Finder(store, client, ledger, cache(reach_of))
    try:
        async with asyncio.timeout(store.settings.lookup_seconds):
            await finder.find_all()
    except TimeoutError:
        finder.put_off("lookup_seconds")
    if not finder.unfinished:
        ledger.forget_unwanted([Authority.FOUND, Authority.NAMED, Authority.CLAIMED])
    return ledger.problems() + finder.unfinished


class _Request(NamedTuple):
    lookup: Lookup
    reach: int
    terms: frozenset[str]
    """For a named vocabulary, the terms that it may speak for."""


class _Reading(NamedTuple):
    vocabulary: Vocabulary
    problems: list[Problem]
    terms_at: dict[str | None, set[str]]
    pointer: str | None
    """The RDF that a web page with no mappings of its own points at."""
    has_rdf: bool


class _Finder:
    def __init__(self, store: Store, client: Client, ledger: Ledger, reach_of: Callable[[str], int]) -> None:
        self._store, self._settings = store, store.settings
        self._client, self._ledger, self._reach_of = client, ledger, reach_of
        self._blocked = blocked_hosts(store)
        self._requests_left = store.settings.max_lookups
        self._waiting: dict[str, None] = {}
        self._reaches: dict[tuple[Authority, str], int] = defaultdict(int)
        # Often every term of a vocabulary redirects to the same large document.
        self._read = lru_cache(maxsize=2)(self._read_afresh)
        self.unfinished: list[tuple[str, Problem]] = []

    async def find_all(self) -> None:
        """Those nearest the user go first, so that a stranger's many terms cannot use up the limits."""
        homes = self._users(Authority.FOUND, terms_used(self._store.db))
        claims = self._users(Authority.CLAIMED, definitions_claimed(self._store.db))
        if not (homes or claims):
            return
        for circle in (*copies_by_distance(self._store), None):
            terms = {term for term, copies in homes.items() if not circle or not circle.isdisjoint(copies)}
            for _ in range(max(1, self._settings.max_mapping_steps)):
                found = {url for term in terms if (url := document_url(term))}
                await self._fetch(Authority.FOUND, dict.fromkeys(found, frozenset()))
                await self._fetch(Authority.NAMED, self._named(found))
                if not (terms := self._parents(terms)):
                    break
            near = [url for url, copies in claims.items() if not circle or not circle.isdisjoint(copies)]
            await self._fetch(Authority.CLAIMED, dict.fromkeys(near, frozenset()))

    def put_off(self, setting: str) -> None:
        if self._waiting and not self.unfinished:
            message = (
                f"This and perhaps other look-ups wait for the next crawl: the limit {setting} was reached."
            )
            self.unfinished.append((next(iter(self._waiting)), Problem("vocabulary", message)))

    def _users(self, authority: Authority, uses: Iterable[tuple[str, int, str]]) -> dict[str, set[int]]:
        """Each term or document that can be looked up, with the signed copies that name it."""
        users = defaultdict(set)
        address_of = cache(document_url)
        for named, copy, url in uses:
            if (address := address_of(named)) and not is_on_host(url, self._blocked):
                users[named].add(copy)
                self._allow(authority, address, self._reach_of(url))
        return users

    def _allow(self, authority: Authority, address: str, reach: int) -> None:
        self._reaches[authority, address] = max(self._reaches[authority, address], reach)

    def _parents(self, terms: Collection[str]) -> set[str]:
        """The broader terms on the same host. Where each term has a page, only theirs go on upwards."""
        parents = set()
        for term, parent, authority, address in broader_terms(self._store, terms):
            if (url := document_url(parent)) and urlsplit(url)[:2] == urlsplit(term)[:2]:
                parents.add(parent)
                self._allow(Authority.FOUND, url, self._ledger.get(authority, address).reach)
        return parents

    def _named(self, addresses: Collection[str]) -> dict[str, frozenset[str]]:
        """The documents that those at `addresses` call definitions, each with the terms it may speak for."""
        terms, wanted = defaultdict(set), set()
        for document, term, address in definitions_found(self._store.db):
            terms[document].add(term)
            self._allow(Authority.NAMED, document, self._ledger.get(Authority.FOUND, address).reach)
            if address in addresses:
                wanted.add(document)
        return {document: frozenset(terms[document]) for document in wanted}

    async def _fetch(self, authority: Authority, wanted: dict[str, frozenset[str]]) -> None:
        requests = []
        for address, terms in sorted(wanted.items()):
            if self._is_off_limits(address):
                continue
            reach = self._reaches[authority, address]
            if lookup := self._ledger.due(authority, address, [str(reach), *terms]):
                requests.append(_Request(lookup, reach, terms))
                self._waiting[address] = None
        queue = iter(sorted(requests, key=lambda request: request.lookup.due))
        async with asyncio.TaskGroup() as group:
            for _ in range(min(_AT_ONCE, len(requests))):
                group.create_task(self._work(queue))

    def _is_off_limits(self, url: str) -> bool:
        return url == _BUILT_IN or is_reserved(url) or is_on_host(url, self._blocked)

    async def _work(self, queue: Iterator[_Request]) -> None:
        for request in queue:
            if self._requests_left <= 0:
                self.put_off("max_lookups")
                return
            self._requests_left -= 1
            try:
                await self._look_up(*request)
            except (Refused, Unreachable, Unreadable) as error:
                self._ledger.failed(request.lookup, error)
            self._waiting.pop(request.lookup.address, None)
            await asyncio.sleep(0)  # local files never wait, and the time limit needs its turn

    async def _look_up(self, lookup: Lookup, reach: int, terms: frozenset[str]) -> None:
        response = await self._get(lookup.address, reach, lookup.etag, lookup.last_modified)
        if response.status == 304 and response.url == lookup.origin:
            self._ledger.answered(lookup, response.max_age)
            return
        if response.status == 304:
            response = await self._get(lookup.address, reach)
        reading = self._reading_of(response)
        if reading and reading.pointer and not self._is_off_limits(reading.pointer):
            response = await self._get(reading.pointer, response.scope)
            response = response._replace(etag="", last_modified="")  # they would be sent to the page
            reading = self._reading_of(response)
        if not (reading and reading.has_rdf):
            cause = Unreadable("it holds no RDF" if response.status == 200 else "there is nothing there")
            self._ledger.failed(lookup, cause, quiet=True, gone=response.status == 410)
            return
        own = reading.terms_at.get(lookup.address, set()) if lookup.authority is Authority.FOUND else terms
        self._ledger.answered(
            lookup._replace(
                origin=response.url,
                etag=response.etag,
                last_modified=response.last_modified,
                reach=int(response.scope),
            ),
            response.max_age,
            (reading.vocabulary, reading.problems),
            None if lookup.authority is Authority.CLAIMED else own.__contains__,
        )

    async def _get(self, url: str, reach: int, etag: str = "", last_modified: str = "") -> Response:
        limit = self._settings.max_lookup_bytes
        response = await self._client.get(
            url, scope=NetworkScope(reach), max_bytes=limit, etag=etag, last_modified=last_modified
        )
        if is_on_host(response.url, self._blocked):
            raise Refused("it leads to a host that you have blocked")
        return response

    def _reading_of(self, response: Response) -> _Reading | None:
        """None if there is simply no RDF. RDF that cannot be read is a fault."""
        if response.status != 200:
            return None
        try:
            return self._read(response.body, response.url, response.media_type)
        except Unreadable as error:
            from foafrec.sources.rdf.read import NotRdf

            if isinstance(error, NotRdf) or "html" in response.media_type or not response.body:
                return None
            raise

    def _read_afresh(self, body: bytes, url: str, media_type: str) -> _Reading:
        parsed = parse_large(body, url, media_type, self._settings, self._settings.max_lookup_bytes)
        vocabulary, problems = extract_vocabulary(parsed.triples)
        vocabulary = vocabulary._replace(prefixes=declared_prefixes(body, url))
        terms_at = _by_address(vocabulary.terms)
        pointer = document_url(parsed.pointers[0]) if parsed.pointers and not vocabulary.mappings else None
        return _Reading(vocabulary, problems, terms_at, pointer, bool(parsed.triples))


def _by_address(terms: Iterable[str]) -> dict[str | None, set[str]]:
    address_of = cache(document_url)
    found = defaultdict(set)
    for term in terms:
        found[address_of(term.partition("#")[0])].add(term)
    return found
