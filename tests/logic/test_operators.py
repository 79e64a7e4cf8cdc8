import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from foafrec import Opinion
from foafrec.errors import InvalidValue
from foafrec.logic import VACUOUS, conjunction, consensus, deduce, discount, disjunction
from foafrec.logic.operators import belief_despite
from tests.logic.strategies import at, base_rates, is_sound, opinions, shares

unsure = opinions(uncertainty=base_rates)


def test_half_belief_in_the_author_halves_what_they_say():
    assert discount(Opinion(0.5, 0.3, 0.2), Opinion(0.8, 0.1, 0.1, 0.3)) == approx((0.4, 0.05, 0.55, 0.3))


@given(shares, st.floats(0, 0.999))
def test_belief_despite_disbelief_is_their_consensus(b, d):
    assert belief_despite(b, d) == approx(consensus(Opinion(b, 0, 1 - b), Opinion(0, d, 1 - d)).belief)


@given(opinions(), opinions())
def test_nobody_passes_on_more_than_the_belief_placed_in_them(trust, said):
    worth = discount(trust, said)
    assert is_sound(worth)
    assert worth.belief + worth.disbelief <= trust.belief + 1e-12


@given(opinions(), opinions(), opinions())
def test_a_chain_can_be_discounted_from_either_end(x, y, z):
    assert discount(discount(x, y), z) == approx(discount(x, discount(y, z)))


def test_consensus_adds_observations():
    assert consensus(Opinion.from_evidence(3, 1), Opinion.from_evidence(2, 2)).evidence == approx((5, 3))


def test_those_with_no_uncertainty_share_the_last_word():
    assert consensus(Opinion(1, 0, 0), Opinion(0.5, 0.5, 0), Opinion(0, 0.9, 0.1)) == (0.75, 0.25, 0, 0.5)


def test_consensus_of_nobody_is_ignorance():
    assert consensus() == VACUOUS


def test_consensus_of_a_crowd_neither_overflows_nor_underflows():
    assert consensus(*[Opinion(0.75, 0.25, 1e-306)] * 5000) == approx((0.75, 0.25, 0, 0.5))


@given(st.lists(opinions(), min_size=1, max_size=6))
def test_consensus_ignores_order_and_ignorance(some):
    fused = consensus(*some)
    assert is_sound(fused)
    assert consensus(*reversed(some)) == approx(fused)
    assert consensus(*some, VACUOUS)[:3] == approx(fused[:3])
    assert fused.uncertainty <= min(x.uncertainty for x in some) + 1e-12


@given(unsure, unsure, unsure)
def test_consensus_may_be_taken_in_stages(x, y, z):
    assert consensus(consensus(x, y), z) == approx(consensus(x, y, z))


def test_and_and_or_of_two_half_beliefs():
    half = Opinion(0.5, 0, 0.5)
    assert conjunction(half, half) == approx((0.25, 0, 0.75, 5 / 12))
    assert disjunction(half, half) == approx((0.75, 0, 0.25, 0.75))


@given(opinions(), opinions())
def test_and_and_or_agree_with_probability(x, y):
    both, either = conjunction(x, y), disjunction(x, y)
    assert is_sound(both) and is_sound(either)
    assert both.expectation == approx(x.expectation * y.expectation, abs=1e-9)
    assert either.expectation == approx(x.expectation + y.expectation - both.expectation, abs=1e-9)


def test_deduction_from_a_certainty_is_the_conditional():
    wet, dry = Opinion(0.8, 0.1, 0.1), Opinion(0.1, 0.6, 0.3)
    assert deduce(Opinion(1, 0, 0), wet, dry) == approx(wet)
    assert deduce(Opinion(0, 1, 0), wet, dry) == approx(dry)


@given(opinions(base_rate=st.just(0.5)))
def test_deduction_through_an_equivalence_changes_nothing(x):
    assert deduce(x, Opinion(1, 0, 0), Opinion(0, 1, 0)) == approx(x)


@given(opinions(), opinions(), opinions(), shares)
def test_deduction_obeys_total_probability(x, if_true, if_false, a):
    if_true, if_false = at(if_true, a), at(if_false, a)
    y = deduce(x, if_true, if_false)
    assert is_sound(y)
    expected = x.expectation * if_true.expectation + (1 - x.expectation) * if_false.expectation
    assert y.expectation == approx(expected, abs=1e-9)
    assert deduce(~x, if_false, if_true) == approx(y, abs=1e-9)


def test_conditionals_must_share_a_base_rate():
    with pytest.raises(InvalidValue, match="same base rate"):
        deduce(VACUOUS, Opinion(1, 0, 0, 0.2), Opinion(0, 1, 0, 0.3))
