"""Requests, responses and failures, as plain records that can pass between processes.

The message of a failure gives only the cause. Whoever shows it adds the URL.
"""

from collections.abc import Awaitable, Callable
from enum import IntEnum
from typing import NamedTuple

from foafrec.errors import FoafrecError, Refused
from foafrec.settings import MB

KEY_TYPES = "application/pgp-keys, */*;q=0.5"
"""The Accept header of a request for an OpenPGP key."""


class NetworkScope(IntEnum):
    """What a request may connect to or read. It never widens along links and redirects."""

    PUBLIC = 0
    PRIVATE = 1
    FILES = 2


class Request(NamedTuple):
    """One GET, without the redirects that may follow it."""

    url: str
    scope: NetworkScope
    max_bytes: int
    accept: str
    etag: str = ""
    last_modified: str = ""
    heed_robots: bool = True
    truncate: bool = False  # take the beginning of a body that is too large


class Redirect(NamedTuple):
    url: str  # where it led
    permanent: bool


class Response(NamedTuple):
    url: str  # after redirects
    status: int  # 200, 304, 404 or 410
    body: bytes = b""
    media_type: str = ""  # in lower case, without parameters
    etag: str = ""
    last_modified: str = ""
    max_age: float | None = None  # for how many more seconds it is fresh, if the server says
    redirects: tuple[Redirect, ...] = ()
    scope: NetworkScope = NetworkScope.PUBLIC  # the scope of the links in it
    charset: str = ""  # in lower case, if Content-Type names one
    links: tuple[str, ...] = ()  # the RDF documents that its Link headers point at

    @property
    def content_type(self) -> str:
        """The media type with any character set, as a parser takes it."""
        return f"{self.media_type}; charset={self.charset}" if self.charset else self.media_type


Send = Callable[[Request], Awaitable[Response]]
"""Makes one request. If that is redirected, the response holds that one redirect."""


class Unreachable(FoafrecError):
    """No usable answer for now. `retry_after` is how many seconds to stay away, if that is known.

    `answered` is whether the host sent an HTTP status, which shows that our own network works.
    """

    def __init__(self, reason: str, retry_after: float | None = None, *, answered: bool = False) -> None:
        super().__init__(reason)
        self.retry_after, self.answered = retry_after, answered


class TransientError(Unreachable):
    """A failure that trying again soon may cure."""


class Denied(Unreachable):
    """The server works, but will not give this out: a status such as 401 or 403."""


class RedirectError(Refused):
    """Redirects that loop, are too many, or lead off the web."""


def too_large(max_bytes: int, how: str = "is") -> Refused:
    limit = f"{max_bytes // MB} MiB" if max_bytes and not max_bytes % MB else f"{max_bytes:,} bytes"
    return Refused(f"it {how} larger than the limit of {limit}")
