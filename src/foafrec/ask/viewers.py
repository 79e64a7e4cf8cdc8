"""Whose view a question takes: a person's, or that of the imported source which the subject is from."""

from contextlib import suppress
from typing import NamedTuple

from foafrec.ask.context import Context
from foafrec.ask.folders import FolderContext, FolderHistory
from foafrec.ask.tables import reaches_table, table_context
from foafrec.errors import NotFound
from foafrec.model.documents import SourceKind
from foafrec.model.repositories import PROJECT
from foafrec.model.subjects import Subject
from foafrec.store import Store
from foafrec.store.repositories import imported_repositories
from foafrec.store.tables import TABLE, only_table_in, raters_in_table
from foafrec.subjects import find_subject, relevance
from foafrec.subjects.folders import folder_of
from foafrec.subjects.naming import SubjectFinder
from foafrec.subjects.search import near_misses

_TABLE_WARNING = "Every rater in the table is heard alike, so fakes among them count. Try --as someone."


class ChosenViewer(NamedTuple):
    context: Context
    author: str
    subject: Subject
    near: list[int]
    """The author's own documents."""


def choose_viewer(context: Context, subject: str, viewer: str | None) -> ChosenViewer:
    store, author = context.store, None
    if context.facts.has_tables or imported_repositories(store):
        with suppress(NotFound):
            author = context.viewer(viewer)
    else:
        author = context.viewer(viewer)
    near = _own_documents(context, author) if author else []
    found = _subject(store, subject, near)
    if (folder := folder_of(store, found.uri)) and (
        inner := _in_folder(context, folder, found, viewer, author)
    ):
        return inner
    if context.facts.has_tables and (table := _table_to_ask(context, found, viewer, author, near)):
        found = found._replace(note=f"{found.note} {_TABLE_WARNING}".strip())
        return ChosenViewer(table_context(context, table), table, found, near)
    return ChosenViewer(context, author or context.viewer(viewer), found, near)


def _subject(store: Store, text: str, near: list[int]) -> Subject:
    """A URI that nobody uses will do, since opinions in any subject apply to it, unless it looks mistyped."""
    found = find_subject(store, text, allow_new=True, near=near)
    if SubjectFinder(store, near).is_known(found.uri):
        return found
    if near_misses(store, found.uri):
        return find_subject(store, found.uri)  # which raises, with those hints
    return found._replace(note=f"No document uses {found.uri}. `foafrec subjects` lists those in use.")


def _own_documents(context: Context, author: str) -> list[int]:
    own = (
        context.directory.signed_by(author),
        context.facts.tables_by[author],
        context.private_documents(author),
    )
    return [document.id for documents in own for document in documents]


def _table_to_ask(
    context: Context, subject: Subject, viewer: str | None, author: str | None, near: list[int]
) -> str | None:
    if viewer:
        return viewer if viewer.startswith(TABLE) and raters_in_table(context.store, viewer) else None
    routes = relevance(context.store, subject.uri, near=near)
    table = only_table_in(context.store, routes.shared)
    return None if table and author and reaches_table(context, author, subject.uri, routes, table) else table


def _in_folder(
    context: Context, folder: tuple[str, str], subject: Subject, viewer: str | None, author: str | None
) -> ChosenViewer | None:
    """None if the viewer is outside the repository. Their trust then reaches none of its commits."""
    history, number = FolderHistory(context.store, *folder), PROJECT
    if not viewer:
        signed = [document.id for document in context.directory.signed_by(author)] if author else []
        if context.facts.has_opinions(signed, [subject.uri]):
            return None
    elif viewer != SourceKind.GIT.url(history.repository):
        if not (found := history.candidates(viewer)) and author:
            return None
        number = history.only(viewer, found)
    inner = FolderContext(context, history, number)
    return ChosenViewer(inner, inner.author, subject, [])
