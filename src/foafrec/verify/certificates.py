"""An OpenPGP certificate: a primary key, its user IDs and subkeys, and their verified self-signatures."""

from dataclasses import dataclass, field
from math import inf
from operator import attrgetter
from time import time
from typing import NamedTuple, Self

from foafrec.model.keys import Key, has_expired, read_user_id
from foafrec.verify.signatures import Signature, key_id

_DATA, _DATE = attrgetter("data"), attrgetter("created")


class Material(NamedTuple):
    """The facts in a key packet."""

    fingerprint: str
    created: float
    bits: int | None
    """The size of an RSA or DSA key."""


@dataclass(slots=True)
class Part:
    """The primary key, a subkey or a user ID, with the signatures on it."""

    data: bytes
    body: bytes
    material: Material | None = None
    own: list[Signature] = field(default_factory=list)
    others: list[Signature] = field(default_factory=list)
    """Other keys' certifications of a user ID, or hand-over signatures on the primary key.

    They are not verified here, and are kept only to show that this key succeeds another.
    """

    def bare(self) -> "Part":
        """A copy with no signatures."""
        return Part(self.data, self.body, self.material, [], [])

    @property
    def binding(self) -> Signature | None:
        """The self-signature in force."""
        newest = None
        for each in self.own:
            if not each.revokes and (newest is None or each.created > newest.created):
                newest = each
        return newest

    @property
    def revocations(self) -> list[Signature]:
        return [each for each in self.own if each.revokes]

    def merge(self, other: Self) -> None:
        self.own = sorted({each.data: each for each in self.own + other.own}.values(), key=_DATE)
        self.others = list({each.data: each for each in self.others + other.others}.values())


class SigningKey(NamedTuple):
    """A primary key or subkey that may have signed a document."""

    material: Material
    bindings: tuple[Signature, ...]
    """The self-signatures that it rests on."""
    revoked: bool = False
    expires: float | None = None
    """When a subkey expires, apart from its primary key."""


@dataclass(slots=True)
class Certificate:
    material: Material
    primary: Part
    user_ids: dict[bytes, Part] = field(default_factory=dict)
    subkeys: dict[bytes, Part] = field(default_factory=dict)
    unsupported: str = ""
    """Why some of the key could not be verified, though it may be genuine."""

    @property
    def parts(self) -> list[Part]:
        return [self.primary, *self.user_ids.values(), *self.subkeys.values()]

    def merge(self, other: Self) -> None:
        """Merge another copy into this one."""
        self.primary.merge(other.primary)
        for mine, theirs in ((self.user_ids, other.user_ids), (self.subkeys, other.subkeys)):
            for body, part in theirs.items():
                mine.setdefault(body, part).merge(part)

    def packets(self, *, certifications: bool = False) -> bytes:
        packets = []
        for part in self.parts:
            packets.append(part.data)
            packets += map(_DATA, part.own + part.others if certifications else part.own)
        return b"".join(packets)

    def current(self) -> bytes:
        """The packets, without any user ID that a renewal missed, whose older expiry a verifier might use."""
        lifetimes = [each.key_lifetime for each in self._bindings()[:1]]
        kept = {
            body: part
            for body, part in self.user_ids.items()
            if (binding := part.binding) and binding.key_lifetime in lifetimes
        }
        return Certificate(self.material, self.primary, kept, self.subkeys).packets()

    def signers(self) -> list[SigningKey]:
        """The primary key, then each subkey that is bound for signing."""
        bindings = self._bindings()[:1]
        found = [SigningKey(self.material, bindings)]
        for part in self.subkeys.values():
            if part.material and (binding := part.binding) and binding.may_sign:
                expires = part.material.created + binding.key_lifetime if binding.key_lifetime else None
                found.append(SigningKey(part.material, (*bindings, binding), bool(part.revocations), expires))
        return found

    def describe(self) -> Key:
        claims = [read_user_id(body) for body in self._live_user_ids()]
        lifetime = next((each.key_lifetime for each in self._bindings() if each.key_lifetime), 0)
        return Key(
            self.material.fingerprint,
            self.packets(certifications=True),
            tuple(key_id(signer.material.fingerprint) for signer in self.signers()),
            next((name for name, _ in claims if name), ""),
            tuple(dict.fromkeys(mailbox for _, mailbox in claims if mailbox)),
            bool(self.primary.revocations),
            self.material.created + lifetime if lifetime else None,
        )

    def _bindings(self) -> tuple[Signature, ...]:
        """The newest self-signature on any user ID, so that replaying an old one changes nothing.

        Then the newest on the key itself, which supplies what that one leaves out.
        """
        on_user_ids = [binding for part in self.user_ids.values() if (binding := part.binding)]
        newest = max(on_user_ids, key=lambda each: (each.created, each.key_lifetime or inf), default=None)
        return tuple(filter(None, (newest, self.primary.binding)))

    def _live_user_ids(self) -> list[bytes]:
        """The primary one first. Unlike a key, a user ID can be signed again after it was revoked."""
        live = [
            (not binding.primary, body)
            for body, part in self.user_ids.items()
            if (binding := part.binding)
            and not has_expired(binding.expires, time())
            and all(each.created < binding.created for each in part.revocations)
        ]
        return [body for _, body in sorted(live)]
