"""When each look-up is due, and what is stored when it succeeds or fails."""

import time
from collections.abc import Callable, Iterable
from hashlib import sha256

from foafrec.errors import FoafrecError
from foafrec.model.documents import Problem
from foafrec.model.subjects import Authority, Vocabulary
from foafrec.store import Store
from foafrec.store.lookups import Lookup, forget_lookup, load_lookups, save_lookup
from foafrec.store.outage import offline_since
from foafrec.store.subjects import drop_vocabulary, save_vocabulary
from foafrec.web.revalidation import refresh_interval, retry_interval

_PROBLEMS_KEPT = 100


class Schedule:
    """The look-ups of one crawl."""

    def __init__(self, store: Store, *, everything: bool) -> None:
        self._store, self._everything = store, everything
        self._lookups = load_lookups(store.db)
        self._offline = store.settings.offline or offline_since(store) is not None
        self._tried: set[tuple[Authority, str, str]] = set()

    def get(self, authority: Authority, url: str) -> Lookup:
        return self._lookups.get((authority, url)) or Lookup(authority, url)

    def due(self, authority: Authority, url: str, purpose: Iterable[str]) -> Lookup | None:
        """The look-up to make, unless it is fresh and was made for the same `purpose`."""
        digest = sha256("\n".join(sorted(purpose)).encode()).hexdigest()[:16]
        last = self.get(authority, url)
        if (authority, url, digest) in self._tried:
            return None
        self._tried.add((authority, url, digest))
        if self._offline and not url.startswith("file:"):
            return None
        if last.purpose != digest:
            return last._replace(purpose=digest, etag="", last_modified="")
        return last if self._everything or last.due <= time.time() else None

    def answered(
        self,
        lookup: Lookup,
        max_age: float | None = None,
        read: tuple[Vocabulary, list[Problem]] | None = None,
        owns: Callable[[str], bool] | None = None,
    ) -> None:
        """Record an answer. With nothing `read`, it was "unchanged"."""
        lookup = lookup._replace(answered=time.time(), due=self._next_due(lookup, max_age), failure="")
        with self._store.transaction() as db:
            if read:
                vocabulary, problems = read
                save_vocabulary(db, *lookup[:2], vocabulary, origin=lookup.final_url, owns=owns)
                lookup = lookup._replace(dropped=tuple(p.message for p in problems[:_PROBLEMS_KEPT]))
            self._save(lookup)

    def failed(self, lookup: Lookup, error: FoafrecError, *, quiet: bool = False, gone: bool = False) -> None:
        """Record a failure. The last good copy counts until it is stale. `quiet` is for "nothing there"."""
        now, settings = time.time(), self._store.settings
        kept = not gone and lookup.answered is not None and now < lookup.answered + settings.stale_seconds
        failure = f"It could not be read: {str(error).rstrip('.')}."
        if quiet and not kept:
            lookup = lookup._replace(due=self._next_due(lookup), failure="")
        else:
            wait = retry_interval(settings, retry_after=getattr(error, "retry_after", None))
            due = _due_after(lookup, wait)
            lookup = lookup._replace(due=due, failure=failure + " Its last good copy still counts." * kept)
        with self._store.transaction() as db:
            if not kept:
                drop_vocabulary(db, *lookup[:2])
                lookup = lookup._replace(answered=None, etag="", last_modified="", dropped=())
            self._save(lookup)

    def forget_unwanted(self, authorities: Iterable[Authority]) -> None:
        """Drop the vocabularies of these kinds that this crawl had no reason to ask for."""
        kinds, wanted = set(authorities), {tried[:2] for tried in self._tried}
        if unwanted := [key for key in self._lookups if key[0] in kinds and key not in wanted]:
            with self._store.transaction() as db:
                for key in unwanted:
                    forget_lookup(db, *key)
                    del self._lookups[key]

    def problems(self) -> list[tuple[str, Problem]]:
        found = []
        for lookup in self._lookups.values():
            if lookup.failure:
                kind = "service" if lookup.authority is Authority.SERVICE else "vocabulary"
                found.append((lookup.url, Problem(kind, lookup.failure)))
            found += [(lookup.url, Problem("mapping", message)) for message in lookup.dropped]
        return list(dict.fromkeys(found))

    def _next_due(self, lookup: Lookup, max_age: float | None = None) -> float:
        settings = self._store.settings
        # Vocabularies change rarely, so a short `max_age` does not bring the next look-up forward.
        return _due_after(lookup, refresh_interval(settings, max(max_age or 0, settings.refresh_seconds)))

    def _save(self, lookup: Lookup) -> None:
        save_lookup(self._store.db, lookup)
        self._lookups[lookup.authority, lookup.url] = lookup


def _due_after(lookup: Lookup, seconds: float) -> float:
    return 0.0 if lookup.url.startswith("file:") else time.time() + seconds  # a file is read at every crawl
