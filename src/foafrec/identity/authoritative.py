"""Which of the documents that a key signed are its owner's own, and which are somebody's copies."""

from collections.abc import Iterable

from foafrec.identity.directory import Directory, newest_first
from foafrec.identity.key_bindings import Binding
from foafrec.model.facts import StoredDocument


def authoritative_documents(
    directory: Directory, key: str, bindings: Iterable[Binding], *, last_chance: bool
) -> tuple[list[StoredDocument], float] | None:
    """The key's own documents, with a cap on the trust in them. None while a voucher may yet give a URL.

    If the best-vouched URL leads nowhere, the cap is the trust in whoever gave the URL that is used.
    """
    if not (signed := directory.signed_by(key)):
        return [], 1.0
    if key in directory.seeded:
        return _with_linked(directory, directory.seeded[key]), 1.0
    withdrawn_at: float | None = None
    for binding in bindings:
        urls = directory.resolve(binding.links)
        if roots := [x for x in signed if x.url in urls and x.signed_at > (withdrawn_at or -1)]:
            cap = 1.0 if withdrawn_at is None else binding.trust
            return roots if len(signed) == 1 else _with_linked(directory, roots), cap
        signings = [s for url in urls for s in directory.facts.signings[url] if s.signer == key]
        if signings or (urls and key not in directory.pinned_keys):
            withdrawn_at = max([withdrawn_at or 0.0, *(signing.signed_at for signing in signings)])
    if withdrawn_at is None and (last_chance or len(signed) == 1):
        return _with_linked(directory, [min(signed, key=newest_first)]), 1.0
    return ([], 1.0) if last_chance else None


def _with_linked(directory: Directory, roots: list[StoredDocument]) -> list[StoredDocument]:
    """These documents of one key, and those that they link to and the same key signed."""
    facts = directory.facts
    others = (x for x in directory.signed_by(roots[0].signer) if x not in roots)
    rest = {x.url: x for x in others if x.id not in facts.published_copies}
    found = sorted(roots, key=newest_first)
    for document in found if rest else ():
        people, own_links = facts.contents[document.id]
        links = [*own_links, *(link for number in people for link in facts.mentions[number].links)]
        found += [rest.pop(url) for url in sorted(directory.resolve(links)) if url in rest]
    return found
