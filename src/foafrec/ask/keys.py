"""Listing, pinning and importing keys. Each change counts from the next question on."""

from pathlib import Path
from typing import NamedTuple

from foafrec.ask.context import Context, asking
from foafrec.errors import InvalidValue, NotFound, Unreadable
from foafrec.identity.key_bindings import USER
from foafrec.identity.lookup import identifier_typed
from foafrec.model.documents import Verdict
from foafrec.model.keys import Key, invalidity
from foafrec.model.people import HASHED, Person, as_fingerprint, mailbox_hash
from foafrec.model.urls import document_url
from foafrec.store import Store, decisions
from foafrec.store.decisions import Pin

MOST_RIVALS = 20
_STATES = {None: "live", Verdict.KEY_EXPIRED: "expired", Verdict.KEY_REVOKED: "revoked"}


class KeyReport(NamedTuple):
    owner: Person
    """As the key describes them."""
    mailboxes: tuple[str, ...]
    state: str
    """live, expired or revoked."""
    standing: str
    """yours, pinned, keyring, vouched, unvouched or blocked."""
    voucher: Person | None
    rivals: tuple[str, ...]
    """The other keys that claim, or are vouched for as, the same person, unless they succeed each other."""


def list_keys(store: Store, person: str | None = None) -> list[KeyReport]:
    """Every stored key, or those that anyone connects with `person`, as the user sees them."""
    with store.transaction(write=False):
        return _reports(Context.of(store), person)


def _reports(context: Context, person: str | None) -> list[KeyReport]:
    keys, identities = context.facts.every_key(), context.identities
    directory = context.corrected_directory
    pinned = set(directory.decisions.pins.values())
    vouches_for = identities.walk.bindings.by_key if identities else {}
    names = {
        key: directory.claims(key).union(*(vouch.identifiers for vouch in vouches_for.get(key, ())))
        for key in keys
    }
    holders: dict[str, list[str]] = {}
    for key in sorted(names):
        for identifier in names[key]:
            holders.setdefault(identifier, []).append(key)
    valid = {key for held in directory.decisions.keyring.values() for key in held}

    def standing(key: str) -> str:
        tests = {
            "blocked": key in directory.blocked,
            "yours": identities is not None and key == identities.walk.viewer,
            "pinned": key in pinned,
            "keyring": key in valid,
            "vouched": key in vouches_for,
        }
        return next((word for word, holds in tests.items() if holds), "unvouched")

    def report(key: str) -> KeyReport:
        claims = directory.facts.keys[key]
        assert claims
        voucher = next((x.voucher for x in vouches_for.get(key, ()) if x.voucher not in (USER, key)), None)
        rivals = {other for name in names[key] for other in holders[name][: MOST_RIVALS + 1]} - {key}
        rivals = {other for other in rivals if directory.successor(other) != directory.successor(key)}
        return KeyReport(
            context.described(key),
            tuple(claims.mailboxes),
            _STATES[invalidity(directory.now, claims.revoked, claims.expires)],
            standing(key),
            identities.person(identities.node(voucher)) if identities and voucher else None,
            tuple(sorted(rivals)[:MOST_RIVALS]),
        )

    wanted = set(keys)
    if person:
        found = context.candidates(person)
        wanted &= found.union(
            *map(holders.__getitem__, {name for key in found for name in names.get(key, ())})
        )
    return sorted(map(report, wanted), key=lambda x: (x.owner.name.casefold(), x.owner.id))


def pin(store: Store, person: str, fingerprint: str) -> Pin:
    """Settle that this key, and no other, speaks for a person."""
    key = as_fingerprint(fingerprint)
    if key is None:
        raise InvalidValue(f'"{fingerprint}" is not a full fingerprint. `foafrec keys` lists them.')
    with asking(store) as context:
        identifier = _identifier(context, person)
    if not context.facts.keys[key]:
        raise NotFound(
            f"The store has no key {key}. Check it against `foafrec keys`, "
            "crawl a document that it signed, or load it with `foafrec keys import FILE`."
        )
    made = Pin(identifier, key, person)
    decisions.add_pin(store, made)
    _reconsider(store)
    return made


def _identifier(context: Context, person: str) -> str:
    """The mailbox or WebID that a pin is for. A name or a URL goes by what recommenders call them."""
    directory = context.directory
    typed = identifier_typed(directory, person)
    mentions = map(directory.facts.mentions.__getitem__, directory.facts.mentions_with[typed or ""])
    if typed and (not document_url(typed) or any(typed in x.identifiers for x in mentions)):
        return typed
    found = context.find(person)
    if not (held := directory.facts.keys[found]):
        return found
    vouches = context.identities.walk.bindings.by_key.get(found, ()) if context.identities else ()
    known_as = [identifier for vouch in vouches for identifier in vouch.identifiers]
    claimed = [HASHED + mailbox_hash(mailbox) for mailbox in held.mailboxes]
    if not known_as and len(claimed) != 1:
        raise NotFound(f'"{person}" is not known by one mailbox. Give the mailbox or WebID to pin.')
    return (known_as or claimed)[0]


def unpin(store: Store, person: str) -> list[Pin]:
    """Lift the pins on a person, or on a fingerprint."""
    with asking(store) as context:
        held = decisions.pins(store)
        found = [x for x in held if x.label == person or x.fingerprint == as_fingerprint(person)]
        if not found and held:
            identifier = _identifier(context, person)
            found = [x for x in held if x.person == identifier]
    if not found:
        raise NotFound(f'No key is pinned for "{person}". `foafrec keys` shows the pins.')
    with store.transaction():
        for each in found:
            decisions.remove_pin(store, each)
    return found


def import_keys(store: Store, source: str | Path) -> list[Key]:
    """Add the public keys in a file or at a URL. That vouches for none of them."""
    from foafrec.crawl.keys import KnownKeys, learn_key
    from foafrec.verify import loose_revocations, read_keys
    from foafrec.web import fetch

    settings = store.settings
    body = fetch(str(source), settings, max_bytes=settings.max_key_bytes).body
    revoked = KnownKeys(store, settings).revoked_by(loose_revocations(body, settings))
    try:
        found = read_keys(body, settings)
    except Unreadable:
        if not revoked:
            raise
        found = []
    with store.transaction():
        keys = [learn_key(store, key) for key in (*found, *revoked)]
    _reconsider(store)
    return keys


def _reconsider(store: Store) -> None:
    from foafrec.crawl import reconsider

    reconsider(store)
