"""robots.txt (RFC 9309): parsing it, matching its rules, and fetching it once for each origin."""

import asyncio
import re
import time
from codecs import BOM_UTF8
from collections import OrderedDict
from copy import copy
from typing import NamedTuple
from urllib.parse import parse_qs

from foafrec.errors import FoafrecError, Refused
from foafrec.settings import DAY, MB
from foafrec.web.messages import Denied, NetworkScope, RedirectError, Request, Send, Unreachable
from foafrec.web.redirects import follow

TOKEN = "foafrec"
MAX_BYTES = 500 * 1024  # what a crawler must read; the rest is ignored
_MAX_REDIRECTS = 5

_LINE = re.compile(rb"\s*(user[- ]?agent|allow|disallow|crawl-delay)(?:\s*:|\s)\s*([^#]*)", re.IGNORECASE)
_AGENT = re.compile(rb"\*(?!\S)|[a-z0-9_-]*")
_NUMBER = re.compile(rb"\d{1,9}(?:\.\d*)?|\.\d+")
_ESCAPE = re.compile(rb"%([0-9A-Fa-f]{2})")
_KEY_DIRECTORY = re.compile(rb"/\.well-known/openpgpkey(?:/[\w-][\w.-]*)+")
_FAILURE_SECONDS = 300.0
_MEMORY = 32 * MB


class Rules(NamedTuple):
    """What one origin asks of us. With a `failure`, that is unknown, and so nothing may be fetched."""

    # A line for each pattern, after + or -, the one that wins first. As objects, they take 40 times the room.
    patterns: bytes = b""
    delay: float = 0.0
    failure: FoafrecError | None = None

    def check(self, path_and_query: bytes, *, for_key: bool) -> None:
        """Raise an error unless this may be fetched."""
        if for_key and _is_key_service(path_and_query):
            return
        if self.failure:
            raise copy(self.failure)
        if not self.allow(path_and_query):
            raise Refused("the site's robots.txt does not allow it")

    def allow(self, path_and_query: bytes) -> bool:
        path = _unescaped(path_and_query).replace(b"*", b"%2A").replace(b"$", b"%24")
        for line in self.patterns.splitlines():
            if _matches(line[1:], path):
                return line.startswith(b"+") or path == b"/robots.txt"
        return True

    @property
    def size(self) -> int:
        """About the bytes that remembering them takes."""
        return 500 + len(self.patterns)


def _is_key_service(path_and_query: bytes) -> bool:
    """Whether this asks a key server or a Web Key Directory for one key.

    That is what they are for, and is not crawling: their robots.txt is there to keep search engines out.
    """
    path, _, query = path_and_query.partition(b"?")
    if path == b"/pks/lookup":
        return parse_qs(query.decode()).get("op") == ["get"]
    return bool(_KEY_DIRECTORY.fullmatch(path))


def parse_rules(body: bytes) -> Rules:
    lines = body[:MAX_BYTES].removeprefix(BOM_UTF8).splitlines()
    if len(body) > MAX_BYTES:
        lines.pop()  # a rule cut short would match more than its author meant
    patterns, delay = set(), 0.0
    for field, value in _records_for_us(lines):
        if field == b"crawl-delay":
            delay = max(delay, float(number[0]) if (number := _NUMBER.match(value)) else 0.0)
        elif value:
            pattern = _unescaped(value)
            pattern = pattern[:-1].replace(b"$", b"%24") + pattern[-1:]
            patterns.add((b"+" if field == b"allow" else b"-") + pattern)
    longest_first = sorted(patterns, key=lambda line: (-len(line), line))  # and + before -
    return Rules(b"\n".join(longest_first), delay)


def _records_for_us(lines: list[bytes]) -> list[tuple[bytes, bytes]]:
    """The fields and values of the groups that name us, or else of those for everybody."""
    us, everybody = TOKEN.encode(), b"*"
    groups: dict[bytes, list[tuple[bytes, bytes]]] = {}
    current: set[bytes] = set()
    naming = False
    for match in filter(None, map(_LINE.match, lines)):
        field, value = match[1].lower(), match[2].strip()
        if field.startswith(b"user"):
            if not naming:
                current = set()
            naming = True
            if (agent := _AGENT.match(value.lower())) and agent[0] in (us, everybody):
                current.add(agent[0])
                groups.setdefault(agent[0], [])
        else:
            naming = False
            for name in current:
                groups[name].append((field, value))
    return groups.get(us, groups.get(everybody, []))


def _unescaped(text: bytes) -> bytes:
    """One spelling for a path or a pattern. What would mean something else unescaped stays escaped."""

    def octet(escape: re.Match[bytes]) -> bytes:
        plain = bytes([int(escape[1], 16)])
        return escape[0].upper() if plain in b"%/*$\r\n" else plain

    return _ESCAPE.sub(octet, text) if b"%" in text else text


def _matches(pattern: bytes, path: bytes) -> bool:
    """Each piece between stars takes its first place, so no pattern can cause backtracking."""
    first, *pieces = pattern.removesuffix(b"$").split(b"*")
    if not path.startswith(first):
        return False
    at = len(first)
    for piece in pieces:
        if (found := path.find(piece, at)) < 0:
            return False
        at = found + len(piece)
    return not pattern.endswith(b"$") or (path.endswith(pieces[-1]) if pieces else at == len(path))


class RobotsCache:
    """The rules of the origins last used. What is dropped, for age or to save memory, is fetched again."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._entries: OrderedDict[tuple[str, bool], tuple[Rules, float]] = OrderedDict()
        self._fetching: dict[tuple[str, bool], asyncio.Task[Rules]] = {}
        self._size = 0

    async def rules(self, origin: str, scope: NetworkScope) -> Rules:
        # What a private scope learns, or a public one is denied, must not pass to the other.
        key = origin, scope is NetworkScope.PUBLIC
        if (entry := self._entries.get(key)) and time.time() < entry[1]:
            self._entries.move_to_end(key)
            return entry[0]
        if key not in self._fetching:
            self._fetching[key] = asyncio.create_task(self._fill(key, scope))
        return await asyncio.shield(self._fetching[key])  # others may be waiting for it too

    async def close(self) -> None:
        for task in self._fetching.values():
            task.cancel()
        await asyncio.gather(*self._fetching.values(), return_exceptions=True)

    async def _fill(self, key: tuple[str, bool], scope: NetworkScope) -> Rules:
        try:
            rules = await _fetch_rules(key[0], scope, self._send)
        finally:
            del self._fetching[key]
        if old := self._entries.pop(key, None):
            self._size -= old[0].size
        self._size += rules.size
        while self._entries and self._size > _MEMORY:
            self._size -= self._entries.popitem(last=False)[1][0].size
        self._entries[key] = rules, time.time() + (_FAILURE_SECONDS if rules.failure else DAY)
        return rules


async def _fetch_rules(origin: str, scope: NetworkScope, send: Send) -> Rules:
    """A missing or denied robots.txt allows everything. One that cannot be reached allows nothing."""
    request = Request(f"{origin}/robots.txt", scope, MAX_BYTES, "*/*", heed_robots=False, truncate=True)
    try:
        return parse_rules((await follow(request, send, _MAX_REDIRECTS)).body)
    except (RedirectError, Denied):
        return Rules()
    except Refused as error:
        return Rules(failure=Refused(f"{error} (asking for robots.txt)"))
    except Unreachable as error:
        return Rules(
            failure=Unreachable(
                f"{error} (asking for robots.txt)", error.retry_after, answered=error.answered
            )
        )
