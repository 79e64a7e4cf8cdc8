"""Changing several files as one: a document is no good without its matching signature.

The change is first written to a journal in the private folder, as are the drafts. If the process is killed,
the next command finishes the change, and nothing stray is ever in the published folder.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import Timeout

from foafrec.errors import FoafrecError
from foafrec.files import file_lock, replacing
from foafrec.settings import journal_file, private_folder

_SECONDS_TO_WAIT = 120


class FileChange(NamedTuple):
    path: Path
    before: bytes | None
    """None if there was no such file."""
    after: bytes


@contextmanager
def publishing_lock() -> Iterator[list[Path]]:
    """Let one command at a time publish. Yields the files of any interrupted change, which it finishes."""
    folder = private_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (folder / ".gitignore").exists():  # settings are often kept in a repository
        (folder / ".gitignore").write_bytes(b"*\n")
    try:
        held = file_lock(folder / "publish").acquire(timeout=_SECONDS_TO_WAIT)
    except Timeout:
        raise FoafrecError("Another foafrec command is publishing. Try again when it has finished.") from None
    with held:
        yield _finish()


def save_together(files: Mapping[Path, bytes]) -> None:
    """Replace all of these files or, if anything fails, none. Hold `publishing_lock` while calling it."""
    changes = [FileChange(path, content_of(path), body) for path, body in files.items()]
    entries = [[str(path), None if old is None else old.hex(), new.hex()] for path, old, new in changes]
    with replacing(journal_file(), secret=True) as out:
        out.write(json.dumps(entries).encode())
    try:
        for change in changes:
            _write(change.path, change.after)
    except BaseException:
        for change in changes:
            _write(change.path, change.before)
        journal_file().unlink()
        raise
    journal_file().unlink()


def content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _finish() -> list[Path]:
    if not (journal := content_of(journal_file())):
        return []
    changes = [
        FileChange(Path(path), None if old is None else bytes.fromhex(old), bytes.fromhex(new))
        for path, old, new in json.loads(journal)
    ]
    if not all(map(_can_finish, changes)):
        changes = []
    for change in changes:
        _write(change.path, change.after)
    journal_file().unlink()
    return [change.path for change in changes]


def _can_finish(change: FileChange) -> bool:
    """False if the user has edited or moved the file since: their work must not be overwritten."""
    now = content_of(change.path)
    partly_written = now is not None and change.after.startswith(now)
    return change.path.parent.is_dir() and (now == change.before or partly_written)


def _write(path: Path, body: bytes | None) -> None:
    """Rename a draft over the file where possible, so that a web server never serves half of it."""
    target, draft = path.resolve(), private_folder() / "draft"
    if body == content_of(target):
        return
    if body is None:
        target.unlink()
        return
    try:
        draft.unlink(missing_ok=True)
        _write_through(draft, body)
        if target.exists() and _ownership(draft) == _ownership(target):
            # It fails across mounts, and on Windows while another program has the target open.
            with suppress(OSError):
                shutil.copystat(target, draft)
                os.utime(draft)
                draft.replace(target)
                return
        _write_through(target, body)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _write_through(path: Path, body: bytes) -> None:
    with path.open("wb") as out:
        out.write(body)
        out.flush()
        os.fsync(out.fileno())


def _ownership(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_dev, status.st_uid, status.st_gid
