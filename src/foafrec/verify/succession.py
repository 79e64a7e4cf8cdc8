"""Whether one key succeeds another: by a hand-over that both sign, or by an OpenPGP certification.

A hand-over is a detached signature of `hand_over_text`, by each key. Both follow the new key in its file.
"""

from math import inf
from time import time

from foafrec.errors import FoafrecError
from foafrec.model.keys import Key
from foafrec.verify import gpg
from foafrec.verify.certificates import Certificate
from foafrec.verify.check import was_signed_by
from foafrec.verify.keys import read_certificates
from foafrec.verify.signatures import MAX_SIGNATURES, WEAK_HASHES, Signature, key_id

_RETIREMENTS = {"01", "03"}  # the reasons "superseded" and "no longer used" (RFC 9580, section 5.2.3.31)


def hand_over_text(old: str, new: str) -> bytes:
    """What the keys with these fingerprints sign, to say that `new` replaces `old`."""
    return f"foafrec key hand-over\nfrom {old}\nto {new}\n".encode()


def certifies(old: Key, new: Key) -> bool:
    """Whether `old` names `new` as its successor, by signing a hand-over or certifying it."""
    return (not old.revoked and _signed_hand_over(old, old, new)) or _certified(old, new)


def accepts(old: Key, new: Key) -> bool:
    """Whether `new` agrees that it succeeds `old`, by signing the hand-over.

    Certifying `old` is not agreement: friends certify each other's keys.
    """
    return _signed_hand_over(new, old, new)


def _signed_hand_over(signer: Key, old: Key, new: Key) -> bool:
    try:
        (key,), (carrier,) = (read_certificates(each.data, len(each.data)) for each in (signer, new))
    except (FoafrecError, ValueError):
        return False
    text = hand_over_text(old.fingerprint, new.fingerprint)
    by_signer = [
        each
        for each in carrier.primary.others
        if any(each.names(x.material.fingerprint) for x in key.signers())
    ]
    return any(was_signed_by(text, each, key) for each in by_signer[:MAX_SIGNATURES])


def _certified(old: Key, new: Key) -> bool:
    """Whether `old` has signed a user ID of `new`, and not revoked that signature. False without GnuPG.

    A key that was revoked as stolen, or for no stated reason, certifies nothing.
    """
    try:
        (before,), (after,) = (read_certificates(key.data, len(key.data)) for key in (old, new))
        after.primary.others = []
        for part in after.user_ids.values():
            part.others = [each for each in part.others if each.names(old.fingerprint) and _is_strong(each)]
        if not any(part.others for part in after.user_ids.values()):
            return False
        if old.revoked and not _was_retired(before):
            return False
        # GnuPG 2.2.40 crashes on a certification by a revoked or expired key, so it is shown a valid one.
        before.primary.own = [each for each in before.primary.own if each not in before.primary.revocations]
        moment = min(time(), (old.expires or inf) - 1)
        keys = before.current() + after.packets(certifications=True)
        listing = _checked(keys, new.fingerprint, "--faked-system-time", f"{moment:.0f}!")
    except (FoafrecError, ValueError):
        return False
    return _is_certified(listing, key_id(old.fingerprint))


def _is_strong(signature: Signature) -> bool:
    return signature.hash not in WEAK_HASHES or signature.revokes


def _checked(keys: bytes, fingerprint: str, *options: str) -> list[list[str]]:
    return gpg.records(gpg.run_isolated(keys, *options, "--check-sigs", fingerprint))


def _was_retired(key: Certificate) -> bool:
    classes = {row[11] for row in _checked(key.packets(), key.material.fingerprint) if row[1] == "rev"}
    reasons = {each.partition(",")[2] for each in classes if each.startswith("20")}
    return bool(reasons) and reasons <= _RETIREMENTS


def _is_certified(listing: list[list[str]], issuer: str) -> bool:
    """Whether the issuer's newest verified signature on some user ID is an unexpired certification."""
    user_ids: list[list[tuple[int, bool, bool]]] = [[]]
    for row in listing:
        if row[1] == "uid":
            user_ids.append([])
        elif row[1] in ("sig", "rev") and row[2].startswith("!") and row[5] == issuer:
            user_ids[-1].append((int(row[6]), row[1] == "rev", bool(row[7]) and int(row[7]) <= time()))
    return any(not any(max(said)[1:]) for said in user_ids if said)
