"""Who wrote, reviewed and accepted each change, and which folders it touched."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from sys import intern
from typing import NamedTuple

from foafrec.model.repositories import PROJECT, ROOT, Contributor
from foafrec.settings import DAY
from foafrec.sources.git.log import Log, LogEntry
from foafrec.sources.git.moves import FolderMoves
from foafrec.sources.git.people import identify

MOST_NAMED = 20
"""How many reviewers of one commit count, and how many co-authors."""
_LONGEST_TITLE = 100
_REVIEW = re.compile(r"^(?:reviewed|acked|approved)[- ]by *: *(.{1,200})", re.IGNORECASE | re.MULTILINE)
_COAUTHOR = re.compile(r"^co-?(?:authored|developed)-by *: *(.{1,200})", re.IGNORECASE | re.MULTILINE)
_LATEST = 2**37  # still a date that Python can write


class Change(NamedTuple):
    """A commit that changes files. People go by their numbers in `History.people`."""

    hash: str
    time: int
    title: str
    authors: tuple[int, ...]
    reviewers: tuple[int, ...]
    """Never its authors."""
    acceptor: int
    """Its committer, unless that is its author and someone merged it. `PROJECT` stands in for a bot."""
    merged: bool
    """Whether the acceptor is so by a merge."""
    files: Mapping[str, int]
    """How many it changes directly in each folder. One that was moved goes by its present path."""


class History(NamedTuple):
    changes: list[Change]
    """The newest first."""
    people: dict[int, Contributor]
    bots: list[str]
    folders: set[str]
    """Those of the newest commit, with the root."""
    files: set[str]
    """Every path that a change touches."""
    commits: int
    first_commit: str


class _Commit(NamedTuple):
    """A log entry, cut down to what is kept until `.mailmap` can be applied."""

    parents: tuple[str, ...]
    time: int
    title: str
    authors: tuple[str, ...]
    reviewers: tuple[str, ...]
    committer: str
    files: Mapping[str, int]


def read_history(log: Log, progress: Callable[[int], object] = lambda _: None) -> History:
    """`progress` is told now and then how many commits have been read."""
    commits: dict[str, _Commit] = {}
    files: set[str] = set()
    folders = {ROOT, *log.folders()}
    moves = FolderMoves(folders)
    for entry in log.entries():
        commits[entry.hash] = _shorten(entry, moves.count_files(entry.files))
        files.update(entry.files)
        if len(commits) % 100 == 0:
            progress(len(commits))
    uses = Counter(x for c in commits.values() for x in (*c.authors, *c.reviewers, c.committer))
    signed = {x for c in commits.values() for x in (c.authors[0], c.committer)}
    people, numbers, bots = identify(uses, signed, log.mailmap)
    mainline = list(_first_parents(commits, next(iter(commits)), set()))
    changes = _changes(commits, _merges(commits, mainline), numbers)
    return History(changes, people, bots, folders, files, len(commits), mainline[-1])


def _shorten(entry: LogEntry, files: Mapping[str, int]) -> _Commit:
    return _Commit(
        tuple(entry.parents),
        entry.time,
        entry.title[:_LONGEST_TITLE],
        tuple(map(intern, [entry.author, *_COAUTHOR.findall(entry.trailers)[:MOST_NAMED]])),
        tuple(map(intern, _REVIEW.findall(entry.trailers)[:MOST_NAMED])),
        intern(entry.committer),
        files,
    )


def _first_parents(commits: Mapping[str, _Commit], tip: str, seen: set[str]) -> Iterator[str]:
    while tip in commits and tip not in seen:
        yield tip
        tip = next(iter(commits[tip].parents), "")


def _merges(commits: Mapping[str, _Commit], mainline: list[str]) -> dict[str, _Commit]:
    """For each commit that is not on the main line, the nearest merge that brought it in.

    Older commits go first, so merging the main line into a branch brings nothing in.
    """
    merges: dict[str, _Commit] = {}
    seen: set[str] = set()
    waiting = list(mainline)
    while waiting:
        seen.add(current := waiting.pop())
        for tip in commits[current].parents[1:]:
            branch = list(_first_parents(commits, tip, seen))
            seen.update(branch)
            merges.update(dict.fromkeys(branch, commits[current]))
            waiting += branch
    return merges


def _changes(
    commits: Mapping[str, _Commit], merges: Mapping[str, _Commit], numbers: Mapping[str, int]
) -> list[Change]:
    def known(contacts: Iterable[str]) -> dict[int, None]:
        return {numbers[contact]: None for contact in contacts if contact in numbers}

    # One commit from a clock that is years ahead must not make all the others old.
    tomorrow = time.time() + DAY
    newest = max((c.time for c in commits.values() if c.time < tomorrow), default=_LATEST)
    changes = []
    for name, commit in commits.items():
        if commit.files:
            merge = merges.get(name)
            authors = known(commit.authors)
            reviewers = known(commit.reviewers + merge.reviewers if merge else commit.reviewers)
            committer = numbers.get(commit.committer, PROJECT)
            merger = numbers.get(merge.authors[0], PROJECT) if merge else PROJECT
            merged = merger != PROJECT and (committer == PROJECT or committer in authors)
            changes.append(
                Change(
                    name,
                    min(commit.time, newest),
                    commit.title,
                    tuple(authors),
                    tuple(person for person in reviewers if person not in authors),
                    merger if merged else committer,
                    merged,
                    commit.files,
                )
            )
    return sorted(changes, key=lambda change: -change.time)
