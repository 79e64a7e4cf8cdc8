"""The likelihood of each hypothesis, its sensitivity to each item, and which item to find out next."""

from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from foafrec.errors import FoafrecError
from foafrec.logic import VACUOUS, Opinion
from foafrec.logic.hypotheses import (
    Inferences,
    diagnosticity,
    distance,
    fuse_by_bayes,
    fuse_by_consensus,
    normalised,
    possible,
)
from foafrec.weigh.model import FALSE, TRUE, Hypothesis, Item, Model

FUSIONS = {"consensus": fuse_by_consensus, "bayes": fuse_by_bayes}
_TOLERANCE = 1e-9


class Conclusion(NamedTuple):
    """The opinion and the likelihood of each hypothesis, in the model's order."""

    opinions: Sequence[Opinion]
    likelihoods: Sequence[float]
    leaders: tuple[Hypothesis, ...]
    """The most likely: more than one if they tie."""


class ItemEffect(NamedTuple):
    """What one item does to the conclusion."""

    item: Item
    diagnosticity: float
    scenarios: dict[str, Conclusion]
    """The conclusion were it `unknown`, `true` or `false`. A case that other items rule out is absent."""
    sensitivity: float
    """The most that any of these moves any likelihood."""
    overturns: dict[str, tuple[Hypothesis, ...]]
    """The scenarios in which the lead changes, each with the new leaders."""
    expected_shift: float
    """How far the likelihoods can be expected to move once its value is settled."""


class Analysis(NamedTuple):
    model: Model
    conclusion: Conclusion
    by_fusion: dict[str, Conclusion]
    items: tuple[ItemEffect, ...]
    """The most diagnostic first."""

    @property
    def ranked(self) -> list[int]:
        """The hypotheses' indexes in the model, the most likely first."""
        likelihoods = self.conclusion.likelihoods
        return sorted(range(len(likelihoods)), key=lambda h: -round(likelihoods[h], 9))

    @property
    def open_questions(self) -> list[ItemEffect]:
        """The items that are not settled and could matter, the largest expected shift first."""
        return sorted(
            (row for row in self.items if row.expected_shift > _TOLERANCE),
            key=lambda row: -row.expected_shift,
        )


def analyse(model: Model) -> Analysis:
    """Weigh the hypotheses, then try each item as unknown, true and false."""
    inferences = [_infer(item, item.value) for item in model.items]
    if not possible(inferences):
        rows = zip(model.items, inferences, strict=True)
        names = ", ".join(f'"{item.name}"' for item, row in rows if not all(x.expectation for x in row))
        raise FoafrecError(
            f"Every hypothesis is ruled out by one of these: {names}. "
            "Soften a judgement of 0 or 1, or add the hypothesis that is missing."
        )
    by_fusion = {name: _conclude(model._replace(fusion=name), inferences) for name in FUSIONS}
    conclusion = by_fusion[model.fusion]
    items = [
        _weigh(model, item, inferences[:n] + inferences[n + 1 :], conclusion)
        for n, item in enumerate(model.items)
    ]
    items.sort(key=lambda row: -round(row.diagnosticity, 9))
    return Analysis(model, conclusion, by_fusion, tuple(items))


def _infer(item: Item, value: Opinion) -> list[Opinion]:
    return [bearing.infer(value) for bearing in item.bearings]


def _conclude(model: Model, inferences: Inferences) -> Conclusion:
    opinions = FUSIONS[model.fusion]([h.base_rate for h in model.hypotheses], inferences)
    likelihoods = normalised([opinion.expectation for opinion in opinions])
    best = max(likelihoods)
    leaders = tuple(h for h, p in zip(model.hypotheses, likelihoods, strict=True) if p > best - _TOLERANCE)
    return Conclusion(opinions, likelihoods, leaders)


def _weigh(model: Model, item: Item, others: Inferences, now: Conclusion) -> ItemEffect:
    scenarios = {
        name: _conclude(model, inferences)
        for name, value in (("unknown", VACUOUS), ("true", TRUE), ("false", FALSE))
        if possible(inferences := [*others, _infer(item, value)])
    }
    sensitivity = max(
        abs(p - q)
        for case in scenarios.values()
        for p, q in zip(case.likelihoods, now.likelihoods, strict=True)
    )
    overturns = {name: case.leaders for name, case in scenarios.items() if case.leaders != now.leaders}
    beliefs = zip(scenarios["unknown"].likelihoods, item.bearings, strict=True)
    chance = item.value.belief + item.value.uncertainty * fsum(p * bearing.chance for p, bearing in beliefs)
    shift = fsum(
        weight * distance(scenarios[name].likelihoods, now.likelihoods)
        for name, weight in (("true", chance), ("false", 1 - chance))
        if name in scenarios
    )
    return ItemEffect(item, diagnosticity(item.bearings), scenarios, sensitivity, overturns, shift)
