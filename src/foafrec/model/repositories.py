"""What is kept of a git history: its people, and the evidence between them in each folder."""

from collections.abc import Collection, Iterator
from struct import Struct
from typing import NamedTuple
from urllib.parse import quote, unquote

from foafrec.model.people import HASHED, mailbox_hash

ROOT = "."
"""The path of a repository's top folder."""
PROJECT = 0
"""The number of the repository itself, as a rater. Contributors are numbered from 1."""
FOLDER_SUBJECT = "urn:foafrec:repository:"
EXAMPLES = 3
"""How many commits are kept to show for each piece of evidence."""

Pair = tuple[int, int, bool]
"""The rater, the rated, and whether it is a referral."""

PACKED_EVIDENCE = Struct(f"<II?dIII{EXAMPLES}I")


class Contributor(NamedTuple):
    name: str
    mailbox: str
    """The one that `.mailmap` prefers, in lower case. Empty for an author who gives only a name."""
    other_mailboxes: tuple[str, ...] = ()

    @property
    def identifier(self) -> str:
        return HASHED + mailbox_hash(self.mailbox) if self.mailbox else self.name


class PairEvidence(NamedTuple):
    """All that one folder's commits give one rater to think of one person."""

    rater: int
    rated: int
    referral: bool
    weight: float
    reviewed: int
    """How many commits the rated person reviewed."""
    wrote: int
    accepted: int
    examples: tuple[int, ...]
    """The numbers of the newest of these commits."""


class Folder(NamedTuple):
    path: str
    commits: int
    weight: float
    """Of all its commits. A new commit that stays within the folder weighs 1."""
    authors: int
    """How many raters its evidence has."""
    opinions: bytes
    """Evidence of expertise, packed, the weightiest first."""
    referrals: bytes


class CitedCommit(NamedTuple):
    hash: str
    time: int
    title: str


class Repository(NamedTuple):
    """An imported repository, with the number of commits that gave each kind of evidence."""

    name: str
    path: str
    first_commit: str
    head: str
    imported_at: float
    commits: int
    people: int
    folders: int
    reviewed: int
    applied: int
    """Committed by someone other than the author."""
    merged: int
    """Brought in by someone else's merge commit."""
    coauthored: int


def unpack_evidence(packed: bytes) -> Iterator[PairEvidence]:
    for row in PACKED_EVIDENCE.iter_unpack(packed):
        yield PairEvidence._make((*row[:-EXAMPLES], tuple(filter(None, row[-EXAMPLES:]))))


def weight_for(people: Collection[int], packed: bytes) -> float:
    """Of all the evidence about these people."""
    return float(sum(row[3] for row in PACKED_EVIDENCE.iter_unpack(packed) if row[1] in people))


def parent_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def with_ancestors(path: str) -> Iterator[str]:
    """The path, its parent, and so on up to the root."""
    while path != ROOT:
        yield path
        path = parent_of(path)
    yield ROOT


def folder_uri(repository: str, path: str) -> str:
    return f"{FOLDER_SUBJECT}{quote(repository, safe='')}:{quote(path)}"


def split_folder_uri(uri: str) -> tuple[str, str] | None:
    """The repository's name and the path, if this is a folder's URI."""
    if not uri.startswith(FOLDER_SUBJECT):
        return None
    repository, _, path = uri.removeprefix(FOLDER_SUBJECT).partition(":")
    return unquote(repository), unquote(path)
