"""The part of the opinion graph that is worth drawing: its people, arrows and cliques."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import networkx as nx

from foafrec.logic import Opinion

if TYPE_CHECKING:
    Graph = nx.DiGraph[str]

MAX_PEOPLE = 21
MAX_ARROWS = 32
MAX_CLIQUES = 3


class Arrow(NamedTuple):
    source: str
    target: str
    kind: str
    """`for`, `against`, or `voice` for an edge that only lets the target be heard."""
    strength: float
    mutual: bool = False
    """Whether it stands for the edge back as well."""


class Sketch(NamedTuple):
    people: list[str]
    """The viewer first."""
    arrows: list[Arrow]
    opinions_left_out: int
    cliques: list[list[str]]


def sketch(graph: "Graph", viewer: str, ranked: Sequence[str]) -> Sketch:
    """The best of `ranked`, each with a shortest chain of recommendations that leads to them."""
    near = _neighbourhood(graph, viewer, ranked)
    arrows = _arrows(near, viewer)
    left_out = near.number_of_edges() - sum(1 + arrow.mutual for arrow in arrows)
    return Sketch(list(near), arrows, left_out, _cliques(near))


def _arrow(author: str, person: str, opinion: Opinion | None) -> Arrow:
    if opinion is None:
        return Arrow(author, person, "voice", 0.5)
    kind = "against" if opinion.is_negative else "for"
    return Arrow(author, person, kind, max(opinion.belief, opinion.disbelief))


def _recommending(graph: "Graph") -> "Graph":
    def believes(author: str, person: str) -> bool:
        opinion: Opinion | None = graph[author][person]["opinion"]
        return opinion is not None and opinion.belief > opinion.disbelief

    view: Graph = nx.subgraph_view(graph, filter_edge=believes)
    return view


def _chain(graph: "Graph", viewer: str, person: str) -> list[str]:
    try:
        return nx.shortest_path(graph, viewer, person)
    except nx.NetworkXNoPath:
        return []


def _neighbourhood(graph: "Graph", viewer: str, ranked: Sequence[str]) -> "Graph":
    chosen = {viewer: None}
    for person in ranked[: 2 * MAX_PEOPLE]:
        chain = _chain(_recommending(graph), viewer, person) or _chain(graph, viewer, person)
        if len(chosen.keys() | chain) <= MAX_PEOPLE:
            chosen |= dict.fromkeys(chain)
    near: Graph = nx.DiGraph()
    near.add_nodes_from(chosen)
    near.add_edges_from(
        (a, b, graph[a][b]) for a in chosen for b in chosen if a != b and graph.has_edge(a, b)
    )
    return near


def _arrows(near: "Graph", viewer: str) -> list[Arrow]:
    """Enough to reach everyone, then the warnings, then the strongest. Mutual praise is one arrow."""
    reached_from = {b: a for graph in (near, _recommending(near)) for a, b in nx.bfs_edges(graph, viewer)}
    arrows = [_arrow(a, b, near[a][b]["opinion"]) for a, b in near.edges]
    arrows.sort(key=lambda x: (reached_from.get(x.target) != x.source, x.kind != "against", -x.strength))
    merged: dict[tuple[str, str], Arrow] = {}
    for arrow in arrows:
        back = merged.get((arrow.target, arrow.source))
        if back and back.kind == arrow.kind == "for":
            merged[arrow.target, arrow.source] = back._replace(mutual=True)
        else:
            merged[arrow.source, arrow.target] = arrow
    return list(merged.values())[:MAX_ARROWS]


def _cliques(near: "Graph") -> list[list[str]]:
    """The largest groups of three or more who all recommend each other. Nobody is in two."""
    people = list(near)
    mutual: nx.Graph[int] = nx.from_numpy_array(  # nx.Graph() would import pandas
        nx.to_numpy_array(_recommending(near).to_undirected(reciprocal=True))
    )
    cliques: list[list[str]] = []
    while len(cliques) < MAX_CLIQUES:
        group = min(map(sorted, nx.find_cliques(mutual)), key=lambda x: (-len(x), x), default=[])
        if len(group) < 3:
            break
        cliques.append([people[number] for number in group])
        mutual.remove_nodes_from(group)
    return cliques
