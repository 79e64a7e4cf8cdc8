"""Guarantees 11 to 14, which are about criticism: on named networks and on random ones, at every rank."""

import random

import pytest
from pytest import approx

from foafrec.logic import consensus
from foafrec.ranking import Evaluation
from foafrec.settings import METHODS
from tests.ranking.breaches import BREACHES, FOUND, TOLERANCE, Case, climbed, ranker
from tests.ranking.networks import CROWD, network, opinions, says, sybils
from tests.ranking.test_any_network import trials


@pytest.fixture(params=["exact", "estimated"])
def crowd(request):
    return CROWD if request.param == "estimated" else []


def critics(count, target, trust=0.9, disbelief=0.9):
    return [edge for i in range(count) for edge in (("A", f"c{i}", trust), (f"c{i}", target, 0, disbelief))]


def test_the_crowd_pushes_everyone_past_the_shortlist():
    assert Evaluation(network("A B .99", CROWD), "A").result("B").estimated


@pytest.mark.parametrize("method", METHODS)
class TestNamedNetworks:
    @pytest.mark.parametrize("more", ["Ann P d.05", "Ann P .001"])
    def test_a_distrusted_sponsor_passes_on_no_more_when_another_speaks(self, method, crowd, more):
        web = "A Ann .9, Ann G .95, G P .99", critics(10, "G"), crowd
        before, after = (opinions(network(*web, *x), method=method) for x in ([], [more]))
        assert after["P"].belief <= after["G"].belief + 0.001
        assert after["P"].expectation <= before["P"].expectation + 0.001
        if method == "subjective":
            assert after["P"].expectation == approx(0.56, abs=TOLERANCE)

    def test_praising_five_critics_does_not_silence_them(self, method, crowd):
        five = [edge for i in range(5) for edge in (("Ann", f"c{i}", 0.6), (f"c{i}", "P", 0, 0.95))]
        friends = [("A", f"friend {i}", 0.9) for i in range(32)]
        others = [(f"friend {i % 32}", f"other {i}", 0.9) for i in range(300)]
        web = "A Ann .9, A Bob .9, Bob P .7", five, friends, others, crowd
        praise = [("P", f"c{i}", 0.99) for i in range(5)]
        before, after = (opinions(network(*web, x), method=method)["P"] for x in ([], praise))
        assert after == approx(before, abs=1e-12)
        if method == "subjective":
            assert after.expectation == approx(0.35, abs=0.005)

    def test_nobody_shields_their_sponsor_by_praising_or_damning_the_critics(self, method, crowd):
        web = "A G .9, G P .99, A P .6, A Ann .9", [("Ann", f"k{i}", 0.5) for i in range(3)], crowd
        against = [(f"k{i}", "G", 0, 0.9) for i in range(3)]
        before = opinions(network(*web, against), method=method)["P"]
        for masses in (1, 0), (0, 1):
            loud = [("P", f"k{i}", *masses) for i in range(3)]
            assert opinions(network(*web, against, loud), method=method)["P"] == approx(before, abs=1e-12)

    @pytest.mark.parametrize("more", [[], "A Y .001", "A Y d.5"])
    def test_a_feud_gives_the_protege_no_more_than_the_sponsor(self, method, crowd, more):
        found = opinions(network("A M .9, A C .9, M C d.9, C M d.9, M Y 1", more, crowd), method=method)
        assert found["Y"].belief <= found["M"].belief + 0.001

    @pytest.mark.parametrize("disbelief", [0.07, 0.2, 0.6, 1])
    def test_a_critic_on_the_way_to_another_does_not_lessen_the_criticism(self, method, disbelief):
        ten = [edge for i in range(10) for edge in (("A", f"h{i}", 0.5), (f"h{i}", "D", 0.5))]
        before = opinions(network(ten, "D P d1"), method=method)["P"]
        for author in "h0", "h9":
            after = opinions(network(ten, "D P d1", [(author, "P", 0, disbelief)]), method=method)["P"]
            assert after.expectation <= before.expectation + TOLERANCE


class TestEveryCriticOfAGoBetweenCounts:
    WEB = "A B .9, B G .9, G P .9, B P .01"

    def belief(self, *parts):
        return opinions(network(self.WEB, *parts))["P"].belief

    def test_two_count_for_more_than_one(self, crowd):
        one, two, five = (self.belief(critics(count, "G"), crowd) for count in (1, 2, 5))
        assert self.belief(crowd) - 0.1 > one > two + 0.1 > five + 0.2

    def test_a_sybil_group_counts_as_one(self, crowd):
        one, many = (self.belief("A E .6", sybils(size, "E", "G", 0, 1), crowd) for size in (1, 500))
        assert many == approx(one, abs=1e-9)

    def test_so_does_a_referral_of_disbelief(self, crowd):
        graph = network(self.WEB, "A C .9, C G .9, C P .01", crowd)
        before = opinions(graph)["P"].belief
        graph["C"]["G"]["referral"] = says(0, 0.9)
        assert opinions(graph)["P"].belief < before - 0.2


