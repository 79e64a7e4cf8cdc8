"""What the crawl remembers of a URL."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from foafrec.model.documents import Verdict

UNREAD = (Verdict.UNREADABLE, Verdict.UNREACHABLE, Verdict.GONE, Verdict.REFUSED)
"""The verdicts that mean that the document, or its signature, could not be fetched or parsed."""
EXPIRED = (Verdict.KEY_EXPIRED, Verdict.SIGNATURE_EXPIRED)


class UrlState(NamedTuple):
    """The result of the latest visit to a URL. The defaults describe one that was never visited."""

    url: str
    verdict: Verdict | None = None
    """None if it redirects, and keeps no copy of its own."""
    reason: str = ""
    signer: str = ""
    people: int = 0
    recommendations: int = 0
    moved: bool = False
    """Whether it redirects permanently."""
    asked_scope: int = 0
    """The network scope that the visit was allowed."""
    scope: int = 0
    """The network scope that its links are allowed."""
    visited: float = 0.0
    due: float = 0.0
    failing_since: float | None = None
    pointers: tuple[str, ...] = ()
    """Where it redirects to, or the documents that a home page names as its own."""
    recommended: Mapping[str, float] = {}
    """The links in its signed, favourable opinions, each with the greatest belief."""
    linked: tuple[str, ...] = ()
    """Its other links."""
    key_urls: tuple[str, ...] = ()
    """Where the key of its last good copy was looked for."""
    versions: str = ""
    """The validators for conditional requests. Only a visit reads them."""


class UrlSigner(NamedTuple):
    """A key that has signed at a URL. At most one key there is accepted; the others are `waiting`."""

    fingerprint: str
    signed_at: float
    """The date of its newest signature there."""
    waiting: bool = False
    copy_until: float = inf
    """Until when its copy is in use: for ever, or until a stale one lapses. 0 if it was withdrawn."""


class Signed(NamedTuple):
    """The exact bytes of a document and its signature."""

    url: str
    media_type: str
    signature: bytes
    body: bytes


class SpaceUsage(NamedTuple):
    """How much of the store a URL takes."""

    size: int
    """In bytes. If it was refused, what it would take."""
    stranger: bool = False
    """Whether it counts against the strangers' allowance."""
    refused: bool = False
