"""The guarantees of docs/evaluation.md, each on small named networks."""

import sys
from itertools import permutations

import networkx as nx
import pytest
from pytest import approx

from foafrec import Opinion, rank_experts
from foafrec.logic import consensus, discount
from foafrec.ranking import Evaluation
from tests.ranking.networks import network, opinions, says, sybils

DIAMOND = "A B .5, A C .5, B D .9, C D .9, D E .9"
TEN_FRIENDS = [edge for i in range(10) for edge in (("A", f"h{i}", 0.5), (f"h{i}", "G", 0.5))] + [
    ("G", "T", 0.9)
]
FEUD = "A B .9, B C .9, A C .8, C B d.99"


def belief(person, *parts):
    return opinions(network(*parts))[person].belief


class TestTextbook:
    def test_the_diamond_is_the_consensus_of_two_chains(self):
        ab, ac, bd, cd = says(0.8, 0.1), says(0.6, 0.3), says(0.7, 0.2), says(0.1, 0.6)
        graph = network([("A", "B", *ab[:2]), ("A", "C", *ac[:2]), ("B", "D", *bd[:2]), ("C", "D", *cd[:2])])
        assert opinions(graph)["D"] == approx(consensus(discount(ab, bd), discount(ac, cd)))

    def test_the_viewers_own_opinion_is_one_of_the_branches(self):
        expected = consensus(says(0, 0.5), says(0.81))
        assert opinions(network("A T d.5, A B .9, B T .9"))["T"] == approx(expected)

    def test_the_widest_network_of_64_opinions(self):
        fan = [edge for i in range(30) for edge in (("A", f"h{i}", 0.2), (f"h{i}", "G", 0.2))]
        g = consensus(says(0.3), *[says(0.04)] * 30)
        expected = consensus(discount(g, says(0.9)), says(0.1))
        assert opinions(network(fan, "A G .3, G T .9, A T .1"))["T"] == approx(expected, abs=1e-12)


class TestCountedOnce:
    def test_a_shared_link_is_applied_once(self):
        assert belief("T", "A E .3, E B 1, E C 1, B T 1, C T 1") == approx(0.3)

    def test_a_bridge_does_not_let_one_voice_count_on_both_banks(self):
        assert belief("T", "A B .5, A C .5, B T 1, C T 1, B C 1, C B 1") == approx(2 / 3)


class TestNoEcho:
    def test_opinions_of_oneself_and_of_the_viewer_change_nothing(self):
        assert opinions(network(DIAMOND, "A A 1, D D 1, B B d1, E A d1, B A 1")) == opinions(network(DIAMOND))

    def test_praise_from_ones_own_protege_is_worth_nothing(self):
        assert belief("B", "A B .3, B C 1, C B 1") == approx(0.3)

    def test_a_clique_does_not_lift_itself(self):
        clique = [(s, t, 0.99) for s, t in permutations("BCDEF", 2)]
        assert max(x.belief for x in opinions(network("A B .3", clique)).values()) == approx(0.3)

    def test_nobody_hushes_a_critic_by_distrusting_them(self):
        quiet = "A P .9, A B .9, B C .9, C P d.9"
        assert opinions(network(quiet, "P C d1, P B d1"))["P"] == approx(opinions(network(quiet))["P"])


