"""Going out from the viewer, most trusted first, to learn who is heard and who vouches for which key."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import chain
from math import log2
from types import MappingProxyType

from foafrec.identity.authoritative import authoritative_documents
from foafrec.identity.directory import Directory, Rated
from foafrec.identity.endorsements import Endorsements
from foafrec.identity.key_bindings import USER, Binding, KeyBindings
from foafrec.identity.opinions import HeldOpinion, HeldOpinions, OpinionSelector, is_thing
from foafrec.logic import Opinion
from foafrec.logic.operators import belief_despite
from foafrec.model.facts import Contents, StoredDocument

_FAINTEST = 1e-300  # a long chain fades, but never to nothing


class _Queue:
    """Authors by trust, the highest first, and then by name.

    Only the highest band of trust is kept as a heap, which is then small enough to be quick.
    """

    def __init__(self) -> None:
        self._heap: list[tuple[float, str]] = []
        self._band = -1
        self._later: dict[int, list[tuple[float, str]]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._heap or self._later)

    def push(self, trust: float, author: str) -> None:
        if (band := int(64 * log2(1 - log2(trust)))) <= self._band:
            heappush(self._heap, (-trust, author))
        else:
            self._later[band].append((-trust, author))

    def pop(self) -> tuple[float, str]:
        if not self._heap:
            self._band = min(self._later)
            heapify(heap := self._later.pop(self._band))
            self._heap = heap
        trust, author = heappop(self._heap)
        return -trust, author


class Walk:
    """An author is a key, an identifier that has rows in one of the user's tables, or an endorsed thing.

    Trust here is belief along the best chain, less what the weightiest critic takes away. It only
    orders vouchers: `foafrec.ranking` works out the real opinions. `private` are the viewer's private
    documents. Only what the walk reaches is read from the store. `before` is what some earlier walk `heard`,
    which saves work and changes nothing.
    """

    def __init__(
        self,
        directory: Directory,
        selector: OpinionSelector,
        viewer: str,
        private: Sequence[StoredDocument],
        before: Mapping[str, HeldOpinions] = MappingProxyType({}),
    ) -> None:
        self.directory, self.selector, self.viewer, self.private = directory, selector, viewer, private
        self.endorsements = Endorsements(directory, selector)
        self.trust: dict[str, float] = {}
        self.documents: dict[str, list[StoredDocument]] = {}
        self.heard: dict[str, HeldOpinions] = {}
        self.first_recommender: dict[str, tuple[float, Rated]] = {}
        """For each key, identifier and thing: the trust in its most trusted rater, and how they give it."""
        self.unvouched: dict[str, float] = {}
        """For each identifier, the worth of the best opinion whose author vouches for no key."""
        self.criticism: dict[str, float] = {}
        """For each key and identifier, the worth of the weightiest unfavourable opinion."""
        self.bindings = KeyBindings(directory, viewer, rated=self.first_recommender, added=self._act_on)

        self._tables_by = directory.facts.tables_by
        self._queue, self._without_url = _Queue(), _Queue()
        self._untried: dict[str, set[str]] = {}  # for each of those keys, its URLs that nobody has given yet
        self._offered: dict[str, float] = {}
        self._unloaded: set[str] = set()
        self._before = before
        self._run()
        self.bindings.close()

    def _run(self) -> None:
        directory, viewer = self.directory, self.viewer
        for identifier, key in sorted(directory.pinned.items()):
            self.bindings.add(Binding(USER, 1.0, directory.pin(identifier) or key, (identifier,)))
        for identifier in sorted(directory.claims(viewer)):
            self.bindings.add(Binding(viewer, 1.0, viewer, (identifier,)))
            if self._tables_by[identifier]:
                self._offer(identifier, 1.0)
        self._offer(viewer, 1.0)
        self.trust[viewer] = 1.0
        self._hear(viewer, last_chance=True)
        # Once everyone has been heard, the queue holds only offers that were bettered.
        while (self._queue or self._without_url) and len(self.heard) < len(self._offered):
            last_chance = not self._queue
            offered, author = (self._without_url if last_chance else self._queue).pop()
            if author not in self.heard and (author in self.trust or self._admit(author, offered)):
                self._hear(author, last_chance=last_chance)

    def _offer(self, author: str, trust: float) -> None:
        trust = trust if trust > _FAINTEST else _FAINTEST
        if trust > (before := self._offered.get(author, 0.0)):
            self._offered[author] = trust
            self._queue.push(trust, author)
            if not before:
                self._unloaded.add(author)

    def _preload(self) -> None:
        """Read the documents of everyone in the queue at once, since each of them is about to be heard."""
        facts, authors = (
            self.directory.facts,
            self._unloaded - (self.directory.blocked.keys() - {self.viewer}),
        )
        self._unloaded = set()
        facts.signed_by.load(authors)
        self._tables_by.load(authors)
        if self.unvouched:  # a mention with no key may be of its own author
            self.directory.preload_claims(authors)
        found = chain(*map(self.directory.signed_by, authors), *map(self._tables_by.__getitem__, authors))
        numbers = [document.id for document in chain(found, self.private)]
        self.selector.stored.load(numbers)
        self.directory.preload(numbers)

    def _act_on(self, binding: Binding) -> None:
        """A binding may give voice to earlier opinions, or a URL to a key that had none."""
        for identifier in binding.identifiers:
            if self.unvouched.get(identifier) and self.bindings.by_identifier[identifier][0] is binding:
                self._offer(binding.key, min(self.unvouched[identifier], binding.trust))
        untried = self._untried.get(binding.key)
        if untried and (urls := untried.intersection(self.directory.resolve(binding.links))):
            untried -= urls
            self._queue.push(self.trust[binding.key], binding.key)

    def _admit(self, author: str, trust: float) -> bool:
        """Settle the trust in an author, unless their critics put them further back in the queue."""
        against = self.criticism.get(author, 0.0)
        if self.unvouched and (bindings := self.bindings.by_key.get(author)):
            for identifier in bindings[0].identifiers:
                against = max(against, self.criticism.get(identifier, 0.0))
        if against:
            lowered = max(belief_despite(self._offered[author], min(against, 1 - 1e-9)), _FAINTEST)
            if lowered < trust:
                self._queue.push(lowered, author)
                return False
        if author in self.directory.blocked:
            return False
        self.trust[author] = trust
        return True

    def _hear(self, author: str, *, last_chance: bool) -> None:
        if is_thing(author):
            self._pass_on(author, self._endorsed(author))
            return
        if author in self._unloaded:
            self._preload()
        trust, bindings = self.trust[author], self.bindings.by_key.get(author, ())
        found = authoritative_documents(self.directory, author, bindings, last_chance=last_chance)
        if found is None:
            if author not in self._untried:
                self._untried[author] = {document.url for document in self.directory.signed_by(author)}
                self._without_url.push(trust, author)
            return
        signed, cap = found
        documents = [*signed, *self._tables_by[author], *(self.private if author == self.viewer else ())]
        self.documents[author] = documents
        if cap < trust:
            self.trust[author] = cap
        held = self._read(author, documents)
        if cap < trust:
            share = Opinion(cap / trust, 0, 1 - cap / trust)
            held = HeldOpinions.of([x.discounted(share) for x in held.rows()])
        self._pass_on(author, held)

    def _read(self, author: str, documents: list[StoredDocument]) -> HeldOpinions:
        contents = self.directory.facts.contents
        if len(documents) == 1:
            said = contents[documents[0].id]
        else:
            parts = [contents[document.id] for document in documents]
            said = Contents(
                [x for part in parts for x in part.people], [x for part in parts for x in part.own_links]
            )
        self.bindings.read(author, self.trust[author], said)
        held = self.selector.select(documents, self.bindings.whom, self._before.get(author))
        if isinstance(held.source, list):
            return HeldOpinions.of([x for x in held.source if self.endorsements.holds(author, x)])
        return held

    def _endorsed(self, node: str) -> HeldOpinions:
        """An endorsed recommendation is heard on its endorser's word, even if its author is not."""
        self.documents[node] = []
        if (named := self.endorsements.named(node)) and (person := named.stored.person):
            self.bindings.read(node, self.trust[node], Contents([person]))
            [rated] = self.bindings.whom([person])
            if rated and (opinion := self.selector.reexpressed(named.stored)):
                return HeldOpinions.of([HeldOpinion(rated, opinion, named.stored)])
        return HeldOpinions.of([])

    def _pass_on(self, author: str, held: HeldOpinions) -> None:
        self.heard[author] = held
        trust, criticism = self.trust[author], self.criticism
        for rated, (belief, disbelief, _, _) in zip(held.rated, held.opinions, strict=True):
            if trust * belief >= rated.best_worth and rated.id != author:
                self._recommend(rated, trust, belief)
            if disbelief > belief and trust * disbelief > criticism.get(rated.id, 0.0):
                criticism[rated.id] = trust * disbelief

    def _recommend(self, rated: Rated, trust: float, belief: float) -> None:
        """Act on the best opinion of `rated` so far."""
        whom = rated.id
        rated.best_worth = worth = belief and (trust * belief or _FAINTEST)
        if whom not in self.first_recommender or trust > self.first_recommender[whom][0]:
            self.first_recommender[whom] = (trust, rated)
        if not rated.vouched and rated.mention is not None:
            if worth > self.unvouched.setdefault(whom, 0.0):
                self.unvouched[whom] = worth
                if bindings := self.bindings.by_identifier.get(whom):
                    self._offer(bindings[0].key, min(worth, bindings[0].trust))
        elif worth:
            self._offer(whom, worth)
        if worth and rated.mention and not self._tables_by.empty and self._tables_by[rated.identifier]:
            self._offer(rated.identifier, worth)
