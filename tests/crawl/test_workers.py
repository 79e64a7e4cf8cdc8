"""Worker processes, on this machine and on a Dask cluster."""

import asyncio
import gc
import os
import pickle
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from foafrec import Settings, Store
from foafrec.crawl import crawl as crawl_store
from foafrec.crawl.visit import Visit, VisitPlan
from foafrec.crawl.workers import local, pool
from foafrec.web import NetworkScope
from tests.crawl.disturbing import RequestMonitor, crowd, start, wait_until
from tests.crawl.looking import crawl, facts, links, verdicts


@pytest.fixture
def hosts(site, sites):
    return [site, sites(), sites(), sites()]


@pytest.fixture
def seed(web, hosts, tmp_path):
    """That of a web whose keys all lie on one host, and the store of an ordinary crawl of it."""
    people = crowd(web, hosts, 40)
    for person in people:
        key = hosts[0].put(f"keys/{person.handle}", person.key.public)
        person.site.put(f"{person.handle}.key", (302, {"Location": key}, b""))
    crawl(people[0].url, "--jobs", 1, "--db", tmp_path / "ordinary.db")
    return people[0].url


@pytest.fixture
def workers(monkeypatch):
    """The processes that a crawl starts, which it now does at once."""
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(pool, "_MIN_URLS_FOR_WORKERS", 0)
    monkeypatch.setattr(
        local.subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1]
    )
    return started


@pytest.fixture
def pools(monkeypatch):
    """The pool, once for each worker that has been added to it."""
    added, add = [], pool.WorkerPool.add
    monkeypatch.setattr(
        pool.WorkerPool, "add", lambda self, channel: add(self, channel) or added.append(self)
    )
    return added


def same_facts(tmp_path):
    """Apart from validators, which a RequestMonitor does not send."""
    ours, ordinary = facts(), facts(tmp_path / "ordinary.db")
    return ours[1:] == ordinary[1:] and {row[:-1] for row in ours[0]} == {row[:-1] for row in ordinary[0]}


def test_a_small_crawl_starts_no_worker(seed, monkeypatch):
    monkeypatch.delattr(local, "run_workers")
    assert crawl(seed, "--jobs", 4)["new"] == 40


@pytest.mark.parametrize("kill", [False, True])
def test_workers_give_the_same_store_and_stay_polite(seed, hosts, workers, pools, tmp_path, kill):
    at_work = []

    def hold():
        wait_until(lambda: len(pools) == 2)
        time.sleep(0.003)
        at_work.extend(
            worker for worker in list(pools[0]._owners.values()) if isinstance(worker, pool.Channel)
        )
        if kill and monitor.count > 80:
            workers[0].kill()

    monitor = RequestMonitor(hosts, hold)
    crawl(seed, "--jobs", 3)
    assert len(set(at_work)) == 2
    assert same_facts(tmp_path)
    assert kill or monitor.most_at_once == 2
    assert all(worker.poll() is not None for worker in workers)


def test_a_connection_without_the_secret_gets_no_jobs(monkeypatch):
    greetings, added = [], []
    monkeypatch.setattr(local, "_spawn", lambda greeting, _: greetings.append(pickle.loads(greeting)))

    async def story():
        runner = asyncio.create_task(local.run_workers(1, Settings(), SimpleNamespace(add=added.append)))
        while not greetings:
            await asyncio.sleep(0.01)
        _, port, secret, _ = greetings[0]
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(bytes(len(secret)))
        reply = await reader.read()
        writer.close()
        runner.cancel()
        return reply

    assert (asyncio.run(story()), added) == (b"", [])


def test_the_library_leaves_the_garbage_collector_alone(seed):
    before, during = gc.get_threshold(), set()
    with Store() as store:
        gc.set_threshold(1234)
        crawl_store(store, seed, progress=lambda *_: during.add(gc.get_threshold()[0]))
    gc.set_threshold(*before)
    assert during == {1234}


def test_a_script_without_a_main_guard_runs_once(seed, tmp_path):
    (tmp_path / "script.py").write_text(
        "import foafrec, foafrec.crawl, foafrec.crawl.workers.pool\n"
        "open('runs', 'a').write('run')\n"
        "foafrec.crawl.workers.pool._MIN_URLS_FOR_WORKERS = 0\n"
        "with foafrec.Store(settings=foafrec.Settings.load(jobs=2, delay=0.01)) as store:\n"
        f"    print(foafrec.crawl.crawl(store, {seed!r}).new)\n"
    )
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path) == b"40\n"
    assert (tmp_path / "runs").read_text() == "run"


