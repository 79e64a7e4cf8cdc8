"""The answer that opens a ranking's page, and how sure it is."""

from collections.abc import Sequence
from typing import NamedTuple

from foafrec.ask.results import Expert
from foafrec.model.json_types import is_contested

NEAR_TIE = 0.02
_SURENESS = (
    (0.1, "very sure", "a great deal of"),
    (0.25, "fairly sure", "a good deal of"),
    (0.5, "not very sure", "only some"),
    (1.0, "far from sure", "very little"),
)


class Answer(NamedTuple):
    leaders: list[Expert]
    """Those who share the best score, as it is printed. Empty if nobody is believed."""
    close: list[Expert]
    sureness: str
    evidence: str
    contested: bool


def answer(experts: Sequence[Expert]) -> Answer:
    believed = [x for x in experts if x.opinion.belief > x.opinion.disbelief]
    if not believed:
        return Answer([], [], "", "", contested=False)
    best = believed[0].opinion
    near = [x for x in believed if best.expectation - x.opinion.expectation <= NEAR_TIE]
    leaders = [x for x in near if f"{x.opinion.expectation:.2f}" == f"{best.expectation:.2f}"]
    return answer_for(leaders, near[len(leaders) :])


def answer_for(leaders: list[Expert], close: list[Expert]) -> Answer:
    uncertainty = round(max(x.opinion.uncertainty for x in leaders), 9)
    _, sureness, evidence = next(level for level in _SURENESS if uncertainty <= level[0])
    contested = any(is_contested(x.result) or x.result.total_conflict for x in leaders)
    return Answer(leaders, close, sureness, evidence, contested)
