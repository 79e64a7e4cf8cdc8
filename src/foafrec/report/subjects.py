"""Subjects and their sources, as text and as JSON."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, NotRequired, TypedDict

from foafrec.model.json_types import (
    Constraint,
    Count,
    MappingJson,
    ProblemJson,
    Share,
    SubjectJson,
    json_of,
)
from foafrec.model.subjects import Authority, Relation, Route
from foafrec.model.text import first_few
from foafrec.report.terminal import counted, print_note, print_notes, print_table, print_text, printable
from foafrec.store.subjects import StoredVocabulary
from foafrec.subjects.catalogue import RelatedSubject, SubjectProfile, SubjectUsage

if TYPE_CHECKING:
    from foafrec.subjects.loading import Loaded

_SHOWN = 20
_LINKS = {
    Relation.OVERLAP: "overlaps",
    Relation.EXACT: "is the same as",
    Relation.CLOSE: "is close to",
    Relation.MAJOR: "is mostly in",
    Relation.MINOR: "is partly in",
    Relation.BROADER: "is narrower than",
    Relation.NARROWER: "is broader than",
    Relation.RELATED: "is related to",
}


class UsageJson(SubjectJson):
    # pydantic does not find the docstring of an inherited field.
    recommendations: Annotated[Count, Constraint(description="By anyone in the store, trusted or not.")]
    authors: Count


class FoundSubjectJson(UsageJson):
    matched: str
    """The label that a search found, or empty."""


class SubjectsJson(TypedDict):
    subjects: list[FoundSubjectJson]
    total: Count
    """How many there are, whatever --top says."""


def subjects_json(entries: Sequence[SubjectUsage], top: int | None) -> SubjectsJson:
    return {"subjects": [json_of(FoundSubjectJson, x) for x in entries[:top]], "total": len(entries)}


def print_subjects(entries: Sequence[SubjectUsage], search: str, top: int | None) -> None:
    if not entries:
        print_note(
            f'No subject has "{search}" in a label. `foafrec subjects` lists those in use.'
            if search
            else "No recommendation uses a subject yet. Try `foafrec crawl SEED`.\n"
            "`foafrec subjects TEXT` searches the vocabularies that you have added."
        )
        return
    rows = [(_found_as(e), f"{e.recommendations:,}", f"{e.authors:,}", e.uri) for e in entries[:top]]
    print_table(("Subject", ">Recommendations", ">Authors", "URI"), rows)
    _print_more(len(entries), top)


def _found_as(entry: SubjectUsage) -> str:
    return entry.label if entry.matched in ("", entry.label) else f"{entry.label} ({entry.matched})"


def _print_more(total: int, top: int | None) -> None:
    if top and top < total:
        print_note(f"And {total - top:,} more. `--top 0` shows them all.")


class LabelJson(TypedDict):
    text: str
    language: str
    preferred: bool


class RelatedSubjectJson(UsageJson):
    proportion: Share
    steps: list[MappingJson]
    only_for: list[str]
    """If not empty, the route moves only the opinions in these documents."""


class ProfileJson(TypedDict):
    subject: UsageJson
    labels: list[LabelJson]
    feeds: list[RelatedSubjectJson]
    total: Count
    """How many there are, whatever --top says."""


def profile_json(profile: SubjectProfile, top: int | None) -> ProfileJson:
    feeds = [
        json_of(RelatedSubjectJson, x.route, **json_of(UsageJson, x.entry), only_for=list(x.only_for))
        for x in profile.feeds[:top]
    ]
    return json_of(
        ProfileJson, profile, subject=json_of(UsageJson, profile.entry), feeds=feeds, total=len(profile.feeds)
    )


def print_profile(profile: SubjectProfile, top: int | None) -> None:
    entry = profile.entry
    print_text(printable(f"{entry.label} <{entry.uri}>"))
    others = [
        f"{x.text} ({x.language})" if x.language else x.text for x in profile.labels if x.text != entry.label
    ]
    if others:
        print_text(printable(f"Also called {', '.join(first_few(others, _SHOWN, '…'))}"))
    print_text(f"{counted(entry.recommendations, 'recommendation')} by {counted(entry.authors, 'author')}.\n")
    if not profile.feeds:
        print_text("No other subject counts in it. `foafrec subjects add` loads mappings.")
        return
    rows = [
        (
            feed.entry.label,
            f"{feed.route.proportion:.2f}",
            f"{feed.entry.recommendations:,}",
            _because(feed.route, profile.names),
            _according_to(feed),
        )
        for feed in profile.feeds[:top]
    ]
    print_table(("Fed by", ">Share", ">Recommendations", "Because it", "According to"), rows)
    _print_more(len(profile.feeds), top)


def _because(route: Route, names: dict[str, str]) -> str:
    return ", which ".join(f"{_LINKS[step.relation]} {names[step.target]}" for step in route.steps)


def _according_to(feed: RelatedSubject) -> str:
    origins = ", ".join(dict.fromkeys(_short(step.origin) for step in feed.route.steps))
    return origins + (f" (for {counted(len(feed.only_for), 'document')} only)" if feed.only_for else "")


def _short(url: str) -> str:
    return url.rpartition("/")[2] if url.startswith("file:") else url


class VocabularyJson(TypedDict):
    authority: Authority
    address: str
    labels: Count
    mappings: Count


class VocabulariesJson(TypedDict):
    sources: list[VocabularyJson]


def vocabularies_json(vocabularies: Sequence[StoredVocabulary]) -> VocabulariesJson:
    return {"sources": [json_of(VocabularyJson, x) for x in vocabularies]}


def print_vocabularies(sources: Sequence[StoredVocabulary]) -> None:
    if not sources:
        print_note("There are no vocabularies yet. A crawl finds them, and `foafrec subjects add` loads one.")
        return
    rows = [(s.authority.value, f"{s.labels:,}", f"{s.mappings:,}", s.address) for s in sources]
    print_table(("Kind", ">Labels", ">Mappings", "URL"), rows)


class LoadedJson(TypedDict):
    """Also the result of `foafrec subjects learn --json`."""

    source: VocabularyJson
    documents: int | None
    """How many a corpus has; null for add."""
    problems: list[ProblemJson]
    notes: NotRequired[list[str]]
    """What was loaded as written, but may have been meant otherwise."""


def loaded_json(loaded: "Loaded") -> LoadedJson:
    return json_of(LoadedJson, loaded)


def print_loaded(loaded: "Loaded", typed: str) -> None:
    source, problems, documents, notes = loaded
    messages = [f"{typed}: {problem.message}" for problem in problems]
    print_notes(first_few(messages, _SHOWN, "And {} more. `--json` lists them all."))
    if documents is None:
        done = f"Added {counted(source.labels, 'label')} and {counted(source.mappings, 'mapping')} from"
    else:
        done = f"Learned {counted(source.mappings, 'overlap')} from {counted(documents, 'document')} in"
    faults = f" Left out {counted(len(problems), 'faulty entry', 'faulty entries')}." if problems else ""
    print_text(f"{done} {typed}.{faults}")
    print_notes(notes)