class TestFakesGainNothing:
    @pytest.mark.parametrize("faint", ["B C .001", "C B .001", "B E .001", "B E d.001", "A E .001"])
    def test_a_faint_cross_link_leaves_the_diamond_whole(self, faint):
        assert belief("E", DIAMOND) == approx(0.559, abs=5e-4)
        assert belief("E", DIAMOND, faint) == approx(belief("E", DIAMOND), abs=1e-3)

    def test_a_faint_tangle_leaves_ten_friends_heard(self):
        faint = [
            (s, t, 0.01)
            for s, t in permutations(["E", "x", "y", "z", "h1", "h2", "G", "T"], 2)
            if s in "Exyz"
        ]
        assert belief("T", TEN_FRIENDS) == approx(0.692, abs=5e-4)
        assert belief("T", TEN_FRIENDS, "A E .01", faint) == approx(0.692, abs=5e-4)

    @pytest.mark.parametrize("size", [1, 3000])
    @pytest.mark.parametrize("bypass", [[], [("A", "T", 1e-5)]])
    def test_a_sybil_group_is_one_voice(self, size, bypass):
        assert belief("T", TEN_FRIENDS, "A E .4", sybils(size, "E", "G"), bypass) == approx(0.720, abs=5e-4)

    def test_a_sybil_group_of_critics_is_one_voice(self):
        assert opinions(network("A E .3", sybils(3000, "E", "T", 0, 1)))["T"].disbelief == approx(0.3)

    def test_a_sybil_group_does_not_crowd_honest_people_off_the_shortlist(self):
        crowded = Evaluation(network(DIAMOND, "A X .99", sybils(3000, "X")), "A").result("E")
        assert not crowded.estimated
        assert crowded.opinion.belief == approx(belief("E", DIAMOND))

    def test_with_several_ways_in_3000_fakes_reach_no_higher_than_30(self):
        def highest(size):
            ways = [edge for i in range(20) for edge in (("A", f"h{i}", 0.3), (f"h{i}", f"fake {i}", 0.3))]
            praise = [
                (f"fake {i}", f"fake {j}", 1) for i in range(size) for j in (0, (i + 1) % size, i * 7 % size)
            ]
            return max(x.belief for p, x in opinions(network(ways, praise)).items() if p.startswith("fake"))

        assert highest(3000) <= highest(30) + 1e-9
        assert highest(30) <= consensus(*[says(0.09)] * 20).belief + 1e-9


class TestPraiseDoesNotCapture:
    @pytest.mark.parametrize("friends", [1, 3, 10])
    def test_praising_the_viewers_friends_does_not_lower_whom_they_recommend(self, friends):
        honest = [edge for i in range(friends) for edge in (("A", f"h{i}", 0.5), (f"h{i}", "T", 0.5))]
        praise = [("E", f"h{i}", 1) for i in range(friends)]
        assert belief("T", honest, "A E .55, E T .1", praise) >= belief("T", honest, "A E .55, E T .1") - 1e-9

    def test_a_negligible_voice_does_not_undo_that(self):
        captured = "A B .535, A C .2, B C .49, B D .56, C D .5, D T .9"
        assert belief("T", captured, "A M 1e-12, M T d1") == approx(belief("T", captured), abs=1e-9)

    @pytest.mark.parametrize("said", [(0.9, 0), (0, 0.9)])
    @pytest.mark.parametrize("through", ["directly", "fakes", "their recommenders"])
    def test_nor_does_praising_the_friends_of_friends(self, said, through):
        steps = [
            (("A", f"f{i}", 0.6), (f"f{i}", f"g{i}", 0.9), (f"g{i}", f"h{i}", 0.9), (f"h{i}", "T", *said))
            for i in range(10)
        ]
        honest = [edge for chain in steps for edge in chain]
        praise = {
            "directly": [("E", f"h{i}", 1) for i in range(10)],
            "fakes": [edge for i in range(10) for edge in (("E", f"s{i}", 1), (f"s{i}", f"h{i}", 1))],
            "their recommenders": [("E", f"g{i}", 1) for i in range(10)],
        }[through]
        before, after = (opinions(network(honest, "A E .55", x))["T"] for x in ([], praise))
        assert after.uncertainty <= before.uncertainty

    def test_nor_does_it_make_their_criticism_count_as_one(self):
        critics = [edge for i in range(5) for edge in (("A", f"h{i}", 0.5), (f"h{i}", "T", 0, 0.9))]
        praise = [("E", f"h{i}", 1) for i in range(5)]
        assert opinions(network(critics, "A E .9", praise))["T"] <= opinions(network(critics))["T"]


