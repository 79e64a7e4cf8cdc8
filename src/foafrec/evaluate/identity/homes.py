"""Which of the documents that a key signed are its owner's own, and which are somebody's copies."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from foafrec.evaluate.identity.directory import Directory, newest_first
from foafrec.model.facts import Document


class Home(NamedTuple):
    documents: list[Document]
    ceiling: float = 1.0
    """The trust in whoever gave this address, if a better-vouched one leads nowhere."""


class Homes:
    """The addresses that vouchers give for each key, the most trusted voucher's first."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._given: dict[str, list[tuple[float, Sequence[str]]]] = defaultdict(list)

    def note(self, key: str, links: Sequence[str], trust: float) -> None:
        if links:
            self._given[key].append((trust, links))

    def find(self, key: str, *, last_chance: bool = False) -> Home | None:
        """The key's own documents, or None while a voucher may yet give an address."""
        directory = self._directory
        signed = directory.signed_by.get(key, [])
        if not signed:
            return Home([])
        for addresses in ({directory.facts.own_document}, directory.seed_addresses):
            if roots := directory.documents_at(addresses, key):
                return Home(directory.with_linked(sorted(roots, key=newest_first)))
        withdrawn_at: float | None = None
        for trust, links in self._given.get(key, ()):
            urls = directory.addresses(links)
            roots = directory.documents_at(urls, key)
            if withdrawn_at is not None:
                roots = [document for document in roots if document.signed_at > withdrawn_at]
            if roots:
                documents = directory.with_linked(sorted(roots, key=newest_first))
                return Home(documents, 1.0 if withdrawn_at is None else trust)
            signings = [s for url in urls for s in directory.facts.signings.get(url, ()) if s.signer == key]
            if signings or key not in directory.pinned.values():
                withdrawn_at = max([withdrawn_at or 0.0, *(signing.signed_at for signing in signings)])
        if withdrawn_at is None and (last_chance or len(signed) == 1):
            return Home(directory.with_linked([min(signed, key=newest_first)]))
        return Home([]) if last_chance else None
