"""Bytes, a signature and keys in; a verdict out."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foafrec.verify.check import check_signature
    from foafrec.verify.keys import loose_revocations, merge_keys, read_keys
    from foafrec.verify.succession import certifies

__all__ = ["certifies", "check_signature", "loose_revocations", "merge_keys", "read_keys"]
_MODULES = {
    "certifies": "succession",
    "check_signature": "check",
    "loose_revocations": "keys",
    "merge_keys": "keys",
    "read_keys": "keys",
}


def __getattr__(name: str) -> object:
    """Load Sequoia on first use, so that `foafrec.verify.keyring` costs nothing to import."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return globals()[name]
