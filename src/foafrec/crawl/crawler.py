"""The crawler: a whole crawl, from taking the lock to the summary."""

import asyncio
import os
import threading
import time
from collections.abc import Iterable
from functools import partial

from foafrec.crawl.admission import Admission
from foafrec.crawl.apply import VisitWriter
from foafrec.crawl.budget import Budget
from foafrec.crawl.failures import new_failures
from foafrec.crawl.lock import crawl_lock, refuse_if_damaged
from foafrec.crawl.summary import Summary
from foafrec.crawl.visit import Visit
from foafrec.crawl.walk import CrawlWalk, Progress
from foafrec.crawl.workers.pool import PoolClient, WorkerPool
from foafrec.errors import FoafrecError
from foafrec.model.crawl import UNREAD
from foafrec.model.documents import Verdict
from foafrec.model.hosts import is_on_host
from foafrec.model.keys import Check
from foafrec.settings import MB, Settings
from foafrec.store import Store, schedule
from foafrec.store.decisions import blocked_hosts, blocks
from foafrec.store.outage import current_outage, offline_since
from foafrec.store.signatures import ask_recheck_of_weak
from foafrec.store.status import DocumentStatus, count_verdicts, status_of
from foafrec.store.urls import forget_urls, problems_at, save_lookup_problems, scope_of, unreached
from foafrec.subjects.discovery.vocabularies import VocabularyLookups
from foafrec.web import as_url
from foafrec.web.threads import in_thread, run

UrlOrPath = str | os.PathLike[str]

_QUICK_TO_CHECK = 64 * MB


def crawl(
    store: Store,
    seeds: UrlOrPath | Iterable[UrlOrPath] = (),
    *,
    everything: bool = False,
    progress: Progress | None = None,
) -> Summary:
    """Visit `seeds`, and all that is new or due among what they and the earlier seeds lead to.

    A seed is a URL or a path. With `everything`, nothing waits until it is due. Raises StoreBusy if another
    crawl holds the store, and FoafrecError if no seed could be read.
    """
    sources = [seeds] if isinstance(seeds, str | os.PathLike) else seeds
    given = list(dict.fromkeys(as_url(os.fspath(source)) for source in sources))
    if _has_event_loop():
        return _crawl_in_thread(store.settings, given, everything, progress)
    with crawl_lock(store):
        # A crawl writes the same index pages again and again.
        store.db.executescript("PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 32000")
        earlier = schedule.seeds(store)
        _check_seeds(store, given, earlier)
        idle = _prepare(store, given, everything)
        summary, unanswered = run(_crawl(store, idle, everything, progress))
        failing = _failing_seeds(store)
        unread = {
            url: Check(seed.verdict, seed.reason)
            for url, seed in failing.items()
            if seed.verdict in UNREAD and not seed.people
        }
        unread |= {
            url: visit.failure
            for url in (*given, *earlier)
            if (visit := unanswered.get(url)) and visit.failure
        }
        # These were mistyped, and will not start to work.
        if mistyped := {
            url for url in unread.keys() - earlier if unread[url].verdict is not Verdict.UNREACHABLE
        }:
            summary = summary._replace(verdicts=_forget_seeds(store, mistyped))
        # Cron has been told of an outage that goes on, and rankings use the stored copies meanwhile.
        known_outage = not given and unanswered and not summary.outage_is_new and offline_since(store)
        if known_outage or not unread.keys() >= set(given or earlier):
            return summary._replace(
                troubled_seeds=tuple(failing.values()), troubled_documents=new_failures(store)
            )
    causes = "".join(f"\n  {url}: {unread[url].verdict}. {unread[url].reason}" for url in given or earlier)
    advice = "Check the path or the URL (a URL begins with https://)." if given else "See `foafrec seeds`."
    raise FoafrecError(f"No seed could be read.{causes}\n{advice}")


def _forget_seeds(store: Store, urls: set[str]) -> dict[Verdict, int]:
    """Returns the verdicts that are left."""
    with store.transaction():
        for url in urls:
            schedule.remove_seed(store, url)
        forget_urls(store, urls.intersection(unreached(store)))
    return count_verdicts(store)


def _has_event_loop() -> bool:
    try:
        return asyncio.get_running_loop().is_running()
    except RuntimeError:
        return False


def _crawl_in_thread(
    settings: Settings, seeds: list[str], everything: bool, progress: Progress | None
) -> Summary:
    """For a caller whose own thread already runs an event loop, as a notebook's does."""
    abandoned = threading.Event()

    def report(visited: int, queued: int) -> None:
        if abandoned.is_set():
            raise FoafrecError("Interrupted.")
        if progress:
            progress(visited, queued)

    def work() -> Summary:
        with Store(settings=settings) as store:
            return crawl(store, seeds, everything=everything, progress=report)

    try:
        return in_thread(work).result()
    finally:
        abandoned.set()


