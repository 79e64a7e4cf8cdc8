"""Importing tables of who rates whom, as the user's own unsigned sources."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from foafrec.errors import InvalidValue, NotFound, Unreadable
from foafrec.model.documents import Problem, SourceKind
from foafrec.model.subjects import Subject
from foafrec.model.text import tidy
from foafrec.sources import OpinionSource
from foafrec.sources.tables.cells import RatingScale
from foafrec.sources.tables.ratings import RatingTable, TableOptions
from foafrec.store import Store
from foafrec.store.tables import StoredTable, note_table_without_subject, replace_source
from foafrec.store.tables import imported_tables as imported_tables
from foafrec.subjects.naming import SubjectFinder
from foafrec.subjects.starting import LONGEST_LABEL, subject_as_written


class Imported(NamedTuple):
    table: StoredTable
    people: int
    busiest_rater: str
    columns: Mapping[str, str]
    """The columns that were read, each with its heading, or "" if the table has no headings."""
    subjects: Mapping[Subject, int]
    """With the number of ratings in each, the most first."""
    superseded: int
    """Rows that a later rating of the same person, by the same rater and in the same subject, replaced."""
    of_self: int
    replaced: bool
    problems: tuple[Problem, ...]


def import_table(
    store: Store,
    source: str | Path,
    *,
    name: str | None = None,
    subject: str | None = None,
    scale: tuple[float, float] | None = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
    encoding: str = "utf-8-sig",
) -> Imported:
    """Load the table at a path or URL, in place of any of the same name. If it fails, nothing changes.

    `scale` is the worst rating and the best. `columns` gives unusual headings, such as `{"rater": "Judge"}`.
    `subject` is for the rows that name none; it defaults, like `name`, to the file's name.
    """
    from foafrec.web import as_url, fetch

    name = tidy(name or _name_of(unquote(urlsplit(as_url(str(source))).path)), LONGEST_LABEL)
    if not name:
        raise InvalidValue(f"{source} gives the table no name. Choose one with --name.")
    options = TableOptions(
        name, subject or "", scale and RatingScale(*scale), columns or {}, date_format, encoding
    )
    body = fetch(str(source), store.settings, max_bytes=store.settings.max_table_bytes).body
    try:
        table = RatingTable(body, options, partial(subject_as_written, SubjectFinder(store)))
    except Unreadable as error:
        raise Unreadable(f"Nothing was imported from {source}: {error}.") from None
    with store.transaction():
        replaced = _save(store, name, table, table.by_rater)
        if not (subject or "subject" in table.columns):
            note_table_without_subject(store, name)
    busiest = max(table.by_rater, key=lambda rater: len(table.by_rater[rater]))
    return Imported(
        _stored_table(store, name),
        table.headcount(),
        next(iter(table.people[busiest].mailboxes), busiest),
        table.columns,
        table.subject_counts(),
        table.superseded,
        table.of_self,
        replaced,
        tuple(table.problems),
    )


def remove_table(store: Store, name: str) -> StoredTable:
    """Forget a table's ratings, and return what it held."""
    with store.transaction():
        table = _stored_table(store, name)
        replace_source(store, SourceKind.TABLE, table.name, ())
    return table


def _save(store: Store, name: str, source: OpinionSource[str], authors: Iterable[str]) -> bool:
    return replace_source(store, source.kind, name, ((author, source.content(author)) for author in authors))


def _name_of(path: str) -> str:
    return PurePosixPath(path).stem


def _stored_table(store: Store, name: str) -> StoredTable:
    tables = {table.name: table for table in imported_tables(store)}
    if table := tables.get(name) or tables.get(_name_of(name)):
        return table
    known = f"The tables are: {', '.join(tables)}." if tables else "No table has been imported."
    raise NotFound(f'There is no table "{name}". {known}')
