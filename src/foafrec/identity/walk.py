"""Going out from the viewer, most trusted first, to learn who is heard and who vouches for which key."""

from functools import partial
from heapq import heappop, heappush

from foafrec.identity.authoritative import find_home
from foafrec.identity.directory import Directory
from foafrec.identity.endorsements import Endorsements
from foafrec.identity.key_bindings import USER, Binding, KeyBindings, Speaker
from foafrec.identity.opinions import HeldOpinion, HeldOpinions, OpinionSelector, Rated, is_thing
from foafrec.logic import Opinion, discount
from foafrec.model.documents import PRIVATE
from foafrec.model.facts import StoredDocument

_FAINTEST = 1e-300  # a long chain fades, but never to nothing


class Walk:
    """A speaker is a key, an identifier that has rows in one of the user's tables, or an endorsed thing.

    Trust here is belief along the best chain, less what the weightiest critic takes away. It only
    orders vouchers: the evaluator works out the real opinions.
    """

    def __init__(
        self,
        directory: Directory,
        opinions: OpinionSelector,
        viewer: str,
        *,
        overruled: frozenset[str] = frozenset(),
    ) -> None:
        self.directory, self.opinions, self.viewer = directory, opinions, viewer
        self.endorsements = Endorsements(directory, opinions)
        self.trust: dict[str, float] = {}
        self.documents: dict[str, list[StoredDocument]] = {}
        self.heard: dict[str, HeldOpinions] = {}
        self.first_recommender: dict[str, tuple[float, Rated]] = {}
        self.unvouched: dict[str, float] = {}
        """For each identifier, the worth of the best opinion whose author vouches for no key."""
        self._vouching = KeyBindings(
            directory, viewer, rated=self.first_recommender, noted=self._act_on, overruled=overruled
        )
        self.bindings, self.bindings_by_key = self._vouching.by_identifier, self._vouching.by_key

        self._queue: list[tuple[float, str]] = []
        self._homeless: list[tuple[float, str]] = []
        self._untried: dict[str, set[str]] = {}  # each homeless key's addresses that nobody has given since
        self._offered: dict[str, float] = {}
        self._criticism: dict[str, float] = {}
        self._run()

    @classmethod
    def from_viewer(cls, directory: Directory, opinions: OpinionSelector, viewer: str) -> "Walk":
        """A link on a document will do only if nobody links from the person, which takes a walk to know."""
        walk = cls(directory, opinions, viewer)
        contradicted = frozenset(walk._vouching.contradicted())
        return cls(directory, opinions, viewer, overruled=contradicted) if contradicted else walk

    def _run(self) -> None:
        directory, viewer = self.directory, self.viewer
        for identifier, key in sorted(directory.pinned.items()):
            self._vouching.note(Binding(USER, 1.0, directory.successor(key), (identifier,)))
        for identifier in sorted(directory.claims(viewer)):
            self._vouching.note(Binding(viewer, 1.0, viewer, (identifier,)))
            self._offer_table(identifier, 1.0)
        self.trust[viewer] = self._offered[viewer] = 1.0
        self._listen(viewer, last_chance=True)
        # Once everyone has been heard, the queue holds only offers that were bettered.
        while (self._queue or self._homeless) and len(self.heard) < len(self._offered):
            last_chance = not self._queue
            offered, speaker = heappop(self._queue or self._homeless)
            if speaker not in self.heard and (speaker in self.trust or self._admit(speaker, -offered)):
                self._listen(speaker, last_chance=last_chance)

    def _offer(self, speaker: str, trust: float) -> None:
        trust = trust if trust > _FAINTEST else _FAINTEST
        if trust > self._offered.get(speaker, 0.0):
            self._offered[speaker] = trust
            heappush(self._queue, (-trust, speaker))

    def _offer_table(self, identifier: str, trust: float) -> None:
        if identifier in self.directory.tables_by:
            self._offer(identifier, trust)

    def _act_on(self, vouch: Binding) -> None:
        """A vouch may give voice to earlier opinions, or an address to a key that had none."""
        for identifier in vouch.identifiers:
            if self.unvouched.get(identifier) and self.bindings[identifier][0] is vouch:
                self._offer(vouch.key, min(self.unvouched[identifier], vouch.trust))
        untried = self._untried.get(vouch.key)
        if untried and (addresses := untried.intersection(self.directory.addresses(vouch.links))):
            untried -= addresses
            heappush(self._queue, (-self.trust[vouch.key], vouch.key))

    def _admit(self, speaker: str, trust: float) -> bool:
        """Settle the trust in a speaker, unless their critics put them further back in the queue."""
        against = self._criticism.get(speaker, 0.0)
        if vouches := self.bindings_by_key.get(speaker):
            for identifier in vouches[0].identifiers:
                against = max(against, self._criticism.get(identifier, 0.0))
        if against:
            offered, against = self._offered[speaker], min(against, 1 - 1e-9)
            lowered = max(offered * (1 - against) / (1 - offered * against), _FAINTEST)
            if lowered < trust:
                heappush(self._queue, (-lowered, speaker))
                return False
        if speaker in self.directory.facts.blocked:
            return False
        self.trust[speaker] = trust
        return True

    def _listen(self, speaker: str, *, last_chance: bool) -> None:
        if is_thing(speaker):
            self._pass_on(speaker, self._endorsed(speaker))
            return
        trust, vouches = self.trust[speaker], self.bindings_by_key.get(speaker, ())
        home = find_home(self.directory, speaker, vouches, last_chance=last_chance)
        if home is None:
            if speaker not in self._untried:
                self._untried[speaker] = {document.url for document in self.directory.signed_by[speaker]}
                heappush(self._homeless, (-trust, speaker))
            return
        documents, ceiling = home
        self.documents[speaker] = documents = documents + self._tables(speaker)
        if ceiling < trust:
            self.trust[speaker] = ceiling
        holdings = self._read(speaker, documents)
        if ceiling < trust:
            volume = Opinion(ceiling / trust, 0, 1 - ceiling / trust)
            holdings = HeldOpinions.of(
                [x._replace(opinion=discount(volume, x.opinion)) for x in holdings.rows()]
            )
        self._pass_on(speaker, holdings)

    def _read(self, author: str, documents: list[StoredDocument]) -> HeldOpinions:
        people: list[int] = []
        own_links: list[str] = []
        for document in documents:
            people += document.people
            own_links += document.own_links
        speaker = Speaker(author, self.trust[author], people, own_links)
        self._vouching.read(speaker)
        holdings = self.opinions.of(documents, partial(self._vouching.whom, speaker))
        if self.endorsements.nodes and isinstance(holdings.source, list):
            return HeldOpinions.of([x for x in holdings.source if self.endorsements.holds(author, x)])
        return holdings

    def _tables(self, speaker: str) -> list[StoredDocument]:
        tables = self.directory.tables_by.get(speaker)
        if not tables:
            return []
        is_viewer = any(vouch.voucher == self.viewer == vouch.key for vouch in self.bindings.get(speaker, ()))
        return [table for table in tables if is_viewer or speaker == self.viewer or table.url != PRIVATE]

    def _endorsed(self, node: str) -> HeldOpinions:
        """An endorsed recommendation is heard on its endorser's word, even if its author is not."""
        self.documents[node] = []
        if (named := self.endorsements.named(node)) and (person := named.statement.person):
            speaker = Speaker(node, self.trust[node], [person])
            self._vouching.read(speaker)
            [target] = self._vouching.whom(speaker, [person])
            if target and (opinion := self.opinions.reexpressed(named.statement)):
                return HeldOpinions.of([HeldOpinion(target, opinion, named.statement)])
        return HeldOpinions.of([])

    def _pass_on(self, speaker: str, holdings: HeldOpinions) -> None:
        self.heard[speaker] = holdings
        trust, criticism = self.trust[speaker], self._criticism
        for target, opinion in zip(holdings.targets, holdings.opinions, strict=True):
            belief = opinion.belief
            if trust * belief >= target.best_worth and target.id != speaker:
                self._recommend(target, trust, belief)
            if opinion.disbelief > belief and trust * opinion.disbelief > criticism.get(target.id, 0.0):
                criticism[target.id] = trust * opinion.disbelief

    def _recommend(self, target: Rated, trust: float, belief: float) -> None:
        """Act on the best opinion of `target` so far."""
        whom = target.id
        target.best_worth = worth = belief and (trust * belief or _FAINTEST)
        if whom not in self.first_recommender or trust > self.first_recommender[whom][0]:
            self.first_recommender[whom] = (trust, target)
        if not target.vouched and target.description is not None:
            if worth > self.unvouched.setdefault(whom, 0.0):
                self.unvouched[whom] = worth
                if vouches := self.bindings.get(whom):
                    self._offer(vouches[0].key, min(worth, vouches[0].trust))
        elif worth:
            self._offer(whom, worth)
        if worth and target.identifier in self.directory.tables_by:
            self._offer(target.identifier, worth)
