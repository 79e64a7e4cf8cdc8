"""Reading key files. Anyone may have altered one, so only what its self-signatures prove is kept."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from time import thread_time

from pysequoia.packet import SignatureType

from foafrec.errors import FoafrecError, InvalidValue, Refused, Unreadable
from foafrec.model.keys import Key
from foafrec.settings import Settings
from foafrec.verify import gpg, sequoia
from foafrec.verify.certificates import Certificate, Material, Part
from foafrec.verify.packets import (
    PUBLIC_KEY,
    PUBLIC_SUBKEY,
    SIGNATURE,
    USER_ID,
    VERSION_5,
    Frame,
    Unsupported,
    read_frames,
)
from foafrec.verify.signatures import BROKEN_HASH, Signature, key_id, read_signature

MAX_SELF_SIGNATURES = 500
MAX_COPIES = 8
MAX_CPU_SECONDS = 2.0
ORDINARY_BYTES = 4096
MAX_PART_BYTES = 3000
MAX_SIGNATURE_BYTES = 10_000
KEPT_CERTIFICATION_BYTES = 64 * 1024

_ON_KEY = (SignatureType.DirectKey, SignatureType.KeyRevocation)
_ON_PART = {
    PUBLIC_SUBKEY: (SignatureType.SubkeyBinding, SignatureType.SubkeyRevocation),
    USER_ID: (
        SignatureType.PositiveCertification,
        SignatureType.GenericCertification,
        SignatureType.PersonaCertification,
        SignatureType.CasualCertification,
        SignatureType.CertificationRevocation,
    ),
}
# These match the body of a packet: its version, then a signature's kind, or a key's date and algorithm.
_REVOCATION, _SUBKEY_BINDING = re.compile(rb"[\x04-\x06]\x20"), re.compile(rb"[\x04-\x06]\x18")
_ONLY_ENCRYPTS = re.compile(rb"[\x04\x06].{4}[\x10\x12\x19\x1a]", re.DOTALL)  # ElGamal, ECDH, X25519, X448
_RSA_AND_DSA, _ECDSA = (1, 2, 3, 17), 19
_NIST_CURVES = tuple(map(bytes.fromhex, ("082a8648ce3d030107", "052b81040022", "052b81040023")))
_RARE_ALGORITHMS = "a Brainpool curve, secp256k1, or RSA of over 4,096 bits"
_UNSUPPORTED_SUBKEY = (
    f"The key or its signing subkey uses {_RARE_ALGORITHMS}, "
    "so foafrec cannot check that they belong together. "
    "Sign with the primary key itself, or with another kind of key, such as Ed25519."
)


def read_keys(key_file: bytes, settings: Settings, *, skip: str = "") -> list[Key]:
    """The public keys in a file, with the copies of each merged, but for the fingerprint `skip`."""
    try:
        copies = read_certificates(key_file, settings.max_key_bytes, skip=skip)
    except FoafrecError as error:
        raise type(error)(f"The key file {error}.") from None
    if not (keys := [each.describe() for each in merged(copies)]) and not skip:
        cause = next((each.unsupported for each in copies if each.unsupported), "")
        raise Unreadable(cause or "The key file holds no key with a self-signature that can be verified.")
    return keys


def merge_keys(old: Key, new: Key) -> Key:
    """All that either copy of a key proves, so that a revocation or a renewal is never lost."""
    if old.fingerprint != new.fingerprint:
        raise InvalidValue(f"{old.fingerprint} and {new.fingerprint} are different keys.")
    key = new
    if old.data != new.data:
        try:
            copies = [copy for each in (new, old) for copy in read_certificates(each.data, len(each.data))]
        except FoafrecError:  # its holder has signed it past the limits
            copies = []
        key = next((each.describe() for each in merged(copies)), new)
    return key._replace(revoked=old.revoked or new.revoked)


def merged(copies: Iterable[Certificate]) -> list[Certificate]:
    """One certificate for each key, leaving out those with no genuine self-signature."""
    found: dict[str, Certificate] = {}
    for copy in copies:
        if (first := found.setdefault(copy.material.fingerprint, copy)) is not copy:
            first.merge(copy)
    return [each for each in found.values() if _is_signed(each)]


def read_certificates(
    file: bytes, max_bytes: int, signatures: Sequence[Signature] = (), skip: str = ""
) -> list[Certificate]:
    """Each copy of a key in the file or, given `signatures`, of the keys that they name.

    A failure's message completes "The key file …".
    """
    if len(file) > max_bytes:
        raise Refused(f"is over the limit of {max_bytes:,} bytes (max_key_bytes)")
    deadline = thread_time() + MAX_CPU_SECONDS
    if not (found := _copies(file)):
        if any(frame.tag == PUBLIC_KEY and frame.version == 5 for frame in _frames(file)):
            raise Unsupported(f"is {VERSION_5}")
        raise Unreadable("holds no public key")
    copies = [
        (Certificate(material, primary.bare()), frames)
        for material, primary, frames in found
        if material.fingerprint != skip
    ]
    if signatures:
        copies = [(copy, frames) for copy, frames in copies if _is_named(copy, frames, signatures)]
        if len(copies) > MAX_COPIES:
            raise Refused(f"has more than {MAX_COPIES} copies of the key")
    asked = 0
    for copy, frames in copies:
        _fill(copy, frames)
        claimed = copy.packets()
        _keep_genuine(copy, claimed, deadline)
        if any(
            not part.own and (_needs_gnupg(part) or _needs_gnupg(copy.primary))
            for part in copy.subkeys.values()
        ):
            copy.unsupported = _UNSUPPORTED_SUBKEY
        if not _is_signed(copy) and _needs_gnupg(copy.primary) and (asked := asked + 1) <= MAX_COPIES:
            _ask_gnupg(copy, claimed)
        copy.user_ids = {body: part for body, part in copy.user_ids.items() if part.own}
        copy.subkeys = {body: part for body, part in copy.subkeys.items() if part.own}
    return [copy for copy, _ in copies]


def loose_revocations(key_file: bytes, settings: Settings) -> dict[str, bytes]:
    """The revocation certificates in a file whose keys are not in it, by key ID. They are not verified."""
    try:
        frames = _frames(key_file) if len(key_file) <= settings.max_key_bytes else []
    except FoafrecError:
        return {}
    likely = [frame for frame in frames if frame.tag == SIGNATURE and _REVOCATION.match(frame.body)][
        :MAX_COPIES
    ]
    found = [
        each for each in map(read_signature, likely) if each and each.kind == SignatureType.KeyRevocation
    ]
    here = [material.fingerprint for material, *_ in _copies(key_file)] if found else []
    return {key_id(each.issuer): each.data for each in found if not any(map(each.names, here))}


# A file is searched for the signer's key, then for other keys, then for revocations.
@lru_cache(maxsize=1)
def _frames(file: bytes) -> list[Frame]:
    return read_frames(file, b"PUBLIC KEY BLOCK")


@lru_cache(maxsize=1)
def _copies(file: bytes) -> list[tuple[Material, Part, list[Frame]]]:
    """Each primary key in the file, with its packet and the packets that follow it."""
    frames = _frames(file)
    starts = [at for at, frame in enumerate(frames) if frame.tag == PUBLIC_KEY]
    return [
        (primary.material, primary, frames[start + 1 : end])
        for start, end in pairwise([*starts, len(frames)])
        if (primary := _part(frames[start])) and primary.material
    ]


@lru_cache(maxsize=4)  # a subkey is read to see if it is the signer, and again to be kept
def _part(frame: Frame) -> Part | None:
    """The result is shared: add signatures only to a `bare` copy of it."""
    if len(frame.data) > MAX_PART_BYTES or (packet := frame.parse()) is None:
        return None
    body = packet.body
    if frame.tag == USER_ID:
        return Part(bytes(packet), body)
    if not (fingerprint := packet.fingerprint) or not (created := packet.key_created):
        return None
    bits = int.from_bytes(body[6:8]) if body[0] == 4 and body[5] in _RSA_AND_DSA else None
    return Part(bytes(packet), body, Material(fingerprint.upper(), created.timestamp(), bits))


def _is_named(copy: Certificate, frames: list[Frame], signatures: Sequence[Signature]) -> bool:
    for part in chain([copy.primary], (_part(frame) for frame in frames if frame.tag == PUBLIC_SUBKEY)):
        for signature in signatures:
            if part and part.material and signature.names(part.material.fingerprint):
                return True
    return False


def _fill(copy: Certificate, frames: list[Frame]) -> None:
    """Attach each signature to the part that it follows, leaving out what cannot affect a verdict."""
    part, tag = None, PUBLIC_KEY
    others: list[tuple[Signature, Part]] = []
    for frame in frames:
        if frame.tag != SIGNATURE:
            wanted = frame.tag == USER_ID or (
                frame.tag == PUBLIC_SUBKEY and not _ONLY_ENCRYPTS.match(frame.body)
            )
            part, tag = _part(frame) if wanted else None, frame.tag
            if part:
                part = (copy.user_ids if tag == USER_ID else copy.subkeys).setdefault(part.body, part.bare())
        elif not part and _SUBKEY_BINDING.match(frame.body):
            continue
        elif len(frame.data) <= MAX_SIGNATURE_BYTES and (signature := read_signature(frame)):
            own = signature.names(copy.material.fingerprint)
            if own and signature.kind in _ON_KEY:  # a revocation certificate is often appended at the end
                copy.primary.own.append(signature)
            elif signature.kind == SignatureType.Binary:  # perhaps of a hand-over
                others.append((signature, copy.primary))
            elif part and signature.kind in _ON_PART[tag]:
                if own:
                    part.own.append(signature)
                elif tag == USER_ID:
                    others.append((signature, part))
    room = KEPT_CERTIFICATION_BYTES
    for signature, part in sorted(others, key=lambda pair: -pair[0].created):
        if (room := room - len(signature.data)) >= 0:
            part.others.append(signature)
    copy.subkeys = {
        body: part
        for body, part in copy.subkeys.items()
        if any(each.may_sign or each.revokes for each in part.own)
    }


def _keep_genuine(copy: Certificate, claimed: bytes, deadline: float) -> None:
    """Drop each self-signature that does not verify."""
    parts = copy.parts
    if sum([len(part.own) for part in parts]) > MAX_SELF_SIGNATURES:
        raise Refused(f"has a key with more than {MAX_SELF_SIGNATURES} self-signatures")

    def verified(packets: bytes) -> bytes:
        if thread_time() > deadline:
            raise Refused(f"takes more than {MAX_CPU_SECONDS:g} seconds to verify")
        return sequoia.verified(packets)

    # An ordinary key is passed in one go. In any other, each signature is tried alone, where it stands.
    sound = len(claimed) <= ORDINARY_BYTES and verified(claimed) == claimed
    for part in parts:
        head = copy.primary.data + (b"" if part is copy.primary else part.data)
        genuine: dict[object, Signature] = {}
        for signature in part.own:
            usable = signature.hash != BROKEN_HASH or signature.revokes
            if usable and (sound or verified(head + signature.data)):
                # Anyone can vary the unsigned area of a signature, so one of each meaning is enough.
                genuine.setdefault((int(signature.kind), *signature[3:]), signature)
        part.own = list(genuine.values())


def _needs_gnupg(key: Part) -> bool:
    """Whether a key or subkey uses an algorithm that Sequoia lacks."""
    rare_curve = key.body[5] == _ECDSA and not key.body.startswith(_NIST_CURVES, 6)
    return rare_curve or bool(key.material and (key.material.bits or 0) > 4096)


def _ask_gnupg(copy: Certificate, claimed: bytes) -> None:
    """Fill the copy with the self-signatures that GnuPG finds genuine.

    Its subkeys stay out, because GnuPG does not check on import that they agree to belong to it.
    """
    try:
        genuine = gpg.cleaned(claimed, copy.material.fingerprint)
    except gpg.GnuPGUnavailable as error:
        copy.unsupported = f"The key uses {_RARE_ALGORITHMS}. Only GnuPG can check that, and {error}."
        return
    if genuine:
        _fill(copy, read_frames(genuine, b"PUBLIC KEY BLOCK")[1:])
        copy.subkeys = {}


def _is_signed(copy: Certificate) -> bool:
    return bool(copy.primary.own) or any(part.own for part in copy.user_ids.values())
