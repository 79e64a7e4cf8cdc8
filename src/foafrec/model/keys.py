"""OpenPGP keys, and what checking a signature finds."""

from typing import NamedTuple

from foafrec.model.documents import Verdict
from foafrec.model.people import as_mailbox


class Key(NamedTuple):
    """A public key. Its name and mailboxes are only its maker's claims."""

    fingerprint: str
    data: bytes
    key_ids: tuple[str, ...] = ()
    """The 16-digit IDs of the primary key and its signing subkeys, by which signatures name their issuer."""
    name: str = ""
    mailboxes: tuple[str, ...] = ()
    revoked: bool = False
    expires: float | None = None


class Check(NamedTuple):
    """The verdict on one document's signature."""

    verdict: Verdict
    reason: str = ""
    key: Key | None = None
    """The key that the signature names, if it was found. Only `counts` says that it may be believed."""
    counts: bool = False
    """True for `valid`, and for `weak` where the settings accept that."""
    signed_at: float | None = None
    expires: float | None = None
    """When the signature, or the subkey that made it, expires."""
    issuers: tuple[str, ...] = ()
    """The key IDs that the signature names, for finding a missing key."""


def read_user_id(user_id: bytes) -> tuple[str, str]:
    """The name and the mailbox in `Name (comment) <mailbox>`. Either may be missing."""
    text = user_id.decode(errors="replace").strip()
    name, bracket, rest = text.rpartition("<")
    if not (bracket and rest.endswith(">")):
        name, rest = ("", text) if as_mailbox(text) else (text, "")
    return name.partition(" (")[0].strip(), as_mailbox(rest.removesuffix(">")) or ""
