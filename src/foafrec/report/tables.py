"""Imported tables of ratings."""

import shlex
from collections.abc import Sequence
from itertools import islice

from foafrec.dates import moment, timestamp
from foafrec.exchange.importing import Imported
from foafrec.report.terminal import counted, print_note, print_table, print_text
from foafrec.store.tables import Kept

_PROBLEMS = 20
_SUBJECTS = 5


def table_json(table: Kept) -> dict[str, object]:
    return table._asdict() | {"imported_at": timestamp(table.imported_at)}


def imported_json(imported: Imported) -> dict[str, object]:
    return {
        **table_json(imported.table),
        "people": imported.people,
        "columns": imported.columns,
        "subjects": [{"uri": x.uri, "label": x.label, "ratings": n} for x, n in imported.subjects.items()],
        "superseded": imported.superseded,
        "of_self": imported.of_self,
        "replaced": imported.replaced,
        "problems": [problem._asdict() for problem in imported.problems],
    }


def print_imported(imported: Imported) -> None:
    table, problems = imported.table, imported.problems
    for problem in problems[:_PROBLEMS]:
        print_note(problem.message)
    if len(problems) > _PROBLEMS:
        print_note(f"… and {len(problems) - _PROBLEMS:,} more. --json lists them all.")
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
    subjects = [f"{x.label} ({count:,})" for x, count in islice(imported.subjects.items(), _SUBJECTS)]
    print_text(f"Subjects: {', '.join(subjects)}{', …' if len(imported.subjects) > _SUBJECTS else ''}")
    left_out = {
        "faulty row": len(problems),
        "superseded rating": imported.superseded,
        "self-rating": imported.of_self,
    }
    if any(left_out.values()):
        print_text(
            f"Left out: {', '.join(counted(count, what) for what, count in left_out.items() if count)}"
        )
    subject = next(iter(imported.subjects)).label
    print_note(
        "Try: " + shlex.join(["foafrec", "experts", "--subject", subject, "--as", imported.busiest_rater])
    )


def print_tables(tables: Sequence[Kept]) -> None:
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
