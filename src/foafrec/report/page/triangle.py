"""Where things go in the opinion triangle: disbelief at the left, belief at the right, uncertainty on top."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from foafrec.logic import Opinion

SIDE = 240.0
HEIGHT = SIDE * sqrt(3) / 2
LABELLED = 10
_LINE = 21.0


class Mark(NamedTuple):
    row: int
    x: float
    y: float
    label_y: float


def point(opinion: Opinion) -> tuple[float, float]:
    return SIDE * (opinion.belief + opinion.uncertainty / 2), HEIGHT * (1 - opinion.uncertainty)


def labelled(opinions: Sequence[Opinion]) -> list[Mark]:
    """The first few opinions, each with a line beside the triangle that is near it and clear of the rest."""
    points = sorted(enumerate(map(point, opinions[:LABELLED])), key=lambda row: row[1][1])
    marks, floor = [], 0.0
    for place, (index, (x, y)) in enumerate(points):
        ceiling = HEIGHT - _LINE * (len(points) - 1 - place)
        marks.append(Mark(index, x, y, min(max(y, floor), ceiling)))
        floor = marks[-1].label_y + _LINE
    return marks
