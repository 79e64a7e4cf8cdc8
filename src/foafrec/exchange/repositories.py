"""Importing a git repository, as one of the user's own unsigned sources."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from foafrec.errors import InvalidValue, NotFound, Unreadable
from foafrec.model.repositories import PROJECT, Repository, with_ancestors
from foafrec.model.text import tidy
from foafrec.sources.git.evidence import EvidenceCounter
from foafrec.sources.git.history import History, read_history
from foafrec.sources.git.log import Location, locate, open_log
from foafrec.store import Store
from foafrec.store.repositories import drop_repository, replace_repository
from foafrec.store.repositories import imported_repositories as imported_repositories
from foafrec.subjects.folders import folder_label

_LONGEST_NAME = 100
_LONGEST_TITLE = 72
_HASH_DIGITS = 12


class ImportedRepository(NamedTuple):
    repository: Repository
    replaced: bool
    bots: tuple[str, ...]
    """The names that were left out as bots."""
    shared_names: tuple[str, ...]
    """Each name that several mailboxes have, and that `.mailmap` does not join."""
    busiest_folder: str
    """Its label."""


def import_repository(
    store: Store,
    path: str | Path,
    *,
    name: str | None = None,
    revision: str = "HEAD",
    progress: Callable[[int, int], object] | None = None,
) -> ImportedRepository:
    """Read the history up to `revision`, in place of any earlier import. If it fails, nothing changes.

    `name` defaults to that of the repository's folder. `progress` is told how many commits have been read,
    and how many are left.
    """
    location = locate(Path(path), revision)
    with open_log(location) as log:
        total = log.count() if progress else 0
        history = read_history(log, lambda done: progress and progress(done, total - done))
    if not any(change.authors for change in history.changes):
        raise Unreadable(f"Nothing was imported from {path}: no commit by a person changes a file.")
    folders = list(EvidenceCounter(history).folders())
    files = _files_by_folder(history)
    commits = (
        (number, change.hash[:_HASH_DIGITS], change.time, tidy(change.title, _LONGEST_TITLE))
        for number, change in enumerate(history.changes, 1)
    )
    with store.transaction():
        known = {repository.name: repository for repository in imported_repositories(store)}
        repository = _summary(_choose_name(name, location, history, known), location, history)
        replace_repository(store, repository, history.people, ((x, files[x.path]) for x in folders), commits)
    busiest = max(folders, key=lambda folder: (not folder.path.startswith("."), folder.commits, folder.path))
    names = Counter(person.name for person in history.people.values())
    return ImportedRepository(
        repository,
        repository.name in known,
        tuple(history.bots),
        tuple(name for name, count in names.most_common() if count > 1),
        folder_label(store, repository.name, busiest.path),
    )


def remove_repository(store: Store, name: str) -> Repository:
    """Forget a repository, and return what it held."""
    with store.transaction():
        known = {repository.name: repository for repository in imported_repositories(store)}
        if name not in known:
            listing = f"The repositories are: {', '.join(known)}." if known else "None has been imported."
            raise NotFound(f'There is no repository "{name}". {listing}')
        drop_repository(store, name)
    return known[name]


def _choose_name(
    given: str | None, location: Location, history: History, known: dict[str, Repository]
) -> str:
    path = _as_text(location.root)
    earlier = next((repository.name for repository in known.values() if repository.path == path), None)
    name = tidy(given or earlier or location.name, _LONGEST_NAME)
    if not name or ":" in name:
        raise InvalidValue(f'"{name}" cannot name a repository. Choose a name without a colon, with --name.')
    if not (given or earlier) and name in known and known[name].first_commit != history.first_commit:
        raise InvalidValue(
            f'Another repository, from {known[name].path}, is already imported as "{name}". '
            "Choose a name for this one with --name; the same name replaces the other."
        )
    return name


def _as_text(path: Path) -> str:
    return str(path).encode(errors="replace").decode()


def _summary(name: str, location: Location, history: History) -> Repository:
    changes = history.changes
    accepted = [x for x in changes if x.authors and x.acceptor not in (PROJECT, x.authors[0])]
    return Repository(
        name,
        _as_text(location.root),
        history.first_commit,
        location.head,
        time.time(),
        history.commits,
        len(history.people),
        len(history.folders),
        reviewed=sum(bool(change.reviewers) for change in changes),
        applied=sum(not change.merged for change in accepted),
        merged=sum(change.merged for change in accepted),
        coauthored=sum(len(change.authors) > 1 for change in changes),
    )


def _files_by_folder(history: History) -> dict[str, list[str]]:
    files = defaultdict(list)
    for path in sorted(history.files):
        files[next(filter(history.folders.__contains__, with_ancestors(path)))].append(path)
    return files
