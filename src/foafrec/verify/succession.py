"""Whether a key hands over to the one that replaces it."""

from time import time

from pysequoia.packet import SignatureType

from foafrec.errors import FoafrecError
from foafrec.model.keys import Key
from foafrec.verify.keys import read_certificates
from foafrec.verify.signatures import WEAK_HASHES, key_id

_RETIREMENTS = ("01", "03")  # the reasons "superseded" and "no longer used" (RFC 9580, section 5.2.3.31)


def certifies(old: Key, new: Key) -> bool:
    """Whether `old` has signed a user ID of `new`, and not taken that back. False without GnuPG.

    A key that was revoked as stolen, or for no stated reason, hands over to nobody.
    """
    try:
        (before,), (after,) = (read_certificates(key.data, len(key.data)) for key in (old, new))
        if old.revoked and not before.primary.revocations:
            return False
        for part in after.user_ids.values():
            part.others = [
                each
                for each in part.others
                if each.names(old.fingerprint)
                and (each.hash not in WEAK_HASHES or each.kind == SignatureType.CertificationRevocation)
            ]
        if not any(part.others for part in after.user_ids.values()):
            return False
        from foafrec.verify.gpg import records, sealed

        with sealed(before.packets() + after.packets(certifications=True)) as (gpg, _):
            of_old, of_new = (records(gpg.output("--check-sigs", key.fingerprint)) for key in (old, new))
    except (FoafrecError, ValueError):
        return False
    reasons = [row[11].partition(",")[2] for row in of_old if row[1] == "rev" and row[11].startswith("20")]
    return all(reason in _RETIREMENTS for reason in reasons) and _stands(of_new, key_id(old.fingerprint))


def _stands(listing: list[list[str]], issuer: str) -> bool:
    """Whether the issuer's last verified word on some user ID is a certification that has not expired."""
    words: list[list[tuple[int, bool, bool]]] = [[]]
    for row in listing:
        if row[1] == "uid":
            words.append([])
        elif row[1] in ("sig", "rev") and row[2].startswith("!") and row[5] == issuer:
            words[-1].append((int(row[6]), row[1] == "rev", bool(row[7]) and int(row[7]) <= time()))
    return any(not any(max(said)[1:]) for said in words if said)
