"""Writing files whole, or not at all."""

import os
import secrets
import signal
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path, *, secret: bool = False) -> Iterator[IO[bytes]]:
    """What is written takes the file's place when the block ends well. Only its owner may read a secret."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as out:
            yield out
        return
    target = path.resolve()
    draft = target.with_name(f".foafrec-{secrets.token_hex(8)}")
    mode = 0o600 if secret else stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode or 0o666), "wb") as out:
            if mode:
                os.fchmod(out.fileno(), mode)  # whatever the umask, those who could read it still can
            yield out
            out.flush()
            os.fsync(out.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename not in (None, str(draft)):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def replace_together(files: Mapping[Path, bytes]) -> None:
    """Replace all of these files or, if anything fails, none."""
    before = {path: _content(path) for path in files}
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        _replace_changed(files)
    except OSError:
        _replace_changed(before)
        raise
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _replace_changed(files: Mapping[Path, bytes | None]) -> None:
    """Every draft is on the disk before the first is moved into place. A body of None removes its file."""
    with ExitStack() as drafts:
        for path, body in reversed(list(files.items())):
            if body is None:
                path.resolve().unlink(missing_ok=True)
            elif body != _content(path):
                out = drafts.enter_context(replacing(path))
                out.write(body)
                out.flush()
                os.fsync(out.fileno())


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None
