"""Keeping a stored copy up to date: conditional requests, and when to make the next one."""

from collections.abc import Awaitable, Callable
from hashlib import sha256
from typing import Any, NamedTuple

from foafrec.settings import Settings
from foafrec.web.messages import Response

Get = Callable[..., Awaitable[Response]]
"""`Client.get`, or a function with its arguments."""

_FIRST_RETRY_SECONDS = 3600.0


class Version(NamedTuple):
    """One file as it was last fetched. `Version(url)` is one that never was, or that was not there."""

    url: str
    final_url: str = ""
    etag: str = ""
    last_modified: str = ""
    digest: str = ""
    max_age: float | None = None


async def revalidate(get: Get, last: Version, **options: Any) -> tuple[Response, Version]:
    """Fetch a file unless it is still the `last` version, in which case the status is 304."""
    url = last.url
    response = await get(url, etag=last.etag, last_modified=last.last_modified, **options)
    if response.status == 200:
        digest = _digest(response)
        version = Version(url, response.url, response.etag, response.last_modified, digest, response.max_age)
        return response, version
    if response.status != 304:
        return response, Version(url)
    if response.url != last.final_url:  # it redirects elsewhere now, so the 304 is about another file
        return await revalidate(get, Version(url), **options)
    if response.max_age is None:  # what a 304 does not repeat still holds (RFC 9111, section 3.2)
        return response._replace(max_age=last.max_age), last
    return response, last._replace(max_age=response.max_age)


def _digest(response: Response) -> str:
    """Of the body, and of any headers that change how it is read."""
    digest = sha256(response.body)
    if response.links or response.charset not in ("", "utf-8"):
        digest.update(repr((response.charset, response.links)).encode())
    return digest.hexdigest()[:32]


def refresh_interval(settings: Settings, max_age: float | None) -> float:
    """The seconds until a copy is due again, given how long its server says that it stays fresh."""
    return min(settings.refresh_seconds if max_age is None else max_age, settings.max_refresh_seconds)


def retry_interval(
    settings: Settings, *, failing_for: float = 0.0, retry_after: float | None = None, lasting: bool = False
) -> float:
    """The seconds until a failed request is due again: as long as it has been failing, so the wait doubles.

    An outage is first retried within the hour. A `lasting` failure, such as a 404, waits as a refresh does.
    """
    least = settings.refresh_seconds if lasting else min(_FIRST_RETRY_SECONDS, settings.refresh_seconds)
    return min(max(least, retry_after or 0.0, failing_for), settings.max_refresh_seconds)
