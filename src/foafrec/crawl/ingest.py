"""One document at a time: verifying it, or ingesting it into the store."""

import os
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple

from foafrec.crawl.apply import VisitWriter
from foafrec.crawl.keys import KnownKeys
from foafrec.crawl.reading import ParseBudget, Reading
from foafrec.crawl.visit import Visit, VisitPlan, visit
from foafrec.crawl.walk import plan_visit
from foafrec.crawl.workers.pool import WorkerPool
from foafrec.model.documents import Content, Verdict
from foafrec.model.keys import Key
from foafrec.settings import Settings
from foafrec.store import Store
from foafrec.store.decisions import blocked_hosts
from foafrec.store.schedule import add_seed, require_walk
from foafrec.store.status import status_of
from foafrec.store.urls import load_url, note_visit
from foafrec.web import Client, NetworkScope, as_url, fetch
from foafrec.web.threads import in_thread, run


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

    def given(location: str | os.PathLike[str] | None, max_bytes: int) -> bytes | None:
        return None if location is None else fetch(os.fspath(location), settings, max_bytes=max_bytes).body

    plan = VisitPlan(
        as_url(os.fspath(source)),
        NetworkScope.FILES,
        signature=given(signature, settings.max_signature_bytes),
        key=given(key, settings.max_key_bytes),
    )

    async def make_visit() -> Visit:
        async with Client(settings) as client:
            return await visit(plan, client.get, settings, ParseBudget())

    result = in_thread(lambda: run(make_visit())).result()
    reading = result.reading
    if reading and key is None:
        with Store(settings=settings) if settings.store_path.exists() else nullcontext() as store:
            keys = KnownKeys(store, settings)
            own = keys.in_keyring(list(reading.check.issuers))
            reading = keys.improve(reading, *own, *keys.revoked_by(result.revocations))
    return _verification(result, reading)


def take_in(
    store: Store, source: str | os.PathLike[str], *, seed: bool = False, private: bool = False
) -> Verification:
    """Ingest one document now, even while a crawl runs. Its links wait for the next crawl.

    If it is new and `private`, it stays out of pages and exports until a crawl reaches it by public links.
    """
    url, blocked = as_url(os.fspath(source)), blocked_hosts(store)
    plan = plan_visit(store, load_url(store, url), NetworkScope.FILES)._replace(versions="")

    async def make_visit() -> Visit:
        async with WorkerPool(replace(store.settings, scheduler=""), blocked) as pool:
            return await pool.visit(plan)

    result = in_thread(lambda: run(make_visit())).result()
    if result.unanswered or (store.settings.offline and not url.startswith("file:")):
        return _verification(result, None)  # the cause may be on our side, so nothing is stored
    writer = VisitWriter(store)
    with store.transaction():
        require_walk(store)
        note_visit(store, {url, result.url}, private=private)
        writer.apply(result)
        if seed and result.reading:
            add_seed(store, url)
    writer.reconsider()
    status = status_of(store, result.url)
    verification = _verification(
        result, result.reading and KnownKeys(store, store.settings).improve(result.reading)
    )
    return (
        verification._replace(verdict=status.verdict, reason=status.reason, counts=status.counts)
        if status
        else verification
    )


def reconsider(store: Store) -> None:
    """Bring stored verdicts up to date with the keys and pins that are known now. It uses no network."""
    VisitWriter(store).reconsider()


def _verification(result: Visit, reading: Reading | None) -> Verification:
    if reading is None:
        assert result.failure
        return Verification(result.url, result.failure.verdict, result.failure.reason)
    check = reading.check
    return Verification(
        result.url,
        check.verdict,
        check.reason,
        check.key,
        reading.content,
        check.counts,
        check.signed_at,
        reading.people,
    )
