"""Small and random networks for the tests of the evaluator. A is always the viewer."""

from math import exp, log

import networkx as nx

from foafrec import Opinion, rank_experts
from foafrec.ranking.results import SHORTLIST

CROWD = [("A", f"crowd {i}", 1.0) for i in range(SHORTLIST)]
"""Friends who fill the shortlist, so that everyone else gets an estimate."""


def says(belief=0.0, disbelief=0.0):
    return Opinion(belief, disbelief, 1 - belief - disbelief)


def network(*parts):
    """Each part is text such as "A B .9, C B d.5", or a list of (source, target, belief[, disbelief])."""
    graph = nx.DiGraph()
    graph.add_node("A")
    for part in parts:
        for source, target, *masses in map(_edge, part.split(",")) if isinstance(part, str) else part:
            graph.add_edge(source, target, opinion=says(*masses))
    return graph


def _edge(text):
    source, target, number = text.split()
    return (source, target, 0, float(number[1:])) if number[0] == "d" else (source, target, float(number))


def opinions(graph, viewer="A", **options):
    return {ranked.person: ranked.opinion for ranked in rank_experts(graph, viewer, **options)}


def sybils(size, entry, target=None, belief=1.0, disbelief=0.0):
    """Fakes whom `entry` fully believes, and who all say the same of `target`."""
    fakes = [f"fake {i}" for i in range(size)]
    edges = [(entry, fake, 1.0) for fake in fakes]
    return edges + ([(fake, target, belief, disbelief) for fake in fakes] if target else [])


def random_opinion(rng, dogmatic=0.0):
    """Mostly belief alone; sometimes disbelief, or both, or a round number that makes ties."""
    weight = (
        1.0
        if rng.random() < dogmatic
        else rng.choice([0.5, 0.9, rng.uniform(0.05, 0.99), rng.uniform(0.5, 0.99)])
    )
    share = rng.choice([1, 1, 1, 1, 0, rng.random()])
    return Opinion(weight * share, weight * (1 - share), 1 - weight)


def tangle(rng, people=None, each=3, dogmatic=0.0):
    """Any network at all, with cycles, distrust, and opinions of oneself and of the viewer."""
    names = ["A", *(f"p{i}" for i in range(people or rng.randint(4, 12)))]
    graph = nx.DiGraph()
    graph.add_nodes_from(names)
    for source in names:
        for target in rng.sample(names, rng.randint(1, each)):
            graph.add_edge(source, target, opinion=random_opinion(rng, dogmatic))
    for friend in rng.sample(names[1:], 2):
        graph.add_edge("A", friend, opinion=says(rng.uniform(0.3, 0.9)))
    return graph


def voiced(graph, avoiding=None):
    """Those whom a chain of belief reaches."""
    believed = nx.subgraph_view(
        graph,
        filter_node=lambda node: node != avoiding,
        filter_edge=lambda s, t: graph[s][t]["opinion"].belief > 0,
    )
    return nx.descendants(believed, "A") | {"A"}


def strongest_chain(graph, person, avoiding):
    def cost(source, target, edge):
        return -log(edge["opinion"].belief) if source != avoiding and edge["opinion"].belief else None

    return exp(-nx.dijkstra_path_length(graph, "A", person, cost))
