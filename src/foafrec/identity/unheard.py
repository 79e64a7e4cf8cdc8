"""Diagnostics: who is recommended, and yet is not heard."""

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
    """Their URL gives nothing that counts."""


class Diagnosis(NamedTuple):
    node: str
    cause: Cause
    identifier: str
    keys: tuple[str, ...] = ()
    """The keys that a pin would let speak."""
    links: tuple[str, ...] = ()


def diagnose(people: Identities) -> list[Diagnosis]:
    """The recommended people who are not heard in full, those with the most trusted recommenders first."""
    found = [*_without_keys(people), *_without_documents(people)]
    return [diagnosis for _, diagnosis in sorted(found, key=lambda pair: (-pair[0], pair[1]))]


def _without_keys(people: Identities) -> Iterator[tuple[float, Diagnosis]]:
    """Those whose recommenders vouch for no key, each with the worth of their best recommendation."""
    walk, directory = people.walk, people.walk.directory
    keyless = {x: worth for x, worth in walk.unvouched.items() if worth and not directory.facts.tables_by[x]}
    directory.facts.claimants.load(keyless)
    for identifier, worth in keyless.items():
        node = people.node(identifier)
        if bindings := walk.bindings.by_identifier.get(identifier):
            if bindings[0].trust < worth and _has_opinions(walk, bindings[0].key):
                yield worth, Diagnosis(node, Cause.FAINT_VOUCHER, identifier, (bindings[0].key,))
        elif keys := [key for key in directory.claimants(identifier) if _has_opinions(walk, key)]:
            yield worth, Diagnosis(node, Cause.NO_VOUCHER, identifier, tuple(keys))
        elif links := _links(walk, identifier):
            yield worth, Diagnosis(node, Cause.NO_DOCUMENT, identifier, links=links)


def _without_documents(people: Identities) -> Iterator[tuple[float, Diagnosis]]:
    """The keys whose URL gives no document of theirs now, each with the trust in it."""
    walk, directory = people.walk, people.walk.directory
    for key, documents in walk.documents.items():
        fresh = documents and documents[0].stale_until is None
        if fresh or key not in walk.bindings.by_key or key == walk.viewer:
            continue
        links = _links(walk, key)
        seen = {x.signer for url in directory.resolve(links) for x in directory.facts.signings[url]} - {key}
        newer = tuple(sorted(x for x in seen if directory.signed_by(x) and not directory.is_refused(key, x)))
        if newer or (links and not documents):
            cause = Cause.KEY_CHANGED if newer else Cause.NO_DOCUMENT
            identifier = walk.first_recommender[key][1].identifier
            yield walk.trust[key], Diagnosis(people.node(key), cause, identifier, newer, links)


def _has_opinions(walk: Walk, key: str) -> bool:
    """Whether the key would have anything to say, if it were heard."""
    signed = () if key in walk.directory.blocked else walk.directory.signed_by(key)
    return bool(signed) and walk.directory.facts.has_opinions([x.id for x in signed], walk.selector.subjects)


def _links(walk: Walk, person: str) -> tuple[str, ...]:
    """Those that the person's most trusted recommender gives."""
    _, rated = walk.first_recommender.get(person, (0, None))
    return tuple(walk.directory.facts.mentions[rated.mention].links) if rated and rated.mention else ()
