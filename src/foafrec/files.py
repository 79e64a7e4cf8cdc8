"""Local files: finding one by its URL, writing one whole or not at all, and locking one."""

import os
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING
from urllib.parse import unquote_to_bytes, urlsplit

if TYPE_CHECKING:
    from filelock import BaseFileLock

_RETRIES_WHILE_OPEN = 20


@contextmanager
def replacing(path: Path, *, secret: bool = False) -> Iterator[IO[bytes]]:
    """What is written replaces the file if the block ends without error. Only its owner may read a secret."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as out:
            yield out
        return
    target = path.resolve()
    draft = target.with_name(f".foafrec-{secrets.token_hex(8)}")
    mode = 0o600 if secret else stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode or 0o666)) as out:
            if mode:
                draft.chmod(mode)  # whatever the umask, those who could read it still can
            yield out
            out.flush()
            os.fsync(out.fileno())
        _rename(draft, target)
    except OSError as error:
        if error.filename not in (None, str(draft)):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _rename(draft: Path, target: Path) -> None:
    """Windows refuses while another program, such as a web server or a virus scanner, has the target open."""
    for _ in range(_RETRIES_WHILE_OPEN if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(0.1)
    draft.replace(target)


def local_path(url: str) -> str:
    """The path that a `file:` URL names. On Windows, the drive letter comes first, as in C:/notes."""
    path = os.fsdecode(unquote_to_bytes(urlsplit(url).path))
    return path.lstrip("/\\") if sys.platform == "win32" else path  # there, //a would be a server


def file_lock(path: Path) -> "BaseFileLock":
    """A lock on `path`, in a file beside it."""
    from filelock import FileLock

    # Where the system has no locks, a file's existence is the lock, so it needs a name of its own.
    suffix = "soft-lock" if FileLock.__name__ == "SoftFileLock" else "lock"
    return FileLock(f"{path}.{suffix}", mode=0o600)
