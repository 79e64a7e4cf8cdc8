"""The folders of imported repositories, as subjects. A path is never folded: `Docs` is not `docs`."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from foafrec.model.repositories import ROOT, Repository, folder_uri, split_folder_uri, with_ancestors
from foafrec.model.subjects import Subject
from foafrec.store import Store
from foafrec.store.repositories import files_of, folder_counts, imported_repositories, repositories_with


def folder_of(store: Store, uri: str) -> tuple[str, str] | None:
    """The repository's name and the path, if this is the URI of an imported folder."""
    folder = split_folder_uri(uri)
    return folder if folder and folder[0] in repositories_with(store, folder[1]) else None


def folder_label(store: Store, repository: str, path: str) -> str:
    return path if repositories_with(store, path) == [repository] else f"{repository}:{path}"


def full_label(uri: str) -> str:
    """`NAME:PATH`, which means a folder whatever else the store holds."""
    return ":".join(split_folder_uri(uri) or ())


def folder_labels(store: Store, uris: Collection[str]) -> dict[str, str]:
    """The label of each of these subjects that is a folder."""
    return {uri: folder_label(store, *folder) for uri in uris if (folder := split_folder_uri(uri))}


def folder_usage(store: Store) -> dict[str, tuple[int, int]]:
    """Every folder's URI, with how many opinions and authors it has."""
    return {folder_uri(name, path): (said, authors) for name, path, said, authors in folder_counts(store)}


def find_folders(store: Store, text: str) -> list[Subject]:
    """Each folder that `PATH` or `NAME:PATH` names. A file, or a folder that is gone, means its parent.

    A folder's label comes first. Any other path starts from the working folder, and then from the top.
    """
    if not (repositories := imported_repositories(store)):
        return []
    text = text.replace(os.sep, "/")
    here = list(_from_here(repositories, text))
    if here and (text.split("/")[0] in (".", "..") or Path(text).is_absolute()):
        return _folders_at(store, here)
    paths = ((x.name, PurePosixPath(text.removeprefix(f"{x.name}:"))) for x in repositories)
    from_top = _folders_at(store, [(name, str(path)) for name, path in paths if not path.is_absolute()])
    return [x for x in from_top if not x.note] or _folders_at(store, here) or from_top


def _from_here(repositories: list[Repository], text: str) -> Iterator[tuple[str, str]]:
    """The innermost repository that holds this file or folder, and its path there."""
    with suppress(OSError, ValueError):  # the working folder is gone, or the text is no path or outside them
        here = Path(os.path.realpath(text))
        nearest = max((x for x in repositories if here.is_relative_to(x.path)), key=lambda x: len(x.path))
        yield nearest.name, here.relative_to(nearest.path).as_posix()


def _folders_at(store: Store, places: list[tuple[str, str]]) -> list[Subject]:
    """One that is only the parent of the path has a note."""
    found = []
    for name, path in places:
        if (folder := _nearest_folder(store, name, path)) is not None:
            label = folder_label(store, name, folder)
            note = "" if folder == path else f'"{path}" is taken to mean its folder, "{label}".'
            found.append(Subject(folder_uri(name, folder), label, note))
    return found


def _nearest_folder(store: Store, repository: str, path: str) -> str | None:
    for folder in with_ancestors(path):
        if (files := files_of(store, repository, folder)) is not None:
            known = folder == path or any(f"{file}/".startswith(f"{path}/") for file in files)
            return folder if known else None
    return None


def folders_like(store: Store, text: str, most: int) -> list[str]:
    """The labels of the folders that end in `text`, or else are spelled nearly as it is."""
    from difflib import get_close_matches

    typed = text.casefold().strip("/")[:200]
    folders = sorted(folder_counts(store), key=lambda row: -row[2])
    by_path = {path.casefold(): (name, path) for name, path, *_ in reversed(folders) if path != ROOT}
    ending = [path for path in reversed(by_path) if f"/{path}".endswith(f"/{typed}")]
    close = ending[:most] or get_close_matches(typed, by_path, most, 0.75)
    return [folder_label(store, *by_path[path]) for path in close]
