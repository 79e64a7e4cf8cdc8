"""Questions of who is who, as the user sees it, which need no ranking."""

import os
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from foafrec.ask.context import Context, asking
from foafrec.errors import NotFound
from foafrec.identity.lookup import candidates, identifier_typed
from foafrec.model.documents import SourceKind
from foafrec.model.people import HASHED, Mention, as_fingerprint, mention_of
from foafrec.model.urls import document_url
from foafrec.store import Store
from foafrec.store.signatures import waiting_keys


def accepted_changes(store: Store) -> set[str]:
    """The URLs whose new key the user hears, on the word of a recommender who names it."""
    with store.transaction(write=False):
        people = Context.of(store).identities if waiting_keys(store) else None
    documents = people.walk.documents.values() if people else ()
    return {document.url for own in documents for document in own if document.waiting}


def counted_copies(store: Store, viewer: str | None = None) -> list[int]:
    """The verified documents, without those of blocked people and other people's copies of them."""
    with asking(store) as context:
        people = context.identities_for(context.find(viewer)) if viewer else context.identities
        directory, own = (people.walk.directory, people.walk.documents) if people else (context.directory, {})
        return sorted(
            document.id
            for key in context.facts.every_key()
            for document in directory.signed_by(key)
            if key not in directory.blocked and (document in own[key] if key in own else not document.waiting)
        )


def find_viewer(store: Store) -> str:
    """The user's fingerprint, or their identifier if they have no key."""
    with store.transaction(write=False):
        return Context.of(store).user


class PersonLookup:
    """Finds people in the store. It walks the user's network again only when the store has changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._context_at = lru_cache(maxsize=1)(lambda _revision: Context.of(store))

    def find(self, text: str) -> Mention:
        """As the user would describe them in a recommendation.

        Giving a key vouches for it, so it is left out unless the user typed it, or vouches for it already.
        """
        with self._store.transaction(write=False):
            return _as_described(self._context_at(self._store.revision), text)

    def find_if_known(self, text: str) -> Mention | None:
        """It spares the search of every name that the error's hint would take."""
        with self._store.transaction(write=False), suppress(NotFound):
            directory = self._context_at(self._store.revision).corrected_directory
            if candidates(directory, text) or os.path.isfile(text):  # noqa: PTH113 - a long name is no error
                return self.find(text)
        return None


def _as_described(context: Context, text: str) -> Mention:
    directory, people, found = context.directory, context.identities, context.find_as_user(text)
    name = context.described(found).name
    if not directory.facts.keys[found]:
        return mention_of(found)._replace(name="" if name == found else name)
    bindings = people.walk.bindings.by_key.get(found, []) if people else []
    typed = None if document_url(text) else identifier_typed(directory, text)
    claimed = sorted(directory.claims(found), key=lambda x: (not x.startswith(HASHED), x))
    known_as = chain(*(binding.identifiers for binding in bindings), claimed)
    mention = mention_of(typed or next(known_as, found))._replace(name=name)
    own_word = any(x.trust >= 1 and typed in (None, *x.identifiers) for x in bindings)
    if not (own_word or as_fingerprint(text) == found or document_url(text)):
        return mention
    documents = (people and people.walk.documents.get(found)) or directory.signed_by(found)
    links = [document.url for document in documents if document.kind == SourceKind.SIGNED]
    return mention._replace(fingerprints=(found,), links=tuple(links[:1]))


def descriptions_of(store: Store, text: str, known: list[Mention]) -> list[Mention]:
    """Those of the user's own descriptions that are of the person whom `text` means today.

    That person may have changed their key, mailbox or URL since.
    """
    with asking(store) as context:
        found = context.find_as_user(text)
        directory = context.corrected_directory
        earlier = context.earlier_keys(found)
        return [
            person
            for person in known
            if (key := directory.key_of(stored := directory.as_stored(person))) in earlier
            or (
                not key
                and any(earlier.intersection(directory.mailbox_holders(x)) for x in stored.identifiers)
            )
        ]
