"""A ranking, as a table or as JSON."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, NotRequired, TypedDict

from foafrec.ask.results import ComparedJson, Comparison, Expert, ExpertJson, Experts, Rivalry, Unheard
from foafrec.identity.unheard import Cause
from foafrec.model.json_types import (
    Constraint,
    Method,
    PersonJson,
    SubjectJson,
    is_contested,
    json_of,
    person_json,
    subject_json,
)
from foafrec.model.people import Person
from foafrec.model.subjects import Subject
from foafrec.report.opinions import LEGEND, bar, by_method, in_words
from foafrec.report.terminal import counted, print_notes, print_table, print_text, printable
from foafrec.settings import METHODS

_MOST_NOTES = 3


class UnheardJson(PersonJson):
    cause: Cause
    detail: str
    remedies: list[str]


class RivalKeyJson(PersonJson):
    voucher: PersonJson


class RivalryJson(TypedDict):
    identifier: str
    keys: list[RivalKeyJson]


class LeftOutJson(PersonJson):
    reason: str


class ExpertsJson(TypedDict):
    viewer: PersonJson
    subjects: list[SubjectJson]
    match: Annotated[str, Constraint(enum=["all", "any"])]
    method: Method
    experts: list[ExpertJson]
    more: bool
    why_empty: str
    unheard: list[UnheardJson]
    rivals: list[RivalryJson]
    left_out: NotRequired[list[LeftOutJson]]
    """Those who would have been listed, but for --exclude and --conflicts-with, once for each reason."""
    offline_since: NotRequired[float | None]
    """If no host answered the latest crawl: when the web's documents were last refreshed, in Unix time."""
    comparison: NotRequired[list[ComparedJson]]
    """With --compare."""


def unheard_json(unheard: Unheard) -> UnheardJson:
    return json_of(UnheardJson, unheard, **person_json(unheard.person))


def experts_json(answer: Experts) -> ExpertsJson:
    return {
        "viewer": person_json(answer.viewer),
        "subjects": [subject_json(subject) for subject in answer.subjects],
        "match": answer.match,
        "method": answer.method,
        "experts": answer.records(),
        "more": answer.more,
        "why_empty": answer.why_empty,
        "unheard": [unheard_json(unheard) for unheard in answer.unheard],
        "left_out": [{**person_json(tie.person), "reason": tie.reason} for tie in answer.left_out],
        "offline_since": answer.offline_since,
        "rivals": [
            {
                "identifier": identifier,
                "keys": [{**person_json(key), "voucher": person_json(voucher)} for key, voucher in rivals],
            }
            for identifier, rivals in answer.rivalries
        ],
    }


def comparison_json(comparison: Comparison) -> ExpertsJson:
    return {**experts_json(comparison.default), "comparison": comparison.records()}


def distinct_names(people: Iterable[Person]) -> dict[str, str]:
    """Each person's name by ID, with the end of the ID where two share a name."""
    unique = {person.id: person.name for person in people}
    counts = Counter(unique.values())
    return {node: name if counts[name] == 1 else f"{name} ({node[-8:]})" for node, name in unique.items()}


def _marked_names(people: Iterable[Person], answer: Experts) -> dict[str, str]:
    tied = {tie.person.id for tie in answer.ties}
    return {node: f"{name} *" if node in tied else name for node, name in distinct_names(people).items()}


def _tie_lines(answer: Experts) -> list[str]:
    return [printable(f"* {tie.person.name}: {tie.reason}.") for tie in answer.ties]


def _title(answer: Experts, method: str) -> str:
    subjects = (" and " if answer.match == "all" else " or ").join(x.label for x in answer.subjects)
    return printable(f"Experts in {subjects}, as {answer.viewer.name} sees them{by_method(method)}")


def print_experts(answer: Experts) -> None:
    if not answer.experts:
        print_text(answer.why_empty)
        return
    names = _marked_names([answer.viewer, *(expert.person for expert in answer.experts)], answer)
    print_text(_title(answer, answer.method) + "\n")
    if len(answer.subjects) > 1:
        _print_by_subject(answer, names)
    else:
        _print_one_subject(answer, names)
    if any(is_contested(expert.result) for expert in answer.experts):
        print_text("contested: people you trust disagree. `foafrec explain` names the two sides.")
    for line in _tie_lines(answer):
        print_text(line)
    if answer.more:
        print_text("There are more. --top 0 shows everyone.")


