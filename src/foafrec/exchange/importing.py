"""Importing tables of who rates whom, as the user's own unsigned sources."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from foafrec.errors import InvalidValue, NotFound, Refused, Unreadable
from foafrec.model.documents import Problem, SourceKind
from foafrec.model.subjects import Subject
from foafrec.model.text import tidy
from foafrec.sources.decoding import in_utf8, unpacked
from foafrec.sources.tables.cells import RatingScale
from foafrec.sources.tables.ratings import RatingTable, TableOptions
from foafrec.sources.tables.rows import cells_of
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
    against: int
    """The ratings that count against the person rated."""
    notes: tuple[str, ...]
    """What was read as written, but may have been meant otherwise."""


def import_table(
    store: Store,
    source: str | os.PathLike[str] | Iterable[object],
    *,
    name: str | None = None,
    subject: str | None = None,
    scale: tuple[float, float] | None = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
    encoding: str | None = None,
    levels: Sequence[str] = (),
    word: str | None = None,
    all_praise: bool = False,
) -> Imported:
    """Load the table at a path or URL, in place of any of the same name. If it fails, nothing changes.

    `source` may also be a DataFrame, or rows that are dicts or tuples. Those need a `name`.
    `scale` is the worst rating and the best, and `levels` are named ratings from worst to best. With
    `all_praise`, none of them counts against anyone. `word` rates every row alike.
    `columns` gives unusual headings, such as `{"rater": "Judge"}`.
    `subject` is for the rows that name none; it defaults, like `name`, to the file's name.
    """
    from foafrec.web import as_url, fetch

    file = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    if file is None and not name:
        raise InvalidValue('A table of rows needs a name. Give one, as in name="club".')
    name = tidy(name or _name_of(unquote(urlsplit(as_url(str(file))).path)), LONGEST_LABEL)
    if not name:
        raise InvalidValue(f"{file or 'That'} gives the table no name. Choose one with --name.")
    if sum(map(bool, (scale, levels, word))) > 1:
        raise InvalidValue("Give only one of --scale, --levels and --word.")
    options = TableOptions(
        name=name,
        subject=subject or "",
        scale=_scale(scale, levels, all_praise),
        word=word or "",
        headings=columns or {},
        date_format=date_format,
        encoding=encoding or "utf-8-sig",
    )
    response = None if file is None else fetch(file, store.settings, max_bytes=store.settings.max_table_bytes)
    try:
        body: bytes | list[list[str]]
        if response is None:
            body = cells_of(source)
        else:
            body = unpacked(response.body, store.settings.max_table_bytes)
            body = body if encoding else in_utf8(body, response.content_type)
        table = RatingTable(body, options, partial(subject_as_written, SubjectFinder(store)))
    except (Unreadable, Refused) as error:
        cause = str(error).removesuffix(".")
        raise type(error)(f"Nothing was imported from {file or 'the rows'}: {cause}.") from None
    with store.transaction():
        parts = ((rater, table.content(rater)) for rater in table.by_rater)
        replaced = replace_source(store, table.kind, name, parts)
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
        table.against,
        tuple(table.notes()),
    )


def remove_table(store: Store, name: str) -> StoredTable:
    """Forget a table's ratings, and return what it held."""
    with store.transaction():
        table = _stored_table(store, name)
        replace_source(store, SourceKind.TABLE, table.name, ())
    return table


def _scale(ends: tuple[float, float] | None, levels: Sequence[str], all_praise: bool) -> RatingScale | None:
    if levels:
        return RatingScale.of_levels(levels, all_praise)
    if all_praise and not ends:
        raise InvalidValue("--all-praise says how to read a scale. Give --scale or --levels too.")
    return RatingScale(*ends, all_praise) if ends else None


def _name_of(path: str) -> str:
    return PurePosixPath(re.sub(r"(?i)\.gz$", "", path)).stem


def _stored_table(store: Store, name: str) -> StoredTable:
    tables = {table.name: table for table in imported_tables(store)}
    if table := tables.get(name) or tables.get(_name_of(name)):
        return table
    known = f"The tables are: {', '.join(tables)}." if tables else "No table has been imported."
    raise NotFound(f'There is no table "{name}". {known}')
