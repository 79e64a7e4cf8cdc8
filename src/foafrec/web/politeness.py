"""One hop over the network, with all its manners: robots.txt, turns, retries and limits."""

import asyncio
import random
import re
from copy import copy
from functools import lru_cache
from string import punctuation
from typing import NamedTuple, cast
from urllib.parse import quote

import httpx

from foafrec import __version__
from foafrec.errors import Refused
from foafrec.model.addresses import document_url
from foafrec.model.hosts import host_of
from foafrec.settings import Settings
from foafrec.web import robots
from foafrec.web.bodies import Body
from foafrec.web.deadlines import Deadlines
from foafrec.web.headers import Headers, by_name, freshness, retry_after, validators
from foafrec.web.redirects import RedirectError, Request, follow
from foafrec.web.responses import NetworkScope, Redirect, Response, TransientError, Unreachable, too_large
from foafrec.web.robots import NO_RULES, RuleBook, Rules, parse_rules
from foafrec.web.throttle import Host, Hosts
from foafrec.web.transport import Transport

_USER_AGENT = f"{robots.TOKEN}/{__version__} (crawler of signed FOAF recommendations)".encode()

_WHOLE = (200, 203)
_REDIRECTS = {301: True, 308: True, 302: False, 303: False, 307: False}  # whether each is permanent
_PASSING = {408, 429, 500, 502, 503, 504}
_FIRST_BACKOFF = 0.25
_BYTES_FOR_A_SECOND = 256 * 1024  # a download at least this fast never runs out of time
_MAX_URL_LENGTH = 8000
_ORIGIN_AND_TARGET = re.compile(r"(https?://[^/?#]*)/?([^#]*)", re.IGNORECASE)
_HOST = re.compile(r"[a-z0-9_.-]{1,254}|[0-9a-fA-F.]*:[0-9a-fA-F:.]+")
_NO_BODY = httpx.ByteStream(b"")


class _Answer(NamedTuple):
    status: int
    headers: Headers
    body: bytes
    scope: NetworkScope


class _Denied(Unreachable):
    """A server that works, and will not give this out."""


class Network:
    def __init__(self, settings: Settings, transport: httpx.AsyncBaseTransport | None) -> None:
        self._settings = settings
        self._transport = transport or Transport()
        self._hosts = Hosts(settings)
        self._deadlines = Deadlines()
        self._rule_book = RuleBook()
        self._rules_coming: dict[tuple[str, bool], asyncio.Task[Rules]] = {}

    async def close(self) -> None:
        for task in self._rules_coming.values():
            task.cancel()
        await asyncio.gather(*self._rules_coming.values(), return_exceptions=True)
        await self._transport.aclose()

    def is_paced(self, host: str) -> bool:
        return self._hosts.is_paced(host)

    async def send(self, hop: Request) -> Response:
        request = _request(hop)
        status, headers, body, scope = await self._ask_politely(request, hop)
        if status in _REDIRECTS and "location" in headers:
            redirect = Redirect(_destination(hop.url, headers["location"]), _REDIRECTS[status])
            return Response(hop.url, status, redirects=(redirect,), scope=scope)
        etag, modified = validators(headers)
        if status in _WHOLE:
            status = 200
        elif status == 304 and (hop.etag or hop.last_modified):  # which need not repeat them
            etag, modified = etag or hop.etag, modified or hop.last_modified
        elif status not in (404, 410):
            raise (Unreachable if status >= 500 else _Denied)(_said(status))
        media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
        media_type = media_type if media_type.isascii() else ""
        return Response(hop.url, status, body, media_type, etag, modified, freshness(headers), (), scope)

    async def _ask_politely(self, request: httpx.Request, hop: Request) -> _Answer:
        settings = self._settings
        delay, name = settings.delay, host_of(hop.url)
        if hop.heed_robots:
            # What a private scope learns, or a public one is denied, must not pass to the other.
            origin = f"{request.url.scheme}://{name}", hop.scope is NetworkScope.PUBLIC
            rules = self._rule_book.get(origin) or await self._await_rules(origin, hop.scope)
            if rules.failure:
                raise copy(rules.failure)
            if not rules.allow(request.extensions["target"]):
                raise Refused("the site's robots.txt does not allow it")
            delay = max(delay, min(rules.delay, settings.max_delay))
        attempt = 0
        while True:
            host = self._hosts[name]
            await host.enter(delay)
            try:
                return await self._ask(request, host, hop)
            except TransientError as hiccup:
                if attempt >= settings.retries or (hiccup.retry_after or 0) > settings.max_delay:
                    raise
            finally:
                host.leave()
            backoff = min(_FIRST_BACKOFF * 2**attempt, settings.max_delay)
            await asyncio.sleep(backoff * random.uniform(0.5, 1.5))
            attempt += 1

    async def _ask(self, request: httpx.Request, host: Host, hop: Request) -> _Answer:
        """One exchange. Its time starts now, when the host's turn has come."""
        stream = body = None
        try:
            async with asyncio.timeout(None) as limit:
                self._deadlines.start(limit, self._settings.timeout)
                response = await self._transport.handle_async_request(request)
                stream = cast(httpx.AsyncByteStream, response.stream)
                status, headers = response.status_code, by_name(response.headers.raw)
                if status in _WHOLE:  # the body of a redirect or of an error is never read
                    length = headers.get("content-length", "")
                    if not hop.cut and length.isdecimal() and float(length) > hop.max_bytes:
                        raise too_large(hop.max_bytes)
                    body = Body(headers.get("content-encoding", ""), hop.max_bytes)
                    async for chunk in stream:
                        body.add(chunk)
                        if body.size > hop.max_bytes:
                            break
                        self._deadlines.extend(limit, len(chunk) / _BYTES_FOR_A_SECOND)
            content = body.content(cut=hop.cut) if body else b""
        except TimeoutError:
            host.timed_out()
            allowed = f"the time limit of {self._settings.timeout:g} seconds"
            if body and body.size:
                raise Refused(f"it came too slowly, and was not complete within {allowed}") from None
            raise Unreachable(f"no answer came within {allowed}") from None
        finally:
            self._deadlines.stop(limit)
            if body:
                body.close()
            if stream:
                await stream.aclose()
        host.answered()
        if status in _PASSING:
            if (wait := retry_after(headers)) is not None:
                host.pause(wait)
            raise TransientError(_said(status), wait)
        return _Answer(
            status, headers, content, min(hop.scope, response.extensions.get("scope", NetworkScope.PUBLIC))
        )

    async def _await_rules(self, origin: tuple[str, bool], scope: NetworkScope) -> Rules:
        if origin not in self._rules_coming:
            self._rules_coming[origin] = asyncio.create_task(self._fetch_rules(origin, scope))
        return await asyncio.shield(self._rules_coming[origin])  # others may be waiting for it too

    async def _fetch_rules(self, origin: tuple[str, bool], scope: NetworkScope) -> Rules:
        hop = Request(f"{origin[0]}/robots.txt", scope, robots.MAX_BYTES, "*/*", heed_robots=False, cut=True)
        try:
            rules = parse_rules((await follow(hop, self.send, robots.MAX_REDIRECTS)).body)
        except (RedirectError, _Denied):
            rules = NO_RULES
        except Refused as error:
            rules = Rules(failure=Refused(f"{error} (asking for robots.txt)"))
        except Unreachable as error:
            rules = Rules(failure=Unreachable(f"{error} (asking for robots.txt)", error.retry_after))
        finally:
            del self._rules_coming[origin]
        self._rule_book.put(origin, rules)
        return rules


