"""The five calculi on small networks. test_any_network.py holds each against the textbook."""

import pytest
from pytest import approx

from foafrec.logic.calculi import CALCULI
from foafrec.ranking import Evaluation
from foafrec.settings import METHODS
from tests.ranking.networks import network, sybils


def result(method, *parts):
    return Evaluation(network(*parts), "A", method=method).result("T")


def test_every_method_has_a_calculus():
    assert tuple(CALCULI) == METHODS


@pytest.mark.parametrize(
    ("method", "belief", "disbelief"),
    [
        ("subjective", 0.432 / 0.712, 0.112 / 0.712),
        ("dempster", 0.432 / 0.712, 0.112 / 0.712),
        ("certainty", 0.32 / 0.6, 0),
        ("levels", 0.8, 0.2),
        ("credal", 0.6, 0.28),
    ],
)
def test_one_for_and_one_against(method, belief, disbelief):
    ranked = result(method, "A B .9, B T .8, A C .8, C T d.5")
    assert ranked.opinion[:2] == approx((belief, disbelief))
    assert not ranked.total_conflict


@pytest.mark.parametrize(
    ("method", "belief"),
    [("subjective", 2 / 3), ("dempster", 0.75), ("certainty", 0.75), ("levels", 0.5), ("credal", 0.5)],
)
def test_two_who_agree(method, belief):
    assert result(method, "A B 1, B T .5, A C 1, C T .5").opinion.belief == approx(belief)


@pytest.mark.parametrize("method", ["dempster", "certainty"])
@pytest.mark.parametrize("trust", [1, 0.9])
def test_total_conflict_is_reported(method, trust):
    ranked = result(method, [("A", "E", trust)], "E B 1, E C 1, E D 1, B T 1, C T d1, D T d1")
    assert ranked.total_conflict
    assert ranked.opinion[:3] == (0, 0, 1)
    assert ranked.contradiction == approx(2 * trust - 1)


def test_factors_that_merely_cancel_are_no_total_conflict():
    ranked = result("certainty", "A B .5, A C .5, B T 1, C T d1")
    assert (ranked.opinion.uncertainty, ranked.total_conflict) == (1, False)


def test_dempsters_rule_survives_thousands_of_voices():
    against = [edge for i in range(1000) for edge in (("A", f"critic {i}", 1), (f"critic {i}", "T", 0, 0.9))]
    ranked = result("dempster", sybils(1001, "A", "T", 0.9), against)
    assert ranked.opinion[:2] == approx((10 / 11, 1 / 11))


def test_under_credal_a_go_between_whom_a_certain_critic_rules_out_passes_on_nothing():
    ranked = result("credal", "A G .5, A C 1, C G d1, G T .9, A B 1, B G .6, B T .5")
    assert ranked.opinion[:3] == approx((0.5, 0, 0.5))
