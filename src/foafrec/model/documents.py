"""What a document says, and what became of it."""

from enum import StrEnum
from typing import NamedTuple

from foafrec.logic import Opinion
from foafrec.model.people import Mention
from foafrec.model.subjects import Vocabulary

PRIVATE = "private:"
"""The URL under which the user's private opinions are stored."""


class SourceKind(StrEnum):
    """Where a stored document's opinions come from. Only a signed document is somebody else's word."""

    SIGNED = "signed"
    TABLE = "table"
    GIT = "git"
    PRIVATE = "private"

    def url(self, name: str) -> str:
        """The URL under which an imported source of this kind is stored, such as `table:club`."""
        return f"{self}:{name}"


class Verdict(StrEnum):
    VALID = "valid"
    UNSIGNED = "unsigned"
    BAD = "bad"
    NO_KEY = "no-key"
    MALFORMED = "malformed"
    WEAK = "weak"
    KEY_EXPIRED = "key-expired"
    KEY_REVOKED = "key-revoked"
    SIGNATURE_EXPIRED = "signature-expired"
    FUTURE = "future"
    KEY_CHANGED = "key-changed"
    ROLLBACK = "rollback"
    UNREADABLE = "unreadable"
    UNREACHABLE = "unreachable"
    GONE = "gone"
    REFUSED = "refused"


class Problem(NamedTuple):
    """Something in a file that was dropped, while the rest was kept."""

    kind: str
    message: str


class Recommendation(NamedTuple):
    """One opinion in one subject, of either an `expert` or the thing it is `about`."""

    subject: str
    opinion: Opinion
    expert: Mention | None = None
    about: str = ""
    """An IRI, or an `rdf:Statement` as one line of N-Triples without the final dot."""
    makers: tuple[Mention, ...] = ()
    """Who made the thing, according to the same document."""
    endorsed_expert: Mention | None = None
    """If the thing is someone's recommendation: whom this document says that it is about."""
    iri: str = ""
    """Its own name, if it has one."""
    date: float | None = None
    comment: str = ""
    referral: bool = False
    """Whether it judges the person's recommendations, and not their expertise."""


class Content(NamedTuple):
    """What a document says, on its signer's word."""

    author: Mention = Mention()
    """The signer, as they describe themselves."""
    people: tuple[Mention, ...] = ()
    """Everyone else who is described, experts and makers included."""
    recommendations: tuple[Recommendation, ...] = ()
    own_links: tuple[str, ...] = ()
    """The documents that this one, or its author, links to."""
    vocabulary: Vocabulary = Vocabulary()
    problems: tuple[Problem, ...] = ()


class Details(NamedTuple):
    """What a signer says of themselves, besides their opinions."""

    homepages: tuple[str, ...] = ()
    """Web URLs only."""
    workplaces: tuple[str, ...] = ()
    knows: tuple[Mention, ...] = ()


class Copy(NamedTuple):
    """One verified version of a document, or one author's part of a source that the user keeps locally."""

    url: str
    """Where it was served from, after redirects. A local source is `private:` or `table:NAME`."""
    signer: str
    """The primary key's fingerprint. In a table, the author's identifier."""
    signed_at: float
    content: Content
    body: bytes = b""
    signature: bytes = b""
    media_type: str = ""
    expires: float | None = None
    """When the signature, or the subkey that made it, expires."""
    waiting: bool = False
    """Whether its key replaced another at this URL, and nobody has confirmed the change."""
    kind: SourceKind = SourceKind.SIGNED
