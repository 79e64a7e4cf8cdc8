"""The opinions that were left out before the graph was network, and why."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from foafrec.identity.graph import OpinionGraph
from foafrec.identity.opinions import is_thing
from foafrec.model.facts import StoredOpinion


class LeftOut(NamedTuple):
    author: str
    statement: StoredOpinion
    reason: str


class Omissions:
    """Finds the stored opinions of one person or thing that the graph lacks, and says why."""

    def __init__(self, network: OpinionGraph) -> None:
        self._network, self._walk, self._directory = network, network.walk, network.walk.directory

    def left_out(self, node: str) -> list[LeftOut]:
        counted = {
            statement[:2]
            for author in (self._network.graph.pred.get(node) or ())
            if (heard := self._network.heard(author, node))
            for statement in (heard.statement, *heard.works)
        }
        found = [
            LeftOut(signer, statement, self._reason(signer, statement, node))
            for signer, statement in self._statements_about(node)
            if statement[:2] not in counted
        ]
        return sorted(
            found, key=lambda x: (-self._walk.trust.get(x.author, 0), x.author, x.reason, x.statement.opinion)
        )

    def descriptions(self, node: str) -> set[int]:
        """Every description that may be of this person."""
        key = self._network.people.key(node)
        vouches = self._walk.bindings_by_key.get(key, ())
        names = {node, *(name for vouch in vouches for name in vouch.identifiers)}
        names |= set() if vouches else self._directory.claims(key)
        urls = {document.url for document in self._directory.signed_by.get(key, ())} | {node}
        return {
            number
            for number, person in self._directory.facts.descriptions.items()
            if not names.isdisjoint(person.identifiers)
            or key in person.fingerprints
            or not urls.isdisjoint(person.links)
        }

    def _statements_about(self, node: str) -> Iterator[tuple[str, StoredOpinion]]:
        facts, opinions = self._directory.facts, self._walk.opinions
        meant = set() if is_thing(node) else self.descriptions(node)
        about = node[1:-1] if is_thing(node) else None
        for document in (*facts.documents.values(), *facts.tables.values()):
            if meant.isdisjoint(document.people) and not (
                about and document.id in opinions.statements.ratings
            ):
                continue
            for statement in opinions.statements.of(document.id):
                if statement.about:
                    matches = statement.about == about or not meant.isdisjoint(statement.makers or ())
                else:
                    matches = statement.person in meant
                if matches and opinions.route(statement):
                    yield document.signer, statement

    def _reason(self, author: str, statement: StoredOpinion, node: str) -> str:
        walk, people = self._walk, self._network.people
        if author in self._directory.facts.blocked:
            return "you blocked its author"
        if people.node(author) == node or node in self._directory.claims(author):
            return "it is their opinion of themselves"
        if author not in walk.heard:
            return self.why_unheard(author)
        if all(document.id != statement.document for document in walk.documents[author]):
            return "it is in a copy, which is not at its author's own address"
        if node in self._directory.facts.blocked:
            return "you blocked them"
        if self._network.heard(people.node(author), node):
            return "its author has a newer opinion, or one in a closer subject"
        if is_thing(node):
            return "it is the author's own, or the recommendation has since been turned to someone else"
        return "its author gives another key for that name, or another name for that key"

    def why_unheard(self, key: str) -> str:
        walk = self._walk
        node = self._network.people.find(key)
        if node and self._network.graph.pred.get(node):
            return "nobody who is heard has any belief in its author"
        claims = self._directory.claims(key)
        if any(walk.bindings.get(name, ()) and walk.bindings[name][0].key != key for name in claims):
            return "its key claims to be someone for whom another key is vouched"
        if not claims.isdisjoint(walk.unvouched):
            return "nobody who is heard vouches for its author's key"
        return "no chain of recommendations reaches its author"

    def broken_chain(self, node: str) -> list[str]:
        """A shortest chain of praise that ends at `node` and starts with someone whom the walk met."""
        praisers = self._unheard_praisers()
        following: dict[str, str | None] = {node: None}
        queue = deque([node])
        while queue:
            person = queue.popleft()
            names = {person} | self._directory.claims(person)
            if person != node and not names.isdisjoint(self._walk.first_recommender):
                chain = [person]
                while after := following[chain[-1]]:
                    chain.append(after)
                return chain
            for praiser in sorted({x for y in names for x in praisers.get(y, ()) if x not in following}):
                following[praiser] = person
                queue.append(praiser)
        return []

    def _unheard_praisers(self) -> dict[str, set[str]]:
        """For each key and identifier, the authors who believe in them and are not heard."""
        facts, batches = self._directory.facts, self._walk.opinions.statements.batches
        by_description: dict[int, set[str]] = defaultdict(set)
        for document in (*facts.documents.values(), *facts.tables.values()):
            if document.signer not in self._walk.heard:
                for batch in batches.get(document.id, ()):
                    for number, opinion in zip(batch.people, batch.opinions, strict=True):
                        if opinion.belief:
                            by_description[number].add(document.signer)
        praisers: dict[str, set[str]] = defaultdict(set)
        for number, authors in by_description.items():
            person = facts.descriptions[number]
            for handle in filter(None, (self._directory.key_of(person), *person.identifiers)):
                praisers[handle] |= authors
        return praisers
