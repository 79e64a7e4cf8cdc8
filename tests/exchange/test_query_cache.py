import json
import logging
import os
import random
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from foafrec.cli import main
from foafrec.crawl import crawl
from foafrec.exchange import cache as caching
from foafrec.exchange import contents, dataset, import_table, query
from foafrec.settings import Settings
from foafrec.store import Store
from tests.support.gpg import GpgKey, gpg, needs_gpg
from tests.support.repositories import Repo
from tests.support.web import TEA, Signer

NAMES = "SELECT DISTINCT ?name { [] foaf:maker/foaf:name ?name }"
EVERYTHING = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g {} } UNION { GRAPH ?g { ?s ?p ?o } } }"
DAY = 86_400
posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, signals and fork")


def rows(sparql=EVERYTHING, **options):
    with Store() as store:
        return sorted(tuple(map(str, row)) for row in query(store, sparql, **options).rows)


def uncached(sparql=EVERYTHING, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("foafrec.exchange.loading.Loader.with_cache", lambda *_: None)
        return rows(sparql, **options)


def names(**options):
    return [name.strip('"') for (name,) in rows(NAMES, **options)]


@pytest.fixture
def failures():
    """For tests in which the cache may fail."""


@pytest.fixture(autouse=True)
def no_failures(request, caplog):
    """A cache that fails still gives right answers, so that would otherwise go unseen."""
    caplog.set_level(logging.INFO, "foafrec.exchange")
    yield
    assert "failures" in request.fixturenames or not caplog.get_records("call")


@pytest.fixture
def folder(home):
    return home / "store.db-cache"


@pytest.fixture
def friends(web):
    """Alice's document is so large that a change to another one is no reason to start afresh."""
    web.person("alice").recommends("bob", 0.9).recommends("eve", 0.2).says("#" * 100_000)
    web.crawl()
    return web


@pytest.fixture
def parsed(monkeypatch):
    """The file names of the documents that queries have parsed."""
    found, read = [], contents.read_copy

    def noting(store, copy):
        url, triples = read(store, copy)
        found.append(url.rpartition("/")[2])
        return url, triples

    monkeypatch.setattr(contents, "read_copy", noting)
    return found


@pytest.fixture
def clock(monkeypatch):
    """`clock.append(seconds)` sets it ahead by that much."""
    real, ahead = time.time, [0]
    monkeypatch.setattr(time, "time", lambda: real() + ahead[-1])
    return ahead


@pytest.mark.parametrize("seed", range(4))
def test_a_kept_cache_answers_as_a_fresh_one_after_any_history(web, foafrec, home, folder, clock, seed):
    chance = random.Random(seed)
    alice, *others = everyone = [web.person(name) for name in ("alice", "bob", "cy", "dee", "eve")]
    for person in others:
        alice.recommends(person, 0.8)
    alice.says("#" * 20_000)
    shared = [f"<urn:x> rdf:value {n} ." for n in ("1", "01", "2")] + [f'<{TEA}> rdfs:label "tea" .']
    Repo(home / "repo").times(3, "Ann", "a/x", reviewers=["Bo"]).done()

    def edit(person):
        person.statements = [*chance.sample(shared, 2), f'[] dct:title "{chance.random()}" .']
        person.recommends(chance.choice(others), 0.6)
        web.crawl()

    def fail(person, status):
        web.site.put(f"{person.handle}.ttl", (status, {}, b""))
        web.crawl()

    def rekey(person):
        person.key = Signer(person.name, *person.mailboxes)
        web.crawl()

    def drop(person):
        alice.statements = [x for x in alice.statements if person.url not in x]
        web.crawl()
        foafrec("seeds", "prune")

    def load_table(person):
        (home / "t.csv").write_text(f"rater,rated,rating\nzed,{person.name},{chance.random():.2f}\n")
        foafrec("import", home / "t.csv", "--subject", TEA, "--scale", 0, 1)

    steps = [
        *[edit] * 3,
        rekey,
        drop,
        load_table,
        lambda person: fail(person, 410),
        lambda person: fail(person, 403),
        lambda person: foafrec("block", person.url, code=None),
        lambda person: foafrec("block", "--undo", person.url, code=None),
        lambda person: foafrec("keys", "pin", person.mailboxes[0], person.key.fingerprint, code=None),
        lambda person: foafrec("recommend", person.url, "-s", TEA, "--belief", 0.7, "--private", code=None),
        lambda _: foafrec("import", home / "repo"),
        lambda _: foafrec("import", "--remove", "t", code=None),
        lambda _: clock.append(chance.choice([0, 40 * DAY])),
    ]
    for person in others:
        person.statements = chance.sample(shared, 2)
    web.crawl()
    for _ in range(25):
        chance.choice(steps)(chance.choice(others))
        sparql = chance.choice(
            [EVERYTHING, EVERYTHING, "SELECT * { ?s ?p ?o }", "SELECT * FROM <table:t> { ?s ?p ?o }"]
        )
        options = chance.choice([{}, {}, {"subject": TEA}, {"viewer": alice.url}])
        assert rows(sparql, **options) == uncached(sparql, **options)
    kept = rows()
    shutil.rmtree(folder)
    assert kept == rows()
    with Store() as store:
        counted = {f"<{graph.identifier}>" for graph in dataset(store).graphs() if len(graph)}
    assert {name for (name,) in rows("SELECT ?g { GRAPH ?g {} FILTER regex(str(?g), '^http') }")} == counted
    assert f"<{everyone[0].url}>" in counted


def test_only_the_changed_documents_are_read_again(friends, parsed):
    works = "SELECT ?title { [] rank:person/^foaf:maker/dct:title ?title }"
    assert rows(works, subject=TEA) == []
    friends.person("bob").says('[] dct:title "new" ; foaf:maker <#me> .')
    friends.crawl()
    parsed.clear()
    assert rows(works, subject=TEA) == [('"new"',)]
    assert names() == ["alice", "bob", "eve"]
    assert parsed == ["bob.ttl"]


def test_an_unchanged_store_is_not_walked(friends, monkeypatch):
    before = rows(), names(viewer="bob")
    monkeypatch.delattr(contents, "counted_copies")
    assert (rows(), names(viewer="bob")) == before


def test_a_shared_triple_stays_until_its_last_document_goes(friends, foafrec, home):
    friends.person("bob").says(f'<urn:x> rdf:value 1 . <{TEA}> rdfs:label "tea" .')
    friends.person("eve").says("<urn:x> rdf:value 01 .")
    friends.crawl()
    (home / "t.csv").write_text("rater,rated,rating\nzed,yan,1\n")
    foafrec("import", home / "t.csv", "--subject", TEA, "--scale", 0, 1)
    assert len(rows("SELECT ?g { GRAPH ?g { ?s rdfs:label 'tea' } }")) == 2
    shared = "SELECT (str(?o) AS ?text) { ?s rdf:value|rdfs:label ?o }"
    foafrec("block", "bob@example.org")
    assert rows(shared) == [('"1"',)]
    foafrec("block", "eve@example.org")
    assert rows(shared) == []


def test_a_ranking_is_not_kept(friends, folder):
    plain = rows()
    assert len(rows(subject=TEA)) > len(plain)
    assert rows() == plain
    assert len(list(folder.glob("dataset-*"))) == 1


def test_blank_nodes_are_joined_to_the_ranking_in_another_process_too(web, site):
    """RDFa gives its triples in a different order each time."""
    foaf, works = "http://xmlns.com/foaf/0.1/", {f"work{n}": f"maker{n}" for n in range(6)}
    makers = [
        {f"{foaf}mbox": {"@id": f"mailto:{name}@example.org"}, f"{foaf}made": {"urn:title": title}}
        for title, name in list(works.items())[:3]
    ]
    rdfa = "".join(
        f'<p typeof="foaf:Person"><a rel="foaf:mbox" href="mailto:{name}@example.org"></a>'
        f'<b property="foaf:made" typeof=""><i property="urn:title">{title}</i></b></p>'
        for title, name in list(works.items())[3:]
    )
    script = json.dumps({f"urn:p{n}": maker for n, maker in enumerate(makers)})
    rdfa += '<a about="" rel="http://xmlns.com/wot/0.1/assurance" href="pat.html.asc"></a>'
    page = f'<html><script type="application/ld+json">{script}</script>{rdfa}</html>'.encode()
    key = Signer("pat", "pat@example.org")
    site.put("pat.html.asc", key.sign(page))
    alice = web.person("alice", key=key).says(f"<#me> rdfs:seeAlso <{site.put('pat.html', page)}> .")
    for name in works.values():
        alice.recommends(web.person(name, publishes=False), 0.5)
    web.crawl()
    subprocess.run([sys.executable, "-m", "foafrec", "query", "ASK {}"], check=True, capture_output=True)
    made = "SELECT ?title ?name { [] rank:name ?name ; rank:person/foaf:made/<urn:title> ?title }"
    assert rows(made, subject=TEA) == [(f'"{title}"', f'"{name}"') for title, name in works.items()]


@needs_gpg
def test_expiry_is_judged_when_the_query_is_asked(friends, clock):
    friends.person("alice").knows(
        friends.person("fay", key=GpgKey("fay <fay@example.org>", on=None, expires="5d"))
    )
    friends.crawl()
    for days, counts in ((0, True), (6, False), (4, True)):
        clock.append(days * DAY)
        assert ("fay" in names()) == counts


@needs_gpg
def test_the_keyring_decides_which_key_at_a_url_is_heard(friends, home, monkeypatch):
    bob = friends.person("bob").says('[] dct:title "by the new key" .')
    bob.key = GpgKey("bob <bob@example.org>", on=None)
    friends.publish()
    keyring, titles = os.environ["GNUPGHOME"], "SELECT ?title { [] dct:title ?title }"
    monkeypatch.setenv("GNUPGHOME", str(home / "empty"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bob, "publishes", False)
        friends.crawl()
    assert rows(titles) == []
    monkeypatch.setenv("GNUPGHOME", keyring)
    gpg("--check-trustdb")
    assert rows(titles) == uncached(titles) != []


def test_a_restored_or_replaced_store_is_not_answered_from_the_old_cache(friends, foafrec, home, web):
    shutil.copy2(home / "store.db", home / "backup.db")
    foafrec("block", "eve@example.org")
    assert names() == ["alice", "bob"]
    shutil.copy2(home / "backup.db", home / "store.db")
    assert names() == ["alice", "bob", "eve"]
    (home / "store.db").unlink()
    web.crawl(web.person("zed"))
    assert names() == ["zed"]


def test_a_change_by_another_program_shows(friends, home):
    assert "eve" in names()
    with closing(sqlite3.connect(home / "store.db")) as db, db:
        db.execute("UPDATE copies SET expires = 1 WHERE url GLOB '*eve.ttl'")
    assert "eve" not in names()


def test_a_query_sees_its_callers_uncommitted_changes(friends, home):
    (home / "t.csv").write_text("rater,rated,rating\nzed,yan,1\n")
    before = rows()
    with Store() as store, pytest.raises(KeyError), store.transaction():
        import_table(store, home / "t.csv", subject=TEA, scale=(0, 1))
        assert query(store, "ASK { GRAPH <table:t> {} }").boolean
        raise KeyError
    assert rows() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
        lambda file: file.write_bytes(b"\xff" * file.stat().st_size),
        lambda file: file.write_bytes((b"\0" * 16 + file.read_bytes()[16:])[: file.stat().st_size]),
    ],
    ids=["deleted", "cut", "overwritten", "first-bytes"],
)
def test_a_damaged_file_changes_no_answer(friends, foafrec, folder, failures, damage):
    expected = uncached(subject=TEA)
    rows(subject=TEA)
    for pattern in (
        "index.json",
        "*/people.txt",
        "*/CURRENT",
        "*/MANIFEST*",
        "*/*.log",
        "*/*.sst",
        "*/graphs.json",
    ):
        for file in sorted(folder.glob(pattern))[-3:]:
            damage(file)
        assert rows(subject=TEA) == expected
    foafrec("block", "eve@example.org")
    assert names() == names() == ["alice", "bob"] and list(folder.glob("dataset-*"))


