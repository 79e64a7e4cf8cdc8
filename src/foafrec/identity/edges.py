"""The networkx graph of what authors say, which can pass from one viewer to the next."""

from collections.abc import Mapping
from itertools import chain, repeat

import networkx as nx

from foafrec.identity.opinions import HeldOpinions, is_thing
from foafrec.logic import Opinion
from foafrec.ranking.graphs import Table, read_graph

_Attributes = dict[str, Opinion | None]
_Edge = tuple[str, str]
_NewEdge = tuple[str, str, _Attributes]


class Edges:
    """Viewers agree on most edges, so only those that differ are replaced. Only their order shows it."""

    def __init__(self) -> None:
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self._said: Mapping[str, HeldOpinions] = {}
        self._amended: dict[_Edge, _Attributes] = {}  # with what was said, if anything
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
        gone, new = self._differences(said)
        graph.remove_edges_from(gone)
        graph.add_edges_from(new)
        self._add({author: held for author, held in said.items() if author not in before})
        if gone or new or amended or before.keys() != said.keys():
            silent = set(before).union(*gone, *amended) - said.keys()
            graph.remove_nodes_from([node for node in silent if not graph.pred[node]])
            for node in filter(is_thing, graph):
                graph.nodes[node]["ranked"] = False
            self._table = None
        self._said, self._amended = said, {}

    def _differences(self, said: Mapping[str, HeldOpinions]) -> tuple[list[_Edge], list[_NewEdge]]:
        """The edges that those who have some already must lose, and those that they must gain."""
        gone: list[_Edge] = []
        new: list[_NewEdge] = []
        for author, held in self._said.items():
            if (other := said.get(author)) is not held:
                was, now = _by_node(held), _by_node(other) if other else {}
                if was != now:
                    gone += [(author, node) for node in was if was[node] != now.get(node)]
                    new += [(author, x, _attributes(now[x])) for x in now if now[x] != was.get(x)]
        return gone, new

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


def _by_node(held: HeldOpinions) -> dict[str, Opinion | _Attributes]:
    """The opinion of each node, or for a referral, all the edge's attributes."""
    return {**dict(zip(held.ids, held.opinions, strict=True)), **_referrals(held)}


def _attributes(said: Opinion | _Attributes) -> _Attributes:
    return said if isinstance(said, dict) else {"opinion": said}


def _referrals(held: HeldOpinions) -> dict[str, _Attributes]:
    """The attributes of each edge that is a referral."""
    rows = zip(held.ids, held.source, strict=True) if isinstance(held.source, list) else ()
    return {
        node: {"referral": row.opinion, "opinion": row.beside and row.beside.opinion}
        for node, row in rows
        if row.stored.referral
    }
