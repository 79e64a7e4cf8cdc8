"""Processor time of a ranking, beside MeritRank and PageRank. The sides take turns; figures are medians.

FOAFREC_TEST_DATA=FOLDER python benchmarks/ranking/speed.py
"""

import argparse
import gc
from statistics import median
from time import process_time

from networks import bitcoin_otc, generated, long_chains, viewers
from rankers import meritrank, pagerank

from foafrec import rank_experts
from foafrec.ranking import Evaluation


def top_twenty(graph, viewer):
    return Evaluation(graph, viewer).ranking(top=20)


def race(title, graph, sample, sides):
    times = {side: [] for side in sides}
    for viewer in sample:
        for side in sides:
            gc.collect()  # so that neither pays for the other's garbage
            start = process_time()
            side(graph, viewer)
            times[side].append(process_time() - start)
    print(f"{title}: {len(graph):,} people, {graph.number_of_edges():,} opinions")
    for side in sides:
        seconds = median(times[side])
        print(f"  {side.__name__:14} {seconds:7.3f} s {seconds / median(times[sides[0]]):6.1f}×", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--people", type=int, nargs="*", default=[30_000, 100_000])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    graph = bitcoin_otc()
    rank_experts(graph, "1"), pagerank(graph, "1")  # so that neither is timed while it imports
    race("Bitcoin OTC", graph, viewers(graph, options.runs, seed=1), [rank_experts, pagerank, meritrank])
    chains = long_chains()
    race("333 chains of 60", chains, ["p0"] * options.runs, [rank_experts])
    race(
        "Usual, of that size",
        generated(chains.number_of_edges() // 10),
        ["p5000"] * options.runs,
        [rank_experts],
    )
    for people in options.people:
        sample = [f"p{people // 2 + i}" for i in range(options.runs)]
        for title, by_popularity in ("Uniform", 0), ("Skewed", 0.5):
            graph = generated(people, by_popularity=by_popularity)
            race(title, graph, sample, [rank_experts, top_twenty, pagerank])


if __name__ == "__main__":
    main()
