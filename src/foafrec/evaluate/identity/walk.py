"""Going out from the viewer, most trusted first, to learn who is heard and who vouches for which key."""

from heapq import heappop, heappush

from foafrec.evaluate.identity.directory import Directory
from foafrec.evaluate.identity.endorsements import Endorsements
from foafrec.evaluate.identity.homes import find_home
from foafrec.evaluate.identity.opinions import Heard, Holdings, Opinions, Target, is_thing
from foafrec.evaluate.identity.vouching import USER, Vouch, Vouching
from foafrec.logic import Opinion, discount
from foafrec.model.documents import PRIVATE
from foafrec.model.facts import Document

_FAINTEST = 1e-300  # a long chain fades, but never to nothing


class Walk:
    """A speaker is a key, an identifier that has rows in one of the user's tables, or an endorsed thing.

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
        self.endorsements = Endorsements(directory, opinions)
        self._vouching = Vouching(directory, viewer, overruled, self._act_on)
        self.vouches, self.vouches_for_key = self._vouching.by_identifier, self._vouching.by_key
        self.trust: dict[str, float] = {}
        self.documents: dict[str, list[Document]] = {}
        self.heard: dict[str, Holdings] = {}
        self.first_recommender: dict[str, tuple[float, Target]] = {}
        self.unvouched: dict[str, float] = {}
        """For each identifier, the worth of the best opinion whose author vouches for no key."""

        self._queue: list[tuple[float, str]] = []
        self._homeless: list[tuple[float, str]] = []
        self._offered: dict[str, float] = {}
        self._criticism: dict[str, float] = {}
        self._run()

    @classmethod
    def from_viewer(cls, directory: Directory, opinions: Opinions, viewer: str) -> "Walk":
        """A link on a document will do only if nobody links from the person, which takes a walk to know."""
        walk = cls(directory, opinions, viewer)
        contradicted = frozenset(walk._vouching.contradicted())
        return cls(directory, opinions, viewer, overruled=contradicted) if contradicted else walk

    def _run(self) -> None:
        directory, viewer = self.directory, self.viewer
        for identifier, key in sorted(directory.pinned.items()):
            self._vouching.note(Vouch(USER, 1.0, directory.successor(key), (identifier,)))
        for identifier in sorted(directory.claims(viewer)):
            self._vouching.note(Vouch(viewer, 1.0, viewer, (identifier,)))
            self._offer_table(identifier, 1.0)
        self.trust[viewer] = 1.0
        self._listen(viewer, last_chance=True)
        while self._queue or self._homeless:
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

    def _act_on(self, vouch: Vouch) -> None:
        """A vouch may give voice to earlier opinions, or an address to a key that had none."""
        for identifier in vouch.identifiers:
            if self.unvouched.get(identifier) and self.vouches[identifier][0] is vouch:
                self._offer(vouch.key, min(self.unvouched[identifier], vouch.trust))
        if vouch.links and vouch.key in self.trust and vouch.key not in self.documents:
            heappush(self._queue, (-self.trust[vouch.key], vouch.key))

    def _admit(self, speaker: str, trust: float) -> bool:
        """Settle the trust in a speaker, unless their critics put them further back in the queue."""
        against = self._criticism.get(speaker, 0.0)
        if vouches := self.vouches_for_key.get(speaker):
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
        trust, vouches = self.trust[speaker], self.vouches_for_key.get(speaker, ())
        home = find_home(self.directory, speaker, vouches, last_chance=last_chance)
        if home is None:
            heappush(self._homeless, (-trust, speaker))
            return
        documents = self.documents[speaker] = home.documents + self._tables(speaker)
        self.trust[speaker] = min(trust, home.ceiling)
        people = documents[0].people if len(documents) == 1 else [n for x in documents for n in x.people]
        holdings = self.opinions.of(
            documents, self._vouching.read(speaker, self.trust[speaker], people, documents)
        )
        if documents and self.opinions.statements.ratings and isinstance(holdings.source, list):
            holdings = Holdings.of([x for x in holdings.source if self.endorsements.holds(speaker, x)])
        if home.ceiling < trust:
            volume = Opinion(home.ceiling / trust, 0, 1 - home.ceiling / trust)
            holdings = Holdings.of([x._replace(opinion=discount(volume, x.opinion)) for x in holdings.rows()])
        self._pass_on(speaker, holdings)

    def _tables(self, speaker: str) -> list[Document]:
        tables = self.directory.tables_by.get(speaker)
        if not tables:
            return []
        is_viewer = any(vouch.voucher == self.viewer == vouch.key for vouch in self.vouches.get(speaker, ()))
        return [table for table in tables if is_viewer or speaker == self.viewer or table.url != PRIVATE]

    def _endorsed(self, node: str) -> Holdings:
        """An endorsed recommendation is heard on its endorser's word, even if its author is not."""
        self.documents[node] = []
        if (named := self.endorsements.named(node)) and (person := named.statement.person):
            [target] = self._vouching.read(node, self.trust[node], [person])([person])
            if target and (opinion := self.opinions.reexpressed(named.statement)):
                return Holdings.of([Heard(target, opinion, named.statement)])
        return Holdings.of([])

    def _pass_on(self, speaker: str, holdings: Holdings) -> None:
        self.heard[speaker] = holdings
        trust, first, settled = self.trust[speaker], self.first_recommender, self.trust
        tables = self.directory.tables_by
        for target, opinion in zip(holdings.targets, holdings.opinions, strict=True):
            whom = target.id
            # Most opinions are of a key whose turn has come and gone.
            if (whom in settled and whom in first and target.vouched and not tables) or whom == speaker:
                continue
            if whom not in first:
                first[whom] = (trust, target)
            belief, disbelief = opinion.belief, opinion.disbelief
            if disbelief > belief:
                self._criticism[whom] = max(self._criticism.get(whom, 0.0), trust * disbelief)
            worth = belief and (trust * belief or _FAINTEST)
            if not target.vouched and target.description is not None:
                if worth > self.unvouched.setdefault(whom, 0.0):
                    self.unvouched[whom] = worth
                    if vouches := self.vouches.get(whom):
                        self._offer(vouches[0].key, min(worth, vouches[0].trust))
            elif worth:
                self._offer(whom, worth)
            if worth and target.identifier in tables:
                self._offer(target.identifier, worth)
