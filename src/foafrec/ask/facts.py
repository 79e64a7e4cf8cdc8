"""The store's facts at one moment, apart from any viewer, decision or clock."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

from foafrec.model.facts import (
    Contents,
    Facts,
    KeyClaims,
    LazyDict,
    OpinionsByDocument,
    StoredDocument,
    StoredMention,
    StoredOpinion,
)
from foafrec.model.people import FINGERPRINT_LENGTHS
from foafrec.store import Store, facts, schedule, statements

_ByAuthor = Mapping[str, Sequence[StoredDocument]]


class StoreFacts(Facts):
    """Reads each fact when it is first wanted, so a question costs only what its viewer can reach.

    A fact never changes once it is read, and none depends on who asks or when. So any number of questions
    can share the facts, provided that the store stays as it is: hold a read transaction meanwhile.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.seeds = schedule.seeds(store)
        self.key_changes = facts.key_changes(store)
        self.successions = facts.successions(store)
        self.published_copies = facts.published_copies(store)
        self.has_tables = facts.has_tables(store)
        self.private = facts.private_documents(store)

        no_keys = facts.is_empty(store, "keys")
        self.documents = LazyDict(partial(facts.documents, store), None)
        self.contents = LazyDict(partial(facts.contents, store), Contents())
        self.mentions = LazyDict(partial(facts.mentions, store), StoredMention())
        self.keys = LazyDict(self._keys, None, empty=no_keys)
        self.signed_by = LazyDict(partial(self._by_author, facts.signed_by), (), empty=no_keys)
        self.tables_by = LazyDict(partial(self._by_author, facts.tables_by), (), empty=not self.has_tables)
        self.signings = LazyDict(partial(facts.signings, store), ())
        self.redirects = LazyDict(
            partial(facts.redirects, store), (), empty=facts.is_empty(store, "redirects")
        )
        self.named_at = LazyDict(partial(statements.named_at, store), {})
        self.usual_spelling = LazyDict(partial(facts.usual_spellings, store), None)
        self.urls_signed = LazyDict(partial(facts.urls_signed, store), ())
        self.claimants = LazyDict(partial(facts.claimants, store), ())
        self.mentions_with = LazyDict(partial(facts.mentions_with, store), ())
        self.mailboxes: LazyDict[str, str] = LazyDict(partial(facts.mailboxes, store), "")
        self._opinions: dict[frozenset[str] | None, OpinionsByDocument] = {}

    def _by_author(self, read: Callable[[Store, list[str]], _ByAuthor], authors: list[str]) -> _ByAuthor:
        found = read(self.store, authors)
        self.documents.update({x.id: x for documents in found.values() for x in documents})
        return found

    def _keys(self, wanted: Sequence[str]) -> Mapping[str, KeyClaims]:
        fingerprints = [x for x in wanted if len(x) in FINGERPRINT_LENGTHS]
        return facts.keys(self.store, fingerprints) if fingerprints else {}

    def every_key(self) -> list[str]:
        """Load all the keys and their documents, for a question that lists them."""
        keys = facts.keys(self.store, None)
        self.keys.update(keys)
        self.signed_by.load(keys)
        self.mentions.load(document.author for key in keys for document in self.signed_by[key])
        return list(keys)

    def opinions_in(self, subjects: Collection[str] | None) -> OpinionsByDocument:
        wanted = None if subjects is None else frozenset(subjects)
        all_batched = facts.is_empty(self.store, "recommendations", "(about IS NOT NULL OR referral)")
        unread = OpinionsByDocument(
            LazyDict(partial(statements.opinions_of_people, self.store, wanted), ()),
            LazyDict(partial(statements.other_opinions, self.store, wanted), (), empty=all_batched),
        )
        return self._opinions.setdefault(wanted, unread)

    def has_opinions(self, documents: Collection[int], subjects: Collection[str] | None) -> bool:
        return statements.has_opinions(self.store, subjects, documents)

    def opinions_about(self, people: Collection[int], thing: str = "") -> list[StoredOpinion]:
        return statements.opinions_about(self.store, people, thing)

    def documents_mentioning(self, people: Collection[int]) -> Iterable[tuple[int, int]]:
        return facts.documents_mentioning(self.store, people)

    def names(self, containing: str = "") -> Iterable[tuple[int, str]]:
        return facts.names(self.store, "id", "mentions", containing)

    def key_names(self, containing: str) -> Iterable[tuple[str, str]]:
        return facts.names(self.store, "fingerprint", "keys", containing)
