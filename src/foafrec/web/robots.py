"""robots.txt (RFC 9309): what one file allows, and a memory of many that stays small."""

import re
import time
from collections import OrderedDict
from collections.abc import Hashable
from typing import NamedTuple

from protego import Protego

from foafrec.errors import FoafrecError
from foafrec.settings import DAY, MB

TOKEN = "foafrec"
MAX_BYTES = 500 * 1024  # what a crawler must read; the rest is ignored
MAX_REDIRECTS = 5

_LINE = re.compile(r"\s*(user[- ]?agent|allow|disallow|crawl-delay)(?:\s*:|\s)\s*([^#]*)", re.IGNORECASE)
_AGENT = re.compile(r"\*(?!\S)|[a-z0-9_-]*")
_FAILURE_SECONDS = 300.0
_MEMORY = 32 * MB


class Rules(NamedTuple):
    """What one origin asks of us. With a `failure`, that is unknown, and so nothing may be fetched."""

    matcher: Protego | None = None
    delay: float = 0.0
    weight: int = 400  # about the bytes that remembering it takes
    failure: FoafrecError | None = None

    def allow(self, url: str) -> bool:
        return self.matcher is None or self.matcher.can_fetch(url, TOKEN)


NO_RULES = Rules()


def parse_rules(body: bytes) -> Rules:
    raw_lines = body[:MAX_BYTES].splitlines()
    if len(body) > MAX_BYTES:
        raw_lines.pop()  # a rule cut short would match more than its author meant
    lines = _lines_for_us([line.decode("utf-8-sig", "replace") for line in raw_lines])
    if not lines:
        return NO_RULES
    text = "\n".join(["user-agent: *", *lines])
    matcher = Protego.parse(text)
    patterns = len(lines) + text.count("$")
    weight = 2000 + 600 * patterns + 120 * text.count("*") + 8 * len(text)
    return Rules(matcher, matcher.crawl_delay(TOKEN) or 0.0, weight)


def _lines_for_us(lines: list[str]) -> list[str]:
    """The rules of the groups that name us, or else of those for everybody.

    Protego would copy each rule for each agent of its group, which a hostile file makes gigabytes of.
    """
    groups: dict[str, list[str]] = {}
    current: set[str] = set()
    naming = False
    for match in filter(None, map(_LINE.match, lines)):
        field, value = match[1].lower(), match[2].strip()
        if field.startswith("user"):
            if not naming:
                current = set()
            naming = True
            if (agent := _AGENT.match(value.lower())) and agent[0] in (TOKEN, "*"):
                current.add(agent[0])
                groups.setdefault(agent[0], [])
        else:
            naming = False
            if value.isprintable() and value:
                for name in current:
                    groups[name].append(f"{field}: {value}")
    return groups.get(TOKEN, groups.get("*", []))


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
