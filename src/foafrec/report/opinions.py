"""How an opinion is shown, wherever it appears."""

from typing import TYPE_CHECKING, TypedDict

from foafrec.logic import Opinion
from foafrec.logic.words import EXPERTISE
from foafrec.model.derivations import Ranked
from foafrec.report.json_types import (
    Share,
)

if TYPE_CHECKING:
    from rich.text import Text

CONTESTED = 0.05
"""The contradiction from which a result is marked."""

LEGEND = "█ belief  · uncertainty  ▒ disbelief"


def bar(opinion: Opinion, width: int = 20) -> "Text":
    """Belief, uncertainty and disbelief, told apart by pattern as well as colour."""
    from rich.text import Text

    belief = round(opinion.belief * width)
    disbelief = min(round(opinion.disbelief * width), width - belief)
    return Text.assemble(
        ("█" * belief, "blue"), ("·" * (width - belief - disbelief), "dim"), ("▒" * disbelief, "yellow")
    )


def is_contested(result: Ranked) -> bool:
    return result.contradiction >= CONTESTED


def in_words(result: Ranked) -> str:
    """The plain word for a result. "My sources disagree" must never read as "so-so"."""
    if result.total_conflict:
        return "total conflict"
    word = EXPERTISE.word(result.opinion.expectation)
    if not is_contested(result):
        return word
    return "contested" if word == EXPERTISE.word(0.5) else f"{word}, contested"


def masses(opinion: Opinion) -> str:
    """Such as "0.80 for, 0.05 against"."""
    sides = [
        f"{_number(mass)} {side}" for mass, side in zip(opinion, ("for", "against"), strict=False) if mass
    ]
    return ", ".join(sides) or "nothing"


def _number(mass: float) -> str:
    return f"{mass:.2f}" if mass >= 0.005 else "under 0.01"


class MassesJson(TypedDict):
    belief: Share
    disbelief: Share
    uncertainty: Share


def masses_json(opinion: Opinion) -> MassesJson:
    return {"belief": opinion.belief, "disbelief": opinion.disbelief, "uncertainty": opinion.uncertainty}


class OpinionJson(MassesJson):
    base_rate: Share
    expectation: Share


def opinion_json(opinion: Opinion) -> OpinionJson:
    return {**masses_json(opinion), "base_rate": opinion.base_rate, "expectation": opinion.expectation}


class ResultJson(OpinionJson):
    word: str
    contradiction: Share
    contested: bool
    total_conflict: bool
    estimated: bool


def result_json(result: Ranked) -> ResultJson:
    return {
        **opinion_json(result.opinion),
        "word": EXPERTISE.word(result.opinion.expectation),
        "contradiction": result.contradiction,
        "contested": is_contested(result),
        "total_conflict": result.total_conflict,
        "estimated": result.estimated,
    }
