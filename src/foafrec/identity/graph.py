"""The subject's opinion graph, as one viewer sees it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, repeat
from operator import attrgetter
from typing import Any, cast

import networkx as nx

from foafrec.identity.opinions import HeldOpinion, HeldOpinions, is_thing
from foafrec.identity.people import Identities
from foafrec.identity.referrals import Edge, Referrals
from foafrec.identity.walk import Walk
from foafrec.logic import Opinion

_CERTAIN = Opinion(1, 0, 0)


class OpinionGraph:
    """An edge's `opinion` is what its author holds of a person. Where the voice that it passes on to that
    person's key is something else, that is its `referral`."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self.people = walk, Identities(walk)
        self.viewer = self.people.node(walk.viewer)
        self._said: dict[str, tuple[list[str], HeldOpinions]] = {}
        for speaker, holdings in walk.heard.items():
            if not is_thing(speaker):
                self._gather(self.people.node(speaker), holdings)
        certain = self._interpose_endorsed()
        self._gather_endorsed_strangers()
        self.graph = _digraph(self._said)
        self.graph.add_edges_from(certain, opinion=_CERTAIN)
        referrals = Referrals(self.graph, self.people)
        referrals.pass_namesakes(self._edges())
        referrals.lend_voices(self._edges())
        for node in filter(is_thing, self.graph) if walk.opinions.statements.ratings else ():
            self.graph.nodes[node]["ranked"] = False

    def heard(self, author: str, node: str) -> HeldOpinion | None:
        """What an edge's opinion was made from."""
        nodes, holdings = self._said.get(author, ([], None))
        return holdings.row(nodes.index(node)) if holdings and node in nodes else None

    def _gather(self, author: str, holdings: HeldOpinions) -> None:
        """Keep one opinion of each node, now that it is known which keys and identifiers are one person."""
        people, blocked = self.people, self.walk.directory.facts.blocked
        merging = people.merged or people.apart
        nodes = list(map(people.rated if merging else attrgetter("id"), holdings.targets))
        distinct = not merging or len(set(nodes) - blocked) == len(nodes)
        if distinct and author not in self._said and author not in nodes:
            self._said[author] = (nodes, holdings)
            return
        rows = self._rows(author)
        for node, heard in zip(nodes, holdings.rows(), strict=True):
            if node != author and node not in blocked:
                rows[node] = max(heard, rows.get(node, heard), key=self.walk.opinions.precedence)
        self._keep(author, rows)

    def _rows(self, author: str) -> dict[str, HeldOpinion]:
        nodes, holdings = self._said.get(author, ([], None))
        return dict(zip(nodes, holdings.rows(), strict=True)) if holdings else {}

    def _keep(self, author: str, rows: dict[str, HeldOpinion]) -> None:
        self._said[author] = (list(rows), HeldOpinions.of(list(rows.values())))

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
        return certain

    def _gather_endorsed_strangers(self) -> None:
        """Add the rated recommendations whose authors are not heard: one for each author and expert."""
        walk, endorsements = self.walk, self.walk.endorsements
        pairs: set[tuple[str, str]] = set()
        for node in filter(is_thing, walk.heard) if endorsements.nodes else ():
            named = endorsements.named(node)
            if named and (author := endorsements.author(named)) not in walk.heard:
                for target in walk.heard[node].targets:
                    if target.id != author and (author, target.id) not in pairs:
                        pairs.add((author, target.id))
                        self._gather(node, walk.heard[node])

    def _edges(self) -> Iterator[Edge]:
        for author, (nodes, holdings) in self._said.items():
            yield from zip(repeat(author), nodes, holdings.targets, holdings.opinions)


def _digraph(said: dict[str, tuple[list[str], HeldOpinions]]) -> "nx.DiGraph[str]":
    """What `add_edges_from` would build, in half its time, by filling the graph's three tables directly."""
    successors: dict[str, dict[str, Any]] = {}
    predecessors: dict[str, dict[str, Any]] = defaultdict(dict)
    for author, (nodes, holdings) in said.items():
        successors[author] = row = {}
        for node, opinion in zip(nodes, holdings.opinions, strict=True):
            row[node] = predecessors[node][author] = {"opinion": opinion}
    graph: Any = nx.DiGraph()
    graph._node = {node: {} for node in chain(successors, predecessors)}
    graph._succ = successors | {node: {} for node in predecessors if node not in successors}
    graph._pred = {node: predecessors[node] for node in graph._node}
    return cast("nx.DiGraph[str]", graph)
