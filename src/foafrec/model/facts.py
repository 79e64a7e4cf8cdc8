"""What the store holds, in the form in which `foafrec.identity` reads it.

Keys go by their fingerprints. People go by identifiers: `sha1:HASH` for a mailbox, a WebID, or a name in a
table. Mentions and documents go by their row numbers.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import compress, filterfalse
from math import isnan
from struct import Struct
from typing import NamedTuple, Protocol, TypeVar

from foafrec.logic import Opinion

_K = TypeVar("_K", int, str)
_V = TypeVar("_V")


class LazyDict(dict[_K, _V]):
    """Fetches each value on first use, and keeps it. A key for which nothing is found has the `default`.

    Read it by subscript only: `in`, `get` and iteration see no more than has been fetched.
    If it is known to be `empty`, nothing is fetched or kept.
    """

    def __init__(
        self, fetch: Callable[[list[_K]], Mapping[_K, _V]], default: _V, *, empty: bool = False
    ) -> None:
        self._fetch: Callable[[list[_K]], Mapping[_K, _V]] = fetch
        self._default, self.empty = default, empty

    def load(self, keys: Iterable[_K]) -> Mapping[_K, _V]:
        """Fetch many values at once, which is far quicker. Returns those that were newly found."""
        if self.empty or not (missing := sorted(filterfalse(self.__contains__, set(keys)))):
            return {}
        found = self._fetch(missing)
        self.update(found)
        if len(found) < len(missing):
            self.update(dict.fromkeys(filterfalse(found.__contains__, missing), self._default))
        return found

    def __missing__(self, key: _K) -> _V:
        return self._default if self.empty else self.load([key]).get(key, self._default)


class StoredMention(NamedTuple):
    """A `Mention`, with each mailbox as its usual hash."""

    identifiers: tuple[str, ...] = ()
    fingerprints: Sequence[str] = ()
    links: Sequence[str] = ()
    name: str = ""


class StoredDocument(NamedTuple):
    """A `Copy`, without its contents."""

    id: int
    url: str
    signer: str
    kind: str
    """A value of `SourceKind`."""
    signed_at: float
    waiting: bool
    author: int
    stale_until: float | None
    expires: float | None
    key_expires: float | None
    key_revoked: bool | None
    author_handles: str = ""
    """The author's hashes and WebID, as they are stored, with spaces between."""


class Contents(NamedTuple):
    """Whom a document mentions besides its author, and where it or its author links to."""

    people: Sequence[int] = ()
    own_links: Sequence[str] = ()


class Signing(NamedTuple):
    """The newest signature that one key is known to have made at some URL."""

    signer: str
    signed_at: float
    waiting: bool


class KeyClaims(NamedTuple):
    name: str
    mailboxes: Sequence[str]
    revoked: bool
    expires: float | None


class KeyChange(NamedTuple):
    """A URL that led to one key came to lead to another. Whoever controls the URL can bring that about."""

    url: str
    old: str
    new: str
    first_seen: bool
    """Whether the new key was unknown elsewhere at the time."""


class Succession(NamedTuple):
    """The key that replaced another, which certified it."""

    new: str
    accepted: bool
    """Whether both keys signed a hand-over statement."""


class StoredOpinion(NamedTuple):
    """A `Recommendation`, without its comment."""

    document: int
    position: int
    subject: str
    person: int | None
    about: str | None
    opinion: Opinion
    date: float | None
    makers: Sequence[int] | None
    referral: bool = False


ROW = Struct("<qqddddd")
"""A packed opinion of a person: position, person, the opinion's four numbers, and the date or NaN."""


class OpinionBatch(NamedTuple):
    """One document's opinions of people in one subject, by column.

    These are stored a second time, packed, because 300,000 of them then load in about half the time that
    table rows take, even rows without their dates and subjects. The rows serve searches and SQL users.
    """

    document: int
    subject: str
    people: Sequence[int]
    opinions: Sequence[Opinion]
    packed: bytes

    def row(self, number: int) -> StoredOpinion:
        position, person, *_, date = ROW.unpack_from(self.packed, number * ROW.size)
        dated, opinion = None if isnan(date) else date, self.opinions[number]
        return StoredOpinion(self.document, position, self.subject, person, None, opinion, dated, None)

    def dates(self) -> list[float | None]:
        return [None if isnan(row[-1]) else row[-1] for row in ROW.iter_unpack(self.packed)]

    def only(self, kept: Sequence[bool]) -> "OpinionBatch":
        """With one flag for each opinion."""
        if all(kept):
            return self
        starts = compress(range(0, len(self.packed), ROW.size), kept)
        packed = b"".join(self.packed[start : start + ROW.size] for start in starts)
        people, opinions = list(compress(self.people, kept)), list(compress(self.opinions, kept))
        return OpinionBatch(self.document, self.subject, people, opinions, packed)


