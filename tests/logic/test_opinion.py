import copy
import pickle
from math import inf, nan

import pytest
from hypothesis import given
from pytest import approx

from foafrec import Opinion
from foafrec.errors import InvalidValue
from foafrec.logic import VACUOUS
from tests.logic.strategies import base_rates, opinions


def test_expectation_gives_the_base_rate_its_share_of_the_uncertainty():
    assert Opinion(0.5, 0.1, 0.4, 0.25).expectation == approx(0.6)
    assert VACUOUS.expectation == 0.5


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ((1.2, 0, -0.2), "belief must be from 0 to 1, not 1.2"),
        ((0.5, nan, 0.5), "disbelief must be from 0 to 1"),
        ((0.5, 0, 0.5, 2), "base rate must be from 0 to 1"),
        ((0.5, 0.5, 0.5), "must sum to 1, not 1.5"),
    ],
)
def test_nonsense_is_refused_with_its_cause(values, cause):
    with pytest.raises(InvalidValue, match=cause):
        Opinion(*values)


def test_rounding_noise_is_forgiven():
    assert Opinion(0.8, 0.2, 1 - 0.8 - 0.2).uncertainty == 0


def test_six_good_observations_and_two_bad():
    assert Opinion.from_evidence(6, 2) == approx((0.6, 0.2, 0.2, 0.5))
    assert Opinion.from_evidence(0) == VACUOUS
    assert Opinion(1, 0, 0).evidence == (inf, 0)


@pytest.mark.parametrize("count", [-1, inf, nan])
def test_evidence_must_be_countable(count):
    with pytest.raises(InvalidValue, match="counts"):
        Opinion.from_evidence(count, 5)


@given(opinions(uncertainty=base_rates))
def test_evidence_and_opinions_are_one_to_one(x):
    assert Opinion.from_evidence(*x.evidence, x.base_rate) == approx(x)


@given(opinions())
def test_negation_complements_the_expectation_and_undoes_itself(x):
    assert (~x).expectation == approx(1 - x.expectation)
    assert ~~x == approx(x)


def test_order_is_by_expectation_then_certainty_then_base_rate():
    best_first = [
        Opinion(0.5, 0, 0.5),
        Opinion(0.7, 0.3, 0),
        Opinion(0.6, 0, 0.4, 0.25),
        Opinion(0.5, 0.1, 0.4),
        VACUOUS,
        Opinion(0.4, 0.5, 0.1),
    ]
    assert sorted(best_first) == best_first[::-1]


@given(opinions(), opinions())
def test_the_comparisons_agree(x, y):
    assert (x < y) == (y > x) == (not x >= y) == (not y <= x)


def test_an_opinion_survives_the_trip_to_another_process():
    x = Opinion(0.5, 0.1, 0.4, 0.25)
    assert pickle.loads(pickle.dumps(x)) == copy.deepcopy(x) == x


def test_an_opinion_is_negative_only_with_more_disbelief_than_belief():
    assert Opinion(0.2, 0.3, 0.5).is_negative
    assert not Opinion(0.3, 0.3, 0.4).is_negative
    assert not Opinion(0.3, 0.2, 0.5, base_rate=0).is_negative
