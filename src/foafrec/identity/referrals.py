"""The edges whose voice is not simply their opinion, because of who vouches for a key."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from foafrec.identity.key_bindings import Binding
from foafrec.identity.opinions import Rated
from foafrec.identity.people import Identities
from foafrec.logic import VACUOUS, Opinion, consensus, discount

if TYPE_CHECKING:
    from networkx import DiGraph

Edge = tuple[str, str, Rated, Opinion]
"""The author's node, the rated node, whom the author meant, and the opinion."""


class _Loan(NamedTuple):
    """A recommendation that vouches for no key, and the vouch by which it gives voice all the same."""

    worth: float
    author: str
    node: str
    opinion: Opinion
    vouch: Binding


class Referrals:
    """Sets `referral` on a graph's edges, and adds the edges that have nothing else."""

    def __init__(self, graph: "DiGraph[str]", people: Identities) -> None:
        self._graph, self._people, self._walk = graph, people, people.walk

    def pass_namesakes(self, edges: Iterable[Edge]) -> None:
        """An opinion of someone who is ranked apart from their key still gives that key its voice.

        Plain distrust of a name lowers its key's voice even if it gives no key, provided the key claims it.
        """
        apart, claims = self._people.apart, self._walk.directory.claims
        claimed = {name: key for name, key in sorted(apart) if name in claims(key)}
        for author, _, target, opinion in edges if apart else ():
            if (target.identifier, target.id) in apart:
                self._refer_unless_rated(author, self._people.node(target.id), opinion)
            elif not opinion.belief and target.id in claimed:
                self._refer_unless_rated(author, self._people.node(claimed[target.id]), opinion)

    def lend_voices(self, edges: Iterable[Edge]) -> None:
        """Pass on the voice of recommendations that vouch for no key, no louder than the key's voucher.

        Such a voice goes through the voucher, so that one who claims many names gains nothing by it. That of
        a recommender who is trusted less than the voucher needs no limit, until all such add up to as much.
        """
        lent = set()
        spent: dict[str, float] = defaultdict(float)
        for worth, author, node, opinion, vouch in self._loans(edges):
            speaker, cost = self._people.node(vouch.key), _evidence(worth)
            within_budget = spent[vouch.voucher] + cost <= _evidence(vouch.trust)
            if vouch.trust >= 1 or (vouch.trust > self._trust(author) and within_budget):
                spent[vouch.voucher] += cost
                self._refer_unless_rated(author, speaker, opinion)
            else:
                if speaker == node:
                    self._refer(author, node, Opinion(0, opinion.disbelief, 1 - opinion.disbelief))
                if (vouch.voucher, speaker) not in lent:
                    self._refer_through(vouch, speaker, worth)
            lent.add((vouch.voucher, speaker))

    def _loans(self, edges: Iterable[Edge]) -> list[_Loan]:
        """The weightiest first."""
        walk, node_of = self._walk, self._people.node
        best = {name: walk.bindings[name][0] for name in walk.unvouched.keys() & walk.bindings.keys()}
        loans = [
            _Loan(self._trust(author) * opinion.belief, author, node, opinion, vouch)
            for author, node, target, opinion in (edges if best else ())
            if (vouch := best.get(target.id))
            and opinion.belief
            and node_of(vouch.key) not in (author, node_of(walk.viewer))
        ]
        return sorted(loans, key=lambda loan: (-loan.worth, loan.author, loan.node))

    def _refer_through(self, vouch: Binding, speaker: str, worth: float) -> None:
        """Make the voucher's edge carry `worth` on top of their own opinion, as far as their voice allows."""
        voucher = self._people.node(vouch.voucher)
        edge = self._graph.get_edge_data(voucher, speaker) or {"opinion": VACUOUS}
        own = discount(Opinion(vouch.trust, 0, 1 - vouch.trust), edge.get("referral", edge["opinion"]))
        belief, disbelief, _, _ = consensus(own, Opinion(worth, 0, 1 - worth))
        scale = max(vouch.trust, belief + disbelief)
        belief, disbelief = belief / scale, disbelief / scale
        self._refer(voucher, speaker, Opinion.clamped(belief, disbelief, 1 - belief - disbelief))

    def _refer_unless_rated(self, author: str, speaker: str, referral: Opinion) -> None:
        if speaker != author and not self._graph.has_edge(author, speaker):
            self._refer(author, speaker, referral)

    def _refer(self, author: str, speaker: str, referral: Opinion) -> None:
        self._graph.add_edge(author, speaker, referral=referral)
        self._graph.edges[author, speaker].setdefault("opinion", None)

    def _trust(self, node: str) -> float:
        """In a person, or in a named recommendation or its author."""
        trust, endorsements = self._walk.trust, self._walk.endorsements
        named = endorsements.named(node)
        in_author = trust.get(endorsements.author(named), 0.0) if named else 0.0
        return max(trust.get(self._people.key(node), 0.0), in_author)


def _evidence(belief: float) -> float:
    return belief / (1 - belief) if belief < 1 else inf
