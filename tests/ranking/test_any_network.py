"""The guarantees on seeded random networks, small ones and those that are past the shortlist."""

import os
import random
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from pytest import approx

from foafrec import rank_experts
from foafrec.ranking import Evaluation
from foafrec.ranking.dominators import immediate_dominators
from foafrec.settings import METHODS
from tests.ranking.breaches import TOLERANCE
from tests.ranking.networks import (
    network,
    opinions,
    random_opinion,
    says,
    strongest_chain,
    sybils,
    tangle,
    voiced,
)
from tests.ranking.oracle import series_parallel

TIMES = int(os.environ.get("FOAFREC_TEST_TIMES", "1"))


def trials(count):
    return [random.Random(seed) for seed in range(count * TIMES)]


def result(graph, person, **options):
    ranked = Evaluation(graph, "A", **options).result(person)
    return ranked.opinion[:3] if ranked else (0, 0, 1)


def uneven(rng):
    """Some opinions are faint, so that the order in which they are tried is tested."""
    return says(10 ** -rng.uniform(0, 6)) if rng.random() < 0.2 else random_opinion(rng)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("draw", [random_opinion, uneven])
def test_any_series_parallel_network_has_the_textbook_value(method, draw):
    for rng in trials(40):
        graph, expected = series_parallel(rng, rng.randint(1, 64), draw, method)
        assert result(graph, "T", method=method) == approx(expected, abs=1e-9)


def test_also_with_dogmatic_opinions_echoes_and_bystanders():
    for rng in trials(100):
        graph, expected = series_parallel(
            rng, rng.randint(1, 40), lambda rng: random_opinion(rng, dogmatic=0.3)
        )
        for person in list(graph):
            for source, target in (("T", person), (person, "A"), (person, "bystander"), ("stranger", person)):
                graph.add_edge(source, target, opinion=random_opinion(rng))
        assert result(graph, "T") == approx(expected, abs=1e-9)


def test_nothing_that_a_person_publishes_changes_their_own_result():
    for rng in trials(30):
        graph = tangle(rng, rng.choice([6, 12, 60]), each=5)
        for person in rng.sample(sorted(set(graph) - {"A"}), 4):
            silent = graph.copy()
            silent.remove_edges_from(list(graph.out_edges(person)))
            assert result(graph, person) == approx(result(silent, person), abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("count", "people", "fakes"), [(15, None, 8), (1, 300, 300)])
def test_any_group_behind_one_person_has_no_more_than_their_belief(method, count, people, fakes):
    for rng in trials(count):
        graph, group = tangle(rng, people, each=4), tangle(rng, fakes, dogmatic=0.7)
        entry = rng.choice(sorted(voiced(graph) - {"A"}))
        graph.update(nx.relabel_nodes(group, {node: f"fake {node}" for node in group}))
        graph.add_edge(entry, "fake A", opinion=says(1))
        found = opinions(graph, method=method)
        limit = found[entry].belief if entry in found else 0
        assert all(
            x.belief + x.disbelief <= limit + TOLERANCE for p, x in found.items() if p.startswith("fake")
        )


def test_any_sybil_group_does_what_one_fake_does():
    for rng in trials(25):
        graph = tangle(rng)
        fooled, target = rng.sample(sorted(set(graph) - {"A"}), 2)
        masses = rng.choice([(1, 0), (0, 1)])
        one, many = (
            nx.compose(graph, network([(fooled, "E", 0.7)], sybils(size, "E", target, *masses)))
            for size in (1, 100)
        )
        for person in sorted(set(graph) - {"A"})[:4]:
            assert result(many, person) == approx(result(one, person), abs=1e-9)


def with_negligible_voices(graph, rng):
    graph, people = graph.copy(), sorted(graph)
    graph.add_edge("A", "stranger", opinion=says(1e-8))
    for target in rng.sample(people, 2):
        graph.add_edge("stranger", target, opinion=random_opinion(rng))
        if not graph.has_edge(author := rng.choice(people), target):
            graph.add_edge(author, target, opinion=rng.choice([says(1e-8), says(0, 1e-8)]))
    return graph


def test_negligible_voices_leave_any_series_parallel_network_its_value():
    for rng in trials(100):
        graph, expected = series_parallel(rng, rng.randint(2, 50), lambda rng: says(rng.uniform(0.5, 0.99)))
        assert result(with_negligible_voices(graph, rng), "T") == approx(expected, abs=1e-5)


def test_negligible_voices_have_a_negligible_effect_in_any_tangle():
    for rng in [*trials(60), random.Random(297)]:
        graph = tangle(rng, 12)
        after = opinions(with_negligible_voices(graph, rng))
        for person, before in opinions(graph).items():
            assert after[person][:3] == approx(before[:3], abs=0.01)


