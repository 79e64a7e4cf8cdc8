"""Going out from the viewer, most trusted first, to learn who is heard and who vouches for which key."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from heapq import heappop, heappush
from typing import NamedTuple

from foafrec.evaluate.identity.directory import Directory
from foafrec.evaluate.identity.endorsements import Endorsements
from foafrec.evaluate.identity.homes import Home, Homes
from foafrec.evaluate.identity.opinions import Heard, Opinions, Target, is_thing
from foafrec.logic import Opinion, discount
from foafrec.model.documents import PRIVATE
from foafrec.model.facts import Description, Document

USER = ""
"""The voucher of a pin, and of a key that is valid in the user's keyring."""

_FAINTEST = 1e-300  # a long chain fades, but never to nothing


class Vouch(NamedTuple):
    """Somebody's word that `key` speaks for the person with these identifiers."""

    voucher: str
    trust: float
    key: str
    identifiers: Sequence[str]
    direct: bool = True
    """False if the link was on the voucher's document, and not on the person."""


class Walk:
    """A speaker is a key, or an identifier that has rows in one of the user's tables.

    Trust here is belief along the best chain, less what the weightiest critic takes away. It only
    orders vouchers: the evaluator works out the real opinions.
    """

    def __init__(
        self,
        directory: Directory,
        opinions: Opinions,
        viewer: str,
        *,
        overruled: frozenset[str] = frozenset(),
    ) -> None:
        self.directory, self.opinions, self.viewer = directory, opinions, viewer
        self.trust: dict[str, float] = {}
        self.documents: dict[str, list[Document]] = {}
        self.heard: dict[str, list[Heard]] = {}
        self.vouches: dict[str, list[Vouch]] = defaultdict(list)
        """For each identifier, the most trusted first."""
        self.vouches_for_key: dict[str, list[Vouch]] = defaultdict(list)
        self.first_recommender: dict[str, tuple[float, Target]] = {}
        self.unvouched: dict[str, list[tuple[str, Heard]]] = defaultdict(list)
        """For each identifier, the opinions whose authors vouch for no key."""
        self.endorsements = Endorsements(directory, opinions)

        self._overruled = overruled
        self._homes = Homes(directory)
        self._queue: list[tuple[float, str]] = []
        self._offered: dict[str, float] = {}
        self._criticism: dict[str, float] = {}
        self._homeless: set[str] = set()
        self._read: set[int] = set()
        self._vouched: dict[int, Target] = {}
        self._own_vouches: dict[str, dict[str, str]] = {}
        self._replaced: dict[str, str] = {}
        self._viewers_names = directory.claims(viewer) - directory.pinned.keys()
        self._run()

    @classmethod
    def from_viewer(cls, directory: Directory, opinions: Opinions, viewer: str) -> "Walk":
        """A link on a document will do only if nobody links from the person, which takes a walk to know."""
        overruled: frozenset[str] = frozenset()
        while True:
            walk = cls(directory, opinions, viewer, overruled=overruled)
            if not (more := walk._contradicted_links()):
                return walk
            overruled |= more

    def _contradicted_links(self) -> set[str]:
        return {
            identifier
            for identifier, vouches in self.vouches.items()
            if len(vouches) > 1
            and (direct := next((vouch for vouch in vouches if vouch.direct), None))
            and any(not vouch.direct and vouch.key != direct.key for vouch in vouches)
        }

    def _run(self) -> None:
        directory, viewer = self.directory, self.viewer
        for identifier, key in sorted(directory.pinned.items()):
            self._record(Vouch(USER, 1.0, directory.successor(key), (identifier,)))
        self._hear(viewer, 1.0)
        while self._queue or self._homeless:
            if self._queue:
                offered, speaker = heappop(self._queue)
                if speaker not in self.trust:
                    self._take_turn(speaker, -offered)
            else:
                speaker = min(self._homeless, key=lambda key: (-self.trust[key], key))
                self._listen(speaker, self._homes.find(speaker, last_chance=True))

    def _offer(self, speaker: str, trust: float) -> None:
        trust = max(trust, _FAINTEST)
        if trust > self._offered.get(speaker, 0.0):
            self._offered[speaker] = trust
            heappush(self._queue, (-trust, speaker))

    def _take_turn(self, speaker: str, trust: float) -> None:
        if self._criticism:
            vouches = self.vouches_for_key.get(speaker)
            names = (speaker, *vouches[0].identifiers) if vouches else (speaker,)
            against = min(max(self._criticism.get(name, 0.0) for name in names), 1 - 1e-9)
            offered = self._offered[speaker]
            lowered = max(offered * (1 - against) / (1 - offered * against), _FAINTEST)
            if lowered < trust:
                heappush(self._queue, (-lowered, speaker))
                return
        if speaker not in self.directory.facts.blocked:
            self._hear(speaker, trust)

    def _hear(self, speaker: str, trust: float) -> None:
        self.trust[speaker] = trust
        if is_thing(speaker):
            self._hear_endorsed(speaker)
            return
        if speaker == self.viewer:
            for identifier in sorted(self.directory.claims(speaker)):
                self._record(Vouch(speaker, 1.0, speaker, (identifier,)))
                self._offer_table(identifier, 1.0)
        self._listen(speaker, self._homes.find(speaker, last_chance=speaker == self.viewer))

    def _listen(self, speaker: str, home: Home | None) -> None:
        if home is None:
            self._homeless.add(speaker)
            return
        self._homeless.discard(speaker)
        documents = self.documents[speaker] = home.documents + self._tables(speaker)
        volume = min(1.0, home.ceiling / self.trust[speaker])
        self.trust[speaker] *= volume
        self._read_vouches(speaker, [number for document in documents for number in document.people])
        heard = self.opinions.of(documents, partial(self._target, speaker))
        if volume < 1:
            lowered = Opinion(volume, 0, 1 - volume)
            heard = [x._replace(opinion=discount(lowered, x.opinion)) for x in heard]
        self._pass_on(speaker, heard)

    def _tables(self, speaker: str) -> list[Document]:
        tables = self.directory.tables_by.get(speaker)
        if not tables:
            return []
        is_viewer = speaker == self.viewer or speaker in self.directory.claims(self.viewer)
        return [table for table in tables if is_viewer or table.url != PRIVATE]

    def _hear_endorsed(self, node: str) -> None:
        """An endorsed recommendation is heard on its endorser's word, even if its author is not."""
        if (named := self.endorsements.named(node)) and (person := named.statement.person):
            self.documents[node] = []
            self._read_vouches(node, [person])
            target, opinion = self._target(node, person), self.opinions.reexpressed(named.statement)
            if target and opinion:
                self._pass_on(node, [Heard(target, opinion, named.statement)])

    def _pass_on(self, speaker: str, opinions: list[Heard]) -> None:
        trust, offered, first = self.trust[speaker], self._offered, self.first_recommender
        has_tables = bool(self.directory.tables_by)
        self.heard[speaker] = kept = []
        for heard in opinions:
            target, (belief, disbelief, _, _), _, _ = heard
            whom, identifier, vouched, description = target
            if whom == speaker or (description is None and not self.endorsements.holds(speaker, heard)):
                continue
            kept.append(heard)
            if whom not in first:
                first[whom] = (trust, target)
            if disbelief > belief:
                self._criticism[whom] = max(self._criticism.get(whom, 0.0), trust * disbelief)
            if not vouched and description is not None:
                self.unvouched[whom].append((speaker, heard))
                if belief and (vouches := self.vouches.get(whom)):
                    self._offer(vouches[0].key, min(trust * belief, vouches[0].trust))
            elif belief and trust * belief >= offered.get(whom, 0.0):
                self._offer(whom, trust * belief)
            if has_tables and belief:
                self._offer_table(identifier, trust * belief)

    def _offer_table(self, identifier: str, trust: float) -> None:
        if identifier in self.directory.tables_by:
            self._offer(identifier, trust)

    def _read_vouches(self, speaker: str, people: list[int]) -> None:
        """Note the speaker's vouches. One that a more trusted speaker gave in the same words adds nothing."""
        if self._read.issuperset(people):
            return
        facts = self.directory.facts
        for person, number in sorted((facts.descriptions[n], n) for n in set(people) - self._read):
            key = self._key_of(person)
            if key == speaker:
                continue  # what a key says of itself is only a claim
            self._read.add(number)
            if key and key not in facts.blocked and facts.blocked.isdisjoint(person.identifiers):
                self._vouched[number] = Target(key, (*person.identifiers, key)[0], True, number)
                self._record(Vouch(speaker, self.trust[speaker], key, person.identifiers), person.links)

    def _key_of(self, person: Description) -> str | None:
        if not self._viewers_names.isdisjoint(person.identifiers):
            return self.viewer
        key = self.directory.key_of(person)
        if key is None or not person.fingerprints:
            return key and self._replaced.get(key, key)
        # The best voucher for an address has named its new key, so those who give only the link follow.
        for document in self.directory.signed_by.get(key, ()):
            if document.waiting and document.url in self.directory.addresses(person.links):
                old = self.directory.signer_at(document.url)
                if old and old not in self.vouches_for_key:
                    self._replaced.setdefault(old, key)
        return key

    def _record(self, vouch: Vouch, links: Sequence[str] = ()) -> None:
        self.vouches_for_key[vouch.key].append(vouch)
        self._homes.note(vouch.key, links, vouch.trust)
        for identifier in vouch.identifiers:
            vouches = self.vouches[identifier]
            vouches.append(vouch)
            if len(vouches) == 1:
                for speaker, heard in self.unvouched.get(identifier, ()):
                    if heard.opinion.belief:
                        self._offer(vouch.key, min(self.trust[speaker] * heard.opinion.belief, vouch.trust))
        if vouch.key in self._homeless and (home := self._homes.find(vouch.key)):
            self._listen(vouch.key, home)

    def _target(self, speaker: str, number: int) -> Target | None:
        """Whom the speaker means by a description, or None if that is themselves or someone blocked."""
        if number in self._vouched:
            return self._vouched[number]
        facts = self.directory.facts
        person = facts.descriptions[number]
        handles = person.identifiers or tuple(person.links)
        # A link to the speaker's own documents says where to read of someone, and not who they are.
        key = self._key_of(person)
        if (key and (key != speaker or person.fingerprints)) or not facts.blocked.isdisjoint(handles):
            return None
        if not handles:
            return None
        if not self.directory.claims(speaker).isdisjoint(handles):
            return None
        if speaker not in self._own_vouches:
            self._own_vouches[speaker] = self._gather_vouches(speaker)
        own = self._own_vouches[speaker]
        for handle in handles:
            if handle in own:
                return Target(own[handle], handle, True, number)
        known = (handle for handle in handles if handle in self.vouches or handle in self.unvouched)
        identifier = next(known, handles[0])
        return Target(identifier, identifier, False, number)

    def _gather_vouches(self, speaker: str) -> dict[str, str]:
        """The keys that a speaker gives for people anywhere in their documents."""
        descriptions, documents = self.directory.facts.descriptions, self.documents[speaker]
        people = sorted({(descriptions[n][0], n) for document in documents for n in document.people})
        vouched = sorted((self._vouched[n].id, names) for names, n in people if n in self._vouched)
        own = {identifier: key for key, names in vouched for identifier in names}
        links = [link for document in documents for link in document.own_links]
        rest = {names for names, _ in people if own.keys().isdisjoint(names)}
        for identifier, key in self.directory.claimed_through(links, rest, besides={speaker, *own.values()}):
            if identifier not in self._overruled:
                own[identifier] = key
                self._record(Vouch(speaker, self.trust[speaker], key, (identifier,), direct=False), links)
        return own