def _check_seeds(store: Store, given: list[str], earlier: list[str]) -> None:
    if not given and not earlier:
        raise FoafrecError("There is no seed to start from. Give one: `foafrec crawl URL_OR_FILE`.")
    for url in given:
        if is_on_host(url, blocked_hosts(store)):
            raise FoafrecError(f"The seed {url} is on a host that you have blocked. See `foafrec block`.")
        if store.settings.offline and not url.startswith("file:"):
            raise FoafrecError(f"The seed {url} is on the web, and --offline allows local files only.")


def _failing_seeds(store: Store) -> dict[str, DocumentStatus]:
    """Those that do not count. An unsigned list of links is a fair seed, unless it used to be signed."""
    return {
        url: seed
        for url in schedule.seeds(store)
        if (seed := status_of(store, url))
        and not seed.counts
        and (seed.verdict is not Verdict.UNSIGNED or seed.stale_until is not None)
    }


def _prepare(store: Store, given: list[str], everything: bool) -> schedule.Idle | None:
    """Store what is asked for, so that a bare crawl can finish it. Returns None unless nothing is due."""
    settings = store.settings

    def configuration() -> str:
        starts = (
            schedule.seeds(store),
            *(schedule.private_links(store, favourable=x) for x in (False, True)),
        )
        limits = (settings.max_depth, settings.max_store_bytes, settings.max_stranger_bytes)
        return repr((*starts, blocks(store), *limits))

    wanted = [*given, *_failing_seeds(store)]
    idle = schedule.idle(store, configuration())
    nothing_due = (
        not wanted and not everything and 0 < idle.until - time.time() <= store.settings.max_refresh_seconds
    )
    if not nothing_due or store.in_memory or store.path.stat().st_size < _QUICK_TO_CHECK:
        refuse_if_damaged(store)
    with store.transaction():
        ask_recheck_of_weak(store)
        if nothing_due:
            return idle
        for url in given:
            schedule.add_seed(store, url)
        schedule.make_due(store, None if everything else wanted)
        schedule.begin_walk(store, configuration())
    return None


async def _crawl(
    store: Store, idle: schedule.Idle | None, everything: bool, progress: Progress | None
) -> tuple[Summary, dict[str, Visit]]:
    """Returns the summary and, if no host answered, the visits that were made in vain."""
    settings, started = store.settings, time.time()
    unfinished = schedule.unfinished(store)
    if unfinished and started - unfinished.since > settings.max_refresh_seconds:
        unfinished = None  # a web that never ends must not put off refreshes for ever
    budget, writer = Budget(settings, started, unfinished), VisitWriter(store)
    left = strangers_left = not_due = 0
    newly_full: tuple[str, ...] = ()
    unanswered: dict[str, Visit] = {}
    was_offline = current_outage(store) is not None
    async with WorkerPool(settings, blocked_hosts(store)) as pool:
        vocabularies = VocabularyLookups(
            store, PoolClient(pool, settings), everything=everything, scope_of=partial(scope_of, store)
        )

        async def finish_trusted() -> None:
            writer.reconsider()
            await vocabularies.refresh_trusted()

        admission = None
        if idle is None:
            admission = Admission(store, writer)
            walk = CrawlWalk(store, pool, budget, admission, started)
            await walk.run(progress, finish_trusted)
            newly_full, strangers_left = admission.finish(walk.frontier.paths), len(walk.strangers_left)
            left, not_due = len(walk.left) + walk.frontier.overflow, len(walk.not_due)
            idle = schedule.Idle(
                0.0 if left or strangers_left or walk.outage.unanswered else walk.next_due,
                walk.frontier.is_cut_short(),
            )
            unanswered = walk.outage.unanswered
            with store.transaction():
                walk.outage.finish(writer)
                schedule.end_walk(store, idle)
                schedule.revisit_failing_moves(store)
                undone = schedule.Unfinished(unfinished.since if unfinished else started, not left)
                schedule.set_unfinished(store, undone if left or strangers_left else None)
        writer.reconsider()
        problems = await vocabularies.refresh_all()
    if admission:
        admission.sweep()
    with store.transaction():
        save_lookup_problems(store, problems)
    new, unchanged, changes = writer.changes.tally()
    summary = Summary(
        visited=budget.spent,
        new=new,
        unchanged=unchanged,
        not_due=not_due,
        changes=changes,
        left=left,
        too_deep=idle.too_deep,
        verdicts=count_verdicts(store),
        failed_services=tuple(
            (url, problem.message) for url, problem in problems if problem.kind == "service"
        ),
        seconds=time.time() - started,
        dropped_from_seeds=tuple(
            (seed.url, problem)
            for seed in filter(None, map(partial(status_of, store), schedule.seeds(store)))
            if writer.changes.was_read(seed.url)
            for problem in problems_at(store, seed.url)
        ),
        strangers_left=strangers_left,
        newly_full=newly_full,
        unanswered=len(unanswered),
        outage_is_new=bool(unanswered) and not was_offline,
    )
    return summary, unanswered
