"""OpenPGP keys, the result of checking a signature, and the rule for when either is no longer valid."""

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


def has_expired(expires: float | None, now: float) -> bool:
    """Whether something with this expiry time has expired. None means that it never does."""
    return expires is not None and expires <= now


def invalidity(
    now: float, revoked: bool | None, key_expires: float | None, signature_expires: float | None = None
) -> Verdict | None:
    """Why a key, or a genuine signature by it, is not valid at `now`. None if it is valid.

    A revocation is permanent. An expiry depends on the clock, so work it out when asked, and do not store it.
    """
    if revoked:
        return Verdict.KEY_REVOKED
    if has_expired(key_expires, now):
        return Verdict.KEY_EXPIRED
    if has_expired(signature_expires, now):
        return Verdict.SIGNATURE_EXPIRED
    return None


def is_in_future(signed_at: float, now: float, clock_skew: float) -> bool:
    """Whether a signature is dated later than two clocks can be expected to differ."""
    return signed_at > now + clock_skew


def read_user_id(user_id: bytes) -> tuple[str, str]:
    """The name and the mailbox in `Name (comment) <mailbox>`. Either may be missing."""
    text = user_id.decode(errors="replace").strip()
    name, bracket, rest = text.rpartition("<")
    if not (bracket and rest.endswith(">")):
        name, rest = ("", text) if as_mailbox(text) else (text, "")
    return name.partition(" (")[0].strip(), as_mailbox(rest.removesuffix(">")) or ""
