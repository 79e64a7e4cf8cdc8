"""Which identifiers and keys are one person, and what each person is called."""

from collections import defaultdict
from functools import cached_property

from foafrec.identity.directory import Rated
from foafrec.identity.key_bindings import USER, Binding
from foafrec.identity.opinions import is_thing
from foafrec.identity.walk import Walk
from foafrec.model.documents import SourceKind
from foafrec.model.people import Mention, Person


class Identities:
    """Gives each key and identifier that a walk met its node in the graph."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self._facts = walk, walk.directory.facts
        self._by_key, self._by_identifier = walk.bindings.by_key, walk.bindings.by_identifier
        self.merged: dict[str, str] = {}
        """The keys and identifiers whose node has another ID."""
        self.apart: set[tuple[str, str]] = set()
        """Each identifier that is ranked apart from the key that is vouched for as theirs."""
        self._keys: dict[str, str] = {}
        best: dict[str, dict[str, Binding]] = defaultdict(dict)
        bound = self._by_identifier.keys()
        for identifier in sorted((bound & walk.unvouched.keys()) | (bound & walk.trust.keys())):
            binding = self._by_identifier[identifier][0]
            if binding.key != identifier:
                best[binding.key][identifier] = binding
        for key, bindings in best.items():
            self._join(key, bindings)
        self.renamed = self.merged.keys() | {key for _, key in self.apart}
        """The IDs for which `node_rated` may give another."""

    def _join(self, key: str, bindings: dict[str, Binding]) -> None:
        """Settle which are one person with `key`, of the identifiers that were recommended without it."""
        firm = {
            identifier
            for identifier, binding in bindings.items()
            if binding.trust >= max(self._recommender_trust(identifier), self._recommender_trust(key))
        }
        chief = next((x for x in bindings if x not in firm and self._is_chiefly_known_as(key, x)), None)
        if chief is None:
            self.merged |= dict.fromkeys(firm, key)
            self.apart |= {(identifier, key) for identifier in bindings if identifier not in firm}
            return
        # The key speaks for them, but it does not get to name them, nor to bring its other names along.
        self.merged[key], self._keys[chief] = chief, key
        vouched_as = [binding.identifiers for binding in self._by_key[key]]
        alongside = set().union(*(names for names in vouched_as if chief in names))
        others = (set().union(*vouched_as) - alongside) | (bindings.keys() - {chief})
        self.apart |= {(identifier, key) for identifier in others}

    def _is_chiefly_known_as(self, key: str, identifier: str) -> bool:
        """Whether all the key's vouchers give this identifier, or the best one does and the key agrees."""
        if self.walk.viewer in (key, identifier) or self._facts.tables_by[identifier]:
            return False
        agree = [identifier in binding.identifiers for binding in self._by_key[key]]
        return all(agree) or (agree[0] and identifier in self.walk.directory.claims(key))

    def _recommender_trust(self, handle: str) -> float:
        """Only the viewer's own word can make someone else the viewer."""
        return 1.0 if handle == self.walk.viewer else self.walk.first_recommender.get(handle, (0.0,))[0]

    def node(self, key_or_identifier: str) -> str:
        return self.merged.get(key_or_identifier, key_or_identifier)

    def node_rated(self, rated: Rated) -> str:
        """The node of the person whom an opinion is of."""
        return self.node(rated.identifier if (rated.identifier, rated.id) in self.apart else rated.id)

    def key(self, node: str) -> str:
        """The author behind a node."""
        return self._keys.get(node, node)

    def find(self, key_or_identifier: str) -> str | None:
        """The node that stands for a key or identifier, if the walk met it."""
        if self.was_met(key_or_identifier):
            return self.node(key_or_identifier)
        known = key_or_identifier if key_or_identifier in self._by_key else None
        return self.best_known_as(key_or_identifier) or known

    def recognise(self, person: Mention) -> str | None:
        """The node of whomever a description means, if the walk met them."""
        stored = self.walk.directory.as_stored(person)
        handles = filter(None, (self.walk.directory.key_of(stored), *(stored.identifiers or stored.links)))
        return next(filter(None, map(self.find, handles)), None)

    def was_met(self, key_or_identifier: str) -> bool:
        """Whether the viewer hears them, or hears of them."""
        met = (self.walk.trust, self.walk.first_recommender)
        return any(key_or_identifier in x for x in met) or key_or_identifier in self._first_rated_apart

    def best_known_as(self, identifier: str) -> str | None:
        """The node of the key with the best voucher for an identifier."""
        bindings = self._by_identifier.get(identifier)
        return self.node(bindings[0].key) if bindings else None

    def best_vouched_names(self, key: str) -> list[str]:
        """What the key's best voucher knows it by, unless another key is better vouched for as that."""
        names = self._by_key[key][0].identifiers if key in self._by_key else ()
        return [name for name in names if [x.key for x in self._by_identifier.get(name, ())[:1]] == [key]]

    def person(self, node: str) -> Person:
        walk, facts = self.walk, self._facts
        if is_thing(node):
            return Person(node, node[1:-1])
        trust, rated = walk.first_recommender.get(node, (0.0, None))
        rated = rated or self._first_rated_apart.get(node)
        given = facts.mentions[rated.mention].name if rated and rated.mention else ""
        bindings = self._by_key.get(node)
        if (facts.signed_by[node] or facts.keys[node]) and (not bindings or bindings[0].trust >= trust):
            documents = [x for x in walk.documents.get(node, ()) if x.kind == SourceKind.SIGNED]
            name = walk.directory.own_name(node, documents) or given
            return Person(node, name or node, documents[0].url if documents else "")
        if not given and (tables := facts.tables_by[node]):
            given = facts.mentions[tables[0].author].name
        return Person(node, given or node)

    @cached_property
    def _first_rated_apart(self) -> dict[str, Rated]:
        """How each identifier that is ranked apart from its key was first given."""
        rated = (x for held in reversed(self.walk.heard.values()) for x in held.rated) if self.apart else ()
        return {x.identifier: x for x in rated if (x.identifier, x.id) in self.apart}

    def rivals(self) -> dict[str, list[Binding]]:
        """For each identifier with several vouched keys: each key's best binding, the best first."""
        found = {}
        for identifier, bindings in self._by_identifier.items():
            if len(bindings) > 1 and bindings[0].voucher != USER:
                best: dict[str, Binding] = {}
                for binding in bindings:
                    best.setdefault(binding.key, binding)
                if len(best) > 1:
                    found[identifier] = list(best.values())
        return found
