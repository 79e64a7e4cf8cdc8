"""Imported git repositories."""

import shlex
from collections.abc import Sequence
from typing import TypedDict

from foafrec.dates import moment
from foafrec.exchange.repositories import ImportedRepository
from foafrec.model.json_types import Count, Timestamp, json_of
from foafrec.model.repositories import Repository
from foafrec.report.terminal import counted, print_note, print_table, print_text

_NAMED = 3


class CommitCountsJson(TypedDict):
    """How many commits gave each kind of evidence, besides their authorship."""

    reviewed: Count
    applied: Count
    merged: Count
    coauthored: Count


class RepositoryJson(TypedDict):
    name: str
    head: str
    commits: Count
    people: Count
    folders: Count
    evidence: CommitCountsJson
    imported_at: Timestamp


class ImportedRepositoryJson(RepositoryJson):
    replaced: bool
    bots: list[str]
    shared_names: list[str]
    """Each name that several mailboxes have, and that .mailmap does not join."""


def repository_json(repository: Repository) -> RepositoryJson:
    return json_of(RepositoryJson, repository, evidence=json_of(CommitCountsJson, repository))


def imported_repository_json(imported: ImportedRepository) -> ImportedRepositoryJson:
    return json_of(ImportedRepositoryJson, imported, **repository_json(imported.repository))


def print_imported_repository(imported: ImportedRepository) -> None:
    repository = imported.repository
    print_text(
        f'{"Replaced" if imported.replaced else "Imported"} the repository "{repository.name}": '
        f"{counted(repository.commits, 'commit')}, {counted(repository.people, 'person', 'people')}, "
        f"{counted(repository.folders, 'folder')}."
    )
    kinds = {
        "with review trailers": repository.reviewed,
        "applied by another committer": repository.applied,
        "brought in by merge commits": repository.merged,
        "with co-authors": repository.coauthored,
    }
    found = [f"  {counted(count, 'commit')} {kind}" for kind, count in kinds.items() if count]
    print_text("\n".join([f"Evidence: authorship{', and' if found else ' only.'}", *found]))
    if not (repository.reviewed or repository.applied or repository.merged):
        print_text("The history does not say who judged whose work, so people rank by what they wrote.")
    if imported.bots:
        print_text(f"Bots left out: {_first_few(imported.bots)}")
    if imported.shared_names:
        print_note(
            f"Listed once for each of their mailboxes, unless .mailmap joins them: "
            f"{_first_few(imported.shared_names)}"
        )
    print_note("Try: " + shlex.join(["foafrec", "experts", "--subject", imported.busiest_folder]))


def _first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if names[_NAMED:] else "")


def print_repositories(repositories: Sequence[Repository]) -> None:
    print_table(
        ["Repository", ">Commits", ">People", ">Folders", "Imported"],
        (
            [x.name, f"{x.commits:,}", f"{x.people:,}", f"{x.folders:,}", moment(x.imported_at)]
            for x in repositories
        ),
    )
