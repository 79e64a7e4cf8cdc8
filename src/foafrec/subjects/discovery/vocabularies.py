"""Finding, during a crawl, the vocabularies of the subjects that signed recommendations use."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, lru_cache
from math import inf
from typing import NamedTuple

from foafrec.errors import Refused, Unreadable
from foafrec.model.documents import Problem
from foafrec.model.hosts import host_of, is_on_host, is_reserved
from foafrec.model.subjects import ANY_SUBJECT, Authority, Vocabulary
from foafrec.model.urls import document_url
from foafrec.sources.rdf.extract.vocabulary import extract_vocabulary
from foafrec.store import Store
from foafrec.store.decisions import blocked_hosts
from foafrec.store.lookups import Lookup, definitions_claimed, definitions_found, terms_used
from foafrec.store.mappings import broader_terms
from foafrec.store.space import space_left_for_strangers, trusted_copies, vocabulary_size
from foafrec.subjects.curies import declared_prefixes
from foafrec.subjects.discovery.schedule import Schedule
from foafrec.subjects.discovery.services import ask_services
from foafrec.subjects.parsing import parse_large
from foafrec.subjects.proximity import copies_by_distance
from foafrec.web import Client, Request, Response, Unreachable
from foafrec.web.revalidation import Version, revalidate

_AT_ONCE = 8
_WIKIBASE_ENTITY = re.compile(r"http[^?]*/Special(?::|%3A)EntityData/[A-Z]\d+(?:-[A-Z]\d+)?")
_BUILT_IN = document_url(ANY_SUBJECT)


class _Job(NamedTuple):
    lookup: Lookup
    scope: int
    terms: frozenset[str]
    """For a named vocabulary, the terms that it may speak for."""


class _Contents(NamedTuple):
    vocabulary: Vocabulary
    problems: list[Problem]
    terms_at: dict[str | None, set[str]]
    pointer: str | None
    """The RDF that a web page with no mappings of its own points at."""
    has_rdf: bool


class VocabularyLookups:
    """Keeps found vocabularies, and mapping services' answers, up to date during one crawl."""

    def __init__(
        self, store: Store, client: Client, *, everything: bool, scope_of: Callable[[str], int]
    ) -> None:
        self._store, self._settings = store, store.settings
        self._client, self._scope_of = client, scope_of
        self._schedule = Schedule(store, everything=everything)
        self._charged: set[tuple[Authority, str]] = set()
        self._bytes_left: float = inf
        """The bytes that further vocabularies may take. Only those of strangers are limited."""
        self._blocked = blocked_hosts(store)
        self._lookups_left = store.settings.max_lookups
        self._waiting: dict[str, None] = {}
        self._scopes: dict[tuple[Authority, str], int] = defaultdict(int)
        # Often every term of a vocabulary redirects to the same large document.
        self._parse_cached = lru_cache(maxsize=2)(self._parse)
        self._unfinished: list[tuple[str, Problem]] = []

    async def refresh_trusted(self) -> None:
        """Look up what the trusted documents use, so that rankings need not wait for strangers."""
        await self._refresh(strangers=False)

    async def refresh_all(self) -> list[tuple[str, Problem]]:
        """Look up the rest, forget what nobody uses, and return the faults of all."""
        await self._refresh(strangers=True)
        self._schedule.forget_unwanted([Authority.SERVICE])
        if not self._unfinished:
            self._schedule.forget_unwanted([Authority.FOUND, Authority.NAMED, Authority.CLAIMED])
        return self._schedule.problems() + self._unfinished

    async def _refresh(self, *, strangers: bool) -> None:
        await ask_services(self._store, self._client, self._schedule)
        try:
            async with asyncio.timeout(self._settings.lookup_seconds):
                await self._find_all(strangers)
        except TimeoutError:
            self._postpone("lookup_seconds")

    async def _find_all(self, strangers: bool) -> None:
        """Those nearest the user go first, so that a stranger's many terms cannot use up the limits."""
        used = self._users(Authority.FOUND, terms_used(self._store.db))
        claims = self._users(Authority.CLAIMED, definitions_claimed(self._store.db))
        if not (used or claims):
            return
        trusted = trusted_copies(self._store)
        for group in (*copies_by_distance(self._store), trusted, *([None] if strangers else [])):
            if group is None:
                self._bytes_left = space_left_for_strangers(self._store)
            terms = {term for term, copies in used.items() if group is None or not group.isdisjoint(copies)}
            for _ in range(max(1, self._settings.max_mapping_steps)):
                found = {url for term in terms if (url := document_url(term))}
                await self._fetch(Authority.FOUND, dict.fromkeys(found, frozenset()))
                await self._fetch(Authority.NAMED, self._named(found))
                if not (terms := self._parents(terms)):
                    break
            near = [url for url, copies in claims.items() if group is None or not group.isdisjoint(copies)]
            await self._fetch(Authority.CLAIMED, dict.fromkeys(near, frozenset()))

    def _postpone(self, setting: str) -> None:
        if self._waiting and not self._unfinished:
            message = (
                f"This and perhaps other look-ups wait for the next crawl: the limit {setting} was reached."
            )
            self._unfinished.append((next(iter(self._waiting)), Problem("vocabulary", message)))

    def _users(self, authority: Authority, uses: Iterable[tuple[str, int, str]]) -> dict[str, set[int]]:
        """Each term or document that can be looked up, with the signed copies that name it."""
        users = defaultdict(set)
        url_of, scope_of = cache(document_url), cache(self._scope_of)
        for named, copy, source in uses:
            if (url := url_of(named)) and not is_on_host(source, self._blocked):
                users[named].add(copy)
                self._allow(authority, url, scope_of(source))
        return users

    def _allow(self, authority: Authority, url: str, scope: int) -> None:
        self._scopes[authority, url] = max(self._scopes[authority, url], scope)

    def _parents(self, terms: Collection[str]) -> set[str]:
        """The broader terms on the same host. Where each term has a page, only theirs go on upwards."""
        parents = set()
        for term, parent, authority, url in broader_terms(self._store, terms):
            if (parent_url := document_url(parent)) and host_of(parent_url) == host_of(term):
                parents.add(parent)
                self._allow(Authority.FOUND, parent_url, self._schedule.get(authority, url).scope)
        return parents

    def _named(self, urls: Collection[str]) -> dict[str, frozenset[str]]:
        """The documents that those at `urls` call definitions, each with the terms it may speak for."""
        terms, wanted = defaultdict(set), set()
        for document, term, url in definitions_found(self._store.db):
            terms[document].add(term)
            self._allow(Authority.NAMED, document, self._schedule.get(Authority.FOUND, url).scope)
            if url in urls:
                wanted.add(document)
        return {document: frozenset(terms[document]) for document in wanted}

    async def _fetch(self, authority: Authority, wanted: dict[str, frozenset[str]]) -> None:
        jobs = []
        for url, terms in sorted(wanted.items()):
            if self._is_excluded(url):
                continue
            scope = self._scopes[authority, url]
            if lookup := self._schedule.due(authority, url, [str(scope), *terms]):
                jobs.append(_Job(lookup, scope, terms))
                self._waiting[url] = None
            else:
                self._charge(self._schedule.get(authority, url))
        queue = iter(sorted(jobs, key=lambda job: job.lookup.due))
        try:
            async with asyncio.TaskGroup() as tasks:
                for _ in range(min(_AT_ONCE, len(jobs))):
                    tasks.create_task(self._work(queue))
        except ExceptionGroup as errors:  # such as a faulty proxy setting, which must reach the user as it is
            raise errors.exceptions[0] from None

    def _is_excluded(self, url: str) -> bool:
        return url == _BUILT_IN or is_reserved(url) or is_on_host(url, self._blocked)

    async def _work(self, queue: Iterator[_Job]) -> None:
        for job in queue:
            if self._lookups_left <= 0:
                self._postpone("max_lookups")
                return
            self._lookups_left -= 1
            try:
                await self._look_up(*job)
            except (Refused, Unreachable, Unreadable) as error:
                self._schedule.failed(job.lookup, error)
            self._charge(self._schedule.get(*job.lookup[:2]))
            self._waiting.pop(job.lookup.url, None)
            await asyncio.sleep(0)  # local files never wait, and the time limit needs its turn

    def _charge(self, lookup: Lookup) -> None:
        """Take a stranger's vocabulary out of the strangers' allowance, or drop it if it does not fit."""
        if (key := (lookup.authority, lookup.url)) in self._charged:
            return
        self._charged.add(key)
        if self._bytes_left == inf:
            return
        if (size := vocabulary_size(self._store, *key)) > max(self._bytes_left, 0):
            cause = Refused("only strangers use it, and their space is full (max_stranger_bytes)")
            self._schedule.failed(lookup, cause, gone=True)
        else:
            self._bytes_left -= size

    async def _look_up(self, lookup: Lookup, scope: int, terms: frozenset[str]) -> None:
        response = await self._get(
            Version(lookup.url, lookup.final_url, lookup.etag, lookup.last_modified), scope
        )
        if response.status == 304:
            self._schedule.answered(lookup, response.max_age)
            return
        contents = self._contents_of(response)
        if contents and contents.pointer and not self._is_excluded(contents.pointer):
            response = await self._get(Version(contents.pointer), response.scope)
            response = response._replace(etag="", last_modified="")  # they would be sent to the page
            contents = self._contents_of(response)
        if not (contents and contents.has_rdf):
            cause = Unreadable("it holds no RDF" if response.status == 200 else "there is nothing there")
            self._schedule.failed(lookup, cause, quiet=True, gone=response.status == 410)
            return
        own = contents.terms_at.get(lookup.url, set()) if lookup.authority is Authority.FOUND else terms
        self._schedule.answered(
            lookup._replace(
                final_url=response.url,
                etag=response.etag,
                last_modified=response.last_modified,
                scope=int(response.scope),
            ),
            response.max_age,
            (contents.vocabulary, contents.problems),
            None if lookup.authority is Authority.CLAIMED else own.__contains__,
        )

    async def _get(self, last: Version, scope: int) -> Response:
        options = {"scope": scope, "max_bytes": self._settings.max_lookup_bytes, "send": self._send}
        return (await revalidate(self._client.get, last, **options))[0]

    async def _send(self, request: Request) -> Response:
        if is_on_host(request.url, self._blocked):
            raise Refused("you have blocked its host")
        # Wikidata's robots.txt forbids the page that chooses an entity's format, but not the Turtle.
        url = f"{request.url}.ttl" if _WIKIBASE_ENTITY.fullmatch(request.url) else request.url
        return await self._client.send(request._replace(url=url))

    def _contents_of(self, response: Response) -> _Contents | None:
        """None if there is simply no RDF. RDF that cannot be read is a fault."""
        if response.status != 200:
            return None
        try:
            return self._parse_cached(response.body, response.url, response.content_type, response.links)
        except Unreadable as error:
            from foafrec.sources.rdf.read import NotRdf

            if isinstance(error, NotRdf) or "html" in response.media_type or not response.body:
                return None
            raise

    def _parse(self, body: bytes, url: str, media_type: str, links: tuple[str, ...]) -> _Contents:
        parsed = parse_large(body, url, media_type, self._settings, self._settings.max_lookup_bytes, links)
        vocabulary, problems = extract_vocabulary(parsed.triples)
        vocabulary = vocabulary._replace(prefixes=declared_prefixes(body, url))
        terms_at = _by_url(vocabulary.terms)
        pointer = parsed.pointers[0] if parsed.pointers and not vocabulary.mappings else None
        return _Contents(vocabulary, problems, terms_at, pointer, bool(parsed.triples))


def _by_url(terms: Iterable[str]) -> dict[str | None, set[str]]:
    url_of = cache(document_url)
    found = defaultdict(set)
    for term in terms:
        found[url_of(term.partition("#")[0])].add(term)
    return found
