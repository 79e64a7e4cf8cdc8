"""What the store holds, in the form that working out who speaks needs.

Keys go by their fingerprints. People go by identifiers: `sha1:HASH` for a mailbox, or a WebID.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import isnan
from struct import Struct
from typing import NamedTuple

from foafrec.logic import Opinion
from foafrec.model.documents import SourceKind


class StoredMention(NamedTuple):
    """A stored `Mention`."""

    identifiers: tuple[str, ...]
    fingerprints: Sequence[str]
    links: Sequence[str]
    name: str


class StoredDocument(NamedTuple):
    """A stored `Copy`. People are keys of `Facts.descriptions`."""

    id: int
    url: str
    signer: str
    signed_at: float
    waiting: bool
    stale: bool
    author: int
    people: Sequence[int]
    own_links: Sequence[str]
    kind: SourceKind = SourceKind.SIGNED


class Signing(NamedTuple):
    """The newest signature that one key is known to have made at some address."""

    signer: str
    signed_at: float
    waiting: bool


class KeyClaims(NamedTuple):
    name: str
    mailboxes: Sequence[str]
    revoked: bool
    expires: float | None


class Facts(NamedTuple):
    descriptions: Mapping[int, StoredMention]
    documents: Mapping[int, StoredDocument]
    """Those that count now: not expired, revoked, stale for too long, or on a blocked host."""
    tables: Mapping[int, StoredDocument]
    """The user's own unsigned sources."""
    signings: Mapping[str, Sequence[Signing]]
    keys: Mapping[str, KeyClaims]
    successions: Mapping[str, str]
    redirects: Mapping[str, Sequence[str]]
    seeds: Sequence[str]
    own_document: str
    pins: Mapping[str, Sequence[str]]
    """The keys that the user vouches for, by identifier: one pin, or those valid in their keyring."""
    blocked: frozenset[str]
    spellings: Mapping[str, str]
    """The usual hash of each mailbox that has others."""


class StoredOpinion(NamedTuple):
    """A stored `Recommendation`."""

    document: int
    position: int
    subject: str
    person: int | None
    about: str | None
    opinion: Opinion
    date: float | None
    makers: Sequence[int] | None


ROW = Struct("<qqddddd")
"""A packed opinion of a person: position, person, the opinion's four numbers, and the date or NaN."""


class OpinionBatch(NamedTuple):
    """One document's opinions of people in one subject, by column."""

    document: int
    subject: str
    people: Sequence[int]
    opinions: Sequence[Opinion]
    packed: bytes

    def statement(self, row: int) -> StoredOpinion:
        position, person, *_, date = ROW.unpack_from(self.packed, row * ROW.size)
        dated = None if isnan(date) else date
        return StoredOpinion(
            self.document, position, self.subject, person, None, self.opinions[row], dated, None
        )


class NamedOpinion(NamedTuple):
    """A recommendation that somebody has rated."""

    statement: StoredOpinion
    former_experts: Mapping[int, float]
    """Whom it used to be about, and until when."""
    first_ratings: Mapping[str, float]
    """When each signer first rated it."""


class Statements(NamedTuple):
    batches: Mapping[int, Sequence[OpinionBatch]]
    """The opinions of people, by document."""
    ratings: Mapping[int, Sequence[StoredOpinion]]
    """The opinions of things, by document."""
    named: Mapping[str, Sequence[NamedOpinion]]
    """By IRI, one for each of its subjects."""

    def of(self, document: int) -> Iterator[StoredOpinion]:
        for batch in self.batches.get(document, ()):
            yield from map(batch.statement, range(len(batch.people)))
        yield from self.ratings.get(document, ())
