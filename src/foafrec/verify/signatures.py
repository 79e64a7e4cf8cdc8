"""What a signature packet claims, before anything is verified."""

from typing import NamedTuple

from pysequoia.packet import SignatureType

from foafrec.errors import Refused, Unreadable
from foafrec.verify.packets import SIGNATURE, VERSION_5, Frame, Unsupported, read_frames

MAX_SIGNATURES = 8
BROKEN_HASH = "MD5"
WEAK_HASHES = {BROKEN_HASH: "MD5", "SHA1": "SHA-1", "RipeMD": "RIPEMD-160"}
_REVOCATIONS = (
    SignatureType.KeyRevocation,
    SignatureType.SubkeyRevocation,
    SignatureType.CertificationRevocation,
)


class Signature(NamedTuple):
    data: bytes
    kind: SignatureType
    issuer: str
    """A fingerprint or, in older signatures, a key ID."""
    hash: str
    created: float
    expires: float | None
    key_lifetime: float
    """In a self-signature: how many seconds the key lives; 0 for ever."""
    may_sign: bool
    primary: bool
    version: int
    revokes: bool

    def names(self, fingerprint: str) -> bool:
        return self.issuer in (fingerprint, key_id(fingerprint))


def key_id(fingerprint: str) -> str:
    """The last 16 digits of a version 4 fingerprint, or the first 16 of a later one."""
    return fingerprint[-16:] if len(fingerprint) == 40 else fingerprint[:16]


def read_signature(frame: Frame) -> Signature | None:
    """None unless the packet is a signature of a known kind that gives its issuer and its date."""
    if frame.tag != SIGNATURE or (packet := frame.parse()) is None:
        return None
    try:
        kind, created, flags = packet.signature_type, packet.signature_created, packet.key_flags
        issuer = packet.issuer_fingerprint or packet.issuer_key_id
        if kind is None or created is None or not issuer:
            return None
        lifetime, key_lifetime = packet.signature_validity_period, packet.key_validity_period
        return Signature(
            bytes(packet),
            kind,
            issuer.upper(),
            repr(packet.hash_algorithm).rpartition(".")[2],
            created.timestamp(),
            (created + lifetime).timestamp() if lifetime else None,
            key_lifetime.total_seconds() if key_lifetime else 0,
            bool(flags and flags.signing),
            bool(packet.primary_userid),
            packet.signature_version or 0,
            kind in _REVOCATIONS,
        )
    except RuntimeError:
        return None


def read_detached(file: bytes, max_bytes: int) -> list[Signature]:
    """The signatures in a signature file. A failure's message completes "The signature file …"."""
    if len(file) > max_bytes:
        raise Refused(f"is over the limit of {max_bytes:,} bytes (max_signature_bytes)")
    if b"-----BEGIN PGP SIGNED MESSAGE" in file or b"-----BEGIN PGP MESSAGE" in file:
        raise Unreadable("holds a whole signed message")
    frames = read_frames(file, b"SIGNATURE")
    if len(frames) > MAX_SIGNATURES:
        raise Refused(f"has more than {MAX_SIGNATURES} packets")
    kinds = (SignatureType.Binary, SignatureType.Text)
    if found := [each for each in map(read_signature, frames) if each and each.kind in kinds]:
        return found
    if any(frame.tag == SIGNATURE and frame.version == 5 for frame in frames):
        raise Unsupported(f"is {VERSION_5}")
    raise Unreadable("holds no signature of a document")
