"""The subject's opinion graph, as one viewer sees it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import repeat
from math import inf
from operator import itemgetter

import networkx as nx

from foafrec.evaluate.identity.opinions import Heard, Holdings, Target, is_thing
from foafrec.evaluate.identity.people import People
from foafrec.evaluate.identity.vouching import Vouch
from foafrec.evaluate.identity.walk import Walk
from foafrec.logic import VACUOUS, Opinion, consensus, discount

_CERTAIN = Opinion(1, 0, 0)


class OpinionGraph:
    """An edge's `opinion` is what its author holds of a person. Where the voice that it passes on to that
    person's key is something else, that is its `referral`."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self.people = walk, People(walk)
        self.viewer = self.people.node(walk.viewer)
        self._said: dict[str, tuple[list[str], Holdings]] = {}
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.graph.add_node(self.viewer)
        for speaker, holdings in walk.heard.items():
            if not is_thing(speaker):
                self._gather(self.people.node(speaker), holdings)
        certain = self._interpose_endorsed()
        for author, (nodes, holdings) in self._said.items():
            edges = [(author, node, {"opinion": x}) for node, x in zip(nodes, holdings.opinions, strict=True)]
            self.graph.add_edges_from(edges)
        self.graph.add_edges_from(certain, opinion=_CERTAIN)
        self._refer_past_namesakes()
        self._lend_voices()
        for node in filter(is_thing, self.graph) if walk.opinions.statements.ratings else ():
            self.graph.nodes[node]["ranked"] = False

    def heard(self, author: str, node: str) -> Heard | None:
        """What an edge's opinion was made from."""
        nodes, holdings = self._said.get(author, ([], None))
        return holdings.row(nodes.index(node)) if holdings and node in nodes else None

    def _gather(self, author: str, holdings: Holdings) -> None:
        """Keep one opinion of each node, now that it is known which keys and identifiers are one person."""
        people, blocked = self.people, self.walk.directory.facts.blocked
        merging = people.merged or people.apart
        nodes = list(map(people.rated if merging else itemgetter(0), holdings.targets))
        if (
            author not in self._said
            and author not in nodes
            and (not merging or len(set(nodes) - blocked) == len(nodes))
        ):
            self._said[author] = (nodes, holdings)
            return
        rows = self._rows(author)
        for node, heard in zip(nodes, holdings.rows(), strict=True):
            if node != author and node not in blocked:
                rows[node] = max(heard, rows.get(node, heard), key=self.walk.opinions.precedence)
        self._keep(author, rows)

    def _rows(self, author: str) -> dict[str, Heard]:
        nodes, holdings = self._said.get(author, ([], None))
        return dict(zip(nodes, holdings.rows(), strict=True)) if holdings else {}

    def _keep(self, author: str, rows: dict[str, Heard]) -> None:
        self._said[author] = (list(rows), Holdings.of(list(rows.values())))

    def _interpose_endorsed(self) -> list[tuple[str, str]]:
        """Put each rated recommendation between author and expert, and return the authors' edges."""
        walk, endorsements = self.walk, self.walk.endorsements
        certain = []
        for author in sorted(map(self.people.node, endorsements.authors & walk.heard.keys())):
            rows = self._rows(author)
            for expert, heard in list(rows.items()):
                node = endorsements.nodes.get(heard.statement[:2])
                if node in walk.first_recommender and node not in self._said:
                    self._keep(node, {expert: rows.pop(expert)})
                    certain.append((author, node))
            self._keep(author, rows)
        pairs: set[tuple[str, str]] = set()
        for node in filter(is_thing, walk.heard) if endorsements.nodes else ():
            named = endorsements.named(node)
            if named and (author := endorsements.author(named)) not in walk.heard:
                for target in walk.heard[node].targets:
                    if target.id != author and (author, target.id) not in pairs:
                        pairs.add((author, target.id))
                        self._gather(node, walk.heard[node])
        return certain

    def _opinions(self) -> Iterator[tuple[str, str, Target, Opinion]]:
        for author, (nodes, holdings) in self._said.items():
            yield from zip(repeat(author), nodes, holdings.targets, holdings.opinions)

    def _refer_past_namesakes(self) -> None:
        """An opinion of someone who is ranked apart from their key still gives that key its voice.

        Plain distrust of a name needs no voucher, and lowers the voice of the key that claims it.
        """
        people, walk = self.people, self.walk
        claimed = {name: key for name, key in sorted(people.apart) if name in walk.directory.claims(key)}
        for author, _, target, opinion in self._opinions() if people.apart else ():
            if (target.identifier, target.id) in people.apart:
                self._refer_unless_rated(author, people.node(target.id), opinion)
            elif not opinion.belief and not target.vouched and target.id in claimed:
                self._refer_unless_rated(author, people.node(claimed[target.id]), opinion)

    def _lend_voices(self) -> None:
        """Pass on the voice of recommendations that vouch for no key, no louder than the key's voucher.

        Such a voice goes through the voucher, so that one who claims many names gains nothing by it. That of
        a recommender who is trusted less than the voucher needs no limit, until all such add up to as much.
        """
        walk = self.walk
        best = {
            identifier: vouches[0]
            for identifier in walk.unvouched
            if (vouches := walk.vouches.get(identifier))
        }
        loans = [
            (-self._trust(author) * opinion.belief, author, node, opinion, vouch)
            for author, node, target, opinion in (self._opinions() if best else ())
            if (vouch := best.get(target.id))
            and opinion.belief
            and self.people.node(vouch.key) not in (author, self.viewer)
        ]
        lent = set()
        spent: dict[str, float] = defaultdict(float)
        for minus_worth, author, node, opinion, vouch in sorted(loans, key=lambda loan: loan[:3]):
            speaker, cost = self.people.node(vouch.key), _evidence(-minus_worth)
            within_budget = spent[vouch.voucher] + cost <= _evidence(vouch.trust)
            if vouch.trust >= 1 or (vouch.trust > self._trust(author) and within_budget):
                spent[vouch.voucher] += cost
                self._refer_unless_rated(author, speaker, opinion)
            else:
                if speaker == node:
                    self._refer(author, node, Opinion(0, opinion.disbelief, 1 - opinion.disbelief))
                if speaker not in lent:
                    self._refer_through(vouch, speaker, -minus_worth)
            lent.add(speaker)

    def _refer_through(self, vouch: Vouch, speaker: str, worth: float) -> None:
        voucher = self.people.node(vouch.voucher)
        edge = self.graph.get_edge_data(voucher, speaker) or {"opinion": VACUOUS}
        own = discount(Opinion(vouch.trust, 0, 1 - vouch.trust), edge.get("referral", edge["opinion"]))
        belief, disbelief, _, _ = consensus(own, Opinion(worth, 0, 1 - worth))
        scale = max(vouch.trust, belief + disbelief)
        belief, disbelief = belief / scale, disbelief / scale
        self._refer(voucher, speaker, Opinion.clamped(belief, disbelief, 1 - belief - disbelief))

    def _refer_unless_rated(self, author: str, speaker: str, referral: Opinion) -> None:
        if speaker != author and not self.graph.has_edge(author, speaker):
            self._refer(author, speaker, referral)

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
