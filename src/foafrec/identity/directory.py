"""The facts now, under the user's pins and blocks: which documents count, and where a mention leads."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from types import MappingProxyType
from typing import NamedTuple

from foafrec.model.documents import SourceKind
from foafrec.model.facts import Decisions, Facts, KeyChange, StoredDocument, StoredMention
from foafrec.model.hosts import is_on_host
from foafrec.model.keys import has_expired, invalidity, is_in_future
from foafrec.model.people import HASHED, Mention, identifiers_of, mailbox_hash


@dataclass(slots=True, eq=False)
class Rated:
    """Whom or what an opinion is of, as its author has it."""

    id: str
    """The key that the author vouches for, else the person's identifier, or a thing's node."""
    identifier: str
    """What the author knows the person by."""
    vouched: bool = False
    mention: int | None = None
    """None for a thing."""
    best_worth: float = 0.0
    """Of the opinions of it that the running walk has met. Every opinion is compared with it."""


class Corrections(NamedTuple):
    """What shows only once it is known whom the viewer trusts. A walk that finds any is made again."""

    refused: frozenset[KeyChange] = frozenset()
    """The changes to a key that is someone else's."""
    retired: frozenset[str] = frozenset()
    """The keys that were replaced at their own URL, and are left in mirrors only."""
    misled: frozenset[tuple[tuple[str, ...], str]] = frozenset()
    """The identifiers of each mention whose link leads to someone else's key, with that key."""
    overruled: frozenset[str] = frozenset()
    """The identifiers for which no link on a document will do, as a link from the person contradicts it."""
    inherited_blocks: Mapping[str, str] = MappingProxyType({})
    """Each key that is blocked because another key of its owner's is, with the target of that block."""


