"""From a document's bytes to its verdict and its content, with no network and no store."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from foafrec import verify
from foafrec.model.crawl import EXPIRED, Signed
from foafrec.model.documents import Content, Problem, Recommendation, Verdict
from foafrec.model.keys import Check, Key
from foafrec.model.triples import Triple
from foafrec.settings import MB, Settings
from foafrec.sources.decoding import unpacked

if TYPE_CHECKING:
    from foafrec.sources.rdf.extract.document import RdfDocument

_PARSE_BUDGET = 48 * MB
_PARSED_IN_A_ROW = 64


class Reading(NamedTuple):
    """A document that was parsed, with the check of its signature."""

    signed: Signed | None
    check: Check
    content: Content
    links: dict[str, float]
    """Each link, with the greatest belief of the favourable opinions that it is in, or else 0."""
    pointers: tuple[str, ...]
    people: int
    expired_only: bool = False
    """Whether the signature would count but for an expiry. If so, `content` is as if it did."""


class SignatureHints(NamedTuple):
    """What a document says about its own signature and key."""

    holds_opinions: bool
    signature_urls: tuple[str, ...]
    key_urls: tuple[str, ...]


class ParsedDocument:
    """Making one raises Unreadable, or Refused if it is past a limit. `read` gives its bytes."""

    def __init__(
        self,
        url: str,
        media_type: str,
        read: Callable[[], bytes],
        settings: Settings,
        links: tuple[str, ...] = (),
    ) -> None:
        self._links = links
        self.url, self._media_type, self._read, self._settings = url, media_type, read, settings
        self._triples: list[Triple] | None = self._parse()
        self._rdf: RdfDocument | None = None

    def _parse(self) -> list[Triple]:
        # Loaded here, because a crawl that finds nothing changed has no use for the parsers.
        from foafrec.sources.rdf.read import parse_and_weigh

        parsed, self.weight = parse_and_weigh(
            self._read(), self.url, self._media_type, self._settings, self._links
        )
        self._pointers = tuple(pointer for pointer in parsed.pointers if pointer != self.url)
        self._problems = parsed.problems
        return parsed.triples

    def _extracted(self) -> "RdfDocument":
        if self._rdf is None:
            from foafrec.sources.rdf.extract.document import RdfDocument

            self._rdf = RdfDocument(self._parse() if self._triples is None else self._triples, self.url)
        return self._rdf

    @cached_property
    def hints(self) -> SignatureHints:
        rdf = self._extracted()
        key_urls = (*rdf.keys, *(f"mailto:{box}" for box in rdf.mailboxes))
        return SignatureHints(rdf.holds_opinions, rdf.signatures, key_urls)

    def free_triples(self) -> None:
        """Keep only the `hints`, at the price of parsing again for the `reading`."""
        _ = self.hints
        self._triples = self._rdf = None

    def check(self, signature: bytes, key_files: Sequence[bytes]) -> Check:
        return _check(self._read(), signature, key_files, self._settings, time.time())

    def reading(self, check: Check, signature: bytes | None) -> Reading:
        rdf = self._extracted()
        signed = None if signature is None else Signed(self.url, self._media_type, signature, self._read())
        expired_only = bool(
            signed
            and check.verdict in EXPIRED
            and counted_when_made(signed, check.key, check.signed_at, self._settings)
        )
        content = rdf.content(check.key if check.counts or expired_only else None)
        if self._problems:
            content = content._replace(problems=(*self._problems, *content.problems))
        beliefs = _beliefs_by_link(content)
        links = {url: beliefs.get(url, 0.0) for url in rdf.links if url != self.url}
        if len(links) > (limit := self._settings.max_links):
            cut = f"It has {len(links):,} links. Only the first {limit:,} are followed (max_links)."
            content = content._replace(problems=(*content.problems, Problem("links", cut)))
            links = dict(islice(links.items(), limit))
        if (pointers := self._pointers) and check.verdict is Verdict.UNSIGNED:
            others = " and others" if pointers[1:] else ""
            check = check._replace(reason=f"It is a page that points to {pointers[0]}{others}.")
        return Reading(signed, check, content, links, pointers, rdf.headcount, expired_only)


def _beliefs_by_link(content: Content) -> dict[str, float]:
    beliefs: dict[str, float] = {}
    for said in content.recommendations:
        belief, disbelief, _, _ = said.opinion
        if belief > disbelief:
            links = said.expert.links if said.expert else _links_of_thing(said)
            for url in links:
                if belief > beliefs.get(url, 0.0):
                    beliefs[url] = belief
    return beliefs


def _links_of_thing(said: Recommendation) -> list[str]:
    links = [url for maker in said.makers for url in maker.links]
    if said.endorsed_expert:
        links += [*said.endorsed_expert.links, said.about.partition("#")[0]]
    return links


class ParseBudget:
    """Shares one process's memory and event loop among the visits that it makes."""

    def __init__(self) -> None:
        self._free = _PARSE_BUDGET
        self._lock, self._turns = asyncio.Lock(), asyncio.Semaphore(_PARSED_IN_A_ROW)

    @contextmanager
    def holding(self, document: ParsedDocument) -> Iterator[None]:
        """Keep a document's triples while its signature and key are fetched, but only if they fit."""
        weight = document.weight
        if weight > self._free:
            document.free_triples()
            weight = 0
        self._free -= weight
        try:
            yield
        finally:
            self._free += weight

    async def await_turn(self) -> None:
        """Let only so many visits parse in a row, so that other workers are not left waiting for jobs."""
        async with self._turns:
            await next_step()

    async def yield_to_others(self) -> None:
        """Let every other task that is ready run first. One visit goes on at a time."""
        async with self._lock:
            await asyncio.sleep(0)


def next_step() -> Awaitable[None]:
    """Let the other visits catch up. A step is quicker when it is done for many documents in a row."""
    return asyncio.sleep(0)


def missing_issuers(check: Check) -> list[str]:
    """The IDs of the keys that were not found, and that might yet make the signature count."""
    found = check.key.key_ids if check.key else ()
    return [] if check.counts else [issuer for issuer in check.issuers if issuer not in found]


def counted_when_made(signed: Signed, key: Key | None, signed_at: float | None, settings: Settings) -> bool:
    """Whether the signature counts by all that is known of its key, leaving the clock out of it."""
    if key is None or signed_at is None:
        return False
    return _check(signed.body, signed.signature, [key.data], settings, signed_at).counts


def _check(
    body: bytes, signature: bytes, key_files: Sequence[bytes], settings: Settings, now: float
) -> Check:
    """A gzipped document may have been signed before it was compressed, or after."""
    check = verify.check_signature(body, signature, key_files, settings, now=now)
    if check.verdict is Verdict.BAD and (plain := unpacked(body, settings.max_document_bytes)) != body:
        return verify.check_signature(plain, signature, key_files, settings, now=now)
    return check


def read_again(signed: Signed, key_files: Sequence[bytes], settings: Settings) -> Reading:
    """Parse a stored document, and check it with these keys."""
    document = ParsedDocument(signed.url, signed.media_type, lambda: signed.body, settings)
    return document.reading(document.check(signed.signature, key_files), signed.signature)
