"""The folder that is put on the web, whose address is not known here."""

import fcntl
import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

_HOST = "https://folder.invalid"
_TOP = "/top"
HERE = f"{_HOST}{_TOP}{'/below' * 10}/"
"""What stands in for the folder's address, so that no path on this machine can end up in a document."""


def url_of(name: str) -> str:
    return HERE + quote(name)


def relative(iri: str, base: str) -> str:
    """`iri` as the document at `base` should spell it: relative if it is on the same host."""
    if not iri.startswith(_HOST + "/"):
        return iri
    if iri.partition("#")[0].partition("?")[0] == base:
        return iri.removeprefix(base)
    if not iri.startswith(f"{_HOST}{_TOP}/"):
        return iri.removeprefix(_HOST)
    shared = posixpath.commonprefix([iri, HERE]).rpartition("/")[0] + "/"
    path = "../" * HERE.count("/", len(shared)) + iri.removeprefix(shared)
    return f"./{path}" if path[:1] in "#?" or ":" in path.partition("/")[0] else path


def file_at(iri: str, folder: Path) -> Path | None:
    """The file that `iri` names, if it is in the folder."""
    if not iri.startswith(HERE):
        return None
    path = Path(os.path.normpath(folder / unquote(iri.removeprefix(HERE))))
    return path if folder in path.parents else None


def publishable(iri: str, folder: Path) -> str | None:
    """`iri` for a document in the folder. None if it would give away a local path or a password."""
    try:
        parts = urlsplit(iri)
    except ValueError:
        return None
    if parts.scheme != "file":
        return None if "@" in parts.netloc else iri
    path = Path(unquote(parts.path))
    path = path.parent.resolve() / path.name
    if not path.is_relative_to(folder := folder.resolve()):
        return None
    return url_of(path.relative_to(folder).as_posix()) + (parts.fragment and f"#{parts.fragment}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Let one command at a time edit the folder, without leaving a lock file to be published."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)
