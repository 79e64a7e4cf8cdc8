"""The worked examples in the reference data, for every operator on opinions that the product has."""

import json

import pytest
from pytest import approx

from foafrec import Opinion
from foafrec.logic import conjunction, consensus, deduce, discount, disjunction
from foafrec.logic.hypotheses import Bearing, invert, most_uncertain


def fuse(x=None, y=None, gamma=1, opinions=None):
    """A relative dogmatism of n is the first opinion given n times."""
    return consensus(*opinions or [*[x] * gamma, y])


def abduce(y, y_given_x, y_given_not_x, a_x):
    return Bearing.derivative(y_given_x, y_given_not_x, a_x, y.base_rate).infer(y)


OPERATORS = {
    "from_evidence": lambda r, s, a, W: Opinion.from_evidence(r, s, a),
    "expectation": lambda x: x.expectation,
    "negate": lambda x: ~x,
    "order": lambda opinions: sorted(range(len(opinions)), key=opinions.__getitem__, reverse=True),
    "and_2001": conjunction,
    "or_2001": disjunction,
    "consensus": fuse,
    "discount_belief": lambda trust, opinion: discount(trust, opinion),
    "discount_belief(consensus(discount_belief(AB,BC), discount_belief(AD,DC)), CE)": (
        lambda AB, BC, AD, DC, CE: discount(consensus(discount(AB, BC), discount(AD, DC)), CE)
    ),
    "consensus(discount_belief along A-B-C-E, discount_belief along A-D-C-E)": (
        lambda AB, BC, AD, DC, CE: consensus(discount(discount(AB, BC), CE), discount(discount(AD, DC), CE))
    ),
    "deduce_2005": lambda x, y_given_x, y_given_not_x: deduce(x, y_given_x, y_given_not_x),
    "invert_2005": lambda y_given_x, y_given_not_x, a_x: invert(y_given_x, y_given_not_x, a_x),
    "abduce_2005": abduce,
    "expectation(abduce_2005)": lambda **inputs: abduce(**inputs).expectation,
    "maximise_uncertainty": lambda x: most_uncertain(x.expectation, x.base_rate),
}


def as_opinions(value):
    if not isinstance(value, list):
        return value
    return [Opinion(*item) for item in value] if isinstance(value[0], list) else Opinion(*value)


@pytest.mark.parametrize("operator", OPERATORS)
def test_worked_examples(data, operator):
    vectors = json.loads((data / "vectors.json").read_text(encoding="utf-8"))["vectors"]
    cases = [case for case in vectors if case["operator"] == operator]
    assert cases
    for case in cases:
        result = OPERATORS[operator](**{name: as_opinions(x) for name, x in case["inputs"].items()})
        assert result == approx(case["expected"], abs=case["tolerance"]), case["id"]
        assert result == approx(case["computed"], abs=1e-9), case["id"]
