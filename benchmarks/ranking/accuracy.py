"""How well each ranker foretells the hidden half of a viewer's ratings.

FOAFREC_TEST_DATA=FOLDER python benchmarks/ranking/accuracy.py
"""

import argparse
import random
from functools import partial

import numpy as np
from networks import NETWORKS, is_good, viewers
from rankers import RANKERS, best, foafrec

from foafrec.settings import METHODS


def auc(good, bad):
    """The chance that a good one outscores a bad one, with a tie as a half."""
    bad = np.sort(bad)
    return (np.searchsorted(bad, good, "left") + np.searchsorted(bad, good, "right")).mean() / 2 / len(bad)


def measure(graph, sample, ranker, seed):
    """The AUC over all viewers' hidden ratings, and the mean share of their good ones in the top 20."""
    scored, shares = {True: [], False: []}, []
    for viewer in sample:
        rated = sorted(graph[viewer])
        hidden = {
            p: graph[viewer][p] for p in random.Random(f"{seed} {viewer}").sample(rated, len(rated) // 2)
        }
        graph.remove_edges_from((viewer, person) for person in hidden)
        scores = ranker(graph, viewer)
        top = best(scores, {viewer, *graph[viewer]})
        graph.add_edges_from((viewer, person, edge) for person, edge in hidden.items())

        for person, edge in hidden.items():
            scored[is_good(edge)].append(scores[person])
        if good := [person for person, edge in hidden.items() if is_good(edge)]:
            shares.append(np.mean([person in top for person in good]))
    return auc(scored[True], scored[False]), np.mean(shares)


def main():
    rankers = RANKERS | {method: partial(foafrec, method=method) for method in METHODS[1:]}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--viewers", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    parser.add_argument("--rankers", nargs="+", choices=rankers, default=list(RANKERS))
    options = parser.parse_args()
    for network in options.networks:
        graph = NETWORKS[network]()
        sample = viewers(graph, options.viewers, options.seed)
        print(f"{network}, {len(sample)} viewers: AUC, share in the top 20")
        for name in options.rankers:
            area, share = measure(graph, sample, rankers[name], options.seed)
            print(f"  {name:14} {area:.3f}  {share:.2f}", flush=True)


if __name__ == "__main__":
    main()
