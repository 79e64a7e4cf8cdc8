import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from foafrec.errors import InvalidValue
from foafrec.logic.words import EXPERTISE, Scale
from tests.logic.strategies import is_sound, shares


def test_a_result_gets_the_nearest_word():
    assert [EXPERTISE.word(e) for e in (0, 0.52, 0.78, 1)] == [
        "distrusted",
        "unproven",
        "good",
        "outstanding",
    ]


def test_halfway_between_two_words_gets_the_lower():
    assert [EXPERTISE.word(e) for e in (0.2, 0.4, 0.85)] == ["distrusted", "doubtful", "good"]


def test_a_word_claims_no_more_evidence_than_it_needs():
    assert EXPERTISE.opinion("good") == (0.6, 0, 0.4, 0.5)
    assert EXPERTISE.opinion("doubtful") == (0, 0.4, 0.6, 0.5)


@given(st.sampled_from(list(EXPERTISE.peaks)), shares)
def test_a_word_comes_back_as_itself_at_any_base_rate(word, base_rate):
    opinion = EXPERTISE.opinion(word, base_rate)
    assert is_sound(opinion)
    assert opinion.expectation == approx(EXPERTISE.peaks[word])
    assert EXPERTISE.word(opinion.expectation) == word


def test_case_spacing_and_hyphens_do_not_matter():
    scale = Scale({"very likely": 0.9})
    assert scale.opinion(" Very-Likely ") == scale.opinion("very likely")


def test_an_unknown_word_is_answered_with_the_known_ones():
    with pytest.raises(InvalidValue, match=r'"superb" is not one of the words: distrusted, .* outstanding'):
        EXPERTISE.opinion("superb")
