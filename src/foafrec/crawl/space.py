"""Sharing the store's space among documents, so that trust and not a stranger sets the cost.

1. A seed always has room.
2. A trusted or linked document may take its share of `max_store_bytes`, and at least `_ORDINARY_BYTES`.
3. All others, and trusted ones that are larger, share `max_stranger_bytes`.
4. Past either limit, the document with the most bytes for its share of trust is refused first. Strangers go
   before those who are trusted, and what no seed leads to any more goes before either.
"""

import heapq
from collections.abc import Iterator, Mapping
from math import log2
from typing import NamedTuple

from foafrec.crawl.frontier import CrawlPath, Tier
from foafrec.crawl.reading import Reading
from foafrec.model.crawl import SpaceUsage
from foafrec.settings import MB, Settings

_ORDINARY_BYTES = MB // 8
ROW_BYTES = 400
"""What any visited URL takes."""

_UNREACHED = max(Tier) + 1


def storage_size(reading: Reading) -> int:
    """About how many bytes a document takes in the store, with its indexes and a row for each link."""
    signed, check, content, links, pointers, *_ = reading
    size = ROW_BYTES + sum(ROW_BYTES // 2 + 3 * len(url) for url in (*links, *pointers))
    size += sum(50 + len(problem.message) for problem in content.problems)
    if signed is None:
        return size
    size += len(signed.body) + len(signed.signature) + (len(check.key.data) if check.key else 0)
    for person in (content.author, *content.people):
        digests = len(person.hashes) + len(person.fingerprints) + 4 * len(person.mailboxes)
        size += 40 + 80 * digests + 2 * sum(map(len, (person.name, person.webid, *person.links)))
    opinions, vocabulary = content.recommendations, content.vocabulary
    size += sum(120 + len(said.comment) + len(said.iri) + 3 * len(said.about) for said in opinions)
    size += 2 * sum(map(len, {said.subject for said in opinions}))
    pairs = [
        *(x[:2] for x in vocabulary.labels),
        *(x[:2] for x in vocabulary.mappings),
        *vocabulary.definitions,
    ]
    return size + sum(60 + 3 * (len(one) + len(other)) for one, other in pairs)


class _Place(NamedTuple):
    """How a URL is counted. The least is refused first."""

    standing: int
    """Minus its tier."""
    worth: float
    """The logarithm of its share of trust for each byte."""
    url: str
    size: int
    stranger: bool


class Space:
    """The rules above, for one crawl. It does no I/O: `recorded` is what earlier crawls stored."""

    def __init__(self, recorded: Mapping[str, SpaceUsage], settings: Settings) -> None:
        self.usage = dict(recorded)
        self.changed: set[str] = set()
        """The URLs whose usage is still to be stored."""
        self._settings = settings
        self.total = self._strangers = 0
        kept = [usage for usage in recorded.values() if not usage.refused]
        self._free = settings.max_store_bytes - sum(usage.size for usage in kept) - ROW_BYTES * len(recorded)
        self._free_for_strangers = settings.max_stranger_bytes - sum(
            ROW_BYTES if usage.refused else usage.size for usage in recorded.values() if usage.stranger
        )
        self._reserved: set[str] = set()
        self._placed: dict[str, _Place] = {}
        # Heaps with the first to be refused on top, for the trusted and for the strangers' allowance.
        self._heaps: tuple[list[_Place], ...] = ([], [])

    def is_reached(self, url: str) -> bool:
        return url in self._placed and self._placed[url].standing != -_UNREACHED

    def may_fit_now(self, url: str, path: CrawlPath) -> bool:
        """Whether it was refused, and has since become trusted, or room was freed before this crawl."""
        if not (usage := self.usage.get(url)) or not usage.refused:
            return False
        stranger = not self._has_own_room(path, usage.size)
        if usage.stranger and not stranger:
            return True
        if url in self._placed:
            return False
        if url not in self._reserved and usage.size <= (
            min(self._free, self._free_for_strangers) if stranger else self._free
        ):
            self._reserved.add(url)
            self._free -= usage.size
            self._free_for_strangers -= usage.size * stranger
        return url in self._reserved

    def place(self, url: str, path: CrawlPath, size: int | None = None) -> list[str]:
        """Count a document, at a new `size` if it was just read. Returns those to refuse, perhaps itself."""
        usage = self.usage.get(url, SpaceUsage(ROW_BYTES))
        if size is not None or not usage.refused:
            size = size or usage.size
            usage = SpaceUsage(size, not self._has_own_room(path, size))
            self._record(url, usage)
        self._count(url, path.tier, path.cost, usage)
        return list(self._excess())

    def place_unreached(self) -> list[str]:
        """Count what this crawl did not reach, as it was last counted. Returns those to delete or refuse."""
        for url in self.usage.keys() - self._placed.keys():
            self._count(url, _UNREACHED, 0.0, self.usage[url])
        return list(self._excess())

    def forget(self, url: str) -> None:
        del self.usage[url]
        self.changed.discard(url)

    def _has_own_room(self, path: CrawlPath, size: int) -> bool:
        if path.tier in (Tier.TRUSTED, Tier.LINKED):
            return size <= max(_ORDINARY_BYTES, self._settings.max_store_bytes * 2**-path.cost)
        return path.tier is Tier.SEED

    def _record(self, url: str, usage: SpaceUsage) -> None:
        if self.usage.get(url) != usage:
            self.usage[url] = usage
            self.changed.add(url)

    def _count(self, url: str, tier: int, cost: float, usage: SpaceUsage) -> None:
        if earlier := self._placed.get(url):
            self._subtract(earlier)
        size = ROW_BYTES if usage.refused else usage.size
        self._placed[url] = place = _Place(-tier, -cost - log2(size), url, size, usage.stranger)
        self.total += size
        self._strangers += size * usage.stranger
        if tier != Tier.SEED and (size > ROW_BYTES or tier == _UNREACHED):  # else refusing saves nothing
            heapq.heappush(self._heaps[usage.stranger], place)

    def _subtract(self, place: _Place) -> None:
        self.total -= place.size
        self._strangers -= place.size * place.stranger

    def _excess(self) -> Iterator[str]:
        settings, (trusted, strangers) = self._settings, self._heaps
        while True:
            full = self.total > settings.max_store_bytes
            if strangers and (full or self._strangers > settings.max_stranger_bytes):
                place = heapq.heappop(strangers)
            elif trusted and full:
                place = heapq.heappop(trusted)
            else:
                return
            if self._placed[place.url] is place:  # else it has been counted again since
                self._subtract(place)
                self._placed[place.url] = place._replace(size=0)
                self._record(place.url, self.usage[place.url]._replace(refused=True))
                yield place.url