def test_the_viewers_disbelief_in_any_go_between_weakens_what_they_pass_on():
    for rng in trials(60):
        graph = tangle(rng)
        nx.set_edge_attributes(graph, {edge: says(rng.uniform(0.3, 0.9)) for edge in graph.edges}, "opinion")
        reached = sorted(voiced(graph) - {"A"})
        graph.update(
            network([(rng.choice(reached), "M", 0.9), ("M", "Y", 0.9), (rng.choice(reached), "Y", 0.1)])
        )
        assert result(nx.compose(graph, network("A M d.9")), "Y")[0] < result(graph, "Y")[0] - 1e-6


def check_who_is_heard(graph):
    """Every opinion is heard, unless it is faint, or criticism that would displace weightier criticism."""
    evaluation = Evaluation(graph, "A")
    for person in sorted(set(graph) - {"A"}):
        authors = voiced(graph, avoiding=person).intersection(graph.predecessors(person))
        explanation = evaluation.explain(person)
        heard = {voice.recommender for voice in explanation.voices}
        assert heard <= authors
        for author in authors - heard:
            belief, disbelief, uncertainty, _ = graph[author][person]["opinion"]
            if strongest_chain(graph, author, avoiding=person) * (1 - uncertainty) > 2 * TOLERANCE:
                assert (belief, bool(disbelief)) == (0, True)
                assert explanation.result.opinion.disbelief > TOLERANCE


def test_every_opinion_from_anyone_with_a_chain_of_their_own_is_heard():
    for rng in trials(20):
        check_who_is_heard(tangle(rng))


@pytest.mark.parametrize("method", METHODS)
def test_dogmatic_and_vanishing_opinions_give_proper_results(method):
    for rng in trials(8):
        graph = tangle(rng, rng.choice([10, 10, 10, 400]), dogmatic=0.6)
        for edge in rng.sample(sorted(graph.edges), 4):
            graph.edges[edge]["opinion"] = rng.choice([says(5e-324), says(0, 1e-300), says(1e-200), says()])
        with np.errstate(divide="raise", invalid="raise", over="raise"):
            assert all(sum(x[:3]) == approx(1) for x in opinions(graph, method=method).values())


@pytest.mark.parametrize("method", METHODS)
def test_so_do_certainties_whose_sums_are_rounded(method):
    said = [(1,), (1,), (0, 1), (0.6,), (0.1,), (0.9,), (0.3, 0.7), (0.7, 0.3), (0, 0.6), (0.1, 0.9)]
    for rng in trials(60):
        graph = tangle(rng, rng.randint(4, 9), each=4)
        for _, _, edge in graph.edges(data=True):
            edge["opinion"] = says(*rng.choice(said))
        assert all(sum(x[:3]) == approx(1) for x in opinions(graph, method=method).values())


@pytest.mark.parametrize(("count", "people"), [(20, None), (1, 600)])
def test_the_order_of_edges_and_of_questions_changes_no_bit(count, people):
    for rng in trials(count):
        graph = tangle(rng, people, each=4, dogmatic=0.2)
        ranking, shuffled = rank_experts(graph, "A"), nx.DiGraph()
        shuffled.add_edges_from(rng.sample(list(graph.edges(data=True)), graph.number_of_edges()))
        evaluation = Evaluation(shuffled, "A")
        assert [evaluation.result(ranked.person) for ranked in reversed(ranking)] == ranking[::-1]
        assert evaluation.ranking(top=3) == ranking[:3]
        assert evaluation.ranking() == ranking


def test_nor_does_the_hash_seed_with_nodes_of_mixed_types():
    script = """if True:
        import random, networkx as nx
        from foafrec import rank_experts
        from tests.ranking.networks import tangle
        graph = tangle(random.Random(1), 40, dogmatic=0.5)
        kinds = [str, lambda p: int(p[1:]), lambda p: (p, 1), lambda p: frozenset({p, "x", "y"}), str.encode]
        names = {p: kinds[i % 5](p) for i, p in enumerate(graph)}
        mixed = nx.DiGraph([(names[s], names[t], graph[s][t]) for s, t in set(graph.edges)])
        old = {new: p for p, new in names.items()}
        print([(old[r.person], r.opinion) for r in rank_experts(mixed, "A")])
    """
    root = Path(__file__).parents[2]
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, cwd=root
        )
        for seed in "12"
    )
    assert first == second
    assert first.count(b"Opinion") > 10


def test_dominators_are_the_dominators_that_networkx_finds():
    for rng in trials(150):
        size = rng.randint(2, 40)
        introducer = [0, *(rng.randrange(max(0, i - 3), i) for i in range(1, size))]
        edges = [(introducer[i], i) for i in range(1, size)]
        edges += [(rng.randrange(size), rng.randrange(1, size)) for _ in range(rng.randint(0, size))]
        expected = {0: 0} | nx.immediate_dominators(nx.DiGraph(edges), 0)
        assert dict(enumerate(immediate_dominators(np.array(introducer), 0, *np.array(edges).T))) == expected