def test_the_library_works_where_an_event_loop_is_already_running(seed):
    async def notebook():
        with Store() as store:
            return crawl_store(store, seed).new

    assert asyncio.run(notebook()) == 40


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler's URL and two workers, to whom 127.0.0.2 is a public address."""
    distributed = pytest.importorskip("distributed")
    folder = tmp_path_factory.mktemp("cluster")
    preload = folder / "preload.py"
    preload.write_text(
        "from foafrec.web import guard\nguard.is_public = lambda address: address == '127.0.0.2'\n"
    )
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", folder / "scheduler.json"]
    with ExitStack() as running:

        def dask(*arguments):
            environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
            command = [sys.executable, "-m", "dask", *arguments, *common]
            process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
            running.callback(process.wait)
            running.callback(process.kill)
            return process

        dask("scheduler", "--port", "0")
        workers = [dask("worker", "--no-nanny", "--nthreads", "1", "--preload", preload) for _ in range(2)]
        with distributed.Client(scheduler_file=folder / "scheduler.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            url = client.scheduler.address
        yield url, workers


def test_a_cluster_gives_the_same_store_and_keeps_the_manners(cluster, seed, hosts, tmp_path, monkeypatch):
    monkeypatch.delattr(pool.Worker, "call")  # so no visit is made here
    monitor = RequestMonitor(hosts, lambda: time.sleep(0.003))
    crawl(seed, "--scheduler", cluster[0])
    assert same_facts(tmp_path)
    assert monitor.most_at_once == 2


def test_a_delay_holds_across_a_clusters_workers(cluster, seed, hosts):
    monitor = RequestMonitor(hosts)
    crawl(seed, "--scheduler", cluster[0], "--delay", 0.1, "--max-documents", 7)
    arrivals = monitor.arrivals[hosts[0].origin]
    assert len(arrivals) > 7
    assert arrivals[-1] - arrivals[0] > 0.09 * (len(arrivals) - 1)


def test_the_guard_holds_on_a_cluster_and_files_are_read_here(cluster, site, sites, tmp_path):
    (tmp_path / "private.ttl").write_text(links())
    secrets = (site.put("secret.ttl", links()), (tmp_path / "private.ttl").as_uri())
    (tmp_path / "seed.ttl").write_text(links(sites("127.0.0.2").put("eve.ttl", links(*secrets))))
    crawl(tmp_path / "seed.ttl", "--scheduler", cluster[0])
    assert verdicts() == {"seed.ttl": "unsigned", "eve.ttl": "unsigned", "secret.ttl": "refused"}
    assert site.requests == []


def test_a_killed_dask_worker_loses_nothing_and_costs_one_line(cluster, seed, hosts, tmp_path):
    url, (victim, _) = cluster
    monitor = RequestMonitor(hosts, lambda: monitor.count > 60 and victim.kill())
    with start(seed, "--scheduler", url) as process:
        (line,) = process.stderr.read().splitlines()
    assert "was lost" in line
    assert (process.returncode, victim.poll() is not None) == (0, True)
    assert same_facts(tmp_path)


def test_a_scheduler_that_is_not_there_is_named(sites, web, foafrec, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setenv("FOAFREC_TIMEOUT", "0.3")
    closed = sites()
    closed.close()
    url = closed.origin.replace("http", "tcp")
    assert (
        f"{url} cannot be reached" in foafrec("crawl", web.site.url("a.ttl"), "--scheduler", url, code=1).err
    )


@pytest.mark.parametrize("paced", [False, True])
def test_a_host_moves_from_an_overloaded_worker_unless_it_is_paced(monkeypatch, paced):
    asked = []

    def fake_worker(name):
        async def call(*arguments):
            plan = arguments[-1]
            asked.append((name, plan.url))
            await asyncio.sleep(60 * ("slow" in plan.url))
            return Visit(plan, plan.url, paced=paced)

        return call

    async def story():
        async with pool.WorkerPool(Settings(), ()) as workers:
            await workers.visit(VisitPlan("http://127.0.0.1/first", NetworkScope.PUBLIC))
            slow = VisitPlan("http://127.0.0.2/slow", NetworkScope.PUBLIC)
            backlog = [asyncio.create_task(workers.visit(slow)) for _ in range(20)]
            await asyncio.sleep(0)
            workers.add(pool.Channel(None))
            await workers.visit(VisitPlan("http://127.0.0.1/second", NetworkScope.PUBLIC))
            for task in backlog:
                task.cancel()

    monkeypatch.setattr(pool.Worker, "call", fake_worker("here"))
    monkeypatch.setattr(pool.Channel, "call", fake_worker("worker"))
    asyncio.run(story())
    assert asked[-1] == ("here" if paced else "worker", "http://127.0.0.1/second")
