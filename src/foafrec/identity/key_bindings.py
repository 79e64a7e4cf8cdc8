"""Who vouches for which key, and so whom each author means by a mention."""

from array import array
from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from foafrec.identity.directory import Directory, Rated
from foafrec.model.facts import Contents, StoredMention
from foafrec.model.people import FINGERPRINT_LENGTHS

USER = ""
"""The voucher of a pin, and of a key that is valid in the user's keyring."""


class Binding(NamedTuple):
    """A voucher's word that `key` belongs to the person with these identifiers."""

    voucher: str
    trust: float
    key: str
    identifiers: Sequence[str]
    links: Sequence[str] = ()
    fingerprints: Sequence[str] = ()
    """Those that the voucher wrote, which may be of a key that `key` replaced."""
    direct: bool = True
    """False if the link was on the voucher's document, and not on the person."""


def _insert(binding: Binding, bindings: list[Binding]) -> None:
    """Authors are read in order of trust, except for those who had to wait for a URL."""
    if bindings and bindings[-1].trust < binding.trust:
        insort(bindings, binding, key=lambda other: -other.trust)
    else:
        bindings.append(binding)


class KeyBindings:
    """Each list of bindings has the most trusted voucher's first.

    `rated` holds whoever has been rated so far, and `added` is told of each binding.
    """

    def __init__(
        self, directory: Directory, viewer: str, *, rated: Container[str], added: Callable[[Binding], None]
    ) -> None:
        self.by_identifier: dict[str, list[Binding]] = defaultdict(list)
        self.by_key: dict[str, list[Binding]] = defaultdict(list)
        self._directory, self._viewer, self._rated, self._added = directory, viewer, rated, added
        self._mentions = directory.facts.mentions
        self._viewers_names = directory.claims(viewer) - directory.pinned.keys()
        self._settled = self._viewers_names | directory.pinned.keys()
        self._replaced: dict[str, str] = {}

        # By mention. The same words from a less trusted author add nothing, so each is read once.
        # Lists by row number, since every opinion is looked up in them and a dict takes twice as long.
        self._meant: list[Rated | None] = []
        self._read_at = array("d")  # the trust in whoever gave it
        self._bindings: dict[int, Binding] = {}
        self._keyless: set[int] = set()
        self._ambiguous: set[int] = set()

        # The author who is being read, and the keys that they give, once those are needed.
        self._author, self._trust, self._contents = viewer, 1.0, Contents()
        self._own_keys: dict[str, str] | None = None

    def add(self, binding: Binding) -> None:
        _insert(binding, self.by_key[binding.key])
        for identifier in binding.identifiers:
            _insert(binding, self.by_identifier[identifier])
        self._added(binding)

    def close(self) -> None:
        """Tell nobody of further bindings. A walk is then freed with its last use, not by the collector."""
        self._added = lambda _: None

    def read(self, author: str, trust: float, contents: Contents) -> None:
        """Add the bindings in an author's documents. `whom` then answers for that author."""
        self._author, self._trust, self._contents, self._own_keys = author, trust, contents, None
        read_at = self._read_at
        try:
            unread = [number for number in contents.people if read_at[number] < trust]
        except IndexError:
            self._make_room(contents.people)
            return self.read(author, trust, contents)
        for number in sorted(set(unread), key=self._mentions.__getitem__) if len(unread) > 1 else unread:
            self._read_mention(number)
        return None

    def _make_room(self, numbers: Iterable[int]) -> None:
        more = max(numbers) + 1
        self._meant += [None] * more
        self._read_at.frombytes(bytes(more * self._read_at.itemsize))

    def _read_mention(self, number: int) -> None:
        person, given = self._mentions[number], self._directory.as_given(number)
        key, names = self._vouched_by(person, given.id if given and given.vouched else None)
        author, handles, blocked = self._author, person.identifiers or person.links, self._directory.blocked
        if key == author:  # what a key says of itself is only a claim, though others may say the same
            key = None
        else:
            self._read_at[number] = self._trust
        binding = key and Binding(author, self._trust, key, names, person.links, person.fingerprints)
        if blocked and (key in blocked or any(handle in blocked for handle in handles)):
            if binding and key in blocked:  # it speaks for nobody, but `key_changes` must know whose it is
                _insert(binding, self.by_key[binding.key])
        elif binding:
            self._mean(number, given, binding.key, names[0] if names else binding.key, vouched=True)
            self._keyless.discard(number)
            self._bindings[number] = binding
            self.add(binding)
        elif handles and not person.fingerprints:
            self._mean(number, given, handles[0], handles[0], vouched=False)
            self._keyless.add(number)
            if len(handles) > 1:
                self._ambiguous.add(number)

    def _mean(self, number: int, given: Rated | None, whom: str, identifier: str, *, vouched: bool) -> None:
        """Keep the directory's own record if it fits: walks can then see at once that they agree."""
        if given and given.id == whom and given.identifier == identifier and given.vouched == vouched:
            self._meant[number], given.best_worth = given, 0.0
        else:
            self._meant[number] = Rated(whom, identifier, vouched, number)

    def _vouched_by(self, person: StoredMention, given: str | None) -> tuple[str | None, Sequence[str]]:
        """The key that a mention leads to, and the identifiers for which it vouches."""
        directory, names = self._directory, person.identifiers
        if self._settled.isdisjoint(names):
            return self._confirmed(given, person), names
        key = directory.key_of(person) if self._viewers_names.isdisjoint(names) else self._viewer
        if key == given:
            return key, names
        # Listing a mailbox beside one whose key is settled does not make that its key too.
        return key, [x for x in names if x in self._viewers_names or directory.pin(x, person.links) == key]

    def _confirmed(self, key: str | None, person: StoredMention) -> str | None:
        """If the best voucher for a URL names its new key, those who give only the link follow."""
        if key is None or not person.fingerprints:
            return key and self._replaced.get(key, key)
        directory = self._directory
        for document in directory.signed_by(key):
            if document.waiting and document.url in directory.resolve(person.links):
                old = directory.signer_at(document.url)
                if old and old not in self.by_key and not directory.is_refused(old, key):
                    self._replaced.setdefault(old, key)
        return key

    def whom(self, numbers: Sequence[int]) -> list[Rated | None]:
        """Whom the author means by each mention: nobody, if it is themselves or someone who is blocked."""
        try:
            meant = list(map(self._meant.__getitem__, numbers))
        except IndexError:
            self._make_room(numbers)
            return self.whom(numbers)
        if not self._keyless or not (keyless := self._keyless.intersection(numbers)):
            return meant
        if self._own_keys is None and self._may_give_keys(keyless):
            self._own_keys = self._keys_given()
        if not self._own_keys and self._ambiguous.isdisjoint(keyless):
            return meant
        return [
            self._whom_without_key(self._own_keys or {}, number) if number in keyless else rated
            for number, rated in zip(numbers, meant, strict=True)
        ]

    def _may_give_keys(self, keyless: Iterable[int]) -> bool:
        """Whether the author could give a key for one of these mentions elsewhere. Most have none at all."""
        author, links = self._author, self._contents.own_links
        if not (self._bindings or links or len(author) in FINGERPRINT_LENGTHS):
            return False  # a rater in a table that gives no keys
        people = map(self._mentions.__getitem__, keyless)
        handles = [handle for person in people for handle in person.identifiers or person.links]
        known = self.by_identifier.keys(), self._directory.claims(author)
        return bool(links) or not all(names.isdisjoint(handles) for names in known)

    def _whom_without_key(self, own_keys: dict[str, str], number: int) -> Rated | None:
        """A mention with no key stands for one of its identifiers, which makes none of them the same."""
        person = self._mentions[number]
        handles = person.identifiers or person.links
        for handle in handles:
            if key := own_keys.get(handle):
                return None if key == self._author else Rated(key, handle, True, number)
        for handle in handles if len(handles) > 1 else ():
            if handle in self.by_identifier or handle in self._rated:
                return Rated(handle, handle, False, number)
        return self._meant[number]

    def _keys_given(self) -> dict[str, str]:
        """The key that the author gives for each identifier, on any node or by a link on their document."""
        directory, author, (people, links) = self._directory, self._author, self._contents
        bindings = sorted(filter(None, map(self._bindings.get, people)), key=attrgetter("key"))
        own = {identifier: binding.key for binding in bindings for identifier in binding.identifiers}
        own |= dict.fromkeys(directory.claims(author), author)
        if links:
            rest = set(filter(own.keys().isdisjoint, (self._mentions[x].identifiers for x in people)))
            for identifier, key in directory.claimed_through(links, rest, {author, *own.values()}):
                if identifier not in directory.corrections.overruled:
                    own[identifier] = key
                    self.add(Binding(author, self._trust, key, (identifier,), links, direct=False))
        return own

    def contradicted(self) -> frozenset[str]:
        """The identifiers for which a link on a document gives another key than a link from the person."""
        return frozenset(
            identifier
            for identifier, bindings in self.by_identifier.items()
            if len(bindings) > 1
            and (direct := next((x for x in bindings if x.direct), None))
            and any(not x.direct and x.key != direct.key for x in bindings)
        )
