"""The part of the opinion graph that is worth drawing, with its cliques, laid out around the viewer."""

from collections.abc import Sequence
from itertools import islice
from math import atan2, hypot
from typing import TYPE_CHECKING, NamedTuple

import networkx as nx
import numpy as np

from foafrec.logic import VACUOUS, Opinion

if TYPE_CHECKING:
    Graph = nx.DiGraph[str]

MAX_PEOPLE = 32
MAX_ARROWS = 90
MAX_CLIQUES = 6
WIDTH, HEIGHT = 1080.0, 560.0
RADIUS = 15.0
_ROOM = np.array([116.0, 72.0])
"""What one person and their name take up."""

Point = tuple[float, float]


class Arrow(NamedTuple):
    start: Point
    bend: Point
    end: Point
    opinion: Opinion | None
    """None if it only vouches for a key."""


class Clique(NamedTuple):
    members: list[str]
    outline: list[Point]


class Sketch(NamedTuple):
    places: dict[str, Point]
    named_above: set[str]
    """Those whose name goes above them, because more of their arrows run below."""
    arrows: list[Arrow]
    arrows_left_out: int
    cliques: list[Clique]


def sketch(graph: "Graph", viewer: str, ranked: Sequence[str]) -> Sketch:
    """Draw the best of `ranked`, each with a shortest chain of recommendations that leads to them."""
    near = _neighbourhood(graph, viewer, ranked)
    places = _layout(near, viewer)
    edges = _boldest(near, viewer)
    arrows = [_arrow(places[a], places[b], near[a][b]["opinion"]) for a, b in edges]
    cliques = [Clique(members, _outline([places[m] for m in members])) for members in _cliques(near)]
    above = {x for x in near if _pull(places[x], [places[y] for y in nx.all_neighbors(near, x)]) > 0}
    return Sketch(places, above, arrows, near.number_of_edges() - len(edges), cliques)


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


def _boldest(near: "Graph", viewer: str) -> list[tuple[str, str]]:
    """The edges to draw: enough to reach everyone, then the least uncertain."""
    needed = {*nx.bfs_edges(_recommending(near), viewer), *nx.bfs_edges(near, viewer)}
    doubt = {(a, b): (near[a][b]["opinion"] or VACUOUS).uncertainty for a, b in near.edges}
    return sorted(doubt, key=lambda edge: (edge not in needed, doubt[edge]))[:MAX_ARROWS]


def _cliques(near: "Graph") -> list[list[str]]:
    """The largest groups of three or more who all recommend each other."""
    people = list(near)
    mutual: nx.Graph[int] = nx.Graph(nx.to_numpy_array(_recommending(near).to_undirected(reciprocal=True)))
    found = sorted((sorted(group) for group in nx.find_cliques(mutual)), key=lambda g: (-len(g), g))
    return [[people[n] for n in group] for group in islice(found, MAX_CLIQUES) if len(group) >= 3]


def _layout(near: "Graph", viewer: str) -> dict[str, Point]:
    """Of a few seeded spring layouts, the least tangled once it fills the picture."""
    if len(near) == 1:
        return {viewer: (WIDTH / 2, HEIGHT / 2)}
    links: nx.Graph[int] = nx.Graph(nx.to_numpy_array(near.to_undirected()))
    ends = np.array(links.edges).T
    tries = [
        _spread(np.array(list(nx.spring_layout(links, seed=seed, iterations=100).values())))
        for seed in range(16)
    ]
    best = min(tries, key=lambda points: _tangle(points, *ends))
    return {person: (float(x), float(y)) for person, (x, y) in zip(near, best, strict=True)}


def _tangle(points: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> float:
    """The length of the edges, and more for each that runs over somebody."""
    start, along = points[sources], points[targets] - points[sources]
    lengths = np.linalg.norm(along, axis=1).clip(min=1)
    offsets = points[:, None] - start
    passed = (offsets * along).sum(axis=2) / lengths**2
    aside = np.linalg.norm(offsets - passed[..., None] * along, axis=2)
    return float(lengths.sum() + 300 * ((passed > 0.05) & (passed < 0.95) & (aside < 2.2 * RADIUS)).sum())


def _spread(points: np.ndarray) -> np.ndarray:
    """Turn a layout's long side across the picture, fill it, and nudge apart whatever overlaps."""
    points = points - points.mean(axis=0)
    points = points @ np.linalg.svd(points)[2].T
    points *= np.where(points[0] > 0, -1, 1)  # the viewer goes on the left
    low, high = _ROOM * 0.6, np.array([WIDTH, HEIGHT]) - _ROOM * 0.6
    extent = np.ptp(points, axis=0).clip(min=0.5) / min(1, len(points) / 12) ** 0.5
    points = (low + high) / 2 + (points - (points.min(axis=0) + points.max(axis=0)) / 2) / extent * (
        high - low
    )
    for _ in range(100):
        apart = (points[:, None] - points[None]) / _ROOM
        gap = np.linalg.norm(apart, axis=2, keepdims=True).clip(min=1e-6)
        points = (points + (apart / gap * (1.15 - gap).clip(min=0)).sum(axis=1) * _ROOM / 3).clip(low, high)
    return np.asarray(points)


def _pull(place: Point, neighbours: list[Point]) -> float:
    """Positive if the steep lines from `place` mostly run downwards."""
    return sum(_towards((0, 0), (x - place[0], y - place[1]), 1)[1] ** 3 for x, y in neighbours)


def _arrow(source: Point, target: Point, opinion: Opinion | None) -> Arrow:
    """A slight curve, so that two people's opinions of each other stay apart."""
    (x1, y1), (x2, y2) = source, target
    bend = ((x1 + x2) / 2 + (y2 - y1) * 0.1, (y1 + y2) / 2 - (x2 - x1) * 0.1)
    return Arrow(_towards(source, bend, RADIUS + 1), bend, _towards(target, bend, RADIUS + 9), opinion)


def _towards(start: Point, goal: Point, step: float) -> Point:
    dx, dy = goal[0] - start[0], goal[1] - start[1]
    share = step / (hypot(dx, dy) or 1)
    return start[0] + dx * share, start[1] + dy * share


def _outline(points: list[Point]) -> list[Point]:
    x, y = np.mean(points, axis=0)
    return sorted(points, key=lambda point: atan2(point[1] - y, point[0] - x))
