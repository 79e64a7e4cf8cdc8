"""Diagnostics: the opinions that were left out before the graph was built, and why."""

from collections.abc import Collection
from typing import NamedTuple

from foafrec.identity.graph import OpinionGraph
from foafrec.identity.opinions import is_thing
from foafrec.model.documents import SourceKind
from foafrec.model.facts import StoredOpinion

_MOST_SEARCHED = 300
"""How many strangers the search for a broken chain looks at."""


class LeftOut(NamedTuple):
    author: str
    stored: StoredOpinion
    reason: str


class UncountedOpinions:
    """Finds the stored opinions of one person or thing that the graph lacks, and says why."""

    def __init__(self, network: OpinionGraph) -> None:
        self._network, self._walk, self._directory = network, network.walk, network.walk.directory
        self._facts = self._directory.facts

    def left_out(self, node: str) -> list[LeftOut]:
        counted = {
            stored[:2]
            for author in (self._network.graph.pred.get(node) or ())
            if (held := self._network.held(author, node)) and (said := held.expertise)
            for stored in (said.stored, *said.works)
        }
        found = [
            LeftOut(author, stored, self._reason(author, stored, node))
            for author, stored in self.opinions_of(node)
            if stored[:2] not in counted and not stored.referral and self._walk.selector.route(stored)
        ]
        trust = self._walk.trust
        return sorted(found, key=lambda x: (-trust.get(x.author, 0), x.author, x.reason, x.stored.opinion))

    def opinions_of(self, node: str) -> list[tuple[str, StoredOpinion]]:
        """Each opinion that may be of this person or thing, in any subject, with its author."""
        if is_thing(node):
            return self._opinions((), node[1:-1])
        key = self._network.people.key(node)
        bindings = self._walk.bindings.by_key.get(key, ())
        names = (
            {name for x in bindings for name in x.identifiers} if bindings else self._directory.claims(key)
        )
        return self._opinions(self._mentions(key, {node, *names}))

    def _mentions(self, key: str, names: set[str]) -> set[int]:
        handles = {key, *names, *(document.url for document in self._directory.signed_by(key))}
        self._facts.mentions_with.load(handles)
        return {number for handle in handles for number in self._facts.mentions_with[handle]}

    def _opinions(self, people: Collection[int], thing: str = "") -> list[tuple[str, StoredOpinion]]:
        """Without anyone else's private ones, or those in an upload of the user's own file."""
        opinions = self._facts.opinions_about(people, thing)
        self._facts.documents.load(stored.document for stored in opinions)
        found = []
        for stored in opinions:
            document = self._directory.document(stored.document)
            if document in self._walk.private:
                found.append((self._walk.viewer, stored))
            elif document and document.kind != SourceKind.PRIVATE:
                found += [(document.signer, stored)] * (document.id not in self._facts.published_copies)
        return found

    def _reason(self, author: str, stored: StoredOpinion, node: str) -> str:
        walk, people = self._walk, self._network.people
        if author in self._directory.blocked:
            return "you blocked its author"
        if people.node(author) == node or node in self._directory.claims(author):
            return "it is their opinion of themselves"
        if walk.selector.is_too_old(stored):
            return "it is older than --since"
        if author not in walk.heard:
            return self.why_unheard(author)
        if all(document.id != stored.document for document in walk.documents[author]):
            return "it is in a copy, which is not at its author's own URL"
        if node in self._directory.blocked:
            return "you blocked them"
        if self._network.held(people.node(author), node):
            return "its author has a newer opinion, or one in a closer subject"
        if is_thing(node):
            return "it is the author's own, or the recommendation has since been turned to someone else"
        return "its author gives another key for that name, or another name for that key"

    def why_unheard(self, key: str) -> str:
        node, bindings = self._network.people.find(key), self._walk.bindings.by_identifier
        if node and self._network.graph.pred.get(node):
            return "nobody who is heard has any belief in its author"
        claims = self._directory.claims(key)
        if any(name in bindings and bindings[name][0].key != key for name in claims):
            return "its key claims to be someone for whom another key is vouched"
        if any(name in self._walk.unvouched for name in claims):
            return "nobody who is heard vouches for its author's key"
        return "no chain of recommendations reaches its author"

    def broken_chain(self, node: str) -> list[str]:
        """A shortest chain of praise that ends at `node` and starts with someone whom the walk met."""
        chains, queue = {node: [node]}, [node]
        for searched, person in enumerate(queue):
            names = {person} | self._directory.claims(person)
            met = any(
                name in self._walk.first_recommender or name in self._directory.blocked for name in names
            )
            if met and person != node:
                return chains[person]
            if searched == _MOST_SEARCHED:
                break
            for praiser in sorted(self._unheard_praisers(person, names) - chains.keys()):
                chains[praiser] = [praiser, *chains[person]]
                queue.append(praiser)
        return []

    def _unheard_praisers(self, person: str, names: set[str]) -> set[str]:
        mentions, key_of = self._facts.mentions, self._directory.key_of
        mentions.load(numbers := self._mentions(person, names))
        meant = [x for x in numbers if not names.isdisjoint((key_of(mentions[x]), *mentions[x].identifiers))]
        return {
            author
            for author, stored in self._opinions(meant)
            if stored.opinion.belief and not stored.about and self._walk.selector.route(stored)
        }.difference(self._walk.heard)
