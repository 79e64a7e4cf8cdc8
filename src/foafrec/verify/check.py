"""The verdict on a document's signature. Sequoia passes the ordinary case; GnuPG decides the rest."""

from collections.abc import Sequence
from time import time

from pysequoia.packet import SignatureType

from foafrec.dates import day, moment
from foafrec.errors import FoafrecError
from foafrec.model.documents import Verdict
from foafrec.model.keys import Check, Key, has_expired, invalidity, is_in_future
from foafrec.settings import Settings
from foafrec.verify import gpg, sequoia
from foafrec.verify.certificates import Certificate, SigningKey
from foafrec.verify.keys import merged, read_certificates
from foafrec.verify.packets import Unsupported
from foafrec.verify.signatures import (
    BROKEN_HASH,
    MAX_SIGNATURES,
    WEAK_HASHES,
    Signature,
    key_id,
    read_detached,
)

MIN_BITS = 2048


def check_signature(
    document: bytes, signature: bytes, key_files: Sequence[bytes], settings: Settings, *, now: float
) -> Check:
    """Check a detached signature against whichever keys in `key_files` it names, merging their copies.

    Of several signatures, the first that is valid decides. No input raises: what is wrong is the verdict.
    """
    try:
        signatures = read_detached(signature, settings.max_signature_bytes)
    except FoafrecError as error:
        advice = (
            "" if isinstance(error, Unsupported) else " Make one with `foafrec sign` or `gpg --detach-sign`."
        )
        return Check(Verdict.MALFORMED, f"The signature file {error}.{advice}")
    issuers = tuple(dict.fromkeys(key_id(each.issuer) for each in signatures))

    copies: list[Certificate] = []
    fault = ""
    for file in dict.fromkeys(key_files):
        try:
            copies += read_certificates(file, settings.max_key_bytes, signatures)
        except FoafrecError as error:  # one damaged copy must not hide a good one
            fault = f"The key file {error}."
    certificates = merged(copies)
    claims = [
        (each, certificate, signer)
        for each in signatures
        for certificate in certificates
        for signer in certificate.signers()
        if each.names(signer.material.fingerprint)
    ]
    if not claims:
        wanted = f"The signature is by key {' or '.join(issuers)}"
        if fault := fault or next((each.unsupported for each in copies if each.unsupported), ""):
            return Check(Verdict.MALFORMED, f"{fault} {wanted}.", issuers=issuers)
        lack = (
            "but no copy of it has a self-signature that can be verified" if copies else "which was not found"
        )
        return Check(Verdict.NO_KEY, f"{wanted}, {lack}.", issuers=issuers)

    checks = []
    for each, certificate, signer in claims[:MAX_SIGNATURES]:
        key = certificate.describe()
        verdict, reason, counts = _invalidity(each, key, signer, settings, now) or _verify(
            document, each, certificate, signer, settings
        )
        expires = min(filter(None, (each.expires, signer.expires)), default=None)
        checks.append(Check(verdict, reason, key, counts, each.created, expires, issuers))
        if verdict is Verdict.VALID:
            return checks[-1]
    return max(checks, key=lambda check: (check.counts, check.verdict is Verdict.KEY_REVOKED))


def was_signed_by(text: bytes, signature: Signature, certificate: Certificate) -> bool:
    """Whether the key made this signature, with strong algorithms. Expiry is not checked."""
    return any(
        signature.names(signer.material.fingerprint)
        and not signer.revoked
        and _verify(text, signature, certificate, signer, Settings())[0] is Verdict.VALID
        for signer in certificate.signers()
    )


Finding = tuple[Verdict, str, bool]
"""A verdict, its reason, and whether the signature counts."""


def _invalidity(
    signature: Signature, key: Key, signer: SigningKey, settings: Settings, now: float
) -> Finding | None:
    """Why the signature cannot count now, even if it is genuine."""
    name = key.key_ids[0]
    for what, revoked, expires in (
        (f"Key {name}", key.revoked, key.expires),
        (f"The signing subkey of key {name}", signer.revoked, signer.expires),
    ):
        if verdict := invalidity(now, revoked, expires):
            cause = "was revoked by its holder" if revoked else f"expired on {day(expires or 0)}"
            return verdict, f"{what} {cause}.", False
    if is_in_future(signature.created, now, settings.clock_skew_seconds):
        when = moment(signature.created)
        return Verdict.FUTURE, f"The signature is dated {when}, which is in the future.", False
    if has_expired(signature.expires, now):
        return Verdict.SIGNATURE_EXPIRED, f"The signature expired on {day(signature.expires or 0)}.", False
    if signature.hash == BROKEN_HASH:
        return Verdict.WEAK, "The signature uses MD5, which can be forged and never counts.", False
    return None


def _verify(
    document: bytes, signature: Signature, certificate: Certificate, signer: SigningKey, settings: Settings
) -> Finding:
    """Whether the signature is genuine, and strong enough."""
    packets = certificate.current()
    weakness = _weakness(signature, certificate, signer)

    def genuine(text: bytes) -> bool:
        if sequoia.passes(text, signature.data, packets):
            return True
        if not weakness and _sequoia_decides(signature, certificate, signer):
            return False
        return gpg.confirms(text, signature.data, packets, signer.material.fingerprint)

    try:
        if not genuine(document):
            return Verdict.BAD, _mismatch(any(map(genuine, _other_line_ends(document, signature)))), False
    except FoafrecError as error:
        if weakness:
            return Verdict.WEAK, f"{weakness}. Only GnuPG can check that, and {error}.", False
        return Verdict.MALFORMED, f"Only GnuPG can check this signature, and {error}.", False
    if not weakness:
        return Verdict.VALID, "", True
    outcome = (
        "It counts, as accept_weak is set" if settings.accept_weak else "It counts only with --accept-weak"
    )
    return Verdict.WEAK, f"{weakness}. {outcome}.", settings.accept_weak


def _sequoia_decides(signature: Signature, certificate: Certificate, signer: SigningKey) -> bool:
    """Whether Sequoia would have passed this signature, were it genuine. It gives no reason when it refuses.

    It judges a key as it stood when it signed, by its own clock, so a later renewal can make it refuse.
    """
    if signature.version > 5:  # which GnuPG does not read
        return True
    renewed = max(each.created for part in certificate.parts for each in part.own)
    return (
        signature.version == 4
        and signature.kind == SignatureType.Binary
        and max(renewed, signer.material.created) <= signature.created <= time()
        and not has_expired(signature.expires, time())
        and sequoia.can_use(certificate.current())
    )


def _weakness(signature: Signature, certificate: Certificate, signer: SigningKey) -> str:
    if signature.hash in WEAK_HASHES:
        return f"The signature uses {WEAK_HASHES[signature.hash]}"
    for material in (signer.material, certificate.material):
        if material.bits is not None and material.bits < MIN_BITS - 8:  # a leading byte may be zero
            return f"The key has only {material.bits} bits"
    for binding in signer.bindings:
        if binding.hash in WEAK_HASHES:
            return f"The key's self-signature uses {WEAK_HASHES[binding.hash]}"
    return ""


def _other_line_ends(document: bytes, signature: Signature) -> set[bytes]:
    """What the document may have been before an upload or a checkout changed its line ends."""
    if signature.kind == SignatureType.Text:
        return set()
    unix = document.replace(b"\r\n", b"\n")
    return {unix, unix.replace(b"\n", b"\r\n")} - {document}


def _mismatch(line_ends: bool) -> str:
    if line_ends:
        return "The document's line ends were changed after it was signed. Publish its exact bytes."
    return "The signature does not match the document: it was changed after signing, or is forged."
