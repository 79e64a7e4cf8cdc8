"""Whether a key hands over to the one that replaces it."""

from math import inf
from time import time

from foafrec.errors import FoafrecError
from foafrec.model.keys import Key
from foafrec.verify.certificates import Certificate
from foafrec.verify.keys import read_certificates
from foafrec.verify.signatures import WEAK_HASHES, Signature, key_id

_RETIREMENTS = {"01", "03"}  # the reasons "superseded" and "no longer used" (RFC 9580, section 5.2.3.31)


def certifies(old: Key, new: Key) -> bool:
    """Whether `old` has signed a user ID of `new`, and not taken that back. False without GnuPG.

    A key that was revoked as stolen, or for no stated reason, hands over to nobody.
    """
    try:
        (before,), (after,) = (read_certificates(key.data, len(key.data)) for key in (old, new))
        for part in after.user_ids.values():
            part.others = [each for each in part.others if each.names(old.fingerprint) and _is_heard(each)]
        if not any(part.others for part in after.user_ids.values()):
            return False
        if old.revoked and not _was_retired(before):
            return False
        # GnuPG 2.2.40 crashes when it checks a certification by a dead key, so it is shown the key in life.
        before.primary.own = [each for each in before.primary.own if each not in before.primary.revocations]
        moment = min(time(), (old.expires or inf) - 1)
        keys = before.current() + after.packets(certifications=True)
        listing = _checked(keys, new.fingerprint, "--faked-system-time", f"{moment:.0f}!")
    except (FoafrecError, ValueError):
        return False
    return _stands(listing, key_id(old.fingerprint))


def _is_heard(signature: Signature) -> bool:
    return signature.hash not in WEAK_HASHES or signature.revokes


def _checked(keys: bytes, fingerprint: str, *options: str) -> list[list[str]]:
    from foafrec.verify.gpg import records, sealed

    with sealed(keys, *options) as (gpg, _):
        return records(gpg.output("--check-sigs", fingerprint))


def _was_retired(key: Certificate) -> bool:
    classes = {row[11] for row in _checked(key.packets(), key.material.fingerprint) if row[1] == "rev"}
    reasons = {each.partition(",")[2] for each in classes if each.startswith("20")}
    return bool(reasons) and reasons <= _RETIREMENTS


def _stands(listing: list[list[str]], issuer: str) -> bool:
    """Whether the issuer's last verified word on some user ID is a certification that has not expired."""
    words: list[list[tuple[int, bool, bool]]] = [[]]
    for row in listing:
        if row[1] == "uid":
            words.append([])
        elif row[1] in ("sig", "rev") and row[2].startswith("!") and row[5] == issuer:
            words[-1].append((int(row[6]), row[1] == "rev", bool(row[7]) and int(row[7]) <= time()))
    return any(not any(max(said)[1:]) for said in words if said)
