"""Fetching the files of one visit: a document, its signatures and its keys."""

import json
from collections.abc import Awaitable
from contextlib import suppress
from itertools import filterfalse
from tempfile import SpooledTemporaryFile, gettempdir
from typing import NamedTuple, Self

from foafrec.errors import FoafrecError
from foafrec.model.hosts import is_reserved
from foafrec.settings import Settings
from foafrec.web import KEY_TYPES, NetworkScope, Response, Unreachable, key_directory_urls
from foafrec.web.revalidation import Get, Version, revalidate

LARGE = 64 * 1024
_COMPACT = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_SIGNATURE_TYPES = "application/pgp-signature, */*;q=0.5"


class Versions(NamedTuple):
    """The version of every file that a verdict depends on."""

    document: Version
    signatures: tuple[Version, ...] = ()
    keys: tuple[Version, ...] = ()

    @classmethod
    def loads(cls, text: str) -> Self:
        document, *others = json.loads(text)
        return cls(Version(*document), *(tuple(map(Version._make, files)) for files in others))

    def dumps(self) -> str:
        return _COMPACT.encode(self)


class Fetcher:
    """Fetches files conditionally. Responses come without their bodies, which `read` gives.

    Many visits wait at once, so the bodies go to a temporary file once they are large.
    """

    def __init__(self, get: Get, settings: Settings) -> None:
        self.size = 0
        self._get, self._settings = get, settings
        self._spool = SpooledTemporaryFile(LARGE)  # noqa: SIM115
        self._extents: dict[str, tuple[int, int]] = {}  # the start and size of each body, by digest

    def close(self) -> None:
        with suppress(OSError):  # a full disk, which `_fetch` has reported
            self._spool.close()

    def read(self, version: Version) -> bytes:
        """The body of a file, if this fetcher downloaded it."""
        start, size = self._extents.get(version.digest, (0, 0))
        self._spool.seek(start)
        return self._spool.read(size)

    def document(self, last: Version, scope: NetworkScope) -> Awaitable[tuple[Response, Version]]:
        return self._fetch(last, scope, self._settings.max_document_bytes)

    def signature(self, last: Version, scope: NetworkScope) -> Awaitable[tuple[Response, Version]]:
        return self._fetch(last, scope, self._settings.max_signature_bytes, accept=_SIGNATURE_TYPES)

    async def key(self, last: Version, scope: NetworkScope) -> Version:
        """Fetch a key from its URL or, for a `mailto:`, from that mailbox's Web Key Directory."""
        if not last.url.startswith("mailto:"):
            return (await self._fetch(last, scope, self._settings.max_key_bytes, accept=KEY_TYPES))[1]
        urls = key_directory_urls(last.url.removeprefix("mailto:")) if self._settings.key_directory else []
        for url in filterfalse(is_reserved, urls):
            with suppress(Unreachable):  # behind a proxy, a host that does not exist looks like any outage
                return (await self.key(last._replace(url=url), NetworkScope.PUBLIC))._replace(url=last.url)
        raise Unreachable("its domain has no Web Key Directory")

    async def _fetch(
        self, last: Version, scope: NetworkScope, limit: int, **how: str
    ) -> tuple[Response, Version]:
        response, version = await revalidate(self._get, last, scope=scope, max_bytes=limit, **how)
        if response.status != 200:
            return response, version
        try:
            self._spool.seek(self.size)
            self._spool.write(response.body)
            self._spool.flush()
        except OSError as error:
            raise FoafrecError(
                f"A temporary file cannot be written in {gettempdir()}: {error.strerror}. "
                "Check the free space there, or set TMPDIR, and run the command again."
            ) from None
        self._extents[version.digest] = (self.size, len(response.body))
        self.size += len(response.body)
        return response._replace(body=b""), version
