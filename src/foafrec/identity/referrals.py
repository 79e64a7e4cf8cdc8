"""The edges whose voice is not simply their opinion, because of who vouches for a key."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from math import inf
from typing import NamedTuple

from foafrec.identity.directory import Rated
from foafrec.identity.edges import Edges
from foafrec.identity.key_bindings import Binding
from foafrec.identity.opinions import HeldOpinions
from foafrec.identity.people import Identities
from foafrec.logic import VACUOUS, Opinion, consensus, discount

Said = Mapping[str, HeldOpinions]
"""By the author's node."""


class _KeylessPraise(NamedTuple):
    """A recommendation that vouches for no key, and the binding by which it gives voice all the same."""

    worth: float
    author: str
    node: str
    opinion: Opinion
    binding: Binding


class Referrals:
    """Sets `referral` on a graph's edges, and adds the edges that have nothing else."""

    def __init__(self, edges: Edges, people: Identities) -> None:
        self._edges, self._graph, self._people, self._walk = edges, edges.graph, people, people.walk

    def add_for_aliases(self, said: Said) -> None:
        """An opinion of someone who is ranked apart from their key still gives that key its voice."""
        apart = self._people.apart
        for author, _, rated, opinion in _opinions_of({key for _, key in apart}, said):
            if (rated.identifier, rated.id) in apart:
                self._refer_unless_rated(author, self._people.node(rated.id), opinion)

    def add_capped(self, said: Said) -> None:
        """Pass on the voice of recommendations that vouch for no key, capped by the trust in its voucher.

        Such a voice goes through the voucher, so that one who claims many names gains nothing by it. That of
        a recommender who is trusted less than the voucher needs no cap, until all such add up to as much.
        """
        referred = set()
        spent: dict[str, float] = defaultdict(float)
        for worth, author, node, opinion, binding in self._keyless_praise(said):
            holder, cost = self._people.node(binding.key), _evidence(worth)
            within_budget = spent[binding.voucher] + cost <= _evidence(binding.trust)
            if binding.trust >= 1 or (binding.trust > self._trust(author) and within_budget):
                spent[binding.voucher] += cost
                self._refer_unless_rated(author, holder, opinion)
            else:
                if holder == node:
                    self._refer(author, node, Opinion(0, opinion.disbelief, 1 - opinion.disbelief))
                if (binding.voucher, holder) not in referred:
                    self._refer_through(binding, holder, worth)
            referred.add((binding.voucher, holder))

    def _keyless_praise(self, said: Said) -> list[_KeylessPraise]:
        """The weightiest first."""
        walk, node_of, bindings = self._walk, self._people.node, self._walk.bindings.by_identifier
        best = {name: bindings[name][0] for name in walk.unvouched.keys() & bindings.keys()}
        found = [
            _KeylessPraise(self._trust(author) * opinion.belief, author, node, opinion, binding)
            for author, node, rated, opinion in _opinions_of(best.keys(), said)
            if opinion.belief
            and node_of((binding := best[rated.id]).key) not in (author, node_of(walk.viewer))
        ]
        return sorted(found, key=lambda praise: (-praise.worth, praise.author, praise.node))

    def _refer_through(self, binding: Binding, holder: str, worth: float) -> None:
        """Make the voucher's edge carry `worth` on top of their own opinion, as far as their voice allows."""
        voucher = self._people.node(binding.voucher)
        edge = self._graph.get_edge_data(voucher, holder) or {"opinion": VACUOUS}
        own = discount(Opinion(binding.trust, 0, 1 - binding.trust), edge.get("referral", edge["opinion"]))
        belief, disbelief, _, _ = consensus(own, Opinion(worth, 0, 1 - worth))
        scale = max(binding.trust, belief + disbelief)
        belief, disbelief = belief / scale, disbelief / scale
        self._refer(voucher, holder, Opinion.clamped(belief, disbelief, 1 - belief - disbelief))

    def _refer_unless_rated(self, author: str, holder: str, referral: Opinion) -> None:
        if holder != author and not self._graph.has_edge(author, holder):
            self._refer(author, holder, referral)

    def _refer(self, author: str, holder: str, referral: Opinion) -> None:
        self._edges.amend(author, holder, referral=referral)

    def _trust(self, node: str) -> float:
        """In a person, or in a named recommendation or its author."""
        trust, author = self._walk.trust, self._walk.endorsements.authors.get(node, "")
        return max(trust.get(self._people.key(node), 0.0), trust.get(author, 0.0))


def _opinions_of(handles: Collection[str], said: Said) -> list[tuple[str, str, Rated, Opinion]]:
    """For each opinion of one of these: the author's node, the rated node, who is meant, the opinion."""
    return [
        (author, held.ids[place], rated, held.opinions[place])
        for author, held in (said.items() if handles else ())
        for place, rated in enumerate(held.rated)
        if rated.id in handles
    ]


def _evidence(belief: float) -> float:
    return belief / (1 - belief) if belief < 1 else inf
