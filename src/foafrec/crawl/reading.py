"""From a document's bytes to its verdict and its content, with no network and no store."""

import time
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from foafrec import verify
from foafrec.model.documents import Content, Problem, Verdict
from foafrec.model.keys import Check
from foafrec.model.people import Mention
from foafrec.settings import Settings
from foafrec.store.signatures import Signed

if TYPE_CHECKING:
    pass

UNSIGNED = Check(Verdict.UNSIGNED, "It names no signature.")


class Reading(NamedTuple):
    """A document that was read."""

    signed: Signed | None
    check: Check
    content: Content
    links: dict[str, bool]
    pointers: tuple[str, ...]


class Document:
    """A parsed document. Making one raises Unreadable, or Refused if it is past a limit."""

    def __init__(self, url: str, media_type: str, body: bytes, settings: Settings) -> None:
        # Loaded here, because a crawl that finds nothing changed has no use for the parsers.
        from foafrec.extract import Description
        from foafrec.read import parse

        parsed = parse(body, url, media_type, settings)
        self.url, self.media_type, self.body, self._settings = url, media_type, body, settings
        self.pointers = tuple(pointer for pointer in parsed.pointers if pointer != url)
        self.description: Description = Description(parsed.triples, url)

    def check(self, signature: bytes, key_files: Sequence[bytes]) -> Check:
        return verify.check_signature(self.body, signature, key_files, self._settings, now=time.time())

    def reading(self, check: Check, signature: bytes | None = None) -> Reading:
        signed = None if signature is None else Signed(self.url, self.media_type, signature, self.body)
        content = self.description.content(check.key if check.counts else None)
        links = {url: recommended for url, recommended in self.description.links.items() if url != self.url}
        if len(links) > (limit := self._settings.max_links):
            cut = f"It has {len(links):,} links. Only the first {limit:,} are followed (max_links)."
            content = content._replace(problems=(*content.problems, Problem("links", cut)))
            links = dict(islice(links.items(), limit))
        return Reading(signed, check, content, links, self.pointers)


def count_people(content: Content) -> int:
    return len(content.people) + (content.author != Mention())


def missing_issuers(check: Check) -> list[str]:
    """The IDs of the keys that were not found, and that might yet make the signature count."""
    found = check.key.key_ids if check.key else ()
    return [] if check.counts else [issuer for issuer in check.issuers if issuer not in found]


def read_again(signed: Signed, key_files: Sequence[bytes], settings: Settings) -> Reading:
    """Judge bytes that are already at hand, by these keys."""
    document = Document(signed.url, signed.media_type, signed.body, settings)
    return document.reading(document.check(signed.signature, key_files), signed.signature)
