"""The folder that is put on the web, whose URL is not known here."""

import os
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

from foafrec.files import local_path

_HOST = "https://folder.invalid"
_TOP = "/top"
HERE = f"{_HOST}{_TOP}{'/below' * 10}/"
"""What stands in for the folder's URL, so that no path on this machine can end up in a document."""
_SLASHES = [at for at, character in enumerate(HERE) if character == "/"][::-1]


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
    shared = next(HERE[: end + 1] for end in _SLASHES if iri.startswith(HERE[: end + 1]))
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
    path = Path(local_path(iri))
    path = path.parent.resolve() / path.name
    if not path.is_relative_to(folder := folder.resolve()):
        return None
    return url_of(path.relative_to(folder).as_posix()) + (parts.fragment and f"#{parts.fragment}")


def beside(iri: str, folder: Path) -> str:
    """`iri` for a document in the folder, if it names a file in a neighbouring folder, and else as it is."""
    found = publishable(iri, folder.resolve().parent) if iri.startswith("file:") else None
    if found and not publishable(iri, folder) and found.count("/", len(HERE)) == 1:
        return urljoin(HERE, "../" + found.removeprefix(HERE))
    return iri
