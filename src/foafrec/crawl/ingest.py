"""One document at a time: checking it, or taking it into the store."""

import asyncio
import os
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple

from foafrec.crawl.keys import KnownKeys
from foafrec.crawl.reading import Reading, Room
from foafrec.crawl.recorder import Recorder
from foafrec.crawl.visit import Visit, VisitPlan, visit
from foafrec.crawl.workers.pool import Crew
from foafrec.model.documents import Content, Verdict
from foafrec.model.keys import Key
from foafrec.settings import Settings
from foafrec.store import Store
from foafrec.store.addresses import standing_of
from foafrec.store.decisions import blocked_hosts
from foafrec.store.schedule import add_seed, end_rest
from foafrec.store.signatures import last_good
from foafrec.web import Client, NetworkScope, as_url, fetch
from foafrec.web.threads import in_thread


class Verification(NamedTuple):
    """The verdict on one document. Its `key` and `content` are only claims unless it `counts`."""

    url: str
    verdict: Verdict
    reason: str
    key: Key | None = None
    content: Content = Content()
    counts: bool = False
    signed_at: float | None = None
    people: int = 0


def verify_document(
    source: str | os.PathLike[str],
    settings: Settings,
    *,
    signature: str | os.PathLike[str] | None = None,
    key: str | os.PathLike[str] | None = None,
) -> Verification:
    """Check the document at a URL or path, storing nothing. Given a `key`, no other is looked for."""

    def given(place: str | os.PathLike[str] | None, max_bytes: int) -> bytes | None:
        return None if place is None else fetch(os.fspath(place), settings, max_bytes=max_bytes).body

    request = VisitPlan(
        as_url(os.fspath(source)),
        NetworkScope.FILES,
        signature=given(signature, settings.max_signature_bytes),
        key=given(key, settings.max_key_bytes),
    )

    async def make_visit() -> Visit:
        async with Client(settings) as client:
            return await visit(request, client.get, settings, Room())

    made = in_thread(lambda: asyncio.run(make_visit())).result()
    reading = made.reading
    if reading and key is None:
        with Store(settings=settings) if settings.store_path.exists() else nullcontext() as store:
            keys = KnownKeys(store, settings)
            own = keys.in_keyring(list(reading.check.issuers))
            reading = keys.improve(reading, *own, *keys.revoked_by(made.revocations))
    return _verification(made, reading)


def take_in(store: Store, source: str | os.PathLike[str], *, seed: bool = False) -> Verification:
    """Visit and store one document now, even while a crawl runs. Its links wait for the next crawl."""
    url, blocked = as_url(os.fspath(source)), blocked_hosts(store)
    request = VisitPlan(url, NetworkScope.FILES, last_good=last_good(store, url))

    async def make_visit() -> Visit:
        async with Crew(replace(store.settings, scheduler=""), blocked) as crew:
            return await crew.visit(request)

    made = in_thread(lambda: asyncio.run(make_visit())).result()
    if store.settings.offline and not request.url.startswith("file:"):
        return _verification(made, None)  # that says nothing of the document
    recorder = Recorder(store)
    with store.transaction():
        end_rest(store)
        recorder.record(made)
        if seed and made.reading:
            add_seed(store, request.url)
    recorder.reconsider()
    now = standing_of(store, made.url)
    verification = _verification(
        made, made.reading and KnownKeys(store, store.settings).improve(made.reading)
    )
    return (
        verification._replace(verdict=now.verdict, reason=now.reason, counts=now.counts)
        if now
        else verification
    )


def reconsider(store: Store) -> None:
    """Bring stored verdicts up to date with the keys and pins that are known now. It uses no network."""
    Recorder(store).reconsider()


def _verification(made: Visit, reading: Reading | None) -> Verification:
    if reading is None:
        assert made.failure
        return Verification(made.url, made.failure.verdict, made.failure.reason)
    check = reading.check
    return Verification(
        made.url,
        check.verdict,
        check.reason,
        check.key,
        reading.content,
        check.counts,
        check.signed_at,
        reading.people,
    )
