"""From one item of evidence to one hypothesis (Pope and Jøsang 2005), and from many items to all of them."""

from collections.abc import Sequence
from math import exp, fsum, inf, log
from typing import NamedTuple, Self

from foafrec.logic.operators import consensus, deduce, discount
from foafrec.logic.opinion import Opinion

_NOISE = 1e-9


def most_uncertain(expectation: float, base_rate: float) -> Opinion:
    """The opinion that claims the least evidence for this expectation. The base rate is neither 0 nor 1."""
    belief = max(0, (expectation - base_rate) / (1 - base_rate))
    disbelief = max(0, (base_rate - expectation) / base_rate)
    return Opinion.clamped(belief, disbelief, 1 - belief - disbelief, base_rate)


def invert(if_true: Opinion, if_false: Opinion, base_rate: float) -> Opinion:
    """The opinion of x given y, from those of y given x and given not-x. Its expectation is Bayes' rule."""
    a = base_rate
    unknown = Opinion(0, 0, 1, a)
    y = deduce(unknown, if_true, if_false)
    if y.expectation == 0:
        return unknown
    e = a * if_true.expectation / y.expectation
    widest = most_uncertain(e, a)
    if 0 in if_true[:3]:  # a bare probability or a word, which claims no evidence
        return widest
    least_disbelief = max(0, (if_true.disbelief - y.disbelief) / (1 - y.disbelief)) if y.disbelief < 1 else 0
    # The published formula can reach 0 on weak judgements, and the item would then silence all the others.
    u = min(max((1 - least_disbelief - e) / (1 - a), widest.uncertainty / 2), widest.uncertainty)
    return Opinion.clamped(e - a * u, 1 - e - (1 - a) * u, u, a)


class Bearing(NamedTuple):
    """How one item of evidence bears on one hypothesis."""

    if_true: Opinion
    if_false: Opinion
    """The opinions of the hypothesis given the item, and given its absence."""
    chance: float
    """The probability of the item if the hypothesis is true."""
    item_base_rate: float | None = None

    @classmethod
    def causal(cls, if_true: Opinion, if_false: Opinion, item_base_rate: float | None = None) -> Self:
        """From the opinions of the hypothesis given the item and its absence, which carry its base rate."""
        a, t, f = if_true.base_rate, if_true.expectation, if_false.expectation
        prior = item_base_rate or (min(1, max(0, (a - f) / (t - f))) if t != f else 0.5)
        total = prior * t + (1 - prior) * f
        # Consensus would read a bare probability as infinite evidence, and ignore every other item.
        yes, no = (x if x.uncertainty else most_uncertain(x.expectation, a) for x in (if_true, if_false))
        return cls(yes, no, prior * t / total if total else prior, item_base_rate)

    @classmethod
    def derivative(
        cls, given: Opinion, given_not: Opinion, base_rate: float, item_base_rate: float | None = None
    ) -> Self:
        """From the opinions of the item given the hypothesis and its negation. `infer` is then abduction."""
        yes, no = invert(given, given_not, base_rate), invert(~given, ~given_not, base_rate)
        return cls(yes, no, given.expectation, item_base_rate)

    def infer(self, value: Opinion) -> Opinion:
        """The opinion of the hypothesis that this item alone gives."""
        b, d, u, _ = value
        if b + d == 0:
            return Opinion(0, 0, 1, self.if_true.base_rate)
        if self.item_base_rate is not None:
            return deduce(Opinion.clamped(b, d, u, self.item_base_rate), self.if_true, self.if_false)
        # With no base rate to stand in for the unknown share of the value, only the known share speaks.
        known = Opinion.clamped(b / (b + d), d / (b + d), 0)
        return discount(Opinion.clamped(b + d, 0, u), deduce(known, self.if_true, self.if_false))

    @property
    def relevance(self) -> float:
        return abs(self.if_true.expectation - self.if_false.expectation)

    @property
    def coherent(self) -> bool:
        """Whether the hypothesis's base rate lies between the conditionals, as total probability demands."""
        low, high = sorted((self.if_true.expectation, self.if_false.expectation))
        return low - _NOISE <= self.if_true.base_rate <= high + _NOISE


Inferences = Sequence[Sequence[Opinion]]
"""For each item, what it alone says of each hypothesis."""


def fuse_by_consensus(base_rates: Sequence[float], inferences: Inferences) -> list[Opinion]:
    """Add up the evidence for and against each hypothesis."""
    return [consensus(Opinion(0, 0, 1, a), *(row[h] for row in inferences)) for h, a in enumerate(base_rates)]


def fuse_by_bayes(base_rates: Sequence[float], inferences: Inferences) -> list[Opinion]:
    """Multiply each base rate by the factor by which each item moves it. They must be `possible`."""
    logs = [
        log(a) + fsum(log(e / a) if (e := row[h].expectation) else -inf for row in inferences)
        for h, a in enumerate(base_rates)
    ]
    greatest = max(logs)
    posterior = normalised([exp(x - greatest) for x in logs])
    return [most_uncertain(p, a) for p, a in zip(posterior, base_rates, strict=True)]


def possible(inferences: Inferences) -> bool:
    """Whether some hypothesis is ruled out by no item."""
    return not inferences or any(all(x.expectation for x in said) for said in zip(*inferences, strict=True))


def normalised(values: Sequence[float]) -> list[float]:
    total = fsum(values)
    return [value / total for value in values]


def distance(p: Sequence[float], q: Sequence[float]) -> float:
    """The probability that must move to turn one distribution into the other."""
    return fsum(abs(x - y) for x, y in zip(p, q, strict=True)) / 2


def diagnosticity(bearings: Sequence[Bearing]) -> float:
    """How far apart an item's being true and being false leave the hypotheses, from 0 to 1."""
    if_true = [bearing.if_true.expectation for bearing in bearings]
    if_false = [bearing.if_false.expectation for bearing in bearings]
    return distance(normalised(if_true), normalised(if_false)) if any(if_true) and any(if_false) else 0.0
