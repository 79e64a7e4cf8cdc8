"""Which identifiers and keys are one person, and what each person is called."""

from typing import NamedTuple

from foafrec.evaluate.identity.opinions import Target, is_thing
from foafrec.evaluate.identity.vouching import USER, Vouch
from foafrec.evaluate.identity.walk import Walk
from foafrec.model.people import HASHED


class Person(NamedTuple):
    id: str
    """Their key's fingerprint, or else a mailbox's `sha1:HASH`, a WebID, or their name in a table."""
    name: str
    url: str = ""
    """Their own document, once their key is established."""


class People:
    """Gives each key and identifier that a walk met its node in the graph."""

    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        self.merged: dict[str, str] = {}
        """The keys and identifiers whose node has another ID."""
        self.apart: set[tuple[str, str]] = set()
        """Each identifier that is ranked apart from the key that is vouched for as theirs."""
        self._keys: dict[str, str] = {}
        self._taken: set[str] = set()
        for identifier in sorted(
            walk.unvouched.keys() | (walk.directory.tables_by.keys() & walk.trust.keys())
        ):
            if vouches := walk.vouches.get(identifier):
                self._join(identifier, vouches[0])

    def _join(self, identifier: str, vouch: Vouch) -> None:
        walk, key = self.walk, vouch.key
        if key == identifier:
            return
        if vouch.trust >= max(self._recommender_trust(identifier), self._recommender_trust(key)):
            self.merged[identifier] = self.node(key)
            self._taken.add(key)
        elif (
            key != walk.viewer
            and identifier not in walk.directory.tables_by
            and all(other.identifiers == vouch.identifiers for other in walk.vouches_for_key[key])
            and key not in self._taken
        ):
            # The key is known as nobody else, so it may speak for them, but it does not get to name them.
            self.merged[key], self._keys[identifier] = identifier, key
            self._taken.add(key)
        else:
            self.apart.add((identifier, key))

    def _recommender_trust(self, target: str) -> float:
        return self.walk.first_recommender.get(target, (0.0,))[0]

    def node(self, key_or_identifier: str) -> str:
        return self.merged.get(key_or_identifier, key_or_identifier)

    def rated(self, target: Target) -> str:
        """The node of the person whom an opinion is of."""
        return target.identifier if (target.identifier, target.id) in self.apart else self.node(target.id)

    def key(self, node: str) -> str:
        """The speaker behind a node."""
        return self._keys.get(node, node)

    def find(self, key_or_identifier: str) -> str | None:
        """The node that stands for a key or identifier, if the walk met it."""
        walk = self.walk
        if key_or_identifier in walk.trust or key_or_identifier in walk.first_recommender:
            return self.node(key_or_identifier)
        if vouches := walk.vouches.get(key_or_identifier):
            return self.node(vouches[0].key)
        return key_or_identifier if key_or_identifier in walk.vouches_for_key else None

    def best_known_as(self, identifier: str) -> str | None:
        """The node of the key with the best voucher for an identifier."""
        vouches = self.walk.vouches.get(identifier)
        return self.node(vouches[0].key) if vouches else None

    def person(self, node: str) -> Person:
        walk, directory = self.walk, self.walk.directory
        if is_thing(node):
            return Person(node, node[1:-1])
        trust, target = walk.first_recommender.get(node, (0.0, None))
        described = (
            directory.facts.descriptions[target.description] if target and target.description else None
        )
        given = described.name if described else ""
        vouches = walk.vouches_for_key.get(node)
        if node in directory.facts.keys and (not vouches or vouches[0].trust >= trust):
            documents = [x for x in walk.documents.get(node, ()) if x.id in directory.facts.documents]
            name = directory.own_name(node, documents) or given
            return Person(node, name or node, documents[0].url if documents else "")
        if not given and (tables := directory.tables_by.get(node)):
            given = directory.facts.descriptions[tables[0].author].name
        return Person(node, given or self._mailbox(node) or node)

    def _mailbox(self, node: str) -> str:
        return f"mailbox {node.removeprefix(HASHED)[:8]}" if node.startswith(HASHED) else ""

    def rivals(self) -> dict[str, list[Vouch]]:
        """For each identifier with several vouched keys: each key's best vouch, the best first."""
        found = {}
        for identifier, vouches in self.walk.vouches.items():
            if len(vouches) > 1 and vouches[0].voucher != USER:
                best: dict[str, Vouch] = {}
                for vouch in vouches:
                    best.setdefault(vouch.key, vouch)
                if len(best) > 1:
                    found[identifier] = list(best.values())
        return found
