"""Where things go in the opinion triangle: disbelief at the left, belief at the right, uncertainty on top."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import cos, dist, sin, sqrt, tau
from typing import NamedTuple

from foafrec.logic import Opinion

SIDE = 300.0
HEIGHT = SIDE * sqrt(3) / 2
MAX_DOTS = 30
RADIUS = 9.0

Point = tuple[float, float]


class Dot(NamedTuple):
    exact: Point
    drawn: Point
    """The nearest place at which it covers no earlier dot."""


def point(opinion: Opinion) -> Point:
    return SIDE * (opinion.belief + opinion.uncertainty / 2), HEIGHT * (1 - opinion.uncertainty)


def dots(opinions: Sequence[Opinion]) -> list[Dot]:
    """A dot for each of the first opinions. None overlaps another, so each can be read and clicked."""
    placed: list[Dot] = []
    for exact in map(point, opinions[:MAX_DOTS]):
        free = (x for x in _around(exact) if all(dist(x, dot.drawn) >= 2 * RADIUS + 1 for dot in placed))
        placed.append(Dot(exact, next(free)))
    return placed


def _around(centre: Point) -> Iterator[Point]:
    """Points on ever wider circles, inside the triangle's bounding box."""
    yield centre
    for distance in count(3, 3):
        for step in range(2 * distance):
            angle = tau * step / (2 * distance)
            x, y = centre[0] - distance * cos(angle), centre[1] + distance * sin(angle)
            if 0 <= x <= SIDE and 0 <= y <= HEIGHT:
                yield x, y
