"""The git repositories that the user has imported."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence

from foafrec.model.repositories import PACKED_EVIDENCE, CitedCommit, Contributor, Folder, Repository
from foafrec.store.database import AMONG, Store, listed


def imported_repositories(store: Store) -> list[Repository]:
    return list(map(Repository._make, store.db.execute("SELECT * FROM repositories ORDER BY name")))


def drop_repository(store: Store, name: str) -> None:
    store.db.execute("DELETE FROM repositories WHERE name = ?", (name,))


def replace_repository(
    store: Store,
    repository: Repository,
    people: Mapping[int, Contributor],
    folders: Iterable[tuple[Folder, Sequence[str]]],
    commits: Iterable[tuple[int, str, int, str]],
) -> None:
    """`folders` come with their files, and `commits` are numbered `CitedCommit`s."""
    name = repository.name
    with store.transaction() as db:
        drop_repository(store, name)
        db.execute(f"INSERT INTO repositories VALUES ({', '.join('?' * len(repository))})", repository)
        db.executemany(
            "INSERT INTO contributors VALUES (?, ?, ?, ?, ?)",
            ((name, n, x.name, x.mailbox, " ".join(x.other_mailboxes)) for n, x in people.items()),
        )
        db.executemany(
            "INSERT INTO folders VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((name, *folder, listed(files)) for folder, files in folders),
        )
        db.executemany("INSERT INTO cited_commits VALUES (?, ?, ?, ?, ?)", ((name, *x) for x in commits))


def contributors(
    store: Store, repository: str, numbers: Collection[int] | None = None
) -> dict[int, Contributor]:
    """Those with these numbers, or all."""
    query = "SELECT number, name, mailbox, other_mailboxes FROM contributors WHERE repository = ?"
    rows = (
        store.db.execute(query, (repository,))
        if numbers is None
        else store.db.execute(f"{query} AND number {AMONG}", (repository, listed(numbers)))
    )
    return {n: Contributor(name, mailbox, tuple(others.split())) for n, name, mailbox, others in rows}


def stored_folder(store: Store, repository: str, path: str) -> Folder | None:
    row = store.db.execute(
        f"SELECT {', '.join(Folder._fields)} FROM folders WHERE path = ? AND repository = ?",
        (path, repository),
    ).fetchone()
    return row and Folder._make(row)


def repositories_with(store: Store, path: str) -> list[str]:
    rows = store.db.execute("SELECT repository FROM folders WHERE path = ? ORDER BY 1", (path,))
    return [name for (name,) in rows]


def files_of(store: Store, repository: str, path: str) -> list[str] | None:
    """The paths, past and present, whose nearest folder this is. None if there is no such folder."""
    query = "SELECT files FROM folders WHERE path = ? AND repository = ?"
    row = store.db.execute(query, (path, repository)).fetchone()
    return json.loads(row[0]) if row else None


def folder_counts(store: Store) -> list[tuple[str, str, int, int]]:
    """Each folder's repository and path, with how many opinions it has evidence for, and from how many."""
    query = "SELECT repository, path, length(opinions) / ?, authors FROM folders"
    return store.db.execute(query, (PACKED_EVIDENCE.size,)).fetchall()


def busiest_folders(store: Store, repository: str, most: int) -> list[str]:
    query = "SELECT path FROM folders WHERE repository = ? ORDER BY weight DESC, path LIMIT ?"
    return [path for (path,) in store.db.execute(query, (repository, most))]


def evidence_by_folder(store: Store, repository: str) -> Iterable[tuple[str, bytes]]:
    """Each path with its packed evidence of expertise, the busiest first."""
    query = "SELECT path, opinions FROM folders WHERE repository = ? ORDER BY weight DESC, path"
    return store.db.execute(query, (repository,))


def cited_commits(store: Store, repository: str, numbers: Collection[int]) -> dict[int, CitedCommit]:
    rows = store.db.execute(
        f"SELECT number, hash, time, title FROM cited_commits WHERE repository = ? AND number {AMONG}",
        (repository, listed(numbers)),
    )
    return {number: CitedCommit(*commit) for number, *commit in rows}
