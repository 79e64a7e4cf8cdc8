"""Who vouches for which key, and so whom each speaker means by a description."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from foafrec.evaluate.identity.directory import Directory
from foafrec.evaluate.identity.opinions import Target
from foafrec.model.facts import Description, Document

USER = ""
"""The voucher of a pin, and of a key that is valid in the user's keyring."""


class Vouch(NamedTuple):
    """Somebody's word that `key` speaks for the person with these identifiers."""

    voucher: str
    trust: float
    key: str
    identifiers: Sequence[str]
    links: Sequence[str] = ()
    direct: bool = True
    """False if the link was on the voucher's document, and not on the person."""


class Vouching:
    """Speakers are read most trusted first, so each list of vouches is in that order."""

    def __init__(
        self, directory: Directory, viewer: str, overruled: Container[str], noted: Callable[[Vouch], None]
    ) -> None:
        self.by_identifier: dict[str, list[Vouch]] = defaultdict(list)
        self.by_key: dict[str, list[Vouch]] = defaultdict(list)
        self._directory, self._viewer, self._overruled, self._noted = directory, viewer, overruled, noted
        self._viewers_names = directory.claims(viewer) - directory.pinned.keys()
        self._read: set[int] = set()
        self._vouched: dict[int, Target] = {}
        self._keyless: dict[int, list[Target]] = {}
        self._named: set[str] = set()
        self._replaced: dict[str, str] = {}

    def note(self, vouch: Vouch) -> None:
        self.by_key[vouch.key].append(vouch)
        for identifier in vouch.identifiers:
            self.by_identifier[identifier].append(vouch)
        self._noted(vouch)

    def read(
        self, speaker: str, trust: float, people: Sequence[int], documents: Sequence[Document] = ()
    ) -> Callable[[Sequence[int]], list[Target | None]]:
        """Note the vouches among a speaker's descriptions, and give a way to tell whom they mean by each.

        A description means nobody if it is of the speaker, or of someone who is blocked.
        """
        if not self._read.issuperset(
            people
        ):  # a vouch that a more trusted speaker gave in the same words adds nothing
            descriptions = self._directory.facts.descriptions
            for number in sorted(set(people) - self._read, key=descriptions.__getitem__):
                self._read_description(speaker, trust, number, descriptions[number])
        own: dict[str, str] | None = None

        def whom(numbers: Sequence[int]) -> list[Target | None]:
            nonlocal own
            targets = list(map(self._vouched.get, numbers))
            if None not in targets:
                return targets
            if own is None:
                own = self._own_vouches(speaker, trust, people, documents)
            return [
                target or self._unvouched(speaker, own, n) for target, n in zip(targets, numbers, strict=True)
            ]

        return whom

    def _read_description(self, speaker: str, trust: float, number: int, person: Description) -> None:
        blocked, key = self._directory.facts.blocked, self._key_of(person)
        handles = person.identifiers or person.links
        if key != speaker:  # what a key says of itself is only a claim, though others may say the same
            self._read.add(number)
        if key in blocked or not blocked.isdisjoint(handles):
            return
        if key and key != speaker:
            self._vouched[number] = Target(key, (person.identifiers or (key,))[0], True, number)
            self.note(Vouch(speaker, trust, key, person.identifiers, person.links))
        elif handles and not person.fingerprints:
            self._keyless[number] = [Target(handle, handle, False, number) for handle in handles]

    def _key_of(self, person: Description) -> str | None:
        directory = self._directory
        if not self._viewers_names.isdisjoint(person.identifiers):
            return self._viewer
        key = directory.key_of(person)
        if key is None or not person.fingerprints:
            return key and self._replaced.get(key, key)
        # If the best voucher for an address names its new key, those who give only the link follow.
        for document in directory.signed_by.get(key, ()):
            if document.waiting and document.url in directory.addresses(person.links):
                old = directory.signer_at(document.url)
                if old and old not in self.by_key:
                    self._replaced.setdefault(old, key)
        return key

    def _unvouched(self, speaker: str, own: dict[str, str], number: int) -> Target | None:
        """A description with no key stands for one of its identifiers, which makes none of them the same."""
        options = self._keyless.get(number)
        if options is None:
            return None
        for option in options:
            if key := own.get(option.id):
                return None if key == speaker else Target(key, option.id, True, number)
        target = options[0]
        if len(options) > 1:
            target = next((x for x in options if x.id in self.by_identifier or x.id in self._named), target)
        self._named.add(target.id)
        return target

    def _own_vouches(
        self, speaker: str, trust: float, people: Sequence[int], documents: Sequence[Document]
    ) -> dict[str, str]:
        """The key that a speaker gives for each identifier, on any node or by a link on their document."""
        directory, descriptions = self._directory, self._directory.facts.descriptions
        vouched = sorted(
            (self._vouched[n].id, descriptions[n].identifiers) for n in self._vouched.keys() & people
        )
        own = {identifier: key for key, names in vouched for identifier in names}
        own |= dict.fromkeys(directory.claims(speaker), speaker)
        if links := [link for document in documents for link in document.own_links]:
            rest = {names for n in people if own.keys().isdisjoint(names := descriptions[n].identifiers)}
            for identifier, key in directory.claimed_through(links, rest, besides={speaker, *own.values()}):
                if identifier not in self._overruled:
                    own[identifier] = key
                    self.note(Vouch(speaker, trust, key, (identifier,), links, direct=False))
        return own

    def contradicted(self) -> set[str]:
        """The identifiers for which a link on a document gives another key than a link from the person."""
        return {
            identifier
            for identifier, vouches in self.by_identifier.items()
            if len(vouches) > 1
            and (direct := next((vouch for vouch in vouches if vouch.direct), None))
            and any(not vouch.direct and vouch.key != direct.key for vouch in vouches)
        }
