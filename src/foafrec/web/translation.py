"""Turning a `Request` into an httpx request, and an httpx response into a `Response` or a failure."""

import re
import zlib
from functools import lru_cache
from gzip import BadGzipFile, GzipFile
from io import BytesIO
from string import punctuation
from typing import cast
from urllib.parse import quote

import httpx

from foafrec.errors import Refused
from foafrec.model.hosts import host_of
from foafrec.model.urls import document_url
from foafrec.version import __version__
from foafrec.web import robots
from foafrec.web.headers import by_name, content_type, freshness, rdf_links, retry_after, validators
from foafrec.web.messages import (
    Denied,
    NetworkScope,
    Redirect,
    RedirectError,
    Request,
    Response,
    TransientError,
    Unreachable,
    too_large,
)

WITH_CONTENT = (200, 203)
_IS_PERMANENT = {301: True, 308: True, 302: False, 303: False, 307: False}
_TRANSIENT = {408, 429, 500, 502, 503, 504}

_MAX_URL_LENGTH = 8000
_ORIGIN_AND_TARGET = re.compile(r"(https?://[^/?#]*)/?([^#]*)", re.IGNORECASE)
_PLAIN_HOST = re.compile(r"(?:[a-z0-9_.-]{1,254}|\[[0-9a-f:]+\])(?::([1-9][0-9]{0,4}))?")
_CODINGS = {"gzip", "x-gzip", "deflate", "br", "zstd", "compress", "x-compress"}
_NO_BODY = httpx.ByteStream(b"")


def user_agent(contact: str) -> str:
    """With the contact in the comment, where Wikimedia's policy asks for it."""
    contact = quote(contact.strip(), safe=" !#$%&'*+,/:;<=>?@[]")  # so it cannot end the comment or the line
    return (
        f"{robots.TOKEN}/{__version__} ({contact and f'{contact}; '}crawler of signed FOAF recommendations)"
    )


def to_httpx(request: Request, agent: str) -> httpx.Request:
    """Its URL is the origin, parsed once for all requests there. The rest is httpx's "target" extension."""
    if len(request.url) > _MAX_URL_LENGTH:
        raise Refused(f"its URL is longer than the limit of {_MAX_URL_LENGTH:,} characters")
    if not (parts := _ORIGIN_AND_TARGET.match(request.url)) or not (origin := _origin(parts[1])):
        raise Refused("it is not a well-formed URL")
    if not (request.url + request.accept + request.etag + request.last_modified).isprintable():
        raise Refused("its URL, or a header to send with it, holds a control character")
    headers = _headers(agent, request.accept, request.etag, request.last_modified)
    extensions = {
        "target": quote("/" + parts[2], safe="%/:?@!$&'()*+,;=[]").encode(),
        "scope": request.scope,
        "max_bytes": request.max_bytes,
        "truncate": request.truncate,
    }
    return httpx.Request("GET", origin, headers=headers, stream=_NO_BODY, extensions=extensions)


async def from_httpx(request: Request, response: httpx.Response) -> Response:
    status, headers, body = response.status_code, by_name(response.headers.raw), b""
    scope = min(request.scope, response.extensions.get("scope", NetworkScope.PUBLIC))
    if status in _IS_PERMANENT and "location" in headers:
        redirect = Redirect(_destination(request.url, headers["location"]), _IS_PERMANENT[status])
        return Response(request.url, status, redirects=(redirect,), scope=scope)
    etag, modified = validators(headers)
    if status in WITH_CONTENT:
        raw = b"".join([chunk async for chunk in cast(httpx.AsyncByteStream, response.stream)])
        status, body = 200, _decoded(raw, headers.get("content-encoding", ""), request)
    elif status == 304 and (request.etag or request.last_modified):  # which need not repeat them
        etag, modified = etag or request.etag, modified or request.last_modified
    elif status not in (404, 410):
        reason = f"the server answered HTTP {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
        if status in _TRANSIENT:
            raise TransientError(reason, retry_after(headers), answered=True)
        raise (Unreachable if status >= 500 else Denied)(reason, answered=True)
    (media_type, charset), max_age = content_type(headers), freshness(headers)
    links = rdf_links(headers, request.url) if "link" in headers else ()
    return Response(request.url, status, body, media_type, etag, modified, max_age, (), scope, charset, links)


@lru_cache(maxsize=16)
def _headers(agent: str, accept: str, etag: str, last_modified: str) -> httpx.Headers:
    fields = {"User-Agent": agent, "Accept-Encoding": "gzip", "Accept": accept}
    fields |= {"If-None-Match": etag, "If-Modified-Since": last_modified}
    return httpx.Headers([(name.encode(), value.encode()) for name, value in fields.items() if value])


@lru_cache(maxsize=1024)
def _origin(text: str) -> httpx.URL | None:
    """Only a plain host passes, in its one spelling, so that libcurl or a proxy cannot misread it."""
    if not (host := _PLAIN_HOST.fullmatch(host_of(text))) or int(host[1] or 0) > 65535:
        return None
    scheme, _, authority = text.partition("://")
    userinfo, at, _ = authority.rpartition("@")
    try:
        return httpx.URL(f"{scheme}://{userinfo}{at}{host[0]}")
    except (httpx.InvalidURL, ValueError):
        return None


def _destination(base: str, location: str) -> str:
    try:
        target = httpx.URL(base).join(quote(location, safe=punctuation, errors="surrogateescape"))
    except (httpx.InvalidURL, ValueError):
        target = httpx.URL()
    if target.scheme == "file":
        raise RedirectError("it redirects to a local file, and nothing from the network may lead to one")
    if url := document_url(str(target)):
        return url
    raise RedirectError("it redirects to something that is not an HTTP URL")


def _decoded(body: bytes, content_encoding: str, request: Request) -> bytes:
    """Decompressed, and within the limit. If it is truncated, it ends one byte after the limit."""
    limit = request.max_bytes
    if len(body) > limit and not request.truncate:
        raise too_large(limit)
    # Servers also put "identity", "none" or a character set here, and mean nothing by it.
    codings = [name for name in map(str.strip, content_encoding.lower().split(",")) if name in _CODINGS]
    if not codings:
        return body[: limit + 1]
    if len(codings) > 1:
        raise Refused(f"it is compressed {len(codings)} times over, and the limit is once")
    if not codings[0].endswith("gzip"):
        raise Refused(f"it is compressed with {codings[0]}, though only gzip was offered")
    try:
        body = GzipFile(fileobj=BytesIO(body)).read(limit + 1)
    except (BadGzipFile, EOFError, zlib.error):
        raise Unreachable("its gzip compression is damaged or cut short", answered=True) from None
    if len(body) > limit and not request.truncate:
        raise too_large(limit, "is, once decompressed,")
    return body
