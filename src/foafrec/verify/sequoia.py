"""What Sequoia is asked. It only ever gets packets that have been counted and sorted."""

import os
from functools import lru_cache

from pysequoia import Cert, Sig, verify

_BOOKMARK = b"\xfc\x10" + os.urandom(16)  # a packet of a private kind, which no stranger can guess


@lru_cache(maxsize=4)  # the ordinary key is asked about two or three times running
def _load(key: bytes) -> Cert:
    return Cert.from_bytes(key + _BOOKMARK)


def verified(key: bytes) -> bytes:
    """The key in Sequoia's order if all its self-signatures verify, and otherwise nothing.

    Sequoia writes those that fail last, so after the bookmark. The binding of a signing subkey fails unless
    the subkey has agreed to it.
    """
    try:
        written = bytes(_load(key))
    except RuntimeError:
        return b""
    return written.removesuffix(_BOOKMARK) if written.endswith(_BOOKMARK) else b""


def can_use(key: bytes) -> bool:
    try:
        _ = _load(key).expiration
    except RuntimeError:
        return False
    return True


def passes(document: bytes, signature: bytes, key: bytes) -> bool:
    try:
        return bool(verify(document, lambda _: [_load(key)], signature=Sig.from_bytes(signature)).valid_sigs)
    except RuntimeError:
        return False
