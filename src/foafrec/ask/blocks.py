"""Silencing a person or a host. A block counts from the next question on."""

import re

from foafrec.ask.context import Context, asking
from foafrec.ask.contributors import find_contributor
from foafrec.errors import InvalidValue, NotFound
from foafrec.identity.lookup import identifier_typed, is_named
from foafrec.identity.people import Identities
from foafrec.model.hosts import host_of
from foafrec.model.urls import document_url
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
    """Drop a person's opinions and key bindings, and leave them out of rankings."""
    with asking(store) as context:
        contributor = None
        try:
            found, people = context.find_as_user(person), context.identities
        except NotFound:
            if not (contributor := find_contributor(store, person)):
                raise
            found, people = contributor.identifier, None
        if people and found == people.walk.viewer:
            raise InvalidValue(f'"{person}" is you. Blocking yourself would leave nothing to rank.')
        if typed := None if document_url(person) else identifier_typed(context.directory, person):
            # Anyone can tie a mailbox to an honest key, so the key goes only on its own word or the user's.
            bindings = people.walk.bindings.by_identifier.get(typed, ()) if people else ()
            on_users_word = any(binding.key == found and binding.trust >= 1 for binding in bindings)
            found = found if on_users_word or typed in context.directory.claims(found) else typed
            targets = {typed, found}
        else:
            targets = {found, *(_other_names(people, found, person) if people else ())}
        label = f"{(contributor or context.described(found)).name} ({found})"
    with store.transaction():
        for target in targets:
            decisions.add_block(store, Block("person", target, label))
    return label


def _other_names(people: Identities, key: str, typed: str) -> set[str]:
    """The identifiers that go with a key. One that only claims a mailbox must not take its owner down too."""
    names = {identifier for identifier, node in people.merged.items() if node == key}
    node = people.node(key)
    if not is_named(typed, people.person(node).name):
        return names
    # A name means the person, so it covers the mailboxes on which they and their best voucher agree.
    claimed = people.walk.directory.claims(key).intersection(people.best_vouched_names(key))
    return {node, *names, *(claimed - people.rivals().keys() - people.walk.directory.pinned.keys())}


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
            targets = _targets_covering(Context.of(store), text)
        labels = {x.label for x in held if x.target in targets}
    if not labels:
        raise NotFound(f'"{text}" is not blocked. `foafrec block` lists the blocks.')
    with store.transaction():
        for lifted in held:
            if lifted.label in labels:
                decisions.remove_block(store, lifted)
    return sorted(labels)


def _targets_covering(context: Context, text: str) -> set[str]:
    """The targets of the blocks on the person whom `text` means, under whichever key they were made."""
    directory = context.corrected_directory
    if (typed := identifier_typed(directory, text)) in directory.blocked:
        return {directory.blocked[typed]}
    return {directory.blocked[x] for x in context.candidates(text, directory) if x in directory.blocked}
