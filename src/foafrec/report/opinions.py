"""How an opinion is shown, wherever it appears."""

from foafrec.logic import Opinion
from foafrec.logic.words import EXPERTISE
from foafrec.model.derivations import Ranked
from foafrec.model.json_types import is_contested
from foafrec.report.terminal import Coloured

LEGEND = "█ belief  · uncertainty  ▒ disbelief"
_BAR_WIDTH = 20


def bar(opinion: Opinion) -> Coloured:
    """Belief, uncertainty and disbelief, told apart by pattern as well as colour."""
    belief = round(opinion.belief * _BAR_WIDTH)
    disbelief = min(round(opinion.disbelief * _BAR_WIDTH), _BAR_WIDTH - belief)
    uncertainty = _BAR_WIDTH - belief - disbelief
    return Coloured(("█" * belief, "blue"), ("·" * uncertainty, "dim"), ("▒" * disbelief, "yellow"))


def in_words(result: Ranked) -> str:
    """The plain word for a result. "My sources disagree" must never read as "so-so"."""
    if result.total_conflict:
        return "total conflict"
    word = EXPERTISE.word(result.opinion.expectation)
    if not is_contested(result):
        return word
    return "contested" if word == EXPERTISE.word(0.5) else f"{word}, contested"


def by_method(method: str) -> str:
    """The end of a title, which names any calculus but the usual one."""
    return "" if method == "subjective" else f", by {method}"


def masses(opinion: Opinion) -> str:
    """Such as "0.80 for, 0.05 against"."""
    sides = [
        f"{_number(mass)} {side}" for mass, side in zip(opinion, ("for", "against"), strict=False) if mass
    ]
    return ", ".join(sides) or "nothing"


def _number(mass: float) -> str:
    return f"{mass:.2f}" if mass >= 0.005 else "under 0.01"
