"""How people are named, and when two descriptions are of the same person."""

import re
from functools import lru_cache
from hashlib import sha1
from typing import NamedTuple

from foafrec.model.urls import document_url

HASHED = "sha1:"
FINGERPRINT_LENGTHS = (40, 64)
_HASH = re.compile(HASHED + "([0-9a-f]{40})")
_FINGERPRINT = re.compile(r"(?:0X)?([0-9A-F]{40}|[0-9A-F]{64})")
_BRACKETED = re.compile(r"[^<>]*<([^<> ]+)>")
_MAILBOX = re.compile(r"(?:mailto:)?([^\s@<>/:,;]+@[^\s@<>/:,;?]+)", re.IGNORECASE)


class Mention(NamedTuple):
    """A person, as one document describes them. All of it is that document's claim. Tuples are sorted."""

    name: str = ""
    mailboxes: tuple[str, ...] = ()
    """As written, without `mailto:`."""
    hashes: tuple[str, ...] = ()
    """`foaf:mbox_sha1sum` values, in lower case."""
    fingerprints: tuple[str, ...] = ()
    """In upper case, without spaces."""
    webid: str = ""
    """The IRI of the person's node, if it has one."""
    links: tuple[str, ...] = ()
    """The documents that the person's `rdfs:seeAlso` and WebID point at, as `document_url` spells them."""


class Person(NamedTuple):
    """A person as results show them, once it is settled who is who."""

    id: str
    """Their key's fingerprint, or else a mailbox's `sha1:HASH`, a WebID, or their name in a table."""
    name: str
    url: str = ""
    """Their own document, once their key is established."""


def as_fingerprint(text: str) -> str | None:
    """A full OpenPGP fingerprint in upper case, however it was grouped."""
    found = _FINGERPRINT.fullmatch(
        "".join(text.split()).upper().removeprefix("OPENPGP4FPR:").replace(":", "")
    )
    return found[1] if found else None


def as_mailbox(text: str) -> str | None:
    """One mailbox, without `mailto:`."""
    found = _MAILBOX.fullmatch(text.strip())
    return found[1] if found else None


def mention_of(text: str) -> Mention:
    """The person that a user means by a mailbox, hash, fingerprint, IRI or plain name.

    A mailbox or IRI may be in angle brackets, after a name.
    Forty hex digits are a fingerprint; a mailbox's hash is written `sha1:DIGITS`.
    """
    text = " ".join(text.split())
    if (bracketed := _BRACKETED.fullmatch(text)) and (as_mailbox(inner := bracketed[1]) or "://" in inner):
        text = inner
    if mailbox := as_mailbox(text):
        return Mention(mailbox, mailboxes=(mailbox,))
    if fingerprint := as_fingerprint(text):
        return Mention(fingerprints=(fingerprint,))
    if found := _HASH.fullmatch(text.lower()):
        return Mention(hashes=(found[1],))
    link = document_url(text)
    return Mention(webid=text, links=(link,)) if link else Mention(text, webid=text)


def identifiers_of(person: Mention) -> tuple[str, ...]:
    """What the person is known by, apart from keys: mailboxes as `sha1:HASH`, then the WebID."""
    hashes = sorted({*person.hashes, *map(mailbox_hash, person.mailboxes)})
    return (*(HASHED + digest for digest in hashes), *filter(None, [person.webid]))


def identifier_of(person: Mention) -> str:
    """The one identifier that stands for the person best."""
    return (*identifiers_of(person), *person.fingerprints, *person.links)[0]


def handles_of(person: Mention) -> set[str]:
    """All that tells the person from others: fingerprints, their WebID, and every hash of their mailboxes."""
    webid = {person.webid} - {"", *person.links}
    return webid.union(person.hashes, person.fingerprints, *map(mailbox_spellings, person.mailboxes))


def same_person(one: Mention | None, other: Mention) -> bool:
    """Whether they share a mailbox, key or WebID or, if either is known by nothing else, a document.

    This takes both descriptions at their word, so it suits those of one author, or the user's own. What
    different authors say is only a claim: `foafrec.identity` weighs it by the viewer's trust in them.
    """
    if one is None:
        return False
    mine, theirs = handles_of(one), handles_of(other)
    return bool(mine & theirs if mine and theirs else set(one.links) & set(other.links))


def has_mailbox(person: Mention, mailbox: str) -> bool:
    return same_person(Mention(mailboxes=(mailbox,)), person)


def mailbox_hash(mailbox: str) -> str:
    """The one hash that stands for a mailbox, in whatever letter case it is written."""
    return _sha1(f"mailto:{mailbox.lower()}")


def mailbox_spellings(mailbox: str) -> set[str]:
    """Every hash that people publish for this mailbox: with or without `mailto:`, in either case."""
    return {_sha1(prefix + text) for prefix in ("mailto:", "") for text in {mailbox, mailbox.lower()}}


@lru_cache(maxsize=16)  # storing a person takes the same few hashes at several steps
def _sha1(text: str) -> str:
    return sha1(text.encode(errors="replace"), usedforsecurity=False).hexdigest()
