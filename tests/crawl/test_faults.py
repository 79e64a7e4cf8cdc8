import resource
import signal
import sqlite3
import threading
from contextlib import closing

import pytest

from tests.crawl.disturbing import RequestMonitor, crowd, start, survive_kills, wait_until
from tests.crawl.looking import chain, crawl, verdicts


def test_a_killed_crawl_is_finished_by_the_next(web, site, sites, tmp_path):
    assert len(list(survive_kills(web, [site, sites()], tmp_path, size=30, kills=4))) == 4


@pytest.fixture
def stuck(web, sites):
    """A crawl that has stored Alice and Bob, and waits for Carol until the event is set."""
    slow, go_on = sites(), threading.Event()
    web.person("carol", site=slow)
    alice, *_ = chain(web, "alice", "bob", "carol", "dave")
    web.publish()
    monitor = RequestMonitor([slow], lambda: go_on.wait(30))
    with start(alice.url) as process:
        wait_until(lambda: monitor.count)
        yield process, go_on
        go_on.set()


def test_a_second_crawl_is_turned_away_but_questions_are_answered(stuck, web, foafrec):
    assert "Another crawl" in foafrec("crawl", code=75).err
    foafrec("seeds", "prune", code=75)
    assert web.experts().keys() == {"bob", "carol"}


def test_ctrl_c_keeps_what_was_done(stuck):
    process, go_on = stuck
    process.send_signal(signal.SIGINT)
    assert (process.stderr.read(), process.wait()) == ("Interrupted.\n", 130)
    go_on.set()
    assert crawl()["new"] == 2


def test_a_full_disk_stops_the_crawl_and_spoils_nothing(web, site):
    first, *_ = crowd(web, [site], 60)
    crawl(first.url, "--max-documents", 3)

    def shrink_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    with start(preexec_fn=shrink_the_disk) as process:
        assert "free space" in process.stderr.read()
    assert process.returncode == 1
    assert 3 <= len(verdicts()) < 60
    assert crawl()["verdicts"] == {"valid": 60}


@pytest.mark.parametrize("harm", ["header", "page", "cut", "newer"])
def test_a_damaged_or_newer_store_is_left_untouched(web, foafrec, tmp_path, harm):
    alice, *_ = chain(web, "alice", "bob")
    web.crawl()
    path = tmp_path / "store.db"
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'bodies'").fetchone()
        if harm == "newer":
            db.execute("PRAGMA user_version = 99")
    with path.open("r+b") as file:
        if harm == "cut":
            file.truncate(30_000)
        elif harm != "newer":
            file.seek(0 if harm == "header" else (page - 1) * 4096)
            file.write(b"\xff" * 100)
    before = path.read_bytes()
    assert "left untouched" in foafrec("crawl", "--all", alice.url, code=1).err
    assert path.read_bytes() == before
