"""The guarantees on a large network, where every budget is used up."""

import random

import networkx as nx
import pytest
from pytest import approx

from foafrec.ranking import Evaluation
from tests.ranking.breaches import TOLERANCE
from tests.ranking.networks import network, says, sybils

VIEWER = "905"


@pytest.fixture
def market():
    """Shaped like a trading site's ratings: a few traders have most of them, and a tenth are complaints."""
    rng, graph = random.Random(1), nx.DiGraph()
    for pair in nx.powerlaw_cluster_graph(3000, 4, 0.3, seed=1).edges:
        for rater, rated in (pair, pair[::-1]):
            rating = rng.choice([1, 1, 1, 1, 2, 2, 3, 5, 10])
            strength = rating / (rating + 2)
            graph.add_edge(
                str(rater), str(rated), opinion=says(strength) if rng.random() < 0.9 else says(0, strength)
            )
    return graph


def test_the_leaders_owe_nothing_to_what_they_publish(market):
    for leader in Evaluation(market, VIEWER).ranking(top=2):
        published = list(market.out_edges(leader.person, data=True))
        market.remove_edges_from(published)
        silent = Evaluation(market, VIEWER).result(leader.person)
        assert silent.opinion[:3] == approx(leader.opinion[:3], abs=TOLERANCE if leader.estimated else 1e-12)
        market.add_edges_from(published)


def test_a_sybil_group_stays_out_of_the_top_and_moves_nobody_in_it(market):
    before = Evaluation(market, VIEWER).ranking(top=20)
    market.update(network([(before[0].person, "E", 1 / 3)]))
    with_entry = Evaluation(market, VIEWER)
    market.update(network(sybils(3000, "E", "pushed")))
    after = Evaluation(market, VIEWER)
    assert not [x for x in after.ranking(top=20) if not x.person.isdigit()]
    for leader in before:
        assert after.result(leader.person).opinion == approx(
            with_entry.result(leader.person).opinion, abs=1e-9
        )
    # Like any newcomer, E takes one place on the shortlist, and its last holder gets an estimate.
    moved = [x for x in before if after.result(x.person).opinion != approx(x.opinion, abs=TOLERANCE)]
    assert len(moved) <= 1 and all(after.result(x.person).estimated for x in moved)
    assert after.result("pushed").opinion.belief <= after.result("E").opinion.belief + 1e-9
    assert after.result("E").opinion.belief <= before[0].opinion.belief / 3 + TOLERANCE
