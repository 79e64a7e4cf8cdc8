"""Who vouches for which key, and so whom each speaker means by a description."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from operator import attrgetter
from typing import NamedTuple

from foafrec.identity.directory import Directory
from foafrec.identity.opinions import Rated
from foafrec.model.facts import StoredMention

USER = ""
"""The voucher of a pin, and of a key that is valid in the user's keyring."""


class Binding(NamedTuple):
    """Somebody's word that `key` speaks for the person with these identifiers."""

    voucher: str
    trust: float
    key: str
    identifiers: Sequence[str]
    links: Sequence[str] = ()
    direct: bool = True
    """False if the link was on the voucher's document, and not on the person."""


class Speaker(NamedTuple):
    id: str
    trust: float
    people: Sequence[int]
    """The descriptions in their documents."""
    own_links: Sequence[str] = ()


def _insert(vouch: Binding, vouches: list[Binding]) -> None:
    """Speakers are read in order of trust, except for those who had to wait for an address."""
    if vouches and vouches[-1].trust < vouch.trust:
        insort(vouches, vouch, key=lambda other: -other.trust)
    else:
        vouches.append(vouch)


class KeyBindings:
    """Each list of vouches has the most trusted voucher's first.

    `rated` holds whoever has been recommended so far, and `noted` is told of each vouch. No link on a
    document will do for the identifiers in `overruled`.
    """

    def __init__(
        self,
        directory: Directory,
        viewer: str,
        *,
        rated: Container[str],
        noted: Callable[[Binding], None],
        overruled: Container[str],
    ) -> None:
        self.by_identifier: dict[str, list[Binding]] = defaultdict(list)
        self.by_key: dict[str, list[Binding]] = defaultdict(list)
        self._directory, self._viewer = directory, viewer
        self._rated, self._noted, self._overruled = rated, noted, overruled
        self._viewers_names = directory.claims(viewer) - directory.pinned.keys()
        self._settled = self._viewers_names | directory.pinned.keys()
        self._replaced: dict[str, str] = {}
        self._own: tuple[Speaker, dict[str, str]] | None = None

        # Of descriptions: the same words from a less trusted speaker add nothing, so each is read once.
        size = max(directory.facts.descriptions, default=0) + 1
        self._read_at = [0.0] * size  # the trust in whoever gave it
        self._targets: list[Rated | None] = [None] * size
        self._vouches: dict[int, Binding] = {}
        self._keyless: set[int] = set()
        self._ambiguous: set[int] = set()

    def note(self, vouch: Binding) -> None:
        _insert(vouch, self.by_key[vouch.key])
        for identifier in vouch.identifiers:
            _insert(vouch, self.by_identifier[identifier])
        self._noted(vouch)

    def read(self, speaker: Speaker) -> None:
        """Note the vouches among a speaker's descriptions."""
        read_at, trust = self._read_at, speaker.trust
        if unread := {number for number in speaker.people if read_at[number] < trust}:
            descriptions = self._directory.facts.descriptions
            for number in sorted(unread, key=descriptions.__getitem__):
                self._read_description(speaker, number, descriptions[number])

    def _read_description(self, speaker: Speaker, number: int, person: StoredMention) -> None:
        key, names = self._vouched_by(person)
        handles, blocked = person.identifiers or person.links, self._directory.facts.blocked
        if key != speaker.id:  # what a key says of itself is only a claim, though others may say the same
            self._read_at[number] = speaker.trust
        if blocked and (key in blocked or not blocked.isdisjoint(handles)):
            return
        if key and key != speaker.id:
            self._targets[number] = Rated(key, names[0] if names else key, True, number)
            self._keyless.discard(number)
            self._vouches[number] = vouch = Binding(speaker.id, speaker.trust, key, names, person.links)
            self.note(vouch)
        elif handles and not person.fingerprints:
            self._targets[number] = Rated(handles[0], handles[0], False, number)
            self._keyless.add(number)
            if len(handles) > 1:
                self._ambiguous.add(number)

    def _vouched_by(self, person: StoredMention) -> tuple[str | None, Sequence[str]]:
        """The key that a description leads to, and the identifiers for which it vouches."""
        directory, names = self._directory, person.identifiers
        if self._settled.isdisjoint(names):
            return self._confirmed(directory.key_given(person), person), names
        key = directory.key_of(person) if self._viewers_names.isdisjoint(names) else self._viewer
        if key == directory.key_given(person):
            return key, names
        # Listing a mailbox beside one whose key is settled does not make that its key too.
        return key, [x for x in names if x in self._viewers_names or directory.pin(x, person.links) == key]

    def _confirmed(self, key: str | None, person: StoredMention) -> str | None:
        """If the best voucher for an address names its new key, those who give only the link follow."""
        if key is None or not person.fingerprints:
            return key and self._replaced.get(key, key)
        directory = self._directory
        for document in directory.signed_by.get(key, ()):
            if document.waiting and document.url in directory.addresses(person.links):
                old = directory.signer_at(document.url)
                if old and old not in self.by_key:
                    self._replaced.setdefault(old, key)
        return key

    def whom(self, speaker: Speaker, numbers: Sequence[int]) -> list[Rated | None]:
        """Whom a speaker means by each description: nobody, if it is themselves or someone who is blocked."""
        targets = list(map(self._targets.__getitem__, numbers))
        if self._keyless.isdisjoint(numbers):
            return targets
        if self._own is None or self._own[0] is not speaker:
            self._own = speaker, self._own_vouches(speaker)
        own = self._own[1]
        if not own and self._ambiguous.isdisjoint(numbers):
            return targets
        return [
            self._whom_without_key(speaker, own, number) if number in self._keyless else target
            for number, target in zip(numbers, targets, strict=True)
        ]

    def _whom_without_key(self, speaker: Speaker, own: dict[str, str], number: int) -> Rated | None:
        """A description with no key stands for one of its identifiers, which makes none of them the same."""
        person = self._directory.facts.descriptions[number]
        handles = person.identifiers or person.links
        for handle in handles:
            if key := own.get(handle):
                return None if key == speaker.id else Rated(key, handle, True, number)
        for handle in handles if len(handles) > 1 else ():
            if handle in self.by_identifier or handle in self._rated:
                return Rated(handle, handle, False, number)
        return self._targets[number]

    def _own_vouches(self, speaker: Speaker) -> dict[str, str]:
        """The key that a speaker gives for each identifier, on any node or by a link on their document."""
        directory, descriptions = self._directory, self._directory.facts.descriptions
        vouches = sorted(filter(None, map(self._vouches.get, speaker.people)), key=attrgetter("key"))
        own = {identifier: vouch.key for vouch in vouches for identifier in vouch.identifiers}
        own |= dict.fromkeys(directory.claims(speaker.id), speaker.id)
        if links := speaker.own_links:
            described = (descriptions[number].identifiers for number in speaker.people)
            rest = set(filter(own.keys().isdisjoint, described))
            for identifier, key in directory.claimed_through(links, rest, {speaker.id, *own.values()}):
                if identifier not in self._overruled:
                    own[identifier] = key
                    self.note(Binding(speaker.id, speaker.trust, key, (identifier,), links, direct=False))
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
