"""What `import` did, and the imported tables of ratings."""

import shlex
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from foafrec.dates import moment
from foafrec.exchange.importing import Imported
from foafrec.exchange.repositories import ImportedRepository
from foafrec.model.json_types import (
    Count,
    ProblemJson,
    SubjectJson,
    Timestamp,
    json_of,
    subject_json,
)
from foafrec.model.repositories import Repository
from foafrec.model.text import first_few
from foafrec.report.repositories import (
    ImportedRepositoryJson,
    RepositoryJson,
    imported_repository_json,
    print_imported_repository,
    print_repositories,
    repository_json,
)
from foafrec.report.terminal import counted, print_note, print_notes, print_table, print_text
from foafrec.store.tables import StoredTable

_MESSAGES = 20
_SEE_JSON = "… and {} more. --json lists them all."
_SUBJECTS = 5

Outcome = Imported | ImportedRepository | StoredTable | Repository | None
"""What was imported or removed."""


class TableJson(TypedDict):
    name: str
    raters: Count
    ratings: Count
    imported_at: Timestamp


class TableSubjectJson(SubjectJson):
    ratings: Count


class ImportedJson(TableJson):
    people: Count
    columns: dict[str, str]
    """Each column that was read, with its heading."""
    subjects: list[TableSubjectJson]
    superseded: Count
    of_self: Count
    replaced: bool
    problems: list[ProblemJson]
    against: NotRequired[Count]
    """The ratings that count against the person rated."""
    notes: NotRequired[list[str]]
    """What was read as written, but may have been meant otherwise."""


class ImportJson(TypedDict):
    imported: NotRequired[ImportedJson]
    removed: NotRequired[TableJson]
    tables: list[TableJson]
    """Every table that the store now holds."""
    imported_repository: NotRequired[ImportedRepositoryJson]
    removed_repository: NotRequired[RepositoryJson]
    repositories: NotRequired[list[RepositoryJson]]


def import_json(
    tables: Sequence[StoredTable], repositories: Sequence[Repository], outcome: Outcome
) -> ImportJson:
    report: ImportJson = {
        "tables": [json_of(TableJson, table) for table in tables],
        "repositories": list(map(repository_json, repositories)),
    }
    match outcome:
        case Imported():
            report["imported"] = _imported_json(outcome)
        case ImportedRepository():
            report["imported_repository"] = imported_repository_json(outcome)
        case StoredTable():
            report["removed"] = json_of(TableJson, outcome)
        case Repository():
            report["removed_repository"] = repository_json(outcome)
    return report


def print_import(tables: Sequence[StoredTable], repositories: Sequence[Repository], outcome: Outcome) -> None:
    match outcome:
        case Imported():
            _print_imported(outcome)
        case ImportedRepository():
            print_imported_repository(outcome)
        case StoredTable():
            print_text(f'Removed the table "{outcome.name}" and its {counted(outcome.ratings, "rating")}.')
        case Repository():
            print_text(f'Removed the repository "{outcome.name}" from the store.')
        case None:
            if tables or not repositories:
                _print_tables(tables)
            if tables and repositories:
                print_text()
            if repositories:
                print_repositories(repositories)


def _imported_json(imported: Imported) -> ImportedJson:
    subjects = [{**subject_json(subject), "ratings": n} for subject, n in imported.subjects.items()]
    return json_of(ImportedJson, imported, **json_of(TableJson, imported.table), subjects=subjects)


def _print_imported(imported: Imported) -> None:
    table, problems = imported.table, imported.problems
    print_notes(first_few([problem.message for problem in problems], _MESSAGES, _SEE_JSON))
    print_text(
        f'{"Replaced" if imported.replaced else "Imported"} the table "{table.name}": '
        f"{counted(table.ratings, 'rating')} among {counted(imported.people, 'person', 'people')}."
    )
    columns = [
        name if text.lower() in ("", name) else f"{name} ({text})" for name, text in imported.columns.items()
    ]
    print_text(
        f"Columns{'' if any(imported.columns.values()) else ', as it has no headings'}: {', '.join(columns)}"
    )
    subjects = [f"{subject.label} ({count:,})" for subject, count in imported.subjects.items()]
    print_text(f"Subjects: {', '.join(first_few(subjects, _SUBJECTS, '…'))}")
    if imported.against:
        print_text(f"Against the person rated: {imported.against:,} of {counted(table.ratings, 'rating')}")
    left_out = {
        "faulty row": len(problems),
        "superseded rating": imported.superseded,
        "self-rating": imported.of_self,
    }
    if any(left_out.values()):
        print_text(
            f"Left out: {', '.join(counted(count, what) for what, count in left_out.items() if count)}"
        )
    print_notes(first_few(imported.notes, _MESSAGES, _SEE_JSON))
    subject = next(iter(imported.subjects)).label
    print_note("Try: " + shlex.join(["foafrec", "experts", "--subject", subject]))


def _print_tables(tables: Sequence[StoredTable]) -> None:
    if not tables:
        print_text("No table has been imported.")
        return
    print_table(
        ["Table", ">Raters", ">Ratings", "Imported"],
        (
            [name, f"{raters:,}", f"{ratings:,}", moment(imported_at)]
            for name, raters, ratings, imported_at in tables
        ),
    )
