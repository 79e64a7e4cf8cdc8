"""Who is recommended, and yet goes unheard."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from foafrec.identity.people import Identities
from foafrec.identity.walk import Walk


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


def gaps(people: Identities) -> list[Gap]:
    """The recommended people who are not heard in full, those with the most trusted recommenders first."""
    found = [*_without_keys(people), *_without_documents(people)]
    return [gap for _, gap in sorted(found, key=lambda pair: (-pair[0], pair[1]))]


def _without_keys(people: Identities) -> Iterator[tuple[float, Gap]]:
    """Those whose recommenders vouch for no key, each with the worth of their best recommendation."""
    walk, directory = people.walk, people.walk.directory
    for identifier, worth in walk.unvouched.items():
        if not worth or identifier in directory.tables_by:
            continue
        node = people.node(identifier)
        if vouches := walk.bindings.get(identifier):
            if vouches[0].trust < worth and _has_opinions(walk, vouches[0].key):
                yield worth, Gap(node, Cause.FAINT_VOUCHER, identifier, (vouches[0].key,))
        elif keys := [key for key in directory.claimants.get(identifier, ()) if _has_opinions(walk, key)]:
            yield worth, Gap(node, Cause.NO_VOUCHER, identifier, tuple(keys))
        elif links := _links(walk, identifier):
            yield worth, Gap(node, Cause.NO_DOCUMENT, identifier, links=links)


def _without_documents(people: Identities) -> Iterator[tuple[float, Gap]]:
    """The keys whose address gives no document of theirs now, each with the trust in it."""
    walk, directory = people.walk, people.walk.directory
    for key, documents in walk.documents.items():
        if (documents and not documents[0].stale) or key not in walk.bindings_by_key or key == walk.viewer:
            continue
        links = _links(walk, key)
        seen = {x.signer for url in directory.addresses(links) for x in directory.facts.signings.get(url, ())}
        newer = tuple(sorted(other for other in seen - {key} if other in directory.signed_by))
        if newer or (links and not documents):
            cause = Cause.KEY_CHANGED if newer else Cause.NO_DOCUMENT
            identifier = walk.first_recommender[key][1].identifier
            yield walk.trust[key], Gap(people.node(key), cause, identifier, newer, links)


def _has_opinions(walk: Walk, key: str) -> bool:
    """Whether the key would have anything to say, if it were heard."""
    (batches, ratings, _), directory = walk.opinions.statements, walk.directory
    signed = () if key in directory.facts.blocked else directory.signed_by.get(key, ())
    return any(document.id in batches or document.id in ratings for document in signed)


def _links(walk: Walk, person: str) -> tuple[str, ...]:
    """Those that the person's most trusted recommender gives."""
    _, target = walk.first_recommender.get(person, (0, None))
    number = target.description if target else None
    return tuple(walk.directory.facts.descriptions[number].links) if number else ()
