"""The explanation of a result in several subjects, as text or as JSON."""

from typing import NotRequired

from foafrec.ask.results import Expert, Explained, SubjectResultJson, combined_word, subject_result_json
from foafrec.report.explain import ExplanationJson, explanation_json, print_explanation
from foafrec.report.opinions import in_words
from foafrec.report.terminal import print_table, print_text, print_wrapped


class CombinedJson(ExplanationJson):
    """With several subjects, the numbers are the combined result, and `subject` has no URI."""

    subjects: NotRequired[list[SubjectResultJson]]
    """With several subjects: the result in each that has one."""
    explanations: NotRequired[list[ExplanationJson]]
    """With several subjects: the explanation in each."""


def combined_json(explained: Explained, base_rate: float) -> CombinedJson:
    rows = [
        subject_result_json(part.subject, Expert(part.rank, part.person, part.explanation.result))
        for part in explained.parts
        if part.rank and part.explanation.result
    ]
    found: CombinedJson = {
        **explanation_json(explained, base_rate),
        "subjects": rows,
        "explanations": [explanation_json(part, base_rate) for part in explained.parts],
    }
    if found["reached"]:
        found["word"] = combined_word(rows, explained.match)
    return found


def print_combined(explained: Explained, *, full: bool = False) -> None:
    title = f"{explained.person.name} in {explained.subject.label}, as {explained.viewer.name} sees it"
    opinion = explained.opinion
    print_wrapped(f"{title}: {f'expectation {opinion.expectation:.2f}' if opinion else 'no opinion'}")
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
        print_explanation(part, full=full)
