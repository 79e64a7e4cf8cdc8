"""How far a Sybil group gets on Bitcoin OTC, once a few people are fooled into rating one.
Each figure is the worst over the viewers.

FOAFREC_TEST_DATA=FOLDER python benchmarks/ranking/attack.py
"""

import argparse
import random
from itertools import product

from networks import bitcoin_otc, is_good, rate, viewers
from rankers import RANKERS, best

FOOLED_BELIEF = 1 / 3  # a rating of +1, by far the most common
FAKE_BELIEF = 0.99


def attacked(honest, fooled, size, rng):
    """Each fake praises the next, the first, and eight more at random."""
    graph, fakes = honest.copy(), [f"fake {i}" for i in range(size)]
    for person, fake in zip(fooled, fakes, strict=False):
        rate(graph, person, fake, FOOLED_BELIEF)
    for i, fake in enumerate(fakes):
        for other in sorted({fakes[(i + 1) % size], fakes[0], *rng.sample(fakes, 8)} - {fake}):
            rate(graph, fake, other, FAKE_BELIEF)
    return graph, set(fakes)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--viewers", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rankers", nargs="+", choices=RANKERS, default=list(RANKERS))
    options = parser.parse_args()
    honest = bitcoin_otc()
    sample = viewers(honest, options.viewers, options.seed)
    rated_well = sorted(
        {target for _, target, edge in honest.edges(data=True) if is_good(edge)} - set(sample)
    )
    for ways_in, size in product((1, 20), (30, 3000)):
        rng = random.Random(options.seed)
        graph, fakes = attacked(honest, rng.sample(rated_well, ways_in), size, rng)
        print(f"{size} fakes behind {ways_in} fooled: number in the top 20, best rank, best score")
        for name in options.rankers:
            outcomes = []
            for viewer in sample:
                scores = RANKERS[name](graph, viewer)
                ranking = best(scores, {viewer}, len(graph))
                first = next(i for i, person in enumerate(ranking) if person in fakes)
                outcomes.append((len(fakes.intersection(ranking[:20])), first + 1, scores[ranking[first]]))
            counts, ranks, highest = zip(*outcomes, strict=True)
            print(f"  {name:14} {max(counts):3} {min(ranks):6}  {max(highest):.4f}", flush=True)


if __name__ == "__main__":
    main()
