"""A question, its possible answers, and the evidence for them."""

from typing import NamedTuple

from foafrec.logic import Opinion
from foafrec.logic.hypotheses import Bearing
from foafrec.logic.words import Scale

LIKELIHOOD = Scale(
    {
        "impossible": 0.0,
        "almost impossible": 0.03,
        "very unlikely": 0.1,
        "unlikely": 0.3,
        "even chance": 0.5,
        "likely": 0.7,
        "very likely": 0.9,
        "almost certain": 0.97,
        "certain": 1.0,
    }
)

TRUE = Opinion(1, 0, 0)
FALSE = Opinion(0, 1, 0)


def likelihood_word(probability: float) -> str:
    """The nearest word. Only 0 is impossible, and only 1 is certain."""
    return LIKELIHOOD.word(probability if probability in (0, 1) else min(max(probability, 0.03), 0.97))


class Hypothesis(NamedTuple):
    key: str
    label: str
    base_rate: float


class LiveValue(NamedTuple):
    """Where a live value comes from: the network's opinion of a `person`, or `about` a thing."""

    subject: str
    person: str = ""
    about: str = ""


class Item(NamedTuple):
    """One item of evidence."""

    name: str
    kind: str
    """`causal` or `derivative`."""
    bearings: tuple[Bearing, ...]
    """One for each hypothesis, in their order."""
    exact: bool
    """Whether every judgement is a probability with no uncertainty."""
    value: Opinion
    source: LiveValue | None = None
    origin: str = ""
    """For a live value that has been looked up, whose opinion of what it is."""


class Model(NamedTuple):
    question: str
    hypotheses: tuple[Hypothesis, ...]
    items: tuple[Item, ...]
    fusion: str
    """`consensus` or `bayes`."""
    private: bool = False
    """Whether live values were looked up with the user's private opinions."""
