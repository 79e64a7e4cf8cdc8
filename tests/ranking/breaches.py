"""How far a network breaks each guarantee, and a search for the networks that break it most.

python -m tests.ranking.breaches --help
"""

import argparse
import random
from pathlib import Path
from time import process_time

import networkx as nx

from foafrec import rank_experts
from foafrec.settings import METHODS
from tests.ranking.networks import CROWD, network, random_opinion, says

TOLERANCE = 0.03

FOUND = {
    text: methods.split()
    for line in Path(__file__).with_name("found_networks.txt").read_text().splitlines()
    for text, _, methods in [line.partition(" | ")]
}
"""The networks that the search has found, each with the methods under which it still fails."""


def disputed_web(rng, people, referrals=0.0):
    """Mostly praise, but a sixth of the people have several critics."""
    names = [f"p{i}" for i in range(people)]
    graph = network(
        [("A", friend, rng.uniform(0.4, 0.95)) for friend in rng.sample(names, rng.randint(2, 5))]
    )
    for source in names:
        for target in rng.sample(names, rng.randint(1, 3)):
            graph.add_edge(source, target, opinion=says(rng.choice([0.9, rng.uniform(0.3, 0.99)])))
    for target in rng.sample(names, people // 6):
        for source in rng.sample(["A", *names], rng.randint(1, 5)):
            weight = rng.uniform(0.3, 0.95)
            belief = rng.choice([0, 0, weight * rng.random()])
            graph.add_edge(source, target, opinion=says(belief, weight - belief))
    for _, _, edge in graph.edges(data=True):
        if rng.random() < referrals:
            edge["referral"] = rng.choice([says(), random_opinion(rng), random_opinion(rng)])
            edge["opinion"] = rng.choice([None, edge["opinion"], edge["opinion"]])
    return graph


class Case:
    """A network, and two people in it for the guarantees that speak of a change."""

    def __init__(self, graph, author, target, strength, rank):
        self.graph, self.author, self.target, self.strength, self.rank = graph, author, target, strength, rank

    @classmethod
    def random(cls, rng, people, rank, referrals=0.0):
        graph = disputed_web(rng, people, referrals)
        strangers = sorted(
            (s, t) for s in rng.sample(sorted(graph), 3) for t in graph if t not in ("A", s, *graph[s])
        )
        return cls(graph, *rng.choice(strangers), rng.uniform(0.02, 0.99), rank)

    @classmethod
    def parse(cls, text, rank):
        """A case as it is printed, without referrals."""
        edges, change = text.split("; ")
        rows = [(s, t, *map(float, masses.split("/"))) for s, t, masses in map(str.split, edges.split(", "))]
        author, _, target, strength = change.replace(",", "").split()
        return cls(network(rows), author, target, float(strength), rank)

    def mutated(self, rng, referrals=0.0):
        graph, people, other = self.graph.copy(), sorted(self.graph), vars(self).copy()
        for _ in range(rng.randint(1, 3)):
            if (move := rng.random()) < 0.1:
                other.update(zip(("author", "target"), rng.sample(people, 2), strict=True))
            elif move < 0.2:
                other["strength"] = rng.uniform(0.02, 0.99)
            elif move < 0.4 and graph.edges:
                graph.remove_edge(*rng.choice(sorted(graph.edges)))
            else:
                ends = (
                    rng.choice(sorted(graph.edges)) if move < 0.7 and graph.edges else rng.sample(people, 2)
                )
                graph.add_edge(*ends, opinion=random_opinion(rng, dogmatic=0.03))
                if rng.random() < referrals:
                    graph.edges[ends]["referral"] = random_opinion(rng)
        return Case(**other | {"graph": graph})

    def with_edge(self, opinion):
        graph = self.graph.copy()
        if not graph.has_edge(self.author, self.target):
            graph.add_edge(self.author, self.target, opinion=opinion)
        return graph

    def __str__(self):
        def text(x):
            return "-" if x is None else f"{x.belief:.2f}/{x.disbelief:.2f}"

        edges = (
            f"{s} {t} {text(e['opinion'])}" + (f" as {text(e['referral'])}" if "referral" in e else "")
            for s, t, e in self.graph.edges(data=True)
        )
        return f"{', '.join(edges)}; {self.author} on {self.target}, {self.strength:.2f}"


def ranker(method="subjective", crowd=False):
    """With a `crowd`, the shortlist is full before any of the network is on it."""

    def rank(graph):
        if crowd:
            graph = nx.compose(graph, network(CROWD))
        return {x.person: x.opinion for x in rank_experts(graph, "A", method=method)}

    return rank


def rise(before, after, person):
    old, new = before.get(person, says()), after.get(person, says())
    return max(new.belief - old.belief, new.expectation - old.expectation)


def passing_on_more(case):
    """Guarantee 11."""
    found, worst = case.rank(case.graph), 0.0
    for person in set(found).intersection(case.graph):
        praise = [s for s, _, x in case.graph.in_edges(person, "opinion") if x and x.belief and s != person]
        if len(praise) == 1 and praise != ["A"]:
            [author], voices = praise, found
            if any("referral" in edge for _, _, edge in case.graph.edges(data=True)):
                graph = case.graph.copy()  # as a go-between, and without what the person publishes
                graph.remove_edges_from(list(graph.out_edges(person)))
                for _, _, edge in graph.in_edges(author, data=True):
                    edge["opinion"] = edge.get("referral", edge["opinion"])
                voices = case.rank(graph)
            worst = max(worst, found[person].belief - voices.get(author, says()).belief)
    return worst


def exceeding_the_entry(case):
    """Guarantee 4: all that is said of a person, or all the criticism, comes through one who has less."""
    if any("referral" in edge for _, _, edge in case.graph.edges(data=True)):
        return 0.0
    believed = nx.DiGraph([(s, t) for s, t, x in case.graph.edges(data="opinion") if x.belief] + [("A", "A")])
    found, dominator, worst = case.rank(case.graph), nx.immediate_dominators(believed, "A"), 0.0

    def dominators(person):
        return set() if person == "A" else {person} | dominators(dominator[person])

    def entries(person, authors):
        ways = [dominators(author) for author in authors if author in dominator or author == "A"]
        ways = [way for way in ways if person not in way]
        return set.intersection(*ways) if ways else ()

    for person in set(found).intersection(case.graph):
        said = {author: edge["opinion"] for author, edge in case.graph.pred[person].items()}
        for entry in entries(person, said):
            worst = max(worst, 1 - found[person].uncertainty - found.get(entry, says()).belief)
        for entry in entries(person, [author for author in said if said[author].disbelief]):
            if (excess := found[person].disbelief - found.get(entry, says()).belief) <= worst:
                continue
            # Guarantee 3 comes first: what the person publishes cannot lower the belief in their critic.
            silent = nx.restricted_view(case.graph, [], case.graph.out_edges(person)).copy()
            without = case.rank(silent).get(entry, says()).belief
            worst = max(worst, min(excess, found[person].disbelief - without))
    return worst


def raising_by_criticism(case):
    """Guarantee 12."""
    return rise(case.rank(case.graph), case.rank(case.with_edge(says(0, case.strength))), case.target)


def raising_oneself(case):
    """Guarantees 3 and 13: the change either way, from publishing nothing, or from praising everyone."""
    silent, loud, person = case.graph.copy(), case.graph.copy(), case.target
    if person == "A":
        return 0.0
    silent.remove_edges_from(list(silent.out_edges(person)))
    loud.add_edges_from((person, other, {"opinion": says(0.99)}) for other in case.graph)
    before = case.rank(silent)
    return max(
        max(rise(before, x, person), rise(x, before, person)) for x in map(case.rank, (case.graph, loud))
    )


def moving_by_a_faint_link(case):
    """Guarantee 14."""
    faint = says(case.strength / 100) if case.strength > 0.3 else says(0, 0.01)
    before, after = case.rank(case.graph), case.rank(case.with_edge(faint))
    return max(max(rise(before, after, person), rise(after, before, person)) for person in case.graph)


BREACHES = {
    4: exceeding_the_entry,
    11: passing_on_more,
    12: raising_by_criticism,
    13: raising_oneself,
    14: moving_by_a_faint_link,
}


def climbed(case, breach, rng, steps, referrals=0.0):
    """The worst case that is found by small changes, keeping each that is no better, and its breach."""
    worst = breach(case)
    for _ in range(steps):
        if (found := breach(other := case.mutated(rng, referrals))) >= worst - 1e-12:
            case, worst = other, found
    return case, worst


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--guarantees", type=int, nargs="+", choices=BREACHES, default=list(BREACHES))
    parser.add_argument("--method", choices=METHODS, default="subjective")
    parser.add_argument("--people", type=int, default=14)
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--steps", type=int, default=0, help="of hill-climbing from each seed")
    parser.add_argument("--referrals", type=float, default=0.0, help="the share of edges that have one")
    parser.add_argument("--crowd", action="store_true", help="push everyone past the shortlist")
    parser.add_argument("--near", action="store_true", help="climb from the networks found so far")
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    for number in options.guarantees:
        found, start = {}, process_time()
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            rng = random.Random(seed)
            case = Case.random(rng, options.people, ranker(options.method, options.crowd), options.referrals)
            if options.near:
                case = Case.parse(rng.choice(list(FOUND)), case.rank).mutated(rng, options.referrals)
            found[seed] = climbed(case, BREACHES[number], rng, options.steps, options.referrals)
        worst = max(breach for _, breach in found.values())
        failing = [seed for seed in found if found[seed][1] > TOLERANCE]
        print(
            f"{number}: at most {worst:.4f}; failing seeds: {failing} ({process_time() - start:.0f} s)",
            flush=True,
        )
        for seed in failing if options.people < 20 else ():
            print(f"  {found[seed][1]:.3f}: {found[seed][0]}")


if __name__ == "__main__":
    main()