@pytest.mark.parametrize("step", ["add_graphs", "remove_graphs", "_file_states", "_save", "file_lock"])
def test_it_may_be_deleted_during_an_update(friends, foafrec, folder, failures, monkeypatch, step):
    names()
    foafrec("block", "eve@example.org")
    real = getattr(caching, step)
    monkeypatch.setattr(caching, step, lambda *x: (shutil.rmtree(folder, ignore_errors=True), real(*x))[1])
    assert names() == ["alice", "bob"]
    monkeypatch.setattr(caching, step, real)
    assert names() == ["alice", "bob"]


@posix
@pytest.mark.parametrize("step", ["add_graphs", "_save"])
def test_a_killed_update_leaves_nothing_behind(friends, foafrec, folder, step):
    names()
    foafrec("block", "eve@example.org")
    script = (
        "import os; from foafrec.exchange import cache, query; from foafrec.store import Store;"
        f"cache.{step} = lambda *_: os.kill(os.getpid(), 9); query(Store(), 'ASK {{}}')"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL
    assert names() == ["alice", "bob"]
    assert len(list(folder.glob("dataset-*"))) == 1


def test_queries_at_once_and_during_crawls_see_one_state_each(friends, failures):
    counts = "SELECT (count(*) AS ?all) (max(?n) AS ?last) { [] rdf:value ?n }"

    def ask(number):
        with Store() as store:
            return query(store, counts, subject=TEA if number % 2 else None).records()[0]

    with ThreadPoolExecutor(4) as pool:
        answers = []
        for edit in range(1, 6):
            friends.person("bob").says(f"[] rdf:value {edit} .")
            asked = pool.map(ask, range(6))
            friends.crawl()
            answers += asked
    assert all(answer["all"] == (answer["last"] or 0) for answer in answers)
    assert ask(0) == {"all": 5, "last": 5}


@posix
def test_it_may_be_deleted_while_a_query_has_it_open(friends, folder):
    for edit in range(4):
        friends.person("bob").says(f"[] rdf:value {edit} .")
        friends.crawl()
        rows()
    script = f"""if True:
        import shutil
        from foafrec.exchange import query, querying
        from foafrec.store import Store

        def delete_and_answer(reader, *rest, answer=querying._answer):
            files = set(reader.folder.iterdir())
            shutil.rmtree({str(folder)!r})
            assert files and all(file.exists() for file in files)  # or the engine might never end
            return answer(reader, *rest)

        querying._answer = delete_and_answer
        print(query(Store(), "SELECT (count(*) AS ?n) {{ [] rdf:value [] }}").rows[0][0].value)"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout == b"4\n"
    assert not list(folder.parent.glob(f"{folder.name}*"))


@posix
def test_a_forked_process_answers(friends):
    script = """if True:
        import os, signal
        from foafrec.exchange import query
        from foafrec.store import Store
        query(Store(), "ASK {}")
        if not os.fork():
            signal.alarm(20)
            os._exit(len(query(Store(), "SELECT * { [] rank:name ?name }", subject="tea").rows))
        print(os.waitstatus_to_exitcode(os.wait()[1]))"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout == b"2\n"


@posix
def test_only_its_owner_can_read_it(friends, folder):
    folder.mkdir(0o755)
    rows(subject=TEA)
    assert {stat.S_IMODE(x.stat().st_mode) for x in (folder, *folder.rglob("*"))} == {0o700, 0o600}


def test_where_it_cannot_be_written_a_query_still_answers(friends, folder, failures):
    folder.write_text("in the way")
    assert names() == names(subject=TEA) == ["alice", "bob", "eve"]
    assert folder.read_text() == "in the way"


def test_a_store_in_memory_writes_nothing(friends, home, monkeypatch):
    monkeypatch.chdir(home)
    before = set(home.iterdir())
    with Store(":memory:", Settings(key_directory=False)) as store:
        crawl(store, [friends.person("alice").url])
        assert len(query(store, NAMES).rows) == 3
    assert set(home.iterdir()) == before


def test_it_stays_small_through_many_changes(friends, folder):
    def size():
        return sum(x.stat().st_size for x in folder.rglob("*.sst"))

    names()
    fresh, chance = size(), random.Random(0)
    for _ in range(12):
        friends.person("bob").statements = [f'[] dct:title "{chance.randbytes(15_000).hex()}" .']
        friends.crawl()
        names()
        assert 0 < size() < fresh + 120_000 and len(list(folder.rglob("*"))) < 80


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_slow_query_says_why_in_a_terminal_alone(friends, monkeypatch, capsys, is_terminal):
    def after_the_timers(*arguments, **options):
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.join()
        return query(*arguments, **options)

    monkeypatch.setattr("foafrec.cli.query._SLOW_SECONDS", 0)
    monkeypatch.setattr("foafrec.exchange.query", after_the_timers)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    main(["query", "ASK {}"], standalone_mode=False)
    out, err = capsys.readouterr()
    assert (out, "cache" in err) == ("true\n", is_terminal)
