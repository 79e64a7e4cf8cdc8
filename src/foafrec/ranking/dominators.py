"""Dominators: the people whom every chain from the viewer to someone must pass."""

from collections import defaultdict

import numpy as np

from foafrec.ranking.arrays import Ints, distinct
from foafrec.ranking.trees import accumulate

_ROUNDS = 12


def immediate_dominators(parent: Ints, viewer: int, source: Ints, target: Ints) -> Ints:
    """Each person's nearest dominator, from any spanning tree and all the edges that pass on voice."""
    everyone, dominator = np.arange(len(parent)), parent.copy()
    is_root = everyone == viewer

    def branches() -> Ints:
        """Each person's ancestor just below a root."""
        return accumulate(np.where(is_root[dominator], everyone, dominator), everyone * 0)[1]

    # Anyone recommended from two of a root's branches has no nearer dominator, and is itself a branch.
    # When nobody is, the branches become roots. That settles nearly everyone in a real network.
    for _ in range(_ROUNDS):
        in_doubt = np.flatnonzero(~is_root[dominator][target])
        if not len(in_doubt):
            return dominator
        source, target, branch = source[in_doubt], target[in_doubt], branches()
        if len(moved := target[branch[source] != branch[target]]):
            dominator[moved] = dominator[branch[moved]]
        else:
            is_root = is_root[dominator]

    edges = [(viewer, person) for person in distinct(source[is_root[dominator[source]]]).tolist()]
    found = _lengauer_tarjan(viewer, [*edges, *zip(source.tolist(), target.tolist(), strict=True)])
    people, nearest = np.array([*found.items()]).T
    dominator[people] = np.where(nearest == viewer, dominator[branches()[people]], nearest)
    return dominator


def _lengauer_tarjan(root: int, edges: list[tuple[int, int]]) -> dict[int, int]:
    """Immediate dominators, in O(m log n) and without recursion. networkx's can take quadratic time."""
    successors = defaultdict(list)
    for source, target in edges:
        successors[source].append(target)

    number: dict[int, int] = {}
    parent: list[int] = []
    predecessors: list[list[int]] = []
    stack = [(root, 0)]
    while stack:
        node, origin = stack.pop()
        if node in number:
            predecessors[number[node]].append(origin)
        else:
            number[node] = here = len(parent)
            parent.append(origin)
            predecessors.append([origin])
            stack += [(successor, here) for successor in successors[node]]

    semi, label, ancestor = list(range(len(parent))), list(range(len(parent))), parent.copy()
    dominator = [0] * len(parent)
    waiting = defaultdict(list)

    def least_above(v: int, done: int) -> int:
        """The node with the least semidominator on the way up from `v`, of those numbered above `done`."""
        path = []
        while ancestor[v] > done:
            path.append(v)
            v = ancestor[v]
        for below in reversed(path):
            if semi[label[v]] < semi[label[below]]:
                label[below] = label[v]
            ancestor[below], v = ancestor[v], below
        return label[v]

    for w in range(len(parent) - 1, 0, -1):
        semi[w] = min([v if v <= w else semi[least_above(v, w)] for v in predecessors[w]])
        waiting[semi[w]].append(w)
        for v in waiting.pop(w, ()):
            least = least_above(v, w)
            dominator[v] = least if semi[least] < semi[v] else w
    for w in range(1, len(parent)):
        if dominator[w] != semi[w]:
            dominator[w] = dominator[dominator[w]]
    nodes = list(number)
    return {node: nodes[dominator[w]] for node, w in number.items()}
