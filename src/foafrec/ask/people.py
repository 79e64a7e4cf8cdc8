"""Questions of who is who, from the user's context, which need no ranking."""

from collections.abc import Sequence
from itertools import chain

from foafrec.ask.context import Context
from foafrec.identity.directory import Directory
from foafrec.identity.key_bindings import Binding
from foafrec.identity.lookup import identifier_typed
from foafrec.model.addresses import document_url
from foafrec.model.people import HASHED, Mention, as_fingerprint, mention_of
from foafrec.store import Store
from foafrec.store.signatures import waiting_keys


def accepted_changes(store: Store) -> set[str]:
    """The addresses whose new key the user hears, on the word of a recommender who names it."""
    with store.transaction(write=False):
        identities = Context(store).identities if waiting_keys(store) else None
    documents = identities.walk.documents.values() if identities else ()
    return {document.url for own in documents for document in own if document.waiting}


def counted_copies(store: Store, viewer: str | None = None) -> list[int]:
    """The verified documents, without those of blocked people and other people's copies of them."""
    with store.transaction(write=False):
        context = Context(store)
        identities = context.survey_from(viewer)
    facts, own = context.directory.facts, identities.walk.documents if identities else {}
    return [
        document.id
        for document in facts.documents.values()
        if (document in own[document.signer] if document.signer in own else not document.waiting)
        and document.signer not in facts.blocked
    ]


def find_viewer(store: Store) -> str:
    """The user's fingerprint, or their identifier if they have no key."""
    with store.transaction(write=False):
        return Context(store).user


def _best_identifier(key: str, vouches: Sequence[Binding], directory: Directory) -> str:
    """What a key is vouched for as, else a mailbox or WebID that it claims, else the key itself."""
    vouched_as = (identifier for vouch in vouches for identifier in vouch.identifiers)
    claimed = sorted(directory.claims(key), key=lambda x: (not x.startswith(HASHED), x))
    return next(chain(vouched_as, claimed), key)


def find_person(store: Store, text: str) -> Mention:
    """Someone in the store, as the user would describe them in a recommendation.

    Giving a key vouches for it, so it is left out unless the user typed it, or vouches for it already.
    """
    with store.transaction(write=False):
        context = Context(store)
        directory, identities, found = context.directory, context.identities, context.find(text)
    name = context.described(found).name
    if found not in directory.facts.keys:
        return mention_of(found)._replace(name="" if name == found else name)
    vouches = identities.walk.bindings_by_key.get(found, []) if identities else []
    typed = None if document_url(text) else identifier_typed(directory, text)
    mention = mention_of(typed or _best_identifier(found, vouches, directory))._replace(name=name)
    own_word = any(vouch.trust >= 1 and typed in (None, *vouch.identifiers) for vouch in vouches)
    if not (own_word or as_fingerprint(text) == found or document_url(text)):
        return mention
    documents = (identities and identities.walk.documents.get(found)) or directory.signed_by.get(found, [])
    links = [document.url for document in documents if document.id in directory.facts.documents]
    return mention._replace(fingerprints=(found,), links=tuple(links[:1]))