def _print_by_subject(answer: Experts, names: Mapping[str, str]) -> None:
    def cell(person: Person, subject: Subject) -> str:
        part = answer.by_subject[person.id].get(subject)
        return f"{part.opinion.expectation:.2f} {in_words(part.result)}" if part else "unrated"

    heading, which = ("All", "all") if answer.match == "all" else ("Any", "at least one")
    print_table(
        [">#", "Name", *(subject.label for subject in answer.subjects), f">{heading}"],
        (
            [
                str(rank),
                names[person.id],
                *(cell(person, x) for x in answer.subjects),
                f"{result.opinion.expectation:.2f}",
            ]
            for rank, person, result in answer.experts
        ),
    )
    print_text(f"\n{heading}: the chance of being an expert in {which} of these subjects.")


def _print_one_subject(answer: Experts, names: Mapping[str, str]) -> None:
    plausibility = answer.method == "dempster"
    print_table(
        [">#", "Name", "Opinion", ">Expect.", *[">Plaus."] * plausibility, "In words"],
        (
            [
                str(rank),
                names[person.id],
                bar(result.opinion),
                f"{result.opinion.expectation:.2f}",
                *[f"{1 - result.opinion.disbelief:.2f}"] * plausibility,
                in_words(result),
            ]
            for rank, person, result in answer.experts
        ),
    )
    print_text(f"\n{LEGEND}")


def print_comparison(comparison: Comparison) -> None:
    if not comparison.people:
        print_text(comparison.default.why_empty)
        return
    names = _marked_names((person for person, _ in comparison.people), comparison.default)
    print_text(_title(comparison.default, "each calculus") + "\n")
    print_table(
        ["Name", *(f">{method}" for method in METHODS)],
        (
            [names[person.id], *(_place(places.get(method)) for method in METHODS)]
            for person, places in comparison.people
        ),
    )
    print_text(
        "\n".join(["", "Each cell has the rank and the expectation.", *_tie_lines(comparison.default)])
    )


def _place(expert: Expert | None) -> str:
    return f"#{expert.rank} {expert.opinion.expectation:.2f}" if expert else "-"


def print_left_out(answer: Experts, *, with_ties: bool = True) -> None:
    """Who was left out and why, on stderr. A table on the terminal has shown the other ties already."""
    print_notes(f"Left out {tie.person.name}: {tie.reason}." for tie in answer.left_out)
    if with_ties:
        print_notes(_tie_lines(answer))


def print_caveats(
    subjects: Sequence[Subject], unheard: Sequence[Unheard], rivalries: Sequence[Rivalry] = ()
) -> None:
    """What the user should know beside the result, on stderr."""
    lines = [subject.note for subject in subjects if subject.note]
    for person, cause, detail, remedies, old_copy_counts in unheard[:_MOST_NOTES]:
        heard = "not heard in full" if cause is Cause.FAINT_VOUCHER else "not heard"
        lines.append(f"{person.name} is {'heard as before' if old_copy_counts else heard}: {detail}.")
        if remedies:
            lines.append("  Check the fingerprint with them, then run:")
            lines += [f"  {remedy}" for remedy in remedies[:_MOST_NOTES]]
    if len(unheard) > _MOST_NOTES:
        lines.append(f"{counted(len(unheard) - _MOST_NOTES, 'other')} or more go unheard. --json lists them.")
    for identifier, rivals in rivalries[:_MOST_NOTES]:
        vouchers = ", ".join(f"…{key.id[-8:]} by {voucher.name}" for key, voucher in rivals[:_MOST_NOTES])
        lines.append(f"Rival keys are vouched for as {identifier}: {vouchers}.")
    if rivalries:
        lines.append("  See `foafrec keys rivals`, and settle it with `foafrec keys pin`.")
    if lines:
        print_notes(["", *lines])