def _request(hop: Request) -> httpx.Request:
    """Its URL is the origin, parsed once for all requests there. The rest is httpx's "target" extension."""
    if len(hop.url) > _MAX_URL_LENGTH:
        raise Refused(f"its address is longer than the limit of {_MAX_URL_LENGTH:,} characters")
    if not (parts := _ORIGIN_AND_TARGET.match(hop.url)) or not (origin := _origin(parts[1])):
        raise Refused("it is not a well-formed web address")
    if not (hop.url + hop.accept + hop.etag + hop.last_modified).isprintable():
        raise Refused("its address, or a header to send with it, holds a control character")
    headers = _headers(hop.accept, hop.etag, hop.last_modified)
    target = quote("/" + parts[2], safe="%/:?@!$&'()*+,;=[]").encode()
    extensions = {"target": target, "scope": hop.scope}
    return httpx.Request("GET", origin, headers=headers, stream=_NO_BODY, extensions=extensions)


@lru_cache(maxsize=16)
def _headers(accept: str, etag: str, last_modified: str) -> httpx.Headers:
    headers = [(b"User-Agent", _USER_AGENT), (b"Accept-Encoding", b"gzip"), (b"Accept", accept.encode())]
    if etag:
        headers.append((b"If-None-Match", etag.encode()))
    if last_modified:
        headers.append((b"If-Modified-Since", last_modified.encode()))
    return httpx.Headers(headers)


@lru_cache(maxsize=1024)
def _origin(text: str) -> httpx.URL | None:
    """Only plain names pass, so that no proxy can read another host into one than we do."""
    try:
        url = httpx.URL(text)
        plain = _HOST.fullmatch(url.raw_host.decode()) and (url.port is None or 0 < url.port < 65536)
    except (httpx.InvalidURL, ValueError):
        return None
    return url if plain else None


def _destination(base: str, location: str) -> str:
    try:
        target = httpx.URL(base).join(quote(location, safe=punctuation, errors="surrogateescape"))
    except (httpx.InvalidURL, ValueError):
        target = httpx.URL()
    if target.scheme == "file":
        raise RedirectError("it redirects to a local file, and nothing from the network may lead to one")
    if url := document_url(str(target)):
        return url
    raise RedirectError("it redirects to something that is not a web address")


def _said(status: int) -> str:
    return f"the server answered HTTP {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
