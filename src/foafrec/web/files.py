"""Local files, answered for as a web server would."""

import hashlib
import os
import re
import stat
from pathlib import Path
from urllib.parse import urlsplit

from foafrec.errors import InvalidValue, Refused
from foafrec.files import local_path
from foafrec.model.urls import document_url
from foafrec.web.messages import NetworkScope, Response, Unreachable, too_large

_URL = re.compile(r"\s*(?:[a-z][a-z0-9+.-]*://|file:/)", re.IGNORECASE)


def as_url(source: str) -> str:
    """The URL of a web page or path that the user typed."""
    typed = source
    if not _URL.match(source):
        # Symbolic links stay as typed, because a signature is looked for beside the name given.
        source = Path(os.path.normpath(Path(os.path.expanduser(source)).absolute())).as_uri()  # noqa: PTH111
    if url := document_url(source):
        return url
    raise InvalidValue(f"{typed} is not a usable URL. Give an http or https URL, or the path of a file.")


def read_file(url: str, max_bytes: int, etag: str) -> Response:
    if urlsplit(url).netloc.lower() not in ("", "localhost"):
        raise Refused("it names a file on another machine")
    try:
        body = _read(Path(local_path(url)), max_bytes)
    except (FileNotFoundError, NotADirectoryError, ValueError):  # ValueError: no file has such a name
        return Response(url, 404, scope=NetworkScope.FILES)
    except OSError as error:
        raise Unreachable(f"the file cannot be read: {error.strerror}") from None
    # A digest, because an edit can leave both size and time of modification as they were.
    tag = f'"{hashlib.sha256(body).hexdigest()[:32]}"'
    if tag == etag:
        return Response(url, 304, etag=tag, max_age=0.0, scope=NetworkScope.FILES)
    return Response(url, 200, body, etag=tag, max_age=0.0, scope=NetworkScope.FILES)


def _read(path: Path, max_bytes: int) -> bytes:
    facts = path.stat()  # before opening, since opening a pipe or a device can block or act
    if not stat.S_ISREG(facts.st_mode):
        raise Refused("it is a folder, not a file" if path.is_dir() else "it is not a regular file")
    if facts.st_size > max_bytes:
        raise too_large(max_bytes)
    with path.open("rb") as file:
        return file.read(facts.st_size)
