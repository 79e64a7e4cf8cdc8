"""Telling a host's outage from our own.

A visit that gets no answer says something about its host only if another host answers in the same run. If
none does, such visits are not stored: no copy goes stale, and every URL stays due.
"""

import time
from collections.abc import Iterable, Iterator

from foafrec.crawl.apply import VisitWriter
from foafrec.crawl.visit import Visit
from foafrec.model.hosts import host_of
from foafrec.store import Store, schedule
from foafrec.store.outage import end_outage, extend_outage
from foafrec.store.urls import load_url

_PROBES = 3


class OutageDetector:
    def __init__(self, store: Store) -> None:
        self.unanswered: dict[str, Visit] = {}
        """The visits that are held back, by URL. It is empty once any host has answered."""
        self._store = store
        self._answered = False

    def storable(self, visits: list[Visit]) -> list[Visit]:
        """Those of `visits` that can be stored now, and any that need be held back no longer."""
        self._answered = self._answered or any(visit.answered for visit in visits)
        if self._answered:
            earlier, self.unanswered = self.unanswered, {}
            return [*earlier.values(), *visits]
        self.unanswered |= {visit.url: visit for visit in visits if visit.unanswered}
        return [visit for visit in visits if not visit.unanswered]

    def probes(self, not_due: Iterable[str]) -> Iterator[str]:
        """URLs on a few other hosts that worked last time, to ask in case only dead hosts were due."""
        asked = {"", *map(host_of, self.unanswered)}
        limit = len(asked) + _PROBES
        for url in sorted(not_due) if self.unanswered else ():
            if host_of(url) not in asked and load_url(self._store, url).failing_since is None:
                yield url
                asked.add(host_of(url))
                if len(asked) == limit:
                    return

    def finish(self, writer: VisitWriter) -> None:
        """Store the finding, inside a transaction."""
        store = self._store
        if self.unanswered:
            extend_outage(store, time.time())
            new = [url for url in self.unanswered if not load_url(store, url).visited]
            for url in new:  # these have nothing to lose, and `status` should list them
                writer.apply(self.unanswered[url])
            schedule.make_due(store, new)
        elif not store.settings.offline:
            end_outage(store)
