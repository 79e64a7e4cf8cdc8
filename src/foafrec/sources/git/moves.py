"""Following folders that were moved, by the names of their files.

git's own search for renames compares contents, which is slow, and which a partial clone does not have.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from foafrec.model.repositories import parent_of

_FEWEST_NAMES = 3
"""For a move in any but a folder's newest commit. Work on another branch may be newer than the move."""


class FolderMoves:
    """Give it the commits from the newest back."""

    def __init__(self, folders: Iterable[str]) -> None:
        self._now = {folder: folder for folder in folders}
        self._lost: set[str] = set()

    def count_files(self, paths: Collection[str]) -> dict[str, int]:
        """How many of one commit's files lie directly in each folder, by the path that it has now."""
        folders = list(map(parent_of, paths))
        if not all(map(self._now.__contains__, folders)):
            self._look_for_moves(paths)
        counts: dict[str, int] = {}
        for folder in map(self._now.get, folders, folders):
            counts[folder] = counts.get(folder, 0) + 1
        return counts

    def _look_for_moves(self, paths: Collection[str]) -> None:
        """A folder that is gone has moved to the one in which the commit has most of the same file names."""
        gone, holders = defaultdict(list), defaultdict(list)
        for path in paths:
            folder, name = parent_of(path), path.rpartition("/")[2]
            if folder in self._now:
                holders[name].append(folder)
            else:
                gone[folder].append(name)
        for folder, names in gone.items():
            telling = (holders[name] for name in names if len(holders[name]) == 1)  # unlike Makefile
            for holder, count in Counter(holder for (holder,) in telling).most_common(1):
                if 2 * count > len(names) and (count >= _FEWEST_NAMES or folder not in self._lost):
                    self._now[folder] = self._now[holder]
            self._lost.add(folder)
