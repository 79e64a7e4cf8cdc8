from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from foafrec import Opinion
from foafrec.logic.hypotheses import Bearing, diagnosticity, fuse_by_bayes, invert, most_uncertain, possible
from tests.logic.strategies import at, base_rates, is_sound, opinions, shares

even = opinions(base_rate=st.just(0.5))


def exactly(p, base_rate=0.5):
    return Opinion(p, 1 - p, 0, base_rate)


@given(shares, base_rates)
def test_the_most_uncertain_opinion_keeps_the_expectation(expectation, base_rate):
    opinion = most_uncertain(expectation, base_rate)
    assert opinion.expectation == approx(expectation)
    assert opinion.belief * opinion.disbelief == 0


@given(even, even, base_rates)
def test_inversion_is_bayes_rule(if_true, if_false, a):
    seen = a * if_true.expectation + (1 - a) * if_false.expectation
    inverted = invert(if_true, if_false, a)
    assert is_sound(inverted)
    assert inverted.expectation == approx(a * if_true.expectation / seen if seen else a, abs=1e-9)


@given(even, even, even, base_rates)
def test_a_sign_moves_a_hypothesis_only_as_far_as_it_is_known(value, if_true, if_false, a):
    bearing = Bearing.derivative(if_true, if_false, a)
    b, d, u, _ = value
    inferred = bearing.infer(value)
    assert is_sound(inferred)
    expected = b * bearing.if_true.expectation + d * bearing.if_false.expectation + u * a
    assert inferred.expectation == approx(expected, abs=1e-9)


@given(even, even, even, base_rates)
def test_so_does_a_cause_even_if_its_judgements_contradict_the_base_rate(value, if_true, if_false, a):
    if_true, if_false = at(if_true, a), at(if_false, a)
    b, d, u, _ = value
    inferred = Bearing.causal(if_true, if_false).infer(value)
    assert is_sound(inferred)
    assert inferred.expectation == approx(
        b * if_true.expectation + d * if_false.expectation + u * a, abs=1e-9
    )


def test_between_two_hypotheses_diagnosticity_is_relevance():
    rain = Bearing.derivative(exactly(0.9), exactly(0.2), 0.3)
    dry = Bearing.derivative(exactly(0.2), exactly(0.9), 0.7)
    assert diagnosticity([rain, dry]) == approx(rain.relevance) == approx(27 / 41 - 3 / 59)
    assert (rain.chance, dry.chance) == approx((0.9, 0.2))


def test_a_sign_that_is_as_likely_either_way_has_no_diagnosticity():
    assert diagnosticity([Bearing.derivative(exactly(0.9), exactly(0.9), a) for a in (0.3, 0.7)]) == approx(0)


def test_many_long_odds_do_not_underflow():
    for_one, for_other = [exactly(1 - 1e-9), exactly(1e-9)], [exactly(1e-9), exactly(1 - 1e-9)]
    fused = fuse_by_bayes([0.5, 0.5], [for_one, for_other] * 100)
    assert [x.expectation for x in fused] == approx([0.5, 0.5])


def test_two_proofs_of_different_hypotheses_leave_none_possible():
    assert possible([[exactly(1), exactly(0)]])
    assert not possible([[exactly(1), exactly(0)], [exactly(0), exactly(1)]])


@given(even, even, base_rates)
def test_no_sign_short_of_a_proof_silences_the_others(if_true, if_false, a):
    inverted = invert(if_true, if_false, a)
    assert inverted.uncertainty >= most_uncertain(inverted.expectation, a).uncertainty / 2 - 1e-9
