"""The folders of imported repositories, as subjects. A path is never folded: `Docs` is not `docs`."""

import os
from collections.abc import Collection, Iterator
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
    """Each folder that `PATH` or `NAME:PATH` names. A file, or a folder that is gone, means its parent."""
    folders, parents = [], []
    for name, path in _readings(imported_repositories(store), text):
        if (folder := _nearest_folder(store, name, path)) is not None:
            subject = Subject(folder_uri(name, folder), folder_label(store, name, folder))
            if folder == path:
                folders.append(subject)
            else:
                parents.append(
                    subject._replace(note=f'"{path}" is taken to mean its folder, "{subject.label}".')
                )
    return folders or parents


def _readings(repositories: list[Repository], text: str) -> Iterator[tuple[str, str]]:
    """Each repository and path that `text` may mean."""
    text = text.replace(os.sep, "/")
    if repositories and (text.split("/")[0] in (".", "..") or Path(text).is_absolute()):
        here = Path(os.path.realpath(text))
        if around := [x for x in repositories if here.is_relative_to(x.path)]:
            nearest = max(around, key=lambda repository: len(repository.path))
            yield nearest.name, here.relative_to(nearest.path).as_posix()
            return
    for repository in repositories:
        path = PurePosixPath(text.removeprefix(f"{repository.name}:"))
        if not path.is_absolute():
            yield repository.name, str(path)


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
