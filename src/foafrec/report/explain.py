"""An explanation of a result in one subject or several, as text or as JSON."""

from collections.abc import Iterator
from typing import Annotated, NotRequired, TypedDict

from foafrec.ask.results import (
    Expert,
    Explained,
    SourceJson,
    SubjectResultJson,
    VoiceJson,
    combined_word,
    source_json,
    subject_result_json,
)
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
from foafrec.report.opinions import bar, by_method, in_words, masses
from foafrec.report.reasoning import Reasoning, TreeNode
from foafrec.report.terminal import Coloured, print_coloured, print_table, print_text, print_wrapped

_MOST_VOICES = 8
_MOST_LINES = 40
_MOST_SET_ASIDE = 5
_STEP_KINDS = {Said: "said", Scaling: "lowering", Chain: "chain", Fusion: "fusion"}


def print_explanation(explained: Explained, *, full: bool = False) -> None:
    if not explained.parts:
        _print_one_subject(explained, full)
        return
    outcome = f"expectation {explained.opinion.expectation:.2f}" if explained.opinion else "no opinion"
    print_wrapped(f"{_title(explained)}: {outcome}")
    print_text()
    print_table(
        ["Subject", ">#", ">Expect.", "In words"],
        (
            [part.subject.label, str(part.rank), f"{result.opinion.expectation:.2f}", in_words(result)]
            if (result := part.explanation.result)
            else [part.subject.label, "", "", "unrated"]
            for part in explained.parts
        ),
    )
    for part in explained.parts:
        print_text("\n")
        _print_one_subject(part, full)


def _title(explained: Explained) -> str:
    person, subject, viewer = explained.person.name, explained.subject.label, explained.viewer.name
    return f"{person} in {subject}, as {viewer} sees it{by_method(explained.method)}"


def _print_one_subject(explained: Explained, full: bool) -> None:
    reasoning, title = Reasoning(explained), _title(explained)
    result, voices = explained.explanation.result, explained.explanation.voices
    if result is None:
        print_wrapped(f"{title}: no opinion")
        print_text()
        print_wrapped(explained.why_none)
    else:
        belief, disbelief, uncertainty, _ = result.opinion
        print_wrapped(f"{title}: {in_words(result)}, expectation {result.opinion.expectation:.2f}")
        numbers = f"  belief {belief:.2f}  uncertainty {uncertainty:.2f}  disbelief {disbelief:.2f}"
        if explained.method == "dempster":
            numbers += f"  plausibility {1 - disbelief:.2f}"
        print_coloured(Coloured(*bar(result.opinion).pieces, (numbers, "")))
        print_text()
        shown = voices if full else voices[:_MOST_VOICES]
        rows = [[reasoning.name(x.recommender), masses(x.said), masses(x.worth)] for x in shown]
        if others := len(voices) - len(shown):
            rows.append([f"and {others:,} more", "", ""])
        print_table(["Who", "Says", "Worth alone"], rows)
    if tree := reasoning.tree(None if full else _MOST_LINES):
        print_text("\nHow it adds up")
        _print_tree(tree)
    if set_aside := reasoning.set_aside(None if full else _MOST_SET_ASIDE):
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


class CombinedJson(ExplanationJson):
    """With several subjects, the numbers are the combined result, and `subject` has no URI."""

    subjects: NotRequired[list[SubjectResultJson]]
    """With several subjects: the result in each that has one."""
    explanations: NotRequired[list[ExplanationJson]]
    """With several subjects: the explanation in each."""


def explanation_json(explained: Explained, base_rate: float) -> ExplanationJson | CombinedJson:
    found = _one_result_json(explained, base_rate)
    if not explained.parts:
        return found
    rows = [
        subject_result_json(part.subject, Expert(part.rank, part.person, part.explanation.result))
        for part in explained.parts
        if part.rank and part.explanation.result
    ]
    if found["reached"]:
        found["word"] = combined_word(rows, explained.match)
    explanations = [_one_result_json(part, base_rate) for part in explained.parts]
    return CombinedJson(**found, subjects=rows, explanations=explanations)


def _one_result_json(explained: Explained, base_rate: float) -> ExplanationJson:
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
        stated = explained.sources.get((part.source, part.target))
        if isinstance(part, Chain | Fusion):
            steps += [(child, number) for child in part.parts]
            stated = None
        yield {
            "parent": parent,
            "kind": _STEP_KINDS[type(part)],
            "from": person_json(explained.people[part.source]),
            "to": person_json(explained.people[part.target]),
            **opinion_json(part.opinion),
            "source": source_json(stated),
        }