class TestDistrustLowersAVoice:
    def test_where_the_network_is_not_series_parallel(self):
        assert belief("Y", "A B .9, B M .9, A M d.9, M Y .9, B Y .1") < 0.4

    def test_nobody_passes_on_more_than_they_have(self):
        found = opinions(network("A C .9, A D .9, C M .9, D B .9, B C d.9, B M d.9, D C d.9, M Y 1"))
        assert found["Y"].belief <= found["M"].belief

    def test_a_go_between_cannot_escape_by_praising_their_critic(self):
        start = "A M .9, M C 1, A C .8, M Y .9, A Y .1, C Y .1"
        assert belief("Y", start, "C M d.99") < belief("Y", start) - 0.1

    def test_nor_by_having_a_sybil_group_praise_their_critic(self):
        start = "A M .9, A C .8, C M d.99, M Y .9, A Y .1"
        assert belief("Y", start, sybils(100, "M", "C")) == approx(belief("Y", start, "M C 1"))

    def test_the_dislike_of_a_distrusted_person_is_no_credit(self):
        assert "Y" not in opinions(network("A M d.9, M Y d1"))


class TestEveryCriticIsHeard:
    @pytest.mark.parametrize("more", [[], "A X .1, X B .1, X C .1"])
    def test_recommending_a_critic_does_not_silence_them(self, more):
        assert opinions(network(FEUD, more))["B"].disbelief == approx(0.276, abs=5e-4)

    def test_however_long_the_way_round(self):
        way = [(f"w{i}", f"w{i + 1}", 1) for i in range(500)]
        praise = [("B", f"w{i}", 1) for i in range(501)]
        found = opinions(network("A B .9, A w0 .8, w500 B d.99", way, praise))
        assert found["B"].disbelief == approx(0.276, abs=5e-4)

    def test_someone_whom_only_distrust_reaches_has_a_result(self):
        assert opinions(network("A B .5, B T d.8"))["T"] == approx((0, 0.4, 0.6, 0.5))


class TestTheBaseRateIsTheViewers:
    def test_a_publishers_base_rate_ranks_nobody(self):
        graph = network("A B .1")
        graph.add_edge("B", "X", opinion=Opinion(0, 0, 1, base_rate=1))
        assert [(r.person, r.opinion.expectation) for r in rank_experts(graph, "A")] == [
            ("B", 0.55),
            ("X", 0.5),
        ]

    def test_the_viewers_does(self):
        graph = network([("A", "known", 0.5, 0.4), ("A", "unknown", 0.2)])
        assert list(opinions(graph, base_rate=0.1)) == ["known", "unknown"]
        assert list(opinions(graph, base_rate=0.9)) == ["unknown", "known"]


class TestDogmaticOpinions:
    @pytest.mark.parametrize("names", ["BCD", "CBD", "DCB"])
    def test_they_are_averaged_in_any_order(self, names):
        graph = network("A B 1, A C 1, A D 1", "{} T 1, {} T d1, {} T d1".format(*names))
        assert opinions(graph)["T"] == approx((1 / 3, 2 / 3, 0, 0.5))

    def test_a_dogmatic_sybil_group_has_one_vote(self):
        graph = network("A B 1, A E 1, B T d1", sybils(100, "E", "T"))
        assert opinions(graph)["T"] == approx((0.5, 0.5, 0, 0.5))

    def test_they_overrule_all_else(self):
        assert opinions(network("A T d1, A B 1, B T .999999"))["T"] == approx((0, 1, 0, 0.5))


def test_ties_go_to_lower_uncertainty_and_then_to_the_identifier():
    graph = network([("A", "b", 0.2), ("A", "a", 0.2), ("A", "c", 0.6, 0.4)])
    assert list(opinions(graph)) == ["c", "a", "b"]


class TestNoLimitOnLength:
    def test_a_chain_of_100000_whose_belief_underflows(self):
        strength = 0.9
        graph = nx.path_graph(100_001, nx.DiGraph)
        nx.set_edge_attributes(graph, says(strength), "opinion")
        ranking = rank_experts(graph, 0)
        assert len(ranking) == 100_000
        assert ranking[-1].person == 100_000
        assert ranking[-1].opinion.belief == approx(strength**100_000)
        assert ranking[99].opinion.belief == approx(strength**100)

    def test_a_chain_in_which_everyone_speaks_of_one_person(self):
        length = 3 * sys.getrecursionlimit()
        graph = network("A 0 .5", [(str(i), end, 1) for i in range(length) for end in (str(i + 1), "!")])
        explanation = Evaluation(graph, "A").explain("!")
        assert len(explanation.voices) == length
        assert explanation.derivation.opinion.belief == approx(0.5)
