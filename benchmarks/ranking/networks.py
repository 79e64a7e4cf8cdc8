"""The networks that rankings are measured on. An edge has an `opinion`, and a `weight` for the peers."""

import csv
import os
import random
import sys
from itertools import pairwise
from pathlib import Path

import networkx as nx

from foafrec import Opinion


def ratings(name):
    """The rows of trust/NAME.csv in the folder of reference data, without ratings of oneself."""
    folder = os.environ.get("FOAFREC_TEST_DATA")
    if not folder:
        sys.exit("Set FOAFREC_TEST_DATA to a folder with trust/bitcoin_otc.csv and trust/advogato.csv.")
    with Path(folder, "trust", f"{name}.csv").open(newline="") as file:
        rows = [(row["source"], row["target"], int(row["rating"])) for row in csv.DictReader(file)]
    return [row for row in rows if row[0] != row[1]]


def rate(graph, source, target, belief, disbelief=0.0):
    """`weight` is signed, for MeritRank; `belief` is what PageRank walks along."""
    opinion = Opinion(belief, disbelief, 1 - belief - disbelief)
    graph.add_edge(source, target, opinion=opinion, weight=belief - disbelief, belief=belief)


def bitcoin_otc():
    graph = nx.DiGraph()
    for source, target, rating in ratings("bitcoin_otc"):
        strength = abs(rating) / (abs(rating) + 2)
        rate(graph, source, target, *((strength, 0.0) if rating > 0 else (0.0, strength)))
    return graph


def advogato():
    graph = nx.DiGraph()
    for source, target, level in ratings("advogato"):
        share = (0.1, 0.4, 0.7, 0.9)[level]
        rate(graph, source, target, 0.9 * share, 0.9 * (1 - share))
    return graph


def generated(people, each=10, by_popularity=0.5, seed=1):
    """Everyone rates `each` others, a share of them drawn by popularity. One rating in ten is against."""
    rng, graph, rated = random.Random(seed), nx.DiGraph(), [0]
    for source in range(people):
        targets = set()
        while len(targets) < each:
            targets.add(rng.choice(rated) if rng.random() < by_popularity else rng.randrange(people))
            targets.discard(source)
        for target in targets:
            strength = rng.uniform(0.1, 0.9)
            rate(
                graph,
                f"p{source}",
                f"p{target}",
                *((strength, 0.0) if rng.random() < 0.9 else (0.0, strength)),
            )
        rated += targets
    return graph


def long_chains(count=333, length=60, targets=256):
    """Separate chains from the viewer p0 whose ends all praise the same friends of the viewer."""
    graph = nx.DiGraph()
    for way in range(count):
        people = ["p0", *(f"c{way} {i}" for i in range(length))]
        for source, target in pairwise(people):
            rate(graph, source, target, 0.99)
        for target in range(targets):
            rate(graph, people[-1], f"t{target}", 0.9)
    for target in range(targets):
        rate(graph, "p0", f"t{target}", 0.999)
    return graph


def is_good(edge):
    return edge["weight"] > 0


def viewers(graph, count, seed):
    """A sample of those with at least 10 ratings, of both kinds."""
    able = [
        person
        for person, row in graph.adjacency()
        if len(row) >= 10 and len({is_good(edge) for edge in row.values()}) == 2
    ]
    return random.Random(seed).sample(sorted(able), min(count, len(able)))


NETWORKS = {"Bitcoin OTC": bitcoin_otc, "Advogato": advogato}
