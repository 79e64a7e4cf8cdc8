"""`show` for someone in many subjects, with other processes evaluating some of them."""

import json
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from foafrec import Store
from foafrec.ask import show
from foafrec.ranking import Evaluation

SUBJECTS = 12


@pytest.fixture
def alone(web):
    """Dave's profile, as one process gives it. His rank differs from subject to subject."""
    for number in range(SUBJECTS):
        subject = f"urn:example:s{number}"
        web.person("alice").recommends("bob", 0.9, subject=subject).recommends("carol", 0.5, subject=subject)
        web.person("bob").recommends("dave", 0.3 + number / 20, subject=subject)
        web.person("carol").recommends("dave", 0.1, 0.2, subject=subject)
    web.crawl()
    with Store() as store:
        profile = show(store, "dave")
    assert len(profile.subjects) == SUBJECTS
    assert len({row.rank for _, row in profile.subjects}) > 1
    return profile


@pytest.fixture
def pool():
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        executor.submit(int).result()
        yield executor


def test_a_pool_takes_some_subjects_and_changes_no_digit(alone, pool, monkeypatch):
    here = []
    monkeypatch.setattr(
        "foafrec.ask.network.Evaluation", lambda *given, **how: here.append(1) or Evaluation(*given, **how)
    )
    with Store() as store:
        assert show(store, "dave", method="credal", executor=pool) != alone
        here.clear()
        assert show(store, "dave", executor=pool) == alone
    assert len(here) < SUBJECTS


@pytest.mark.parametrize("noticed", [False, True])
def test_a_pool_that_dies_loses_nothing(alone, pool, noticed):
    death = pool.submit(os._exit, 1)
    assert not noticed or death.exception()
    with Store() as store:
        assert show(store, "dave", executor=pool) == alone


def test_the_command_gives_the_same(alone):
    command = [sys.executable, "-m", "foafrec", "show", "dave", "--json"]
    done = subprocess.run(command, capture_output=True, check=True, timeout=60)
    assert (json.loads(done.stdout)["subjects"], done.stderr) == (alone.records(), b"")


def test_its_processes_end_when_the_command_is_killed():
    script = """if True:
        import os
        from foafrec.cli.cores import other_cores
        os.sched_getaffinity = lambda _: {0, 1, 2}
        with other_cores() as pool:
            print(pool.submit(os.getpid).result() != os.getpid(), flush=True)
            os._exit(0)
    """
    # The pipe stays open, and so the call does not return, as long as any of them lives.
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=30).strip() == "True"
