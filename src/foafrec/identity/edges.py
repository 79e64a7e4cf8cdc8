"""The networkx graph of what authors say, which can pass from one viewer to the next."""

from collections.abc import Mapping
from itertools import chain, repeat

import networkx as nx

from foafrec.identity.opinions import HeldOpinions, is_thing
from foafrec.logic import Opinion
from foafrec.ranking.graphs import Table, read_graph

_Attributes = dict[str, Opinion | None]


class Edges:
    """Viewers agree on most edges, so only those that differ are replaced. Only their order shows it."""

    def __init__(self) -> None:
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self._said: Mapping[str, HeldOpinions] = {}
        self._amended: dict[tuple[str, str], _Attributes] = {}  # with what was said, if anything
        self._table: Table | None = None

    @property
    def table(self) -> Table:
        """The graph as the ranking reads it."""
        if self._table is None:
            self._table = read_graph(self.graph)
        return self._table

    def replace(self, said: Mapping[str, HeldOpinions]) -> None:
        """Make the graph hold just these opinions, by author."""
        graph, before, amended = self.graph, self._said, self._amended
        graph.remove_edges_from(amended)
        graph.add_edges_from((*edge, attributes) for edge, attributes in amended.items() if attributes)
        stale = {author for author, held in before.items() if not _same_edges(held, said.get(author))}
        graph.remove_edges_from(removed := list(graph.out_edges(stale)))
        fresh = {author: held for author, held in said.items() if author in stale or author not in before}
        if stale or fresh or amended:
            self._add(fresh)
            silent = stale.union(*removed, *amended) - said.keys()
            graph.remove_nodes_from([node for node in silent if not graph.pred[node]])
            self._table = None
        self._said, self._amended = said, {}

    def amend(self, author: str, node: str, **attributes: Opinion) -> None:
        """Change or add an edge, until the next `replace`."""
        if (author, node) not in self._amended:
            self._amended[author, node] = dict(self.graph.get_edge_data(author, node, {}))
        self.graph.add_edge(author, node, **attributes)
        self.graph.edges[author, node].setdefault("opinion", None)
        self._table = None

    def _add(self, said: Mapping[str, HeldOpinions]) -> None:
        """For authors who have no edges yet."""
        graph = self.graph
        graph.add_nodes_from(said)
        graph.add_edges_from(chain.from_iterable(zip(repeat(x), held.ids) for x, held in said.items()))
        # Setting the opinions afterwards is quicker than having networkx copy a dictionary for each.
        rows = dict(graph.adjacency())
        for author, held in said.items():
            for edge, opinion in zip(rows[author].values(), held.opinions, strict=True):
                edge["opinion"] = opinion
            for node, attributes in _referrals(held).items():
                graph[author][node].update(attributes)
        for node in filter(is_thing, graph):
            graph.nodes[node]["ranked"] = False


def _same_edges(one: HeldOpinions, other: HeldOpinions | None) -> bool:
    return one is other or (other is not None and _edge_values(one) == _edge_values(other))


def _edge_values(held: HeldOpinions) -> tuple[object, ...]:
    return held.ids, held.opinions, _referrals(held)


def _referrals(held: HeldOpinions) -> dict[str, _Attributes]:
    """The attributes of each edge that is a referral."""
    rows = zip(held.ids, held.source, strict=True) if isinstance(held.source, list) else ()
    return {
        node: {"referral": row.opinion, "opinion": row.beside and row.beside.opinion}
        for node, row in rows
        if row.stored.referral
    }
