"""A format-1 store becomes format 2 in one transaction, with everything in it."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from foafrec import Store
from foafrec.ask import experts
from foafrec.ask.blocks import block
from foafrec.errors import StoreError
from foafrec.store.database import APPLICATION_ID, MIGRATIONS
from tests.support.command import ROOT

SCHEMA = ROOT / "src/foafrec/store/schema"

KILL_AT = """
import os, sqlite3, sys
from foafrec import Store

connect, fatal = sqlite3.connect, sys.argv[1]

def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.execute("PRAGMA cache_size = 1")  # so that uncommitted pages reach the disk
    db.set_trace_callback(lambda statement: fatal in statement and os._exit(9))
    return db

sqlite3.connect = traced
Store()
"""


@pytest.fixture
def old(data, home):
    return shutil.copy(data / "format-1/store.db", home / "store.db")


def version(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def columns(path):
    with closing(sqlite3.connect(path)) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {x: [row[1] for row in db.execute(f"PRAGMA table_info({x})")] for x in tables}


def rows(path, layout):
    with closing(sqlite3.connect(path)) as db:
        return {x: set(db.execute(f"SELECT {', '.join(names)} FROM {x}")) for x, names in layout.items()}


def test_every_row_survives(old):
    layout = columns(old)
    del layout["rest"]  # only a note that nothing is due, which a crawl makes again
    layout["addresses"].remove("versions")  # cleared for refused documents, so that they are read again
    before = rows(old, layout)
    Store().close()
    assert version(old) == len(MIGRATIONS)
    assert rows(old, layout) == before


def test_the_new_tables_hold_what_a_fresh_store_would(web, home):
    web.person("alice", mailboxes=["Alice@example.org", "a@example.net"]).knows("bob", fingerprint=True)
    web.crawl()
    layout = {x: columns(home / "store.db")[x] for x in ("mention_handles", "key_claims")}
    with Store() as store, closing(sqlite3.connect(home / "older.db")) as older:
        for script in MIGRATIONS[0]:
            older.executescript((SCHEMA / script).read_text())
        older.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 1")
        for table, names in columns(home / "older.db").items():
            if table in ("mentions", "copies", "keys"):
                found = store.db.execute(f"SELECT {', '.join(names)} FROM {table}")
                older.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(names))})", found)
        older.commit()
    Store(home / "older.db").close()
    assert rows(home / "older.db", layout) == rows(home / "store.db", layout)


@pytest.mark.parametrize(
    "statement", ["UPDATE copies", "INTO key_claims", "PRAGMA application_id =", "COMMIT"]
)
def test_a_migration_that_is_killed_leaves_the_old_store_whole(old, statement):
    layout = columns(old)
    before = rows(old, layout)
    assert subprocess.run([sys.executable, "-c", KILL_AT, statement], check=False).returncode == 9
    assert (version(old), columns(old), rows(old, layout)) == (1, layout, before)
    with Store() as store:
        assert experts(store, "tea").experts


def test_an_old_store_in_a_read_only_folder_answers_and_is_not_changed(old, home, monkeypatch, foafrec):
    before = old.read_bytes()
    with Store(shutil.copy(old, home / "writable.db")) as store:
        expected = experts(store, "tea")
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions would not stop root
    with Store() as store:
        assert experts(store, "tea") == expected
    assert "Bob Baptiste" in foafrec("export", "--format", "dot", "--subject", "tea", "-").out
    with pytest.raises(StoreError, match="readonly"), Store() as store:
        block(store, "example.net")
    assert old.read_bytes() == before
    assert not list(home.glob("store.db-*"))
