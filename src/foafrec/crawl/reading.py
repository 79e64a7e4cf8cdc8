"""From a document's bytes to its verdict and its content, with no network and no store."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from foafrec import verify
from foafrec.model.documents import Content, Problem, Verdict
from foafrec.model.keys import Check
from foafrec.settings import MB, Settings
from foafrec.store.signatures import Signed

if TYPE_CHECKING:
    from foafrec.sources.rdf.extract import RdfDocument

MOST_TRIES = 4
"""Of signatures, of key files and of mailboxes, so that one document costs few requests."""
_ROOM = 48 * MB


class Reading(NamedTuple):
    """A document that was read."""

    signed: Signed | None
    check: Check
    content: Content
    links: dict[str, bool]
    pointers: tuple[str, ...]
    people: int


class Directions(NamedTuple):
    """As much of a `RdfDocument` as it takes to find the signature and the key."""

    signatures: tuple[str, ...]
    keys: tuple[str, ...]
    mailboxes: tuple[str, ...]
    holds_opinions: bool


class Document:
    """A parsed document. Making one raises Unreadable, or Refused if it is past a limit."""

    def __init__(self, url: str, media_type: str, read: Callable[[], bytes], settings: Settings) -> None:
        self.url, self._media_type, self._read, self._settings = url, media_type, read, settings
        self.directions: RdfDocument | Directions = self._parse()

    def _parse(self) -> "RdfDocument":
        # Loaded here, because a crawl that finds nothing changed has no use for the parsers.
        from foafrec.sources.rdf.extract import RdfDocument
        from foafrec.sources.rdf.read import parse_and_weigh

        parsed, self.weight = parse_and_weigh(self._read(), self.url, self._media_type, self._settings)
        self._pointers = tuple(pointer for pointer in parsed.pointers if pointer != self.url)
        return RdfDocument(parsed.triples, self.url)

    def make_room(self) -> None:
        """Let go of the triples. They are parsed again for the `reading`."""
        whole = self.directions
        places = (whole.signatures[:MOST_TRIES], whole.keys[:MOST_TRIES], whole.mailboxes[:MOST_TRIES])
        self.directions = Directions(*places, whole.holds_opinions)

    def check(self, signature: bytes, key_files: Sequence[bytes]) -> Check:
        return verify.check_signature(self._read(), signature, key_files, self._settings, now=time.time())

    def reading(self, check: Check, signature: bytes | None) -> Reading:
        description = self._parse() if isinstance(self.directions, Directions) else self.directions
        signed = None if signature is None else Signed(self.url, self._media_type, signature, self._read())
        content = description.content(check.key if check.counts else None)
        links = {url: recommended for url, recommended in description.links.items() if url != self.url}
        if len(links) > (limit := self._settings.max_links):
            cut = f"It has {len(links):,} links. Only the first {limit:,} are followed (max_links)."
            content = content._replace(problems=(*content.problems, Problem("links", cut)))
            links = dict(islice(links.items(), limit))
        if (pointers := self._pointers) and check.verdict is Verdict.UNSIGNED:
            others = " and others" if pointers[1:] else ""
            check = check._replace(reason=f"It is a page that points to {pointers[0]}{others}.")
        return Reading(signed, check, content, links, pointers, description.headcount)


class Room:
    """The memory and the event loop that one process's visits share."""

    def __init__(self) -> None:
        self.feeds_workers = False
        """If so, documents are parsed in turns: the workers would run dry during a long run of them."""
        self._free = _ROOM
        self._turn = asyncio.Lock()

    @contextmanager
    def holding(self, document: Document) -> Iterator[None]:
        """Keep a document's triples while its signature and key come, but only if they fit."""
        weight = document.weight
        if weight > self._free:
            document.make_room()
            weight = 0
        self._free -= weight
        try:
            yield
        finally:
            self._free += weight

    async def take_turn(self) -> None:
        """Go on once all else that is ready has had its chance, one visit at a time."""
        async with self._turn:
            await asyncio.sleep(0)


def missing_issuers(check: Check) -> list[str]:
    """The IDs of the keys that were not found, and that might yet make the signature count."""
    found = check.key.key_ids if check.key else ()
    return [] if check.counts else [issuer for issuer in check.issuers if issuer not in found]


def read_again(signed: Signed, key_files: Sequence[bytes], settings: Settings) -> Reading:
    """Judge bytes that are already at hand, by these keys."""
    document = Document(signed.url, signed.media_type, lambda: signed.body, settings)
    return document.reading(document.check(signed.signature, key_files), signed.signature)
