"""Placing a sketch of the network on a wide canvas and on a tall one, for phones."""

from collections import defaultdict
from math import hypot
from typing import NamedTuple

import networkx as nx
import numpy as np

from foafrec.report.page.network import Arrow, Sketch
from foafrec.report.page.triangle import Point

RADIUS = 15.0
NAME_WIDTH = 104.0
CANVASES = {"wide": (1000.0, 620.0), "tall": (350.0, 1000.0)}
_ROOM = np.array([NAME_WIDTH + 4, 84.0])
"""What one person and two lines of their name take up."""
_MARGIN = np.array([_ROOM[0] / 2, RADIUS + 40])
_TRIES = 12


class Curve(NamedTuple):
    arrow: Arrow
    start: Point
    bend: Point
    end: Point


class Layout(NamedTuple):
    name: str
    width: float
    height: float
    positions: dict[str, Point]
    curves: list[Curve]
    named_above: set[str]
    """Those whose name goes above them, because more of their arrows run below."""


def layouts(sketch: Sketch) -> list[Layout]:
    """For each canvas, the least tangled of a few seeded spring layouts."""
    number = {person: index for index, person in enumerate(sketch.people)}
    links: nx.Graph[int] = nx.empty_graph(len(number))
    links.add_edges_from((number[arrow.source], number[arrow.target]) for arrow in sketch.arrows)
    ends = np.array(links.edges, dtype=int).reshape(-1, 2).T
    tries = [np.array(list(nx.spring_layout(links, seed=n, iterations=100).values())) for n in range(_TRIES)]
    found = []
    for name, (width, height) in CANVASES.items():
        size = np.array([width, height * min(1, (len(number) + 4) / 18)])
        spread = _pushed_apart(np.array([_filling(points, size) for points in tries]), size)
        best = min(spread, key=lambda points: _tangle(points, *ends))
        positions = {person: (float(x), float(y)) for person, (x, y) in zip(number, best, strict=True)}
        curves = [_curve(arrow, positions[arrow.source], positions[arrow.target]) for arrow in sketch.arrows]
        found.append(Layout(name, width, float(size[1]), positions, curves, _named_above(curves, positions)))
    return found


def _tangle(points: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> float:
    """The length of the edges, and more for each that runs over somebody."""
    start, along = points[sources], points[targets] - points[sources]
    lengths = np.linalg.norm(along, axis=1).clip(min=1)
    offsets = points[:, None] - start
    passed = (offsets * along).sum(axis=2) / lengths**2
    aside = np.linalg.norm(offsets - passed[..., None] * along, axis=2)
    return float(lengths.sum() + 300 * ((passed > 0.05) & (passed < 0.95) & (aside < 2.2 * RADIUS)).sum())


def _filling(points: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Turn a layout's long side along the canvas's, and fill the canvas."""
    points = points - points.mean(axis=0)
    points = points @ np.linalg.svd(points)[2].T
    points *= np.where(points[0] > 0, -1, 1)  # the viewer goes to the top left
    if size[0] < CANVASES["wide"][0]:
        points = points[:, ::-1]
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return np.asarray(
        size / 2 + (points - middle) / np.ptp(points, axis=0).clip(min=0.5) * (size - 2 * _MARGIN)
    )


def _pushed_apart(tries: np.ndarray, size: np.ndarray) -> np.ndarray:
    """In each of these layouts at once, move the people who overlap."""
    points = (tries / _ROOM).transpose(2, 0, 1).copy()  # by axis, layout and person
    low, high = (_MARGIN / _ROOM)[:, None, None], ((size - _MARGIN) / _ROOM)[:, None, None]
    for _ in range(100):
        apart = points[..., None] - points[..., None, :]
        gap = np.sqrt(apart[0] ** 2 + apart[1] ** 2).clip(min=1e-6)
        points = (points + np.einsum("alpq,lpq->alp", apart, (1.2 / gap - 1).clip(min=0)) / 3).clip(low, high)
    return np.asarray(points.transpose(1, 2, 0) * _ROOM)


def _named_above(curves: list[Curve], positions: dict[str, Point]) -> set[str]:
    """Steep arrows count most, and heads twice, since a name would hide them."""
    downwards: dict[str, float] = defaultdict(float)
    for arrow, _, bend, _ in curves:
        for person, weight in ((arrow.source, 1 + arrow.mutual), (arrow.target, 2)):
            y = positions[person][1]
            downwards[person] += weight * (_towards(positions[person], bend, 1)[1] - y) ** 3
    return {person for person, pull in downwards.items() if pull > 0.3}


def _curve(arrow: Arrow, source: Point, target: Point) -> Curve:
    """Slightly bent, so that two people's differing opinions of each other stay apart."""
    (x1, y1), (x2, y2) = source, target
    bend = ((x1 + x2) / 2 + (y2 - y1) * 0.08, (y1 + y2) / 2 - (x2 - x1) * 0.08)
    before_head = RADIUS + 10
    start = _towards(source, bend, before_head if arrow.mutual else RADIUS + 1)
    return Curve(arrow, start, bend, _towards(target, bend, before_head))


def _towards(start: Point, goal: Point, step: float) -> Point:
    dx, dy = goal[0] - start[0], goal[1] - start[1]
    share = step / (hypot(dx, dy) or 1)
    return start[0] + dx * share, start[1] + dy * share
