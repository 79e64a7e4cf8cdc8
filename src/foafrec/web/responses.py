"""What a request can come to. The message of a failure gives the cause; its caller knows the address."""

from enum import IntEnum
from typing import NamedTuple

from foafrec.errors import FoafrecError, Refused
from foafrec.settings import MB


class NetworkScope(IntEnum):
    """The most that a request may touch. It only ever shrinks along links and redirects."""

    PUBLIC = 0
    PRIVATE = 1
    FILES = 2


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
    scope: NetworkScope = NetworkScope.PUBLIC  # what the links in it may touch


class Unreachable(FoafrecError):
    """No usable answer for now. `retry_after` is how many seconds to stay away, if that is known."""

    def __init__(self, reason: str, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class TransientError(Unreachable):
    """A failure that trying again soon may cure."""


def too_large(max_bytes: int, how: str = "is") -> Refused:
    limit = f"{max_bytes // MB} MiB" if max_bytes and not max_bytes % MB else f"{max_bytes:,} bytes"
    return Refused(f"it {how} larger than the limit of {limit}")
