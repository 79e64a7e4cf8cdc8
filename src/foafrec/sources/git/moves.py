"""Following folders that were moved, by the names of their files.

git's own search for renames compares contents, which is slow, and which a partial clone does not have.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from foafrec.model.repositories import parent_of


class FolderMoves:
    """Give it the commits from the newest back, so that the first to touch a lost folder is its removal."""

    def __init__(self, folders: Iterable[str]) -> None:
        self._present = set(folders)
        self._now = {folder: folder for folder in self._present}

    def count_files(self, paths: Collection[str]) -> dict[str, int]:
        """How many of one commit's files lie directly in each folder, by the path that it has now."""
        counts: dict[str, int] = {}
        for path in paths:
            if (folder := parent_of(path)) not in self._now:
                self._note_removals(paths)
            folder = self._now[folder]
            counts[folder] = counts.get(folder, 0) + 1
        return counts

    def _note_removals(self, paths: Collection[str]) -> None:
        """A folder has moved to the one other folder in which the commit has most of the same file names."""
        removed, holders = defaultdict(list), defaultdict(list)
        for path in paths:
            folder, name = parent_of(path), path.rpartition("/")[2]
            if folder not in self._now:
                removed[folder].append(name)
            elif self._now[folder] in self._present:
                holders[name].append(folder)
        for folder, names in removed.items():
            telling = (holders[name] for name in names if len(holders[name]) == 1)  # unlike Makefile
            best = Counter(holder for (holder,) in telling).most_common(1)
            self._now[folder] = self._now[best[0][0]] if best and 2 * best[0][1] > len(names) else folder
