"""Silencing a person or a host. A block counts from the next question on."""

import re

from foafrec.ask.context import Context
from foafrec.errors import InvalidValue, NotFound
from foafrec.identity.lookup import identifier_typed, is_named
from foafrec.identity.people import Identities
from foafrec.model.addresses import document_url
from foafrec.model.hosts import host_of
from foafrec.model.people import usual_spelling
from foafrec.store import Store, decisions
from foafrec.store.decisions import Block

_HOST = re.compile(
    r"(?:https?://)?(?:[\w*-]+(?:\.[\w-]+)+\.?|localhost|\[[0-9a-f:]+\])(?::\d+)?/?", re.IGNORECASE
)


def block(store: Store, target: str, *, host: bool = False) -> tuple[str, str]:
    """Block a person or a host, and return the block's kind and label.

    A bare host name is a host even if somebody has made it their name. A URL is a person, if it is one's.
    """
    if not host and (not _HOST.fullmatch(target) or "/" in target):
        try:
            return "person", _block_person(store, target)
        except NotFound:
            if not _HOST.fullmatch(target):
                raise
    name = _host(target)
    decisions.add_block(store, Block("host", name, name))
    return "host", name


def _block_person(store: Store, person: str) -> str:
    """Drop a person's opinions and vouches, and leave them out of rankings."""
    with store.transaction(write=False):
        context = Context(store)
        found, identities = context.find(person), context.identities
    if identities and found == identities.walk.viewer:
        raise InvalidValue(f'"{person}" is you. Blocking yourself would leave nothing to rank.')
    typed = None if document_url(person) else identifier_typed(context.directory, person)
    if typed:
        # Anyone can tie a mailbox to an honest key, so the key goes only on its own word or the user's.
        vouches = identities.walk.bindings.get(typed, ()) if identities else ()
        on_users_word = any(vouch.key == found and vouch.trust >= 1 for vouch in vouches)
        found = found if on_users_word or typed in context.directory.claims(found) else typed
        targets = {typed, found}
    else:
        targets = {found, *(_other_names(identities, found, person) if identities else ())}
    label = f"{context.described(found).name} ({found})"
    with store.transaction():
        for target in targets:
            decisions.add_block(store, Block("person", target, label))
    return label


def _other_names(people: Identities, key: str, typed: str) -> set[str]:
    """The identifiers that go with a key. One that only claims a mailbox must not take its owner down too."""
    names = {identifier for identifier, node in people.merged.items() if node == key}
    node = people.node(key)
    return names | {node} if is_named(typed, people.person(node).name) else names


def _host(text: str) -> str:
    name = _host_typed(text)
    if not name or "@" in text or len(text.split()) != 1:
        raise InvalidValue(f'"{text}" is not a host. Give one such as spam.example or 127.0.0.1:8080.')
    return name


def _host_typed(text: str) -> str:
    return host_of(document_url(text if "://" in text else f"http://{text}") or "")


def list_blocks(store: Store) -> list[tuple[str, str]]:
    """The kind and the label of each block."""
    return list(dict.fromkeys((x.kind, x.label) for x in decisions.blocks(store)))


def unblock(store: Store, text: str) -> list[str]:
    """Lift the block on a person or a host, and return its label."""
    held = decisions.blocks(store)
    host = _host_typed(text)
    labels = {
        x.label
        for x in held
        if x.target == text
        or (x.kind == "host" and _host_typed(x.target) == host)
        or x.label.rpartition(" (")[0].casefold() == text.casefold()
    }
    if not labels and any(x.kind == "person" for x in held):
        with store.transaction(write=False):
            context = Context(store)
            spellings = context.directory.facts.spellings
            meant = {identifier_typed(context.directory, text)}
            if meant.isdisjoint(usual_spelling(x.target, spellings) for x in held):
                meant |= context.candidates(text)
        labels = {x.label for x in held if usual_spelling(x.target, spellings) in meant}
    if not labels:
        raise NotFound(f'"{text}" is not blocked. `foafrec block` lists the blocks.')
    with store.transaction():
        for lifted in held:
            if lifted.label in labels:
                decisions.remove_block(store, lifted)
    return sorted(labels)
