"""What keys, addresses and descriptions say of each other, whoever is asking."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from foafrec.model.facts import Facts, StoredDocument, StoredMention
from foafrec.model.people import HASHED, mailbox_hash


class Directory:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.signed_by: dict[str, list[StoredDocument]] = {}
        self.tables_by: dict[str, list[StoredDocument]] = {}
        for index, documents in ((self.signed_by, facts.documents), (self.tables_by, facts.tables)):
            for document in documents.values():
                index.setdefault(document.signer, []).append(document)
        self.pinned = {person: max(keys, key=self._last_signed) for person, keys in facts.pins.items()}
        self.pinned_keys = set(self.pinned.values())
        self.seeded: dict[str, list[StoredDocument]] = {}
        """Each seed signer's seeds. The user's own file stands alone: what they published may be older."""
        for addresses in (set(self.addresses(facts.seeds)), {facts.own_document}):
            signers = {signing.signer for url in addresses for signing in facts.signings.get(url, ())}
            self.seeded |= {key: roots for key in signers if (roots := self.documents_at(addresses, key))}

    def document(self, number: int) -> StoredDocument:
        return self.facts.documents.get(number) or self.facts.tables[number]

    def addresses(self, links: Iterable[str]) -> list[str]:
        """These links, and where they lead."""
        found = list(links)
        for url in found:
            if url in self.facts.redirects:
                found += [target for target in self.facts.redirects[url] if target not in found]
        return found

    def signer_at(self, url: str) -> str | None:
        """The key known at an address, even if its document is gone. A new one waits for the user's word."""
        signings = self.facts.signings.get(url)
        if not signings:
            return None
        if len(signings) == 1:
            return None if signings[0].waiting else signings[0].signer
        settled = [signing for signing in signings if not signing.waiting]
        if not settled:
            return None
        known = max(settled, key=lambda s: (bool(self.documents_at([url], s.signer)), s.signed_at)).signer
        pinned = {self.pinned.get(identifier) for identifier in self.claims(known)}
        return next((s.signer for s in signings if s.waiting and s.signer in pinned), known)

    def signers(self, links: Iterable[str]) -> list[str]:
        """The keys behind these links. A redirect does not replace the key that its address was known by."""
        found: dict[str, None] = {}
        for link in links:
            known = self.signer_at(link)
            for key in (known,) if known else filter(None, map(self.signer_at, self.addresses([link]))):
                found[self.successor(key, [link])] = None
        return list(found)

    def claimed_through(
        self, links: Iterable[str], people: set[tuple[str, ...]], besides: set[str]
    ) -> list[tuple[str, str]]:
        """Pairs of identifier and linked key, where the key alone claims just that one of `people`."""
        pairs = []
        for key in set(self.signers(links)) - besides - self.facts.blocked:
            claimed = self.claims(key)
            matches = {min(claimed.intersection(names)) for names in people if not claimed.isdisjoint(names)}
            if len(matches) == 1:
                pairs.append((matches.pop(), key))
        claimants = Counter(identifier for identifier, _ in pairs)
        return sorted(pair for pair in pairs if claimants[pair[0]] == 1)

    def documents_at(self, urls: Sequence[str] | set[str], signer: str) -> list[StoredDocument]:
        return [document for document in self.signed_by.get(signer, ()) if document.url in urls]

    def key_of(self, person: StoredMention) -> str | None:
        """The key that a description vouches for, unless the user has settled who that person is."""
        pins = (self.pin(identifier, person.links) for identifier in person.identifiers)
        return next(filter(None, pins), None) or self.key_given(person)

    def pin(self, identifier: str, links: Sequence[str] = ()) -> str | None:
        """The key that the user vouches for."""
        return self.successor(self.pinned[identifier], links) if identifier in self.pinned else None

    def key_given(self, person: StoredMention) -> str | None:
        """The key that a description itself leads to, by fingerprint or else by link."""
        if person.fingerprints:
            named = [self.successor(fingerprint, person.links) for fingerprint in person.fingerprints]
            return named[0] if len(named) == 1 else max(named, key=self._last_signed)
        linked = self.signers(person.links)
        if not linked or not person.identifiers:
            return linked[0] if len(linked) == 1 else None
        if len(linked) == 1 and self._claims_any(linked[0], person.identifiers):
            return linked[0]
        if claimants := [key for key in linked if self._claims_any(key, person.identifiers)]:
            return max(claimants, key=self._last_signed)
        # `seeAlso` also points at the documents of friends, who have something to say about the person.
        authors = [key for key in linked if not self._calls_another(key, person)]
        return authors[0] if len(authors) == 1 else None

    def successor(self, key: str, links: Sequence[str] = ()) -> str:
        """The key that stands for `key` now, following the replacements that it certified."""
        retired: tuple[str, ...] = ()
        while (new := self.facts.successions.get(key)) and new not in retired:
            if not self._took_over(new, key, links):
                break
            retired, key = (*retired, key), new
        return key

    def _took_over(self, new: str, old: str, links: Sequence[str]) -> bool:
        """Whether `new` replaced `old` at the linked addresses, or with no link, wherever `old` has signed.

        People certify their friends' keys too, so a change at the address of some copy proves nothing.
        """
        everywhere = self._signed_at.get(old, set())
        places = everywhere.intersection(self.addresses(links)) or everywhere
        taken = self._signed_at.get(new, set())
        return not self.documents_at(places, old) and not any(
            taken.isdisjoint(self.addresses([url])) for url in places
        )

    @cached_property
    def _signed_at(self) -> dict[str, set[str]]:
        """Every address at which each key has been seen."""
        found = defaultdict(set)
        for url, signings in self.facts.signings.items():
            for signing in signings:
                found[signing.signer].add(url)
        return dict(found)

    def claims(self, key: str) -> set[str]:
        """The identifiers that a key, and the documents it signed, give as their owner's. Only claims."""
        held = self.facts.keys.get(key)
        claimed = {HASHED + mailbox_hash(mailbox) for mailbox in held.mailboxes} if held else set()
        for document in self.signed_by.get(key, ()):
            claimed.update(self.facts.descriptions[document.author].identifiers)
        return claimed

    @cached_property
    def claimants(self) -> dict[str, list[str]]:
        """For each identifier, the keys that claim it and have a document."""
        found = defaultdict(list)
        for key in sorted(self.signed_by):
            for identifier in self.claims(key):
                found[identifier].append(key)
        return dict(found)

    @cached_property
    def given_names(self) -> dict[str, str]:
        """A name that somebody gives to each identifier and fingerprint."""
        named = sorted(
            (x for x in self.facts.descriptions.values() if x.name), key=lambda x: x.name, reverse=True
        )
        return {handle: x.name for x in named for handle in (*x.identifiers, *x.fingerprints)}

    def own_name(self, key: str, documents: Sequence[StoredDocument] = ()) -> str:
        """What a key's owner calls themselves: in these documents or their newest, else on the key."""
        for document in documents or sorted(self.signed_by.get(key, ()), key=newest_first):
            if name := self.facts.descriptions[document.author].name:
                return name
        held = self.facts.keys.get(key)
        return (held.name or next(iter(held.mailboxes), "")) if held else ""

    def with_linked(self, roots: list[StoredDocument]) -> list[StoredDocument]:
        """These documents of one key, and those that they link to and the same key signed."""
        if len(everything := self.signed_by[roots[0].signer]) == 1:
            return roots
        rest = {document.url: document for document in everything}
        for root in roots:
            del rest[root.url]
        found = sorted(roots, key=newest_first)
        for document in found:
            links = list(document.own_links)
            links += [link for number in document.people for link in self.facts.descriptions[number].links]
            found += [rest.pop(url) for url in sorted(self.addresses(links)) if url in rest]
        return found

    def _last_signed(self, key: str) -> tuple[float, str]:
        return max((document.signed_at for document in self.signed_by.get(key, ())), default=0), key

    def _claims_any(self, key: str, identifiers: Sequence[str]) -> bool:
        for document in self.signed_by.get(key, ()):  # the usual case, which needs no hashing
            if identifiers[0] in self.facts.descriptions[document.author].identifiers:
                return True
        return not self.claims(key).isdisjoint(identifiers)

    def _calls_another(self, key: str, person: StoredMention) -> bool:
        """Whether the key's documents describe `person` as someone other than their author."""
        wanted = set(person.identifiers)
        return any(
            not wanted.isdisjoint(self.facts.descriptions[number].identifiers)
            for document in self.signed_by.get(key, ())
            for number in document.people
        )


def newest_first(document: StoredDocument) -> tuple[float, str]:
    return -document.signed_at, document.url
