"""The guarantees on a real network, where every budget is used up."""

import csv

import networkx as nx
import pytest
from pytest import approx

from foafrec.evaluate.ranking import Evaluation
from tests.evaluate.ranking.networks import network, says, swarm

VIEWER = "905"


@pytest.fixture
def bitcoin_otc(data):
    graph = nx.DiGraph()
    with (data / "trust" / "bitcoin_otc.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            rating = int(row["rating"])
            strength = abs(rating) / (abs(rating) + 2)
            graph.add_edge(
                row["source"], row["target"], opinion=says(strength) if rating > 0 else says(0, strength)
            )
    return graph


def test_the_leaders_owe_nothing_to_what_they_publish(bitcoin_otc):
    for leader in Evaluation(bitcoin_otc, VIEWER).ranking(top=4):
        published = list(bitcoin_otc.out_edges(leader.person, data=True))
        bitcoin_otc.remove_edges_from(published)
        assert Evaluation(bitcoin_otc, VIEWER).result(leader.person).opinion[:3] == approx(leader.opinion[:3])
        bitcoin_otc.add_edges_from(published)


def test_a_swarm_leaves_the_top_as_it_was(bitcoin_otc):
    before = Evaluation(bitcoin_otc, VIEWER).ranking(top=20)
    bitcoin_otc.update(network([(before[0].person, "E", 1 / 3)], swarm(3000, "E", "pushed")))
    after = Evaluation(bitcoin_otc, VIEWER)
    assert [ranked.person for ranked in after.ranking(top=20)] == [ranked.person for ranked in before]
    assert after.result("pushed").opinion.belief <= before[0].opinion.belief / 3
