"""What a graph may hold, and what is refused."""

import gc

import networkx as nx
import pytest
from pytest import approx

from foafrec import FoafrecError, rank_experts
from foafrec.logic import consensus
from foafrec.ranking import Evaluation
from tests.ranking.networks import network, opinions, says, sybils


class TestReferrals:
    def test_a_referral_replaces_the_opinion_where_voice_is_passed_on(self):
        graph = network("A B .2, B T .5")
        graph["A"]["B"]["referral"] = says(0.8)
        graph["B"]["T"]["referral"] = says(1)
        assert {person: x.belief for person, x in opinions(graph).items()} == approx({"B": 0.2, "T": 0.4})
        assert Evaluation(graph, "A").explain("T").derivation.parts[0].opinion.belief == 0.8

    def test_a_referral_alone_says_nothing_of_the_person(self):
        graph = network("B T .5")
        graph.add_edge("A", "B", opinion=None, referral=says(0.8))
        assert opinions(graph) == {"T": approx((0.4, 0, 0.6, 0.5))}
        assert Evaluation(graph, "A").explain("B").set_aside == ()

    @pytest.mark.parametrize("bridge", [[], "C T .1"])
    def test_a_referral_of_disbelief_lowers_the_voice(self, bridge):
        graph = network("A C .9, C B .9, A B .9, B T 1", bridge)
        graph["A"]["B"]["referral"] = says(0, 0.9)
        found = opinions(graph)
        assert found["B"] == approx(consensus(says(0.9), says(0.81)))
        assert found["T"].belief < 0.4

    def test_a_referral_does_not_let_a_person_lift_their_own_recommender(self):
        graph = network("A B .2, B P .9, P B 1")
        graph.add_edge("A", "P", opinion=None, referral=says(0.9))
        assert opinions(graph)["P"].belief == approx(0.18)

    def test_a_vacuous_referral_passes_nothing(self):
        graph = network("A B .9, B T .9")
        graph["A"]["B"]["referral"] = says()
        assert list(opinions(graph)) == ["B"]

    def test_among_many_people(self):
        graph = network("A E .1", sybils(1500, "E"))
        graph.add_edge("fake 1499", "T", opinion=says(0.5))
        graph["A"]["E"]["referral"] = says(0.8)
        graph["E"]["fake 1499"].update(opinion=None, referral=says(0.5))
        found = opinions(graph)
        assert (found["fake 900"].belief, found["T"].belief) == approx((0.8, 0.2))
        assert "fake 1499" not in found


def test_unranked_nodes_take_part_but_leave_the_shortlist_to_people():
    graph = network("A B .5, A C .5, B film .9, C film .9, film E .9", sybils(500, "B"))
    nx.set_node_attributes(graph, {node: False for node in graph if node.startswith("f")}, "ranked")
    evaluation = Evaluation(graph, "A")
    assert [(r.person, r.estimated) for r in evaluation.ranking()] == [
        ("E", False),
        ("B", False),
        ("C", False),
    ]
    assert evaluation.result("film").opinion == approx(consensus(says(0.45), says(0.45)))


def test_the_viewer_and_strangers_have_no_result():
    evaluation = Evaluation(network("A B .5, B A .5, X Y .5"), "A")
    assert [evaluation.result(node) for node in ("A", "X", "Y", "absent")] == [None] * 4


def test_a_viewer_with_no_opinions_has_an_empty_ranking():
    assert rank_experts(network(), "A") == rank_experts(network("B A .5, B C .5"), "A") == []


def test_a_view_of_a_graph_will_do():
    graph = network("A B .5, B C .5, A D .5")
    assert list(opinions(graph.subgraph("ABC"))) == ["B", "C"]
    assert list(opinions(graph.reverse(copy=False), "C")) == ["B", "A"]


def test_nodes_with_the_same_hash_are_told_apart():
    assert hash(-1) == hash(-2)
    found = opinions(network([("A", -1, 0.5), (-1, -2, 0.5)]))
    assert {person: x.belief for person, x in found.items()} == {-1: 0.5, -2: 0.25}


def test_nothing_is_left_changed():
    graph = network("A B .5, B C .5")
    rank_experts(graph, "A")
    assert nx.utils.graphs_equal(graph, network("A B .5, B C .5"))
    assert gc.isenabled()


@pytest.mark.parametrize(
    ("edge", "message"),
    [
        ({}, "from 'X' to 'Y' has no opinion"),
        ({"opinion": None, "referral": None}, "has no opinion"),
        ({"opinion": 0.5}, "has a float as its opinion"),
        ({"opinion": (0.5, 0, 0.5, 0.5)}, "has a tuple as its opinion"),
        ({"opinion": says(0.5), "referral": "high"}, "has a str as its referral"),
    ],
)
def test_a_faulty_edge_is_named(edge, message):
    graph = network("A B .5")
    graph.add_edge("X", "Y", **edge)
    with pytest.raises(FoafrecError, match=message):
        rank_experts(graph, "A")


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (nx.Graph(network("A B .5")), {}, "undirected"),
        (nx.MultiDiGraph(network("A B .5")), {}, "multigraph"),
        ({"A": "B"}, {}, "is a dict"),
        (nx.DiGraph(), {}, "viewer 'A' is not in the graph"),
        (network(), {"method": "bayes"}, "Choose from: subjective, dempster"),
        (network(), {"base_rate": float("nan")}, "from 0 to 1"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(graph, options, message):
    with pytest.raises(FoafrecError, match=message):
        rank_experts(graph, "A", **options)
