"""Storing visits within the limits on space: the writes for what `space` decides."""

import time
from collections.abc import Mapping

from foafrec.crawl.apply import VisitWriter
from foafrec.crawl.frontier import CrawlPath, Tier
from foafrec.crawl.history import record
from foafrec.crawl.space import Space, storage_size
from foafrec.crawl.visit import Visit
from foafrec.model.crawl import UrlState
from foafrec.model.documents import Verdict
from foafrec.model.keys import Check
from foafrec.store import Store
from foafrec.store import space as stored
from foafrec.store.history import trim_history
from foafrec.store.keys import stored_among
from foafrec.store.urls import forget_urls, last_visit, load_url, note_visit, private_urls, save_url

_REASONS = {
    False: "There is no room for it: the store is full of more relevant documents (max_store_bytes).",
    True: "There is no room for it: too little trust leads to it, and the space for such documents is full "
    "(max_stranger_bytes).",
}
_SWEEP_AT = 1 / 4  # garbage, as a share of all that is stored


class Admission:
    """Call `apply` and `save` inside a transaction."""

    def __init__(self, store: Store, writer: VisitWriter) -> None:
        self.space = Space(stored.load_usage(store), store.settings)
        self._store, self._writer = store, writer
        self._full_before = self._full_limits()
        self._garbage = 0
        self._last_visit = last_visit(store)

    def apply(self, visit: Visit, path: CrawlPath) -> UrlState:
        """Store a visit if there is room, making room if need be. Returns the state of the URL asked for."""
        store, url, reading = self._store, visit.url, visit.reading
        if path.public_depth > store.settings.max_depth:
            note_visit(store, {url, visit.plan.url}, private=True)
        if path.tier is Tier.STRANGER and sum(len(key.data) for key in visit.keys) > stored.LARGE_KEY_BYTES:
            # Keys are kept for good, so a stranger's key file may bring only a few new ones.
            known = stored_among(store, [key.fingerprint for key in visit.keys])
            visit = visit._replace(keys=tuple(key for key in visit.keys if key.fingerprint in known))
        if reading is None:
            return self._writer.apply(visit)
        size, last_signer = storage_size(reading) + sum(len(key.data) for key in visit.keys), ""
        if usage := self.space.usage.get(url):
            signer = reading.check.key.fingerprint if reading.check.key and reading.check.counts else ""
            size += 2 * stored.size_of_other_copies(store, url, signer)
            self._garbage += 0 if usage.refused else usage.size
            last_signer = load_url(store, url).signer
        refused = self.space.place(url, path, size)
        if url in refused:
            visit = visit._replace(reading=None, failure=Check(Verdict.REFUSED), keys=())
        state = self._writer.apply(visit)
        if last_signer:
            stored.drop_large_unused_keys(store, [last_signer])
        self._refuse(refused)
        return load_url(store, state.url) if refused else state

    def keep(self, state: UrlState, path: CrawlPath) -> UrlState:
        """Count a URL as it is stored. Returns its state, which changes if it has to give up its room."""
        if not state.visited or not (refused := self.space.place(state.url, path)):
            return state
        self._refuse(refused)
        return load_url(self._store, state.url)

    def save(self) -> None:
        """Store the usage that has changed."""
        space = self.space
        stored.save_usage(self._store, [(url, space.usage[url]) for url in space.changed])
        space.changed.clear()
        if self._garbage:
            stored.add_garbage(self._store, self._garbage)
            self._garbage = 0

    def finish(self, paths: Mapping[str, CrawlPath]) -> tuple[str, ...]:
        """Note what the walk reached. Returns the settings whose limits have just been reached."""
        settings = self._store.settings
        with self._store.transaction():
            public = [
                url
                for url in private_urls(self._store).intersection(paths)
                if paths[url].public_depth <= settings.max_depth
                and (url.startswith("file:") or not settings.offline)
            ]
            note_visit(self._store, public, private=False)
            self._refuse(self.space.place_unreached())
            self.save()
            # The last crawl must agree that the time is up, so that one with a fast clock loses no history.
            trim_history(self._store, min(time.time(), self._last_visit))
        return tuple(sorted(self._full_limits() - self._full_before))

    def sweep(self) -> None:
        """Give back the space of what was replaced or deleted. The writer must not be used afterwards."""
        if stored.add_garbage(self._store, 0) > self.space.total * _SWEEP_AT:
            stored.sweep(self._store)

    def _full_limits(self) -> set[str]:
        refused = (usage for usage in self.space.usage.values() if usage.refused)
        return {"max_stranger_bytes" if usage.stranger else "max_store_bytes" for usage in refused}

    def _refuse(self, urls: list[str]) -> None:
        store, space, now = self._store, self.space, time.time()
        for url in urls:
            with store.transaction():
                before, usage = load_url(store, url), space.usage[url]
                forget_urls(store, [url])
                stored.drop_large_unused_keys(store, [before.signer])
                self._garbage += usage.size
                if space.is_reached(url):
                    after = UrlState(
                        url,
                        Verdict.REFUSED,
                        _REASONS[usage.stranger],
                        asked_scope=before.asked_scope,
                        scope=before.scope,
                        visited=before.visited,
                        due=now + store.settings.max_refresh_seconds,
                        failing_since=now,
                    )
                    save_url(store, after, UrlState(url))
                    self._writer.changes.note(before, after, downloaded=False)
                    if before.signer:
                        record(store, before, after, before.signer, [])
                else:
                    space.forget(url)
                self.save()
