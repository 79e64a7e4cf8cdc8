"""The subject's opinion graph, as one viewer sees it."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import Any

import networkx as nx

from foafrec.evaluate.identity.opinions import Heard, is_thing
from foafrec.evaluate.identity.people import People
from foafrec.evaluate.identity.walk import Vouch, Walk
from foafrec.logic import VACUOUS, Opinion, consensus, discount

_CERTAIN = Opinion(1, 0, 0)


class OpinionGraph:
    """An edge's `opinion` is what its author holds of a person. Where the voice that it passes on to that
    person's key is something else, that is its `referral`."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self.people = walk, People(walk)
        self.viewer = self.people.node(walk.viewer)
        self.said: dict[str, dict[str, Heard]] = {}
        """What each edge with an opinion was made from."""
        self.lent: dict[str, Vouch] = {}
        """The vouch that each person is heard on, if some of their recommenders gave none."""
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.graph.add_node(self.viewer)
        for speaker, opinions in walk.heard.items():
            if not is_thing(speaker):
                self._gather(self.people.node(speaker), opinions)
        certain = self._interpose_endorsed()
        self.graph.add_edges_from(self._edges())
        self.graph.add_edges_from(certain, opinion=_CERTAIN)
        self._lend_voices()
        for node in filter(is_thing, self.graph):
            self.graph.nodes[node]["ranked"] = False

    def _gather(self, author: str, opinions: list[Heard]) -> None:
        people, blocked = self.people, self.walk.directory.facts.blocked
        if author not in self.said and not people.merged and not people.apart:
            self.said[author] = {heard[0][0]: heard for heard in opinions}
            return
        said = self.said.setdefault(author, {})
        for heard in opinions:
            node = people.rated(heard.target)
            if node != author and node not in blocked:
                rival = said.get(node)
                said[node] = max(heard, rival, key=self.walk.opinions.precedence) if rival else heard

    def _interpose_endorsed(self) -> list[tuple[str, str]]:
        """Put each rated recommendation between author and expert, and return the authors' edges."""
        walk, endorsements = self.walk, self.walk.endorsements
        if not endorsements.nodes:
            return []
        certain = []
        for author, said in list(self.said.items()):
            for expert, heard in list(said.items()):
                node = endorsements.nodes.get(heard.statement[:2])
                if node in walk.first_recommender and node not in self.said:
                    self.said[node] = {expert: said.pop(expert)}
                    certain.append((author, node))
        pairs: set[tuple[str, str]] = set()
        for node in filter(is_thing, walk.heard):
            named = endorsements.named(node)
            if named and (author := endorsements.author(named)) not in walk.heard:
                fresh = [
                    x
                    for x in walk.heard[node]
                    if x.target.id != author and (author, x.target.id) not in pairs
                ]
                pairs.update((author, heard.target.id) for heard in fresh)
                self._gather(node, fresh)
        return certain

    def _edges(self) -> Iterator[tuple[str, str, dict[str, Any]]]:
        apart = self.people.apart
        for author, said in self.said.items():
            for node, heard in said.items():
                yield author, node, {"opinion": heard[1]}
                if apart and (node, heard.target.id) in apart:
                    speaker = self.people.node(heard.target.id)
                    if speaker not in said and speaker != author:
                        yield author, speaker, {"opinion": None, "referral": heard.opinion}

    def _lend_voices(self) -> None:
        """Pass on the voice of recommendations that vouch for no key, no louder than the key's voucher.

        Such a voice goes through the voucher, so that one who claims many names gains nothing by it. That of
        a recommender who is trusted less than the voucher needs no limit, until all such add up to as much.
        """
        walk = self.walk
        loans = []
        for author, said in self.said.items() if walk.unvouched else ():
            for node, heard in said.items():
                vouches = None if heard.target.vouched else walk.vouches.get(heard.target.id)
                if (
                    vouches
                    and heard.opinion.belief
                    and self.people.node(vouches[0].key) not in (author, self.viewer)
                ):
                    loans.append(
                        (-self._trust(author) * heard.opinion.belief, author, node, heard.opinion, vouches[0])
                    )
        spent: dict[str, float] = defaultdict(float)
        for minus_worth, author, node, opinion, vouch in sorted(loans, key=lambda loan: loan[:3]):
            speaker, cost = self.people.node(vouch.key), _evidence(-minus_worth)
            within_budget = spent[vouch.voucher] + cost <= _evidence(vouch.trust)
            if vouch.trust >= 1 or (vouch.trust > self._trust(author) and within_budget):
                spent[vouch.voucher] += cost
                if speaker != node and not self.graph.has_edge(author, speaker):
                    self._refer(author, speaker, opinion)
            else:
                if speaker == node:
                    self._refer(author, node, Opinion(0, opinion.disbelief, 1 - opinion.disbelief))
                if speaker not in self.lent:
                    self._refer_through(vouch, speaker, -minus_worth)
            self.lent.setdefault(speaker, vouch)

    def _refer_through(self, vouch: Vouch, speaker: str, worth: float) -> None:
        voucher = self.people.node(vouch.voucher)
        edge = self.graph.get_edge_data(voucher, speaker) or {"opinion": VACUOUS}
        own = discount(Opinion(vouch.trust, 0, 1 - vouch.trust), edge.get("referral", edge["opinion"]))
        belief, disbelief, _, _ = consensus(own, Opinion(worth, 0, 1 - worth))
        scale = max(vouch.trust, belief + disbelief)
        belief, disbelief = belief / scale, disbelief / scale
        self._refer(voucher, speaker, Opinion.clamped(belief, disbelief, 1 - belief - disbelief))

    def _refer(self, author: str, speaker: str, referral: Opinion) -> None:
        self.graph.add_edge(author, speaker, referral=referral)
        self.graph.edges[author, speaker].setdefault("opinion", None)

    def _trust(self, node: str) -> float:
        trust, endorsements = self.walk.trust, self.walk.endorsements
        named = endorsements.named(node)
        return max(
            trust.get(self.people.key(node), 0.0),
            trust.get(endorsements.author(named), 0.0) if named else 0.0,
        )


def _evidence(belief: float) -> float:
    return belief / (1 - belief) if belief < 1 else inf
