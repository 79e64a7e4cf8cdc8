"""The textbook, in exact fractions. It shares no code with foafrec's operators or its evaluator."""

from fractions import Fraction
from functools import reduce
from itertools import count

import networkx as nx


def scale(trust, said):
    b, d = trust[0] * said[0], trust[0] * said[1]
    return b, d, 1 - b - d


def consensus(parts):
    if dogmatic := [x for x in parts if x[2] == 0]:
        return tuple(sum(masses) / len(dogmatic) for masses in zip(*dogmatic, strict=True))

    def pair(x, y):
        k = x[2] + y[2] - x[2] * y[2]
        return (x[0] * y[2] + y[0] * x[2]) / k, (x[1] * y[2] + y[1] * x[2]) / k, x[2] * y[2] / k

    return reduce(pair, parts)


def dempster(parts):
    def pair(x, y):
        k = 1 - x[0] * y[1] - x[1] * y[0]
        b, d = ((x[i] * y[i] + x[i] * y[2] + x[2] * y[i]) / k for i in (0, 1))
        return b, d, 1 - b - d

    return reduce(pair, parts)


def factor(c):
    return max(c, 0), max(-c, 0), 1 - abs(c)


def mycin(parts):
    def pair(x, y):
        if x * y < 0:
            return (x + y) / (1 - min(abs(x), abs(y)))
        return x + y - x * y if x + y > 0 else x + y + x * y

    return factor(reduce(pair, [b - d for b, d, _ in parts]))


def weakest(trust, said):
    b = min(trust[0], said[0])
    d = min(said[1], trust[0] - b)
    return b, d, 1 - b - d


def strongest(parts):
    b = max(x[0] for x in parts)
    d = min(max(x[1] for x in parts), 1 - b)
    return b, d, 1 - b - d


def conjunctive(parts):
    b, d = max(x[0] for x in parts), max(x[1] for x in parts)
    excess = max(0, b + d - 1)
    return b - excess, d - excess, 1 - b - d + 2 * excess


RULES = {
    "subjective": (scale, consensus),
    "dempster": (scale, dempster),
    "certainty": (scale, mycin),
    "levels": (weakest, strongest),
    "credal": (scale, conjunctive),
}


def series_parallel(rng, size, draw, method="subjective"):
    """A network of `size` opinions, each `draw(rng)`, from A to T, and its value, built together."""
    graph, names = nx.DiGraph(), (f"{rng.random():.6f} {i}" for i in count())
    discount, fuse = RULES[method]

    def series(source, target, size):
        if size == 1:
            opinion = draw(rng)
            graph.add_edge(source, target, opinion=opinion)
            b, d, u = map(Fraction, opinion[:3])
            return (
                factor(b - d)
                if method == "certainty"
                else (b / (b + d + u), d / (b + d + u), u / (b + d + u))
            )
        middle, first = next(names), rng.randint(1, size - 1)
        return discount(either(source, middle, first), either(middle, target, size - first))

    def either(source, target, size):
        if size < 3 or rng.random() < 0.25:
            return series(source, target, size)
        sizes = [1] if rng.random() < 0.5 else [rng.randint(2, size - 1)]  # at most one direct opinion
        while left := size - sum(sizes):
            part = rng.randint(2, left) if left > 1 else 1
            sizes.append(left if left - part == 1 else part)
        return fuse([series(source, target, part) for part in sizes])

    return graph, tuple(map(float, either("A", "T", size)))