@pytest.mark.parametrize("method", METHODS)
class TestSomeoneWhoseDefenderIsDistrusted:
    WEB = "A E .8, A C .9, C E d.9, A Y .95, Y E .99, A Z .9, Z Y d.99"

    def found(self, method, *parts):
        return opinions(network(self.WEB, *parts), method=method)

    @pytest.mark.parametrize(
        "way", ["E T d1", "E f 1, f g 1, g T d1", sybils(300, "E", "T", 0, 1), [("E", "T", 0.05, 0.95)]]
    )
    def test_passes_on_no_more_criticism_than_they_have_belief(self, method, crowd, way):
        found = self.found(method, "A T .1", way, crowd)
        assert found["T"].disbelief <= found["E"].belief + TOLERANCE

    def test_nor_by_criticising_many_strangers(self, method, crowd):
        strangers = [("E", f"stranger {i}", 0, 1) for i in range(200)]
        found = self.found(method, "A T .1, E T d1", strangers, crowd)
        assert found["T"].disbelief <= found["E"].belief + TOLERANCE

    def test_nor_more_praise_and_criticism_together(self, method, crowd):
        found = self.found(method, "E f 1, E g 1, f T .9, g T d.9", crowd)
        assert 1 - found["T"].uncertainty <= found["E"].belief + TOLERANCE

    @pytest.mark.parametrize("loud", ["T E d1", "T E 1", "T Y d1", "T Z d1", "T f 1"])
    def test_is_heard_the_same_whatever_their_target_publishes(self, method, crowd, loud):
        web = "A T .8, E f 1, f T d1", crowd
        assert self.found(method, *web, loud)["T"] == approx(self.found(method, *web)["T"], abs=1e-9)

    @pytest.mark.parametrize("said", ["E f 1, f T .9, E T d.05", [("E", "T", 0.1, 0.9)]])
    def test_does_not_praise_the_more_for_another_critic(self, method, crowd, said):
        web = "A T .1", said, crowd
        before, after = (self.found(method, *web, x)["T"] for x in ([], "C T d.05"))
        assert after.belief <= before.belief + TOLERANCE


KNOWN_LIMIT = pytest.mark.xfail(strict=True, raises=AssertionError, reason="see Limits in docs/evaluation.md")


@KNOWN_LIMIT
def test_a_second_way_in_does_not_lift_the_cap():
    found = opinions(network(TestSomeoneWhoseDefenderIsDistrusted.WEB, "E T 1, A T .05", CROWD))
    assert found["T"].belief <= consensus(says(found["E"].belief), says(0.05)).belief + TOLERANCE


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", FOUND, ids=range(1, len(FOUND) + 1))
def test_the_networks_that_the_search_has_found(request, text, method, crowd):
    if method in FOUND[text] and not crowd:
        request.applymarker(KNOWN_LIMIT)
    case = Case.parse(text, ranker(method, bool(crowd)))
    assert max(breach(case) for breach in BREACHES.values()) <= TOLERANCE


@pytest.mark.parametrize("guarantee", BREACHES)
class TestRandomWebs:
    @pytest.mark.parametrize("method", METHODS)
    def test_small_ones(self, guarantee, method, crowd):
        for rng in trials(6):
            case = Case.random(rng, 14, ranker(method, bool(crowd)), referrals=rng.choice([0, 0.3]))
            assert BREACHES[guarantee](case) <= TOLERANCE, case

    def test_large_ones(self, guarantee):
        for rng in trials(2):
            assert BREACHES[guarantee](Case.random(rng, rng.choice([300, 600]), ranker())) <= TOLERANCE

    def test_by_hill_climbing(self, guarantee):
        for rng in trials(1):
            case, worst = climbed(Case.random(rng, 7, ranker()), BREACHES[guarantee], rng, steps=40)
            assert worst <= TOLERANCE, case


def test_under_credal_a_critic_does_not_soften_their_own_distrust_of_a_go_between():
    web = "A a .62, A b .94, A c .82, c b d.78, b P .6, a P d.9"
    before, after = (opinions(network(web, x), method="credal")["P"] for x in ([], "c P d.39"))
    assert after.belief <= before.belief + TOLERANCE


def test_the_seeds_that_have_failed():
    assert BREACHES[12](Case.random(random.Random(214), 10, ranker())) <= TOLERANCE
    for seed in 81, 188:
        assert BREACHES[13](Case.random(random.Random(seed), 14, ranker())) <= 1e-9