class Directory:
    """It is the same for every viewer, and throughout the store's `validity_period`."""

    def __init__(
        self, facts: Facts, decisions: Decisions, now: float, corrections: Corrections | None = None
    ) -> None:
        self.facts, self.decisions, self.now = facts, decisions, now
        self.corrections = corrections = corrections or Corrections()
        self.signed_by = cache(self._signed_by)
        self.as_given = cache(self._as_given)
        self.claims = cache(self._claims)
        self._preloaded: set[int] = set()
        self._claims_loaded: set[str] = set()
        self._refused = {(x.old, x.new) for x in corrections.refused}
        self._kept = {(x.url, x.new): x.old for x in corrections.refused}

        self._pins = {self.spelled(person): key for person, key in decisions.pins.items()}
        valid = {person: max(keys, key=self._last_signed) for person, keys in decisions.keyring.items()}
        self.pinned = valid | self._pins
        """The key that the user vouches for, by a pin or in their keyring, for each identifier."""
        self.pinned_keys = set(self.pinned.values())

        self.blocked = {self.spelled(target): target for target in decisions.blocked}
        """Each blocked key and identifier, with the target of the block that covers it."""
        for identifier, target in list(self.blocked.items()):
            self.blocked = dict.fromkeys(self.mailbox_holders(identifier), target) | self.blocked
        self.blocked |= corrections.inherited_blocks

        self.seeded: dict[str, list[StoredDocument]] = {}
        """Each seed signer's seeds. The user's own file stands alone: what they published may be older."""
        for urls in (set(self.resolve(facts.seeds)), {decisions.own_document}):
            signers = {signing.signer for url in urls for signing in facts.signings[url]}
            self.seeded |= {key: roots for key in signers if (roots := self.documents_at(urls, key))}

    def corrected(self, corrections: Corrections) -> "Directory":
        return Directory(self.facts, self.decisions, self.now, corrections)

    def preload(self, documents: Iterable[int]) -> None:
        """Read at once all that it takes to tell whom these documents mention."""
        facts = self.facts
        facts.contents.load(documents := set(documents) - self._preloaded)
        self._preloaded |= documents
        people = chain.from_iterable(facts.contents[number].people for number in documents)
        mentions = facts.mentions.load(people).values()
        urls = {link for person in mentions for link in person.links}
        urls.update(*facts.redirects.load(urls).values())
        keys = {signing.signer for found in facts.signings.load(urls).values() for signing in found}
        keys.update(*[person.fingerprints for person in mentions])
        facts.signed_by.load(keys)
        if not facts.tables_by.empty:
            facts.tables_by.load(chain(keys, *[person.identifiers for person in mentions]))

    def preload_claims(self, keys: Iterable[str]) -> None:
        """Read at once what these keys say of their owners."""
        keys = set(keys) - self._claims_loaded
        self._claims_loaded |= keys
        self.facts.keys.load(keys)
        self.facts.signed_by.load(keys)
        self.facts.mentions.load(document.author for key in keys for document in self.facts.signed_by[key])

    def counts(self, document: StoredDocument) -> bool:
        """Not if it has expired, is revoked, has been stale for too long, or is on a blocked host."""
        if document.kind != SourceKind.SIGNED:
            return self.decisions.include_private or document.kind != SourceKind.PRIVATE
        now, hosts = self.now, self.decisions.blocked_hosts
        return not (
            invalidity(now, document.key_revoked, document.key_expires, document.expires)
            or has_expired(document.stale_until, now)
            or (hosts and is_on_host(document.url, hosts))
        )

    def _signed_by(self, key: str) -> list[StoredDocument]:
        """The key's documents that count."""
        return [self._dated(document) for document in self.facts.signed_by[key] if self.counts(document)]

    def document(self, number: int) -> StoredDocument | None:
        """The document with this number, if it counts."""
        document = self.facts.documents[number]
        return self._dated(document) if document and self.counts(document) else None

    def _dated(self, document: StoredDocument) -> StoredDocument:
        """One that was signed by a fast clock must not pass for newer than its author's later edits."""
        ahead = is_in_future(document.signed_at, self.now, self.decisions.clock_skew)
        return document._replace(signed_at=0.0) if ahead else document

    def documents_at(self, urls: Collection[str], signer: str) -> list[StoredDocument]:
        return [document for document in self.signed_by(signer) if document.url in urls]

    def spelled(self, identifier: str) -> str:
        """The identifier, with the usual hash in place of any other that is of the same mailbox."""
        return self.facts.usual_spelling[identifier] or identifier

    def as_stored(self, person: Mention) -> StoredMention:
        identifiers = tuple(map(self.spelled, identifiers_of(person)))
        return StoredMention(identifiers, person.fingerprints, person.links, person.name)

    def resolve(self, links: Iterable[str]) -> list[str]:
        """These links, and where they redirect to."""
        found = list(links)
        for url in () if self.facts.redirects.empty else found:
            if targets := self.facts.redirects[url]:
                found += [target for target in targets if target not in found]
        return found

    def signer_at(self, url: str) -> str | None:
        """The key known at a URL, even if its document is gone. A new one waits to be confirmed."""
        signings = self.facts.signings[url]
        if len(signings) == 1:
            return None if signings[0].waiting else signings[0].signer
        if not (settled := [signing for signing in signings if not signing.waiting]):
            return None
        known = max(settled, key=lambda s: (bool(self.documents_at([url], s.signer)), s.signed_at)).signer
        pinned = {self.pinned.get(identifier) for identifier in self.claims(known)}
        key = next((s.signer for s in signings if s.waiting and s.signer in pinned), known)
        return self._kept.get((url, key), key)

    def signers(self, links: Iterable[str]) -> list[str]:
        """The keys behind these links. A redirect does not replace the key that its URL was known by."""
        found: dict[str, None] = {}
        for link in links:
            if known := self.signer_at(link):
                found[self.successor(known, [link])] = None
                continue
            for key in filter(None, map(self.signer_at, self.resolve([link]))):
                found[self.successor(self._kept.get((link, key), key), [link])] = None
        return list(found)

    def successor(self, key: str, links: Sequence[str] = ()) -> str:
        """The key that stands for `key` now, following the replacements that it certified."""
        keys = [key]
        while (succession := self.facts.successions.get(keys[-1])) and succession.new not in keys:
            if self.is_refused(keys[-1], succession.new):
                break
            keys.append(succession.new)
            if key in self.corrections.retired or self._took_over(succession.new, key, links):
                key = succession.new
            elif not succession.accepted:  # a key between two hand-overs may never have been seen in use
                break
        return key

    def is_refused(self, old: str, new: str) -> bool:
        """Whether nothing passes from `old` to `new`, because that is someone else's key."""
        return (old, new) in self._refused

    def _took_over(self, new: str, old: str, links: Sequence[str]) -> bool:
        """Whether `new` replaced `old` at the linked URLs, or with no link, wherever `old` has signed.

        People certify their friends' keys too, so a change at the URL of some copy proves nothing.
        """
        everywhere, taken = set(self.facts.urls_signed[old]), set(self.facts.urls_signed[new])
        places = everywhere.intersection(self.resolve(links)) or everywhere
        return not self.documents_at(places, old) and not any(
            taken.isdisjoint(self.resolve([url])) for url in places
        )

    def key_of(self, person: StoredMention) -> str | None:
        """The key that a mention vouches for, unless the user has settled who that person is."""
        pins = (self.pin(identifier, person.links) for identifier in person.identifiers)
        return next(filter(None, pins), None) or self.key_given(person)

    def pin(self, identifier: str, links: Sequence[str] = ()) -> str | None:
        """The key that the user vouches for. A pin means that key and no other, not even its successor."""
        key = self.pinned.get(identifier)
        return self.successor(key, links) if key and identifier not in self._pins else key

    def _as_given(self, mention: int) -> Rated | None:
        """Whom a mention means by itself, before pins and before anyone else's word."""
        person = self.facts.mentions[mention]
        if key := self.key_given(person):
            return Rated(key, person.identifiers[0] if person.identifiers else key, True, mention)
        handles = () if person.fingerprints else person.identifiers or person.links
        return Rated(handles[0], handles[0], False, mention) if handles else None

    def key_given(self, person: StoredMention) -> str | None:
        """The key that a mention itself leads to, by fingerprint or else by link."""
        identifiers, fingerprints, links, _ = person
        if fingerprints:
            named = [self.successor(fingerprint, links) for fingerprint in fingerprints]
            return named[0] if len(named) == 1 else max(named, key=self._last_signed)
        linked = self.signers(links)
        if misled := self.corrections.misled:
            linked = [key for key in linked if (identifiers, key) not in misled]
        if not linked or not identifiers:
            return linked[0] if len(linked) == 1 else None
        if len(linked) == 1 and self._claims_any(linked[0], identifiers):
            return linked[0]
        if claimants := [key for key in linked if self._claims_any(key, identifiers)]:
            return max(claimants, key=self._last_signed)
        # `seeAlso` also points at the documents of friends, who have something to say about the person.
        authors = [key for key in linked if not self._mentions_another(key, identifiers)]
        return authors[0] if len(authors) == 1 else None

    def claimed_through(
        self, links: Iterable[str], people: set[tuple[str, ...]], besides: set[str]
    ) -> list[tuple[str, str]]:
        """Pairs of identifier and linked key, where the key alone claims just that one of `people`."""
        pairs = []
        for key in set(self.signers(links)).difference(besides, self.blocked):
            claimed = self.claims(key)
            matches = {min(claimed.intersection(names)) for names in people if not claimed.isdisjoint(names)}
            if len(matches) == 1:
                pairs.append((matches.pop(), key))
        claimants = Counter(identifier for identifier, _ in pairs)
        return sorted(pair for pair in pairs if claimants[pair[0]] == 1)

    def _claims(self, key: str) -> frozenset[str]:
        """The identifiers that a key, and the documents it signed, give as their owner's. Only claims."""
        held = self.facts.keys[key]
        claimed = frozenset(HASHED + mailbox_hash(mailbox) for mailbox in (held.mailboxes if held else ()))
        return claimed.union(*(self.facts.mentions[x.author].identifiers for x in self.signed_by(key)))

    def claimants(self, identifier: str) -> list[str]:
        """The keys that claim an identifier and have a document."""
        ever = self.facts.claimants[identifier]
        return [key for key in ever if self.signed_by(key) and identifier in self.claims(key)]

    def mailbox_holders(self, identifier: str) -> Sequence[str]:
        """The keys that have ever claimed a mailbox. A relative WebID is no such claim: a copier sets it."""
        return self.facts.claimants[identifier] if identifier.startswith(HASHED) else ()

    def own_name(self, key: str, documents: Sequence[StoredDocument] = ()) -> str:
        """What a key's owner calls themselves: in these documents or their newest, else on the key."""
        for document in documents or sorted(self.signed_by(key), key=newest_first):
            if name := self.facts.mentions[document.author].name:
                return name
        held = self.facts.keys[key]
        return (held.name or next(iter(held.mailboxes), "")) if held else ""

    def _last_signed(self, key: str) -> tuple[float, str]:
        return max((document.signed_at for document in self.signed_by(key)), default=0), key

    def _claims_any(self, key: str, identifiers: Sequence[str]) -> bool:
        for document in self.signed_by(key):  # the usual case, which needs nothing more to be read
            if identifiers[0].removeprefix(HASHED) in document.author_handles.split():
                return True
        return not self.claims(key).isdisjoint(identifiers)

    def _mentions_another(self, key: str, identifiers: Sequence[str]) -> bool:
        """Whether the key's documents give one of these identifiers to someone other than their author."""
        facts = self.facts
        mentions = {number for identifier in identifiers for number in facts.mentions_with[identifier]}
        return any(not mentions.isdisjoint(facts.contents[x.id].people) for x in self.signed_by(key))


def newest_first(document: StoredDocument) -> tuple[float, str]:
    return -document.signed_at, document.url
