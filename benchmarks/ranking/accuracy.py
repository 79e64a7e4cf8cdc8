"""How well each ranker foretells the hidden half of a viewer's ratings.

FOAFREC_TEST_DATA=FOLDER python benchmarks/ranking/accuracy.py
"""

import argparse
import json
import random
from functools import partial
from pathlib import Path

import numpy as np
from networks import NETWORKS, is_good, viewers
from rankers import RANKERS, foafrec

from foafrec.settings import METHODS


def auc(good, bad):
    """The chance that a good one outscores a bad one, with a tie as a half."""
    bad = np.sort(bad)
    return (np.searchsorted(bad, good, "left") + np.searchsorted(bad, good, "right")).mean() / 2 / len(bad)


def hidden_ratings(graph, viewer, seed):
    rated = sorted(graph[viewer])
    return {p: graph[viewer][p] for p in random.Random(f"{seed} {viewer}").sample(rated, len(rated) // 2)}


def measure(graph, viewer, ranker, seed):
    """The AUC within one viewer's own ranking."""
    hidden = hidden_ratings(graph, viewer, seed)
    graph.remove_edges_from((viewer, person) for person in hidden)
    scores = ranker(graph, viewer)
    graph.add_edges_from((viewer, person, edge) for person, edge in hidden.items())
    return auc(
        *([scores[p] for p, edge in hidden.items() if is_good(edge) == kind] for kind in (True, False))
    )


def with_interval(values, sign=""):
    """The mean, and its 95% bootstrap interval over viewers."""
    means = np.random.default_rng(0).choice(values, (10_000, len(values))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return f"{np.mean(values):{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})"


def main():
    rankers = RANKERS | {method: partial(foafrec, method=method) for method in METHODS[1:]}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--viewers", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    parser.add_argument("--rankers", nargs="+", choices=rankers, default=list(RANKERS))
    parser.add_argument("--cache", type=Path, help="a file in which to keep the peers' figures between runs")
    options = parser.parse_args()
    cache = json.loads(options.cache.read_text()) if options.cache and options.cache.exists() else {}
    for network in options.networks:
        graph, first = NETWORKS[network](), None
        sample = [
            viewer
            for viewer in viewers(graph, len(graph), options.seed)
            if len(set(map(is_good, hidden_ratings(graph, viewer, options.seed).values()))) == 2
        ][: options.viewers]
        print(f"{network}, {len(sample)} viewers: mean AUC, and the lead of {options.rankers[0]}")
        for name in options.rankers:
            areas = (
                cache.setdefault(f"{network}, {name}, {options.seed}", {})
                if name not in ("foafrec", *METHODS)
                else {}
            )
            for viewer in sample:
                if viewer not in areas:
                    areas[viewer] = measure(graph, viewer, rankers[name], options.seed)
            values = np.array([areas[viewer] for viewer in sample])
            lead = "" if first is None else with_interval(first - values, "+")
            first = values if first is None else first
            print(f"  {name:14} {with_interval(values)}  {lead}", flush=True)
            if options.cache:
                options.cache.write_text(json.dumps(cache))


if __name__ == "__main__":
    main()
