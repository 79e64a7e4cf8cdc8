"""Guarantees 11 to 14, which are about criticism: on named networks and on random ones, at every rank."""

import random

import pytest
from pytest import approx

from foafrec.ranking import Evaluation
from foafrec.settings import METHODS
from tests.ranking.breaches import BREACHES, TOLERANCE, Case, climbed, ranker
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


@pytest.mark.xfail(strict=True, reason="a go-between's supporters count in full, though they are distrusted")
def test_a_doubly_disputed_person_passes_on_no_more_criticism_than_they_have_belief():
    disputed = "A E .8, A C .9, C E d.9, A Y .95, Y E .99, A Z .9, Z Y d.99"
    found = opinions(network(disputed, "A T .1, E T d1", CROWD))
    assert found["T"].disbelief <= found["E"].belief + TOLERANCE


def case_from(text):
    """A case as the search prints it."""
    edges, change = text.split("; ")
    rows = [(s, t, *map(float, masses.split("/"))) for s, t, masses in map(str.split, edges.split(", "))]
    author, _, target, strength = change.replace(",", "").split()
    return Case(network(rows), author, target, float(strength), ranker())


ONCE_BROKEN = [
    "A a .62, A b .54, A c .82, a b .83, b P 0/.93, c d .9, d e .9, e P .85; a on P, .49",
    "A a .69, A b .66, A c .8, A P .82, a b .9, b P 0/.9, c a .9, c d .59/.31; d on P, .08",
    "A a .5, A b .5, A c .5, a d .5, d P 0/.9, e d .97, c e .36/.54, b e .59; b on P, .11",
    "A a .77, A P .5, A b .67, A c .72, A d .26, a P 0/.73, a c .37/.53, b d .91, b e 0/.91, b a .18/.32, "
    "b c 0/.47, c e .97, e d .9, d P 0/.83, d b .9; e on P, .07",
    "A a .95, A b .58, A c .91, a d .9, a e .9, b P .9, f g .94, c f .9, c d .9, g h .9, h b .89, d i .4, "
    "i P .48/.34; e on P, .06",
    "A a .32, A b .24, A c .36, A d .8, b P 0/.9, c e .5, d f .14/.54, d g .49/.01, g f .9, e b .96, "
    "h b 0/.65, a f 0/.9, a e .89, f h .34/.64, f P 0/.94; a on P, .8",
    "A a .51, A b .62, A c .57, a d .99, a b .19/.23, b e .83, d f .9, c g .9, f P .43, e h .9, e i .89, "
    "e j .9, h P 0/.47, i P .12/.65, k i .9, k f .67, g k .9; j on P, .12",
]


@pytest.mark.parametrize("text", ONCE_BROKEN)
def test_the_networks_that_the_search_has_found(text):
    assert max(breach(case_from(text)) for breach in BREACHES.values()) <= TOLERANCE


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


def test_the_seeds_that_have_failed():
    assert BREACHES[12](Case.random(random.Random(214), 10, ranker())) <= TOLERANCE
    for seed in 81, 188:
        assert BREACHES[13](Case.random(random.Random(seed), 14, ranker())) <= 1e-9
