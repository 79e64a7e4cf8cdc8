"""Keeping a folder of pages up to date, among files that are someone else's.

Each page names its own path near its start. So the files themselves say which are the directory's, whenever
a run was killed, and a copy that the user keeps under another name is not one of them.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from foafrec.errors import InvalidValue
from foafrec.files import replacing

INDEX = "index.html"
_SUBFOLDERS = (".", "people", "subjects")
_HEAD_BYTES = 1024
_DRAFTS = ".foafrec-" + "[0-9a-f]" * 16  # as `replacing` names them


class SiteChanges(NamedTuple):
    """How many files a run wrote, left as they were, and removed."""

    written: int
    unchanged: int
    removed: int


def signature(name: str) -> str:
    """What the file at this path has near its start."""
    return f"foafrec site: {name}."


def update_folder(folder: Path, pages: Iterable[tuple[str, str]]) -> SiteChanges:
    """Make the directory's files in `folder` these paths and texts, and no others."""
    if _is_foreign(folder, INDEX):
        raise _refusal(folder / INDEX, "Choose a folder with no index.html, such as a new one inside it.")
    drafts = [draft for name in _SUBFOLDERS for draft in (folder / name).glob(_DRAFTS)]
    wanted, foreign, written = set(), [], 0
    for name, text in pages:
        path, content = folder / name, text.encode()
        wanted.add(name)
        if _is_foreign(folder, name):
            foreign.append(path)
        elif not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(content)
            written += 1

    found = {x.relative_to(folder).as_posix() for name in _SUBFOLDERS for x in (folder / name).glob("*.html")}
    stale = [folder / name for name in found - wanted if is_own(folder, name)]
    for path in (*stale, *drafts):  # a draft that has outlasted this run was left by a killed one
        path.unlink(missing_ok=True)
    if foreign:
        raise _refusal(foreign[0], "Move it away, since a page belongs there. The rest is up to date.")
    return SiteChanges(written, len(wanted) - written, len(stale))


def listing(folder: Path) -> list[tuple[str, str, int, int]]:
    """The subfolder, name, size and time of each file that a run could touch."""
    files = (x for name in _SUBFOLDERS for x in (folder / name).glob("*") if not x.is_dir())
    return sorted((x.parent.name, x.name, (found := x.lstat()).st_size, found.st_mtime_ns) for x in files)


def is_own(folder: Path, name: str) -> bool:
    """Whether a run wrote the file at this path."""
    path = folder / name
    try:
        if path.is_symlink() or not path.is_file():
            return False
        with path.open("rb") as file:
            return signature(name).encode(errors="replace") in file.read(_HEAD_BYTES)
    except PermissionError:
        return False


def _is_foreign(folder: Path, name: str) -> bool:
    return ((folder / name).exists() or (folder / name).is_symlink()) and not is_own(folder, name)


def _refusal(path: Path, step: str) -> InvalidValue:
    return InvalidValue(f"{path} was not written by `foafrec site`, so it was left alone. {step}")
