"""The files of one visit: asking only for what has changed, and keeping large ones out of memory."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from hashlib import sha256
from itertools import filterfalse
from tempfile import TemporaryFile, gettempdir
from typing import IO, NamedTuple, Self

from foafrec.errors import FoafrecError
from foafrec.model.hosts import is_reserved
from foafrec.settings import Settings
from foafrec.web import NetworkScope, Response, Unreachable, key_directory_urls

Get = Callable[..., Awaitable[Response]]
"""`Client.get`, or the like."""

LARGE = 64 * 1024
_COMPACT = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_SIGNATURE_TYPES = "application/pgp-signature, */*;q=0.5"
_KEY_TYPES = "application/pgp-keys, */*;q=0.5"


class Version(NamedTuple):
    """One file as it was last seen. It has no digest if it was not there."""

    url: str
    final_url: str = ""
    etag: str = ""
    last_modified: str = ""
    digest: str = ""
    max_age: float | None = None


class Versions(NamedTuple):
    """Every file that a verdict rests on."""

    document: Version
    signatures: tuple[Version, ...] = ()
    keys: tuple[Version, ...] = ()

    @classmethod
    def loads(cls, text: str) -> Self:
        document, *others = json.loads(text)
        return cls(Version(*document), *(tuple(map(Version._make, files)) for files in others))

    def dumps(self) -> str:
        return _COMPACT.encode(self)


class File(NamedTuple):
    response: Response
    """Without its body."""
    version: Version
    read: Callable[[], bytes]


class Fetcher:
    """Once its bodies grow large, they wait on disk until it is closed: many visits wait at once."""

    def __init__(self, get: Get, settings: Settings) -> None:
        self.size = 0
        self._get, self._settings = get, settings
        self._spool: IO[bytes] | None = None

    def close(self) -> None:
        if self._spool:
            with suppress(OSError):  # a full disk, which `_keep` has reported
                self._spool.close()

    def document(self, last: Version, reach: NetworkScope) -> Awaitable[File]:
        return self._fetch(last, reach, self._settings.max_document_bytes)

    def signature(self, last: Version, reach: NetworkScope) -> Awaitable[File]:
        return self._fetch(last, reach, self._settings.max_signature_bytes, accept=_SIGNATURE_TYPES)

    async def key(self, last: Version, reach: NetworkScope) -> File:
        """Get a key from its address or, for a `mailto:`, from that mailbox's Web Key Directory."""
        if not last.url.startswith("mailto:"):
            return await self._fetch(last, reach, self._settings.max_key_bytes, accept=_KEY_TYPES)
        urls = key_directory_urls(last.url.removeprefix("mailto:")) if self._settings.key_directory else []
        for url in filterfalse(is_reserved, urls):
            with suppress(Unreachable):  # behind a proxy, a host that does not exist looks like any outage
                file = await self.key(last._replace(url=url), NetworkScope.PUBLIC)
                return file._replace(version=file.version._replace(url=last.url))
        raise Unreachable("its domain has no Web Key Directory")

    async def _fetch(self, last: Version, reach: NetworkScope, limit: int, **how: str) -> File:
        """Get a file, unless it is still the `last` version."""
        url, _, etag, modified, *_ = last
        response = await self._get(
            url, scope=reach, max_bytes=limit, etag=etag, last_modified=modified, **how
        )
        if response.status == 200:
            digest = sha256(response.body).hexdigest()[:32]
            version = Version(
                url, response.url, response.etag, response.last_modified, digest, response.max_age
            )
            return File(response._replace(body=b""), version, self._keep(response.body))
        if response.status != 304:
            return File(response, Version(url), bytes)
        if response.url == last.final_url:
            if response.max_age is None:  # what a 304 does not repeat still holds (RFC 9111, section 3.2)
                return File(response._replace(max_age=last.max_age), last, bytes)
            return File(response, last._replace(max_age=response.max_age), bytes)
        return await self._fetch(Version(url), reach, limit, **how)  # the answer was about another file

    def _keep(self, body: bytes) -> Callable[[], bytes]:
        start, size = self.size, len(body)
        self.size += size
        if self.size <= LARGE:
            return lambda: body
        try:
            spool = self._spool = self._spool or TemporaryFile()  # noqa: SIM115
            spool.seek(start)
            spool.write(body)
            spool.flush()
        except OSError as error:
            raise FoafrecError(
                f"A temporary file cannot be written in {gettempdir()}: {error.strerror}. "
                "Check the free space there, or set TMPDIR, and run the command again."
            ) from None

        def read() -> bytes:
            spool.seek(start)
            return spool.read(size)

        return read