class NamedOpinion(NamedTuple):
    """A recommendation that has an IRI, and that somebody has rated."""

    stored: StoredOpinion
    former_experts: Mapping[int, float]
    """Whom it used to be about, and until when."""
    first_ratings: Mapping[str, float]
    """When each signer first rated it."""


class OpinionsByDocument(NamedTuple):
    """The opinions in some subjects."""

    of_people: LazyDict[int, Sequence[OpinionBatch]]
    others: LazyDict[int, Sequence[StoredOpinion]]
    """Ratings of things, and referrals."""

    def load(self, documents: Collection[int]) -> None:
        self.of_people.load(documents)
        self.others.load(documents)

    def in_document(self, document: int) -> Iterator[StoredOpinion]:
        for batch in self.of_people[document]:
            yield from map(batch.row, range(len(batch.people)))
        yield from self.others[document]


class Facts(Protocol):
    """What is so whoever asks, and whenever. Expired, blocked and private documents are all here."""

    seeds: Sequence[str]
    key_changes: Sequence[KeyChange]
    successions: Mapping[str, Succession]
    """By the old key."""
    published_copies: Collection[int]
    """The documents on the web that are uploads of a local seed."""
    private: Sequence[StoredDocument]

    documents: LazyDict[int, StoredDocument | None]
    contents: LazyDict[int, Contents]
    mentions: LazyDict[int, StoredMention]
    keys: LazyDict[str, KeyClaims | None]
    signed_by: LazyDict[str, Sequence[StoredDocument]]
    tables_by: LazyDict[str, Sequence[StoredDocument]]
    """Each rater's part of the sources that the user imported."""
    signings: LazyDict[str, Sequence[Signing]]
    redirects: LazyDict[str, Sequence[str]]
    named_at: LazyDict[str, Mapping[str, Sequence[NamedOpinion]]]
    """By URL, then by IRI: one for each of the recommendation's subjects."""
    usual_spelling: LazyDict[str, str | None]
    """For a mailbox's other hashes, the usual one."""

    urls_signed: LazyDict[str, Sequence[str]]
    """Everywhere that a key has been seen."""
    claimants: LazyDict[str, Sequence[str]]
    """The keys that have ever given an identifier as their own."""
    mentions_with: LazyDict[str, Sequence[int]]
    """By identifier, fingerprint or link. Some are no longer in any document."""

    def opinions_in(self, subjects: Collection[str] | None) -> OpinionsByDocument:
        """None stands for every subject."""

    def has_opinions(self, documents: Collection[int], subjects: Collection[str] | None) -> bool:
        """Without loading any."""

    def opinions_about(self, people: Collection[int], thing: str = "") -> list[StoredOpinion]:
        """Anyone's opinions of these people and of their works, or of a thing."""

    def documents_mentioning(self, people: Collection[int]) -> Iterable[tuple[int, int]]:
        """Pairs of mention and document. It reads every document's list of people."""

    def names(self, containing: str = "") -> Iterable[tuple[int, str]]:
        """Each mention with its name, without those that clearly lack this folded text. It reads them all."""

    def key_names(self, containing: str) -> Iterable[tuple[str, str]]:
        """The same for keys."""


class Decisions(NamedTuple):
    """What the store's owner has decided."""

    pins: Mapping[str, str]
    """The one key that speaks for an identifier."""
    keyring: Mapping[str, Collection[str]]
    """The keys that are valid for an identifier in their GnuPG keyring."""
    blocked: Collection[str]
    """Keys and identifiers."""
    blocked_hosts: frozenset[str]
    own_document: str
    include_private: bool
    clock_skew: float
