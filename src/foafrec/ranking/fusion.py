"""Opinions fused up the tree of chains. They are fused where their chains meet, so each link applies once."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foafrec.logic.calculi import Calculus
from foafrec.ranking.arrays import Floats, Ints, distinct, run_starts, sorting
from foafrec.ranking.trees import Tree

_BATCH = 2**15
"""So many opinions stay in the processor's cache all the way up."""


class Overrides(NamedTuple):
    """Nodes whose link carries another belief in one query than in the rest."""

    query: Ints
    node: Ints
    trust: Floats


_NONE = Overrides(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))


class TreeFusion:
    def __init__(self, tree: Tree, trust: Floats, calculus: Calculus) -> None:
        """`trust` is the belief that the link into each node carries."""
        self._tree, self._calculus = tree, calculus
        self._trusts = [trust]  # along each of the tree's leaps
        for leap in tree.leaps[:-1]:
            self._trusts.append(calculus.along(self._trusts[-1][leap], self._trusts[-1]))

    def fuse(
        self, count: int, query: Ints, node: Ints, masses: Floats, overrides: Overrides = _NONE
    ) -> Floats:
        """A column for each of `count` queries, from the opinions stated at each `node`. Queries ascend.

        `masses` has rows of belief, disbelief and uncertainty. Further rows are discounted like beliefs,
        and the greatest of each stands.
        """
        results = _vacuous(len(masses), count)
        bounds = [*distinct(query[::_BATCH]).tolist(), count]
        for batch in pairwise(bounds):
            rows, some = (slice(*np.searchsorted(x, batch)) for x in (query, overrides.query))
            done, columns = self._fuse(
                np.append(overrides.query[some], query[rows]),
                np.append(overrides.node[some], node[rows]),
                np.hstack([_vacuous(len(masses), some.stop - some.start), masses[:, rows]]),
                overrides.trust[some],
            )
            results[:, done] = columns
        return results

    def _fuse(self, query: Ints, node: Ints, held: Floats, overrides: Floats) -> tuple[Ints, Floats]:
        """The first opinions are vacuous, and stand for the `overrides`."""
        tree, rows = self._tree, np.arange(len(node))
        # In preorder, the opinions behind any node are a run. The first of a run holds its fusion.
        order = sorting(query * len(tree.parent) + tree.first[node])
        query, node, held = query[order], node[order], held.take(order, 1)
        starts, places, depths = run_starts(query), tree.first[node], tree.depth[node]

        # Each query starts from its own deepest node, so that a long chain takes few rounds.
        deepest = np.maximum.reduceat(depths, starts).repeat(np.diff(starts, append=len(query)))
        pairs, special = np.flatnonzero(query[1:] == query[:-1]), np.flatnonzero(order < len(overrides))
        meetings = _by_round(pairs, deepest[pairs] - tree.common_depths(places[pairs], places[pairs + 1]))
        specials = _by_round(special, deepest[special] - depths[special])

        first_of, last_of = rows, rows.copy()  # each run's other end
        for height in sorted(meetings.keys() | specials.keys()):
            if (ends := meetings.get(height)) is not None:
                left, right = first_of[ends], ends + 1
                opens = np.flatnonzero(np.append(True, left[1:] != right[:-1]))
                first, last = left[opens], last_of[right[np.append(opens[1:], 0) - 1]]
                members, runs = np.sort(np.append(first, right)), opens + np.arange(len(opens))
                reached, worths = self._lift(node[members], held.take(members, 1), deepest[members] - height)
                fused = self._calculus.fuse_runs((worths[0], worths[1], worths[2]), runs)
                for row, values in enumerate([*fused, *(np.maximum.reduceat(x, runs) for x in worths[3:])]):
                    held[row][first] = values
                node[first], first_of[last], last_of[first] = reached[runs], first, last
            if (here := specials.get(height)) is not None:
                held[:, here] = self._discount(overrides[order[here]], held[:, here])
                node[here] = tree.parent[node[here]]
        return query[starts], self._lift(node[starts], held.take(starts, 1), 0)[1]

    def _lift(self, node: Ints, held: Floats, depth: Ints | int) -> tuple[Ints, Floats]:
        """Each node's ancestor at `depth`, and what the opinion held at the node is worth there."""
        steps, trust = self._tree.depth[node] - depth, np.ones(len(node))
        for power in range(int(steps.max()).bit_length()):
            some = ((steps & 1 << power) > 0).nonzero()[0]
            leaping = node[some]
            trust[some] = self._calculus.along(self._trusts[power][leaping], trust[some])
            node[some] = self._tree.leaps[power][leaping]
        return node, self._discount(trust, held)

    def _discount(self, trust: Floats, held: Floats) -> Floats:
        held[0], held[1], held[2] = self._calculus.discount(trust, (held[0], held[1], held[2]))
        held[3:] = self._calculus.along(trust, held[3:])
        return held


def _vacuous(rows: int, count: int) -> Floats:
    masses = np.zeros((rows, count))
    masses[2] = 1
    return masses


def _by_round(rows: Ints, height: Ints) -> dict[int, Ints]:
    if not len(rows):
        return {}
    order = sorting(height)
    rows, starts = rows[order], run_starts(height[order])
    bounds = pairwise([*starts.tolist(), len(rows)])
    return {one: rows[slice(*x)] for one, x in zip(height[order[starts]].tolist(), bounds, strict=True)}
