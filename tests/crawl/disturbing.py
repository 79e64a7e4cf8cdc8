"""Crawls in processes of their own, and ways to disturb them."""

import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

from tests.crawl.looking import facts
from tests.support.command import run


def start(*arguments, **how):
    command = [sys.executable, "-m", "foafrec", "crawl", "-q", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **how)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.001)


def crowd(web, sites, size):
    """People on several sites, who each recommend three others. The first leads to all."""
    people = [web.person(f"p{n}", site=sites[n % len(sites)]) for n in range(size)]
    for n, person in enumerate(people):
        for other in {(2 * n + 1) % size, (2 * n + 2) % size, n * 7 % size} - {n}:
            person.recommends(people[other], 0.5 + other % 5 / 10)
    web.publish()
    return people


class RequestMonitor:
    """Answers for some sites, noting how many requests each has at once. `hold` may keep one waiting."""

    def __init__(self, sites, hold=lambda: None):
        self.most_at_once = self.count = 0
        self.arrivals = {site.origin: [] for site in sites}
        self._hold, self._lock = hold, threading.Lock()
        self._inside = dict.fromkeys(self.arrivals, 0)
        for site in sites:
            site.pages = {path: self._page(site.origin, page) for path, page in site.pages.items()}

    def _page(self, origin, page):
        def answer(handler):
            with self._lock:
                self.count += 1
                self.arrivals[origin].append(time.monotonic())
                self._inside[origin] += 1
                self.most_at_once = max(self.most_at_once, self._inside[origin])
            self._hold()
            with self._lock:
                self._inside[origin] -= 1
            handler.reply(*((200, {}, page) if isinstance(page, bytes) else page))

        return answer


def survive_kills(web, sites, folder, *, size, kills, seed=0):
    """Kill first crawls, then refreshes of a changed web, and finish each with a bare crawl.

    Yields how many requests each had made. Fails unless it ends just as an undisturbed crawl does.
    """
    chance, people = random.Random(seed), crowd(web, sites, size)
    whole, before, store = (Path(folder, name) for name in ("whole.db", "before.db", "killed.db"))

    def requests():
        return sum(len(site.requests) for site in sites)

    for arguments, wanted in (([people[0].url], kills - kills // 2), (["--all"], kills // 2)):
        made = requests()
        run("crawl", *arguments, "--db", whole)
        total, expected = requests() - made, (facts(whole), web.ranking("--db", whole))
        while wanted:
            store.unlink(missing_ok=True)
            if before.exists():
                shutil.copy(before, store)
            made = requests()
            moment = made + chance.randint(1, total)
            with start(*arguments, "--db", store) as crawl:
                wait_until(lambda: requests() >= moment or crawl.poll() is not None)  # noqa: B023
                time.sleep(chance.uniform(0, 0.02))
                crawl.kill()
                assert crawl.stderr.read() == ""  # which ends only when its workers have gone too
            made = requests() - made
            with closing(sqlite3.connect(store)) as db:
                assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            run("crawl", "--db", store)
            assert (facts(store), web.ranking("--db", store)) == expected
            if crawl.returncode < 0:  # else it had finished first
                wanted -= 1
                yield made
        shutil.copy(whole, before)
        for person in people[1::3]:
            person.recommends(chance.choice(people), 0.1, 0.8)
        web.publish()
        people[-1].site.pages.pop(f"/{people[-1].handle}.ttl", None)
