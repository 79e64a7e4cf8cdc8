"""An explanation, as text or as JSON."""

from collections.abc import Iterator
from typing import Annotated, TypedDict

from foafrec.ask.results import Explained, SourceJson, VoiceJson, source_json
from foafrec.logic import Opinion
from foafrec.model.derivations import Chain, Derivation, Fusion, Ranked, Said, Scaling
from foafrec.model.json_types import (
    Constraint,
    Method,
    OpinionJson,
    PersonJson,
    ResultJson,
    SubjectJson,
    opinion_json,
    person_json,
    result_json,
    subject_json,
)
from foafrec.report.experts import UnheardJson, unheard_json
from foafrec.report.opinions import bar, in_words, masses
from foafrec.report.reasoning import Reasoning, TreeNode
from foafrec.report.terminal import Coloured, print_coloured, print_table, print_text, print_wrapped

_VOICES = 8
_STEP_KINDS = {Said: "said", Scaling: "lowering", Chain: "chain", Fusion: "fusion"}


def print_explanation(explained: Explained, *, full: bool = False) -> None:
    reasoning, (result, _, voices, *_) = Reasoning(explained), explained.explanation
    by = "" if explained.method == "subjective" else f", by {explained.method}"
    title = f"{explained.person.name} in {explained.subject.label}, as {explained.viewer.name} sees it{by}"
    if result is None:
        print_wrapped(f"{title}: no opinion")
        print_text()
        print_wrapped(explained.why_none)
    else:
        belief, disbelief, uncertainty, _ = result.opinion
        print_wrapped(f"{title}: {in_words(result)}, expectation {result.opinion.expectation:.2f}")
        plausibility = f"  plausibility {1 - disbelief:.2f}" * (explained.method == "dempster")
        masses_shown = f"  belief {belief:.2f}  uncertainty {uncertainty:.2f}  disbelief {disbelief:.2f}"
        print_coloured(Coloured(*bar(result.opinion).pieces, (masses_shown + plausibility, "")))
        print_text()
        shown = voices if full else voices[:_VOICES]
        rows = [[reasoning.name(x.recommender), masses(x.said), masses(x.worth)] for x in shown]
        rows += [[f"and {len(voices) - len(shown):,} more", "", ""]] * (len(voices) > len(shown))
        print_table(["Who", "Says", "Worth alone"], rows)
    if tree := reasoning.tree(None if full else 40):
        print_text("\nHow it adds up")
        _print_tree(tree)
    if set_aside := reasoning.set_aside(None if full else 5):
        print_text()
        _print_tree(TreeNode("Set aside", children=set_aside))
    if conclusions := reasoning.conclusions():
        print_text()
        for sentence in conclusions:
            print_wrapped(sentence)


def _print_tree(root: TreeNode) -> None:
    pending = [(root, "", "")]
    while pending:
        line, branch, stem = pending.pop()
        print_wrapped(line.text, branch, stem + "  ")
        for note in line.notes:
            print_wrapped(note, stem + "  ", stem + "  ", dim=True)
        for place, child in enumerate(reversed(line.children)):
            pending.append((child, stem + ("├─ " if place else "└─ "), stem + ("│  " if place else "   ")))


_EndsJson = TypedDict("_EndsJson", {"from": PersonJson, "to": PersonJson})


class StepJson(_EndsJson, OpinionJson):
    parent: int | None
    """The index of the step that this one is a part of."""
    kind: Annotated[str, Constraint(enum=list(_STEP_KINDS.values()))]
    source: SourceJson | None


class SetAsideJson(PersonJson):
    reason: str
    source: SourceJson | None


class DecisiveJson(PersonJson):
    without: OpinionJson


class ExplanationJson(PersonJson, ResultJson):
    viewer: PersonJson
    subject: SubjectJson
    method: Method
    reached: bool
    why_none: str
    voices: list[VoiceJson]
    steps: list[StepJson]
    set_aside: list[SetAsideJson]
    decisive: DecisiveJson | None
    unheard: list[UnheardJson]


def explanation_json(explained: Explained, base_rate: float) -> ExplanationJson:
    """With no result, the numbers are those of complete ignorance, and `reached` is false."""
    explanation, people = explained.explanation, explained.people
    result = explanation.result or Ranked(explained.person.id, Opinion(0, 0, 1, base_rate))
    without = explanation.without_decisive or Opinion(0, 0, 1, base_rate)
    return {
        "viewer": person_json(explained.viewer),
        "subject": subject_json(explained.subject),
        "method": explained.method,
        **person_json(explained.person),
        "reached": explanation.result is not None,
        **result_json(result),
        "why_none": explained.why_none,
        "voices": explained.records(),
        "steps": list(_steps(explained)),
        "set_aside": [
            {**person_json(author), "reason": reason, "source": source_json(source)}
            for author, reason, source in explained.omitted
        ],
        "decisive": None
        if explanation.decisive is None
        else {**person_json(people[explanation.decisive]), "without": opinion_json(without)},
        "unheard": [unheard_json(unheard) for unheard in explained.unheard],
    }


def _steps(explained: Explained) -> Iterator[StepJson]:
    """The derivation as a flat list, which unlike nested JSON has no limit of depth."""
    root = explained.explanation.derivation
    steps: list[tuple[Derivation, int | None]] = [(root, None)] if root else []
    for number, (part, parent) in enumerate(steps):
        compound = isinstance(part, Chain | Fusion)
        if isinstance(part, Chain | Fusion):
            steps += [(child, number) for child in part.parts]
        yield {
            "parent": parent,
            "kind": _STEP_KINDS[type(part)],
            "from": person_json(explained.people[part.source]),
            "to": person_json(explained.people[part.target]),
            **opinion_json(part.opinion),
            "source": None if compound else source_json(explained.sources.get((part.source, part.target))),
        }
