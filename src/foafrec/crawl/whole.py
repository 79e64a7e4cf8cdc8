"""A whole crawl, from taking the lock to the summary."""

import asyncio
import gc
import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from foafrec.crawl.budget import Budget
from foafrec.crawl.crew import Crew, CrewClient
from foafrec.crawl.custody import custody, refuse_if_damaged
from foafrec.crawl.recorder import Recorder
from foafrec.crawl.run import Progress, Run, frontier_from
from foafrec.crawl.summary import Summary
from foafrec.errors import FoafrecError
from foafrec.model.documents import Problem, Verdict
from foafrec.settings import Settings
from foafrec.store import Store, schedule
from foafrec.store.addresses import (
    UNREAD,
    Standing,
    count_verdicts,
    reach_of,
    save_lookup_problems,
    standing_of,
)
from foafrec.store.choices import blocked_hosts, is_on_host
from foafrec.store.signatures import ask_recheck_of_weak
from foafrec.subjects.lookup import refresh_vocabularies
from foafrec.web import as_url
from foafrec.web.threads import in_thread

Source = str | os.PathLike[str]


def crawl(
    store: Store,
    seeds: Source | Iterable[Source] = (),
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
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _crawl_in_thread(store.settings, given, everything, progress)
    with custody(store), _few_collections():
        refuse_if_damaged(store)
        earlier = schedule.seeds(store)
        _refuse_if_hopeless(store, given, earlier)
        with store.transaction():
            for url in given:
                schedule.add_seed(store, url)
            failing = [
                seed.url for url in earlier if (seed := standing_of(store, url)) and seed.verdict in UNREAD
            ]
            schedule.make_due(store, None if everything else [*given, *failing])
            ask_recheck_of_weak(store)
        summary = asyncio.run(_crawl(store, everything, progress))
        standings = {url: standing_of(store, url) for url in schedule.seeds(store)}
        unread = {url: seed for url, seed in standings.items() if seed and seed.verdict in UNREAD}
        for url in unread.keys() - earlier:
            if unread[url].verdict is not Verdict.UNREACHABLE:  # it was mistyped, and will not mend itself
                schedule.remove_seed(store, url)
    if unread.keys() >= set(given or earlier):
        causes = "".join(
            f"\n  {url}: {unread[url].verdict}. {unread[url].reason}" for url in given or earlier
        )
        raise FoafrecError(f"No seed could be read.{causes}")
    return summary._replace(
        troubled_seeds=tuple(seed for seed in standings.values() if seed and _troubled(seed))
    )


def _crawl_in_thread(
    settings: Settings, seeds: list[str], everything: bool, progress: Progress | None
) -> Summary:
    """For a caller whose own thread already runs an event loop, as a notebook's does."""
    abandoned = threading.Event()

    def report(visited: int, in_sight: int) -> None:
        if abandoned.is_set():
            raise FoafrecError("Interrupted.")
        if progress:
            progress(visited, in_sight)

    def work() -> Summary:
        with Store(settings=settings) as store:
            return crawl(store, seeds, everything=everything, progress=report)

    try:
        return in_thread(work).result()
    finally:
        abandoned.set()


def _refuse_if_hopeless(store: Store, given: list[str], earlier: list[str]) -> None:
    if not given and not earlier:
        raise FoafrecError("There is no seed to start from. Give one: `foafrec crawl URL_OR_FILE`.")
    for url in given:
        if is_on_host(url, blocked_hosts(store)):
            raise FoafrecError(f"The seed {url} is on a host that you have blocked. See `foafrec block`.")
        if store.settings.offline and not url.startswith("file:"):
            raise FoafrecError(f"The seed {url} is on the web, and --offline allows local files only.")


def _troubled(seed: Standing) -> bool:
    """An unsigned list of links is a fair seed, unless it used to be signed."""
    return not seed.counts and (seed.verdict is not Verdict.UNSIGNED or seed.stale_until is not None)


async def _crawl(store: Store, everything: bool, progress: Progress | None) -> Summary:
    settings, started = store.settings, time.time()
    since = schedule.unfinished_since(store)
    if since is not None and started - since > settings.max_refresh_seconds:
        since = None  # a web that never ends must not put off refreshes for ever
    frontier = frontier_from(schedule.seeds(store), store)
    budget, recorder = Budget(settings, started, since), Recorder(store)
    run = Run(store, frontier, budget, recorder, started)
    async with Crew(settings, blocked_hosts(store)) as crew:
        await run.walk(crew, progress)
        recorder.reconsider()
        left = len(run.left) + frontier.overflow
        with store.transaction():
            schedule.doubt_moves(store)
            schedule.set_unfinished_since(store, (since or started) if left else None)
        problems = await _look_up_vocabularies(store, crew, everything)
    new, unchanged, changes = recorder.changes.tally()
    return Summary(
        visited=budget.spent,
        new=new,
        unchanged=unchanged,
        changes=changes,
        left=left,
        too_deep=frontier.is_cut_short(),
        verdicts=count_verdicts(store),
        failed_services=tuple(
            (url, problem.message) for url, problem in problems if problem.kind == "service"
        ),
        seconds=time.time() - started,
    )


async def _look_up_vocabularies(store: Store, crew: Crew, everything: bool) -> list[tuple[str, Problem]]:
    client = CrewClient(crew, store.settings)
    problems = await refresh_vocabularies(
        store, client, everything=everything, reach_of=partial(reach_of, store)
    )
    with store.transaction():
        save_lookup_problems(store, problems)
    return problems


@contextmanager
def _few_collections() -> Iterator[None]:
    """A crawl makes millions of small tuples, and hardly any cycles."""
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
