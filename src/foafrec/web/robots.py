"""robots.txt (RFC 9309): what one file allows, and a memory of many that stays small."""

import re
import time
from codecs import BOM_UTF8
from collections import OrderedDict
from collections.abc import Hashable
from typing import NamedTuple

from foafrec.errors import FoafrecError
from foafrec.settings import DAY, MB

TOKEN = "foafrec"
MAX_BYTES = 500 * 1024  # what a crawler must read; the rest is ignored
MAX_REDIRECTS = 5

_LINE = re.compile(rb"\s*(user[- ]?agent|allow|disallow|crawl-delay)(?:\s*:|\s)\s*([^#]*)", re.IGNORECASE)
_AGENT = re.compile(rb"\*(?!\S)|[a-z0-9_-]*")
_NUMBER = re.compile(rb"\d{1,9}(?:\.\d*)?|\.\d+")
_ESCAPE = re.compile(rb"%([0-9A-Fa-f]{2})")
_FAILURE_SECONDS = 300.0
_MEMORY = 32 * MB


class Rules(NamedTuple):
    """What one origin asks of us. With a `failure`, that is unknown, and so nothing may be fetched."""

    # A line for each pattern, after + or -, the one that wins first. As objects, they take 40 times the room.
    patterns: bytes = b""
    delay: float = 0.0
    failure: FoafrecError | None = None

    def allow(self, path_and_query: bytes) -> bool:
        path = _unescaped(path_and_query).replace(b"*", b"%2A").replace(b"$", b"%24")
        for line in self.patterns.splitlines():
            if _matches(line[1:], path):
                return line.startswith(b"+") or path == b"/robots.txt"
        return True

    @property
    def weight(self) -> int:
        """About the bytes that remembering them takes."""
        return 500 + len(self.patterns)


NO_RULES = Rules()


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


class RuleBook:
    """The rules of the origins last used. What is forgotten, for age or for room, is fetched again."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[Rules, float]] = OrderedDict()
        self._weight = 0

    def get(self, origin: Hashable) -> Rules | None:
        rules, expiry = self._entries.get(origin, (None, 0.0))
        if expiry < time.time():
            return None
        self._entries.move_to_end(origin)
        return rules

    def put(self, origin: Hashable, rules: Rules) -> None:
        if old := self._entries.pop(origin, None):
            self._weight -= old[0].weight
        self._weight += rules.weight
        while self._entries and self._weight > _MEMORY:
            self._weight -= self._entries.popitem(last=False)[1][0].weight
        self._entries[origin] = rules, time.time() + (_FAILURE_SECONDS if rules.failure else DAY)
