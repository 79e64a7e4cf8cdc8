"""An analysis of competing hypotheses, in words, as tables and as JSON."""

from collections.abc import Iterable
from typing import Annotated, TypedDict

from foafrec.model.json_types import Constraint, MassesJson, masses_json
from foafrec.report.terminal import print_table, print_text
from foafrec.weigh.analysis import Analysis, Conclusion, ItemEffect
from foafrec.weigh.model import FALSE, TRUE, Hypothesis, Item, likelihood_word

FUSION_NAMES = {"consensus": "consensus", "bayes": "Bayes' rule"}
NEXT_SHOWN = 3


def verdict(analysis: Analysis) -> str:
    conclusion = analysis.conclusion
    best = max(conclusion.likelihoods)
    if len(conclusion.leaders) > 1:
        return f"A tie, at {best:.2f} each: {_labels(conclusion.leaders)}."
    return f"Most likely: {_labels(conclusion.leaders)} ({best:.2f}, {likelihood_word(best)})."


def value_words(item: Item) -> str:
    b, d, u, _ = item.value
    if item.value in (TRUE, FALSE):
        return "true" if b else "false"
    if u == 1:
        return "unknown"
    return f"{b:.2f} for, {d:.2f} against" if u else f"{b:.2f} likely"


def lead_changes(analysis: Analysis) -> list[str]:
    """What would change the lead."""
    return [
        f'If "{row.item.name}" were {case}, {_lead(leaders)}.'
        for row in analysis.items
        for case, leaders in row.overturns.items()
        if case != "unknown" or len(row.overturns) == 1
    ] or ["No single item could change the lead."]


def outcomes(row: ItemEffect) -> list[str]:
    """Where finding out about an item could leave the conclusion."""
    cases = ((name, row.scenarios[name]) for name in ("true", "false") if name in row.scenarios)
    return [f"If {name}: {_labels(case.leaders)}, {max(case.likelihoods):.2f}." for name, case in cases]


def notes(analysis: Analysis) -> list[str]:
    """How the items were combined, where live values came from, and which judgements look mistaken."""
    model = analysis.model
    lines = [f"Items are combined by {FUSION_NAMES[model.fusion]}."]
    for name, other in analysis.by_fusion.items():
        pairs = zip(other.likelihoods, analysis.conclusion.likelihoods, strict=True)
        if other.leaders != analysis.conclusion.leaders or any(abs(p - q) >= 0.005 for p, q in pairs):
            lines[0] += f" By {FUSION_NAMES[name]}, {_lead(other.leaders)} at {max(other.likelihoods):.2f}."
    for item in model.items:
        if item.origin:
            lines.append(f'"{item.name}" is live: {item.origin}.')
        rows = zip(model.hypotheses, item.bearings, strict=True)
        if odd := [h.key for h, bearing in rows if item.kind == "causal" and not bearing.coherent]:
            lines.append(
                f'Check "{item.name}": the base rate should lie between if_true and if_false, '
                f"and does not for {', '.join(odd)}."
            )
    return lines


def print_analysis(analysis: Analysis) -> None:
    conclusion = analysis.conclusion
    print_text(f"{analysis.model.question}\n{verdict(analysis)}\n")
    print_table(
        ["Hypothesis", ">Likelihood", "In words", ">Base rate", ">Belief", ">Disbelief", ">Uncertainty"],
        [
            [
                analysis.model.hypotheses[h].label,
                f"{conclusion.likelihoods[h]:.4f}",
                likelihood_word(conclusion.likelihoods[h]),
                *(f"{x:.2f}" for x in (conclusion.opinions[h].base_rate, *conclusion.opinions[h][:3])),
            ]
            for h in analysis.ranked
        ],
    )
    if not analysis.items:
        print_text("\nThere is no evidence yet, so these are the base rates. Add an item under [[evidence]].")
        return
    print_text()
    print_table(
        ["Evidence", "Value", ">Diagnosticity", ">Sensitivity"],
        [
            [row.item.name, value_words(row.item), f"{row.diagnosticity:.2f}", f"{row.sensitivity:.2f}"]
            for row in analysis.items
        ],
    )
    print_text("\n" + "\n".join(lead_changes(analysis)))
    if questions := analysis.open_questions[:NEXT_SHOWN]:
        print_text("\nFind out next:")
        for number, row in enumerate(questions, 1):
            print_text(f"  {number}. {row.item.name} (expected shift {row.expected_shift:.2f})")
            print_text(f"     {' '.join(outcomes(row))}")
    print_text("\n" + "\n".join(notes(analysis)))


