"""Checking OpenPGP signatures, and reading and merging public keys."""

from typing import TYPE_CHECKING

from foafrec.lazy import on_first_use

if TYPE_CHECKING:
    from foafrec.verify.check import check_signature
    from foafrec.verify.keys import loose_revocations, merge_keys, read_keys
    from foafrec.verify.succession import accepts, certifies
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "check": ["check_signature"],
            "keys": ["loose_revocations", "merge_keys", "read_keys"],
            "succession": ["accepts", "certifies"],
        },
    )

__all__ = ["accepts", "certifies", "check_signature", "loose_revocations", "merge_keys", "read_keys"]
