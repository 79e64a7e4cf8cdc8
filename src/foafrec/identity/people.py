"""Which identifiers and keys are one person, and what each person is called."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from foafrec.identity.key_bindings import USER, Binding
from foafrec.identity.opinions import Rated, is_thing
from foafrec.identity.walk import Walk


class Person(NamedTuple):
    id: str
    """Their key's fingerprint, or else a mailbox's `sha1:HASH`, a WebID, or their name in a table."""
    name: str
    url: str = ""
    """Their own document, once their key is established."""


class Identities:
    """Gives each key and identifier that a walk met its node in the graph."""

    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        self.merged: dict[str, str] = {}
        """The keys and identifiers whose node has another ID."""
        self.apart: set[tuple[str, str]] = set()
        """Each identifier that is ranked apart from the key that is vouched for as theirs."""
        self._keys: dict[str, str] = {}
        lent = walk.unvouched.keys() | (walk.directory.tables_by.keys() & walk.trust.keys())
        best_vouches: dict[str, dict[str, Binding]] = defaultdict(dict)
        for identifier in sorted(lent & walk.bindings.keys()):
            vouch = walk.bindings[identifier][0]
            if vouch.key != identifier:
                best_vouches[vouch.key][identifier] = vouch
        for key, vouches in best_vouches.items():
            self._join(key, vouches)

    def _join(self, key: str, vouches: dict[str, Binding]) -> None:
        """Settle which are one person with `key`, of the identifiers that were recommended without it."""
        firm = {
            identifier
            for identifier, vouch in vouches.items()
            if vouch.trust >= max(self._recommender_trust(identifier), self._recommender_trust(key))
        }
        chief = next((x for x in vouches if x not in firm and self._is_chiefly_known_as(key, x)), None)
        if chief is None:
            self.merged |= dict.fromkeys(firm, key)
            self.apart |= {(identifier, key) for identifier in vouches if identifier not in firm}
            return
        # The key speaks for them, but it does not get to name them, nor to bring its other names along.
        self.merged[key], self._keys[chief] = chief, key
        vouched_as = [vouch.identifiers for vouch in self.walk.bindings_by_key[key]]
        alongside = set().union(*(names for names in vouched_as if chief in names))
        others = (set().union(*vouched_as) - alongside) | (vouches.keys() - {chief})
        self.apart |= {(identifier, key) for identifier in others}

    def _is_chiefly_known_as(self, key: str, identifier: str) -> bool:
        """Whether all the key's vouchers give this identifier, or the best one does and the key agrees."""
        walk = self.walk
        if walk.viewer in (key, identifier) or identifier in walk.directory.tables_by:
            return False
        agree = [identifier in vouch.identifiers for vouch in walk.bindings_by_key[key]]
        return all(agree) or (agree[0] and identifier in walk.directory.claims(key))

    def _recommender_trust(self, target: str) -> float:
        """Only the viewer's own word can make someone else the viewer."""
        return 1.0 if target == self.walk.viewer else self.walk.first_recommender.get(target, (0.0,))[0]

    def node(self, key_or_identifier: str) -> str:
        return self.merged.get(key_or_identifier, key_or_identifier)

    def rated(self, target: Rated) -> str:
        """The node of the person whom an opinion is of."""
        return self.node(target.identifier if (target.identifier, target.id) in self.apart else target.id)

    def key(self, node: str) -> str:
        """The speaker behind a node."""
        return self._keys.get(node, node)

    def find(self, key_or_identifier: str) -> str | None:
        """The node that stands for a key or identifier, if the walk met it."""
        walk = self.walk
        if self.was_met(key_or_identifier):
            return self.node(key_or_identifier)
        if vouches := walk.bindings.get(key_or_identifier):
            return self.node(vouches[0].key)
        return key_or_identifier if key_or_identifier in walk.bindings_by_key else None

    def was_met(self, key_or_identifier: str) -> bool:
        """Whether the viewer hears them, or hears of them."""
        met = (self.walk.trust, self.walk.first_recommender)
        return any(key_or_identifier in x for x in met) or key_or_identifier in self._first_rated_apart

    def best_known_as(self, identifier: str) -> str | None:
        """The node of the key with the best voucher for an identifier."""
        vouches = self.walk.bindings.get(identifier)
        return self.node(vouches[0].key) if vouches else None

    def best_vouched_names(self, key: str) -> list[str]:
        """What the key's best voucher knows it by, unless another key is better vouched for as that."""
        names = self.walk.bindings_by_key[key][0].identifiers
        return [name for name in names if self.walk.bindings[name][0].key == key]

    def person(self, node: str) -> Person:
        walk, directory = self.walk, self.walk.directory
        if is_thing(node):
            return Person(node, node[1:-1])
        trust, target = walk.first_recommender.get(node, (0.0, None))
        target = target or self._first_rated_apart.get(node)
        given = directory.facts.descriptions[target.description].name if target and target.description else ""
        vouches = walk.bindings_by_key.get(node)
        if node in directory.facts.keys and (not vouches or vouches[0].trust >= trust):
            documents = [x for x in walk.documents.get(node, ()) if x.id in directory.facts.documents]
            name = directory.own_name(node, documents) or given
            return Person(node, name or node, documents[0].url if documents else "")
        if not given and (tables := directory.tables_by.get(node)):
            given = directory.facts.descriptions[tables[0].author].name
        return Person(node, given or node)

    @cached_property
    def _first_rated_apart(self) -> dict[str, Rated]:
        """How each identifier that is ranked apart from its key was first given."""
        targets = (
            (x for held in reversed(self.walk.heard.values()) for x in held.targets) if self.apart else ()
        )
        return {x.identifier: x for x in targets if (x.identifier, x.id) in self.apart}

    def rivals(self) -> dict[str, list[Binding]]:
        """For each identifier with several vouched keys: each key's best vouch, the best first."""
        found = {}
        for identifier, vouches in self.walk.bindings.items():
            if len(vouches) > 1 and vouches[0].voucher != USER:
                best: dict[str, Binding] = {}
                for vouch in vouches:
                    best.setdefault(vouch.key, vouch)
                if len(best) > 1:
                    found[identifier] = list(best.values())
        return found
