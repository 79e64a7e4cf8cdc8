"""foafrec and its peers. Each takes a graph and a viewer, and scores everyone: the higher, the better."""

import random

import networkx as nx
import numpy as np
from meritrank_python.rank import IncrementalMeritRank

from foafrec import rank_experts

ROUNDS = 100


def foafrec(graph, viewer, method="subjective"):
    derived = {
        ranked.person: ranked.opinion.expectation for ranked in rank_experts(graph, viewer, method=method)
    }
    return dict.fromkeys(graph, 0.5) | derived


def _columns(graph):
    number = {person: i for i, person in enumerate(graph)}
    rows = [(number[s], number[t], *opinion[:3]) for s, t, opinion in graph.edges(data="opinion")]
    source, target, b, d, u = np.array(rows).T
    return number, source.astype(int), target.astype(int), b, d, u


def _fixed_point(graph, viewer, evidence):
    """Fuse each person's recommenders, over and over, until nothing moves."""
    number, source, target, b, d, u = _columns(graph)
    belief = np.zeros(len(number))
    for _ in range(ROUNDS):
        belief[number[viewer]] = 1
        r, s = (np.bincount(target, x, len(number)) for x in evidence(belief[source], b, d, u))
        before, belief = belief, r / (r + s + 1)
        before[number[viewer]] = belief[number[viewer]]
        if np.abs(belief - before).max() < 1e-9:
            break
    return dict(zip(graph, ((r + 0.5) / (r + s + 1)).tolist(), strict=True))


def node_by_node(graph, viewer):
    """The textbook operators, applied at each person in turn."""

    def evidence(trust, b, d, u):
        doubt = np.maximum(1 - trust + trust * u, 1e-12)
        return trust * b / doubt, trust * d / doubt

    return _fixed_point(graph, viewer, evidence)


def ebsl(graph, viewer):
    """Evidence-based subjective logic (Škorić, de Hoogh and Zannone): trust scales evidence."""
    return _fixed_point(graph, viewer, lambda trust, b, d, u: (trust * b / u, trust * d / u))


def mean_rating(graph, viewer):
    number, _, target, b, _, u = _columns(graph)
    total, count = np.bincount(target, b + u / 2, len(number)), np.bincount(target, minlength=len(number))
    return dict(zip(graph, np.where(count, total / np.maximum(count, 1), 0.5).tolist(), strict=True))


def pagerank(graph, viewer):
    return nx.pagerank(graph, personalization={viewer: 1}, weight="belief")


def meritrank(graph, viewer):
    random.seed(0)
    ranker = IncrementalMeritRank(graph)
    ranker.calculate(viewer, num_walks=10_000)
    return dict.fromkeys(graph, 0.0) | ranker.get_ranks(viewer)


RANKERS = {
    "foafrec": foafrec,
    "node by node": node_by_node,
    "EBSL": ebsl,
    "mean rating": mean_rating,
    "PageRank": pagerank,
    "MeritRank": meritrank,
}


def best(scores, known, count=20):
    """The highest scorers who are new to the viewer."""
    return sorted((person for person in scores if person not in known), key=lambda p: (-scores[p], p))[:count]