Probability = Annotated[float, Constraint(minimum=0, maximum=1 + 1e-9)]  # rounding may pass 1
Leaders = Annotated[list[str], Constraint(minItems=1)]


class ConclusionJson(TypedDict):
    leaders: Leaders
    likelihoods: dict[str, Probability]


class HypothesisJson(MassesJson):
    id: str
    label: str
    likelihood: Probability
    """The expectation, scaled so that all sum to 1."""
    word: str
    base_rate: Probability
    expectation: Probability


class EvidenceJson(TypedDict):
    name: str
    kind: Annotated[str, Constraint(enum=["causal", "derivative"])]
    value: MassesJson
    live: str | None
    """For a live value, whose opinion of what it is."""
    relevance: dict[str, Probability]
    diagnosticity: Probability
    sensitivity: Probability
    changes_lead: bool
    expected_shift: Probability
    scenarios: Annotated[
        dict[str, ConclusionJson],
        Constraint(required=["unknown"], propertyNames={"enum": ["unknown", "true", "false"]}),
    ]
    """The conclusion with this item's value replaced. A case that rules out every hypothesis is absent."""


class AnalysisJson(TypedDict):
    question: str
    fusion: Annotated[str, Constraint(enum=list(FUSION_NAMES))]
    leaders: Leaders
    hypotheses: Annotated[list[HypothesisJson], Constraint(minItems=2)]
    """The most likely first."""
    evidence: list[EvidenceJson]
    """The most diagnostic first."""
    find_out_next: list[str]
    by_fusion: Annotated[dict[str, ConclusionJson], Constraint(required=list(FUSION_NAMES))]
    notes: list[str]


def analysis_json(analysis: Analysis) -> AnalysisJson:
    model, conclusion = analysis.model, analysis.conclusion
    keys = [h.key for h in model.hypotheses]

    def summary(case: Conclusion) -> ConclusionJson:
        likelihoods = dict(zip(keys, case.likelihoods, strict=True))
        return {"leaders": [h.key for h in case.leaders], "likelihoods": likelihoods}

    return {
        "question": model.question,
        "fusion": model.fusion,
        "leaders": [h.key for h in conclusion.leaders],
        "hypotheses": [
            {
                "id": keys[h],
                "label": model.hypotheses[h].label,
                "likelihood": conclusion.likelihoods[h],
                "word": likelihood_word(conclusion.likelihoods[h]),
                "base_rate": model.hypotheses[h].base_rate,
                **masses_json(conclusion.opinions[h]),
                "expectation": conclusion.opinions[h].expectation,
            }
            for h in analysis.ranked
        ],
        "evidence": [
            {
                "name": row.item.name,
                "kind": row.item.kind,
                "value": masses_json(row.item.value),
                "live": row.item.origin or None,
                "relevance": {key: x.relevance for key, x in zip(keys, row.item.bearings, strict=True)},
                "diagnosticity": row.diagnosticity,
                "sensitivity": row.sensitivity,
                "changes_lead": bool(row.overturns),
                "expected_shift": row.expected_shift,
                "scenarios": {name: summary(case) for name, case in row.scenarios.items()},
            }
            for row in analysis.items
        ],
        "find_out_next": [row.item.name for row in analysis.open_questions],
        "by_fusion": {name: summary(case) for name, case in analysis.by_fusion.items()},
        "notes": notes(analysis),
    }


def _labels(hypotheses: Iterable[Hypothesis]) -> str:
    return " and ".join(f'"{h.label}"' for h in hypotheses)


def _lead(leaders: tuple[Hypothesis, ...]) -> str:
    return f"{_labels(leaders)} would {'tie' if len(leaders) > 1 else 'lead'}"
