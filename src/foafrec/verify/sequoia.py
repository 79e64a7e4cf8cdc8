"""The calls to Sequoia. It is only given packets that have been counted and sorted."""

import os
from contextlib import suppress
from functools import lru_cache

from pysequoia import Cert, Sig, verify

_MARKER = b"\xfc\x10" + os.urandom(16)  # a packet of a private kind, which an attacker cannot guess


def _turn_off_backtraces() -> None:
    """With RUST_BACKTRACE set, each of Sequoia's errors would cost more than a verification.

    Rust reads the variable once, at the first error, so the environment is put back after causing one.
    """
    if "RUST_BACKTRACE" in os.environ and "RUST_LIB_BACKTRACE" not in os.environ:
        os.environ["RUST_LIB_BACKTRACE"] = "0"
        with suppress(RuntimeError):
            Cert.from_bytes(b"")
        del os.environ["RUST_LIB_BACKTRACE"]


_turn_off_backtraces()


@lru_cache(maxsize=4)  # the ordinary key is asked about two or three times running
def _load(key: bytes) -> Cert:
    return Cert.from_bytes(key + _MARKER)


def verified(key: bytes) -> bytes:
    """The key in Sequoia's order if all its self-signatures verify, and otherwise nothing.

    The binding of a signing subkey fails unless the subkey has signed it too.

    pysequoia has no call for this. It relies on Sequoia writing bad signatures last, so after the marker:
    tests/verify/test_sequoia.py fails if that ends, and pyproject.toml bounds the version.
    """
    try:
        written = bytes(_load(key))
    except RuntimeError:
        return b""
    return written.removesuffix(_MARKER) if written.endswith(_MARKER) else b""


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
