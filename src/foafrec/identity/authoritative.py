"""Which of the documents that a key signed are its owner's own, and which are somebody's copies."""

from collections.abc import Iterable
from typing import NamedTuple

from foafrec.identity.directory import Directory, newest_first
from foafrec.identity.key_bindings import Binding
from foafrec.model.facts import StoredDocument


class Home(NamedTuple):
    documents: list[StoredDocument]
    ceiling: float = 1.0
    """The trust in whoever gave this address, if a better-vouched one leads nowhere."""


def find_home(
    directory: Directory, key: str, vouches: Iterable[Binding], *, last_chance: bool
) -> Home | None:
    """The key's own documents, or None while a voucher may yet give an address."""
    signed = directory.signed_by.get(key)
    if not signed:
        return Home([])
    if key in directory.seeded:
        return Home(directory.with_linked(directory.seeded[key]))
    withdrawn_at: float | None = None
    for vouch in vouches:
        urls = directory.addresses(vouch.links)
        if roots := [x for x in signed if x.url in urls and x.signed_at > (withdrawn_at or -1)]:
            return Home(directory.with_linked(roots), 1.0 if withdrawn_at is None else vouch.trust)
        signings = [s for url in urls for s in directory.facts.signings.get(url, ()) if s.signer == key]
        if signings or (urls and key not in directory.pinned_keys):
            withdrawn_at = max([withdrawn_at or 0.0, *(signing.signed_at for signing in signings)])
    if withdrawn_at is None and (last_chance or len(signed) == 1):
        return Home(directory.with_linked([min(signed, key=newest_first)]))
    return Home([]) if last_chance else None
