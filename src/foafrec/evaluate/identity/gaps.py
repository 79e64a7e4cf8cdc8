"""Who is recommended, and yet goes unheard."""

from enum import StrEnum
from typing import NamedTuple

from foafrec.evaluate.identity.graph import OpinionGraph
from foafrec.evaluate.identity.walk import Walk


class Cause(StrEnum):
    NO_VOUCHER = "no-voucher"
    """A key claims the person, and nobody who is heard vouches for it."""
    FAINT_VOUCHER = "faint-voucher"
    """The key's voucher is trusted less than the person is."""
    KEY_CHANGED = "key-changed"
    NO_DOCUMENT = "no-document"
    """Their address gives nothing that counts."""


class Gap(NamedTuple):
    node: str
    cause: Cause
    identifier: str
    keys: tuple[str, ...] = ()
    """The keys that a pin would let speak."""
    links: tuple[str, ...] = ()


def gaps(drawn: OpinionGraph) -> list[Gap]:
    """The recommended people who are not heard in full, those with the most trusted recommenders first."""
    walk, directory = drawn.walk, drawn.walk.directory
    found = []
    for identifier, worth in walk.unvouched.items():
        vouches = walk.vouches.get(identifier)
        if not worth or identifier in directory.tables_by:
            continue
        node = drawn.people.node(identifier)
        if vouches:
            if vouches[0].trust < worth and _has_opinions(walk, vouches[0].key):
                found.append((-worth, Gap(node, Cause.FAINT_VOUCHER, identifier, (vouches[0].key,))))
        elif keys := [key for key in directory.claimants.get(identifier, ()) if _has_opinions(walk, key)]:
            found.append((-worth, Gap(node, Cause.NO_VOUCHER, identifier, tuple(keys))))
        elif links := _links(walk, walk.first_recommender[identifier][1].description):
            found.append((-worth, Gap(node, Cause.NO_DOCUMENT, identifier, links=links)))
    for key, documents in walk.documents.items():
        if (documents and not documents[0].stale) or key not in walk.vouches_for_key or key == walk.viewer:
            continue
        _, target = walk.first_recommender.get(key, (0, None))
        if target and (links := _links(walk, target.description)):
            signings = (
                s for url in directory.addresses(links) for s in directory.facts.signings.get(url, ())
            )
            newer = sorted(
                {s.signer for s in signings if s.signer != key and s.signer in directory.signed_by}
            )
            if newer or not documents:
                cause = Cause.KEY_CHANGED if newer else Cause.NO_DOCUMENT
                gap = Gap(drawn.people.node(key), cause, target.identifier, tuple(newer), links)
                found.append((-walk.trust[key], gap))
    return [gap for _, gap in sorted(found)]


def _has_opinions(walk: Walk, key: str) -> bool:
    batches, ratings, _ = walk.opinions.statements
    return any(x.id in batches or x.id in ratings for x in walk.directory.signed_by.get(key, ()))


def _links(walk: Walk, description: int | None) -> tuple[str, ...]:
    return tuple(walk.directory.facts.descriptions[description].links) if description else ()
