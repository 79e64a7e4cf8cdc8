"""Checking OpenPGP signatures, and reading and merging public keys."""

from typing import TYPE_CHECKING

from foafrec.lazy import lazy_exports

if TYPE_CHECKING:
    from foafrec.verify.check import check_signature as check_signature
    from foafrec.verify.keys import loose_revocations as loose_revocations
    from foafrec.verify.keys import merge_keys as merge_keys
    from foafrec.verify.keys import read_keys as read_keys
    from foafrec.verify.succession import accepts as accepts
    from foafrec.verify.succession import certifies as certifies
else:
    __getattr__, __all__ = lazy_exports(__name__)
