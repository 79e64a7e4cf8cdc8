import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from foafrec import Settings, Store
from foafrec.ask import experts
from foafrec.ask.blocks import list_blocks
from foafrec.crawl import crawl
from foafrec.errors import StoreError
from tests.support.command import ROOT


def test_another_programs_database_is_left_alone(tmp_path):
    path = tmp_path / "notes.db"
    other = sqlite3.connect(path)
    other.execute("CREATE TABLE notes (text)")
    other.close()
    before = path.read_bytes()
    with pytest.raises(StoreError, match="another program's database"):
        Store(path)
    assert path.read_bytes() == before


def test_a_new_store_is_its_owners_alone(tmp_path):
    with Store(tmp_path / "a b?#é" / "new.db") as store:
        assert store.path.stat().st_mode & 0o077 == 0
        assert store.path.stat().st_size > 0


def test_a_store_in_a_read_only_folder_is_read_until_it_changes(tmp_path, monkeypatch):
    path = tmp_path / "shared.db"
    Store(path).close()
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions would not stop root
    with Store(path) as store:
        assert store.db.execute("SELECT count(*) FROM seeds").fetchone() == (0,)
        assert not list(tmp_path.glob("shared.db-*"))
    with pytest.raises(StoreError, match="changed while it was read"), Store(path):
        os.utime(path, ns=(0, 0))


def test_an_old_sqlite_is_named_before_anything_is_written(foafrec, home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs SQLite 3.35" in foafrec("crawl", home / "a.ttl", code=1).err
    assert not (home / "store.db").exists()


def test_another_thread_is_told_to_open_its_own_store():
    with Store() as store, ThreadPoolExecutor(1) as pool:
        for use in (list_blocks, Store.close):
            with pytest.raises(StoreError, match="opened by another thread"):
                pool.submit(use, store).result()
        assert list_blocks(store) == []
    with pytest.raises(StoreError, match="is closed"):
        list_blocks(store)


def test_a_store_in_memory_makes_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Store(":memory:", Settings(offline=True)) as store:
        for _ in range(2):
            crawl(store, [ROOT / "examples/web/alice.ttl"])
        crawl(store)
        assert experts(store, "tea").experts[0].person.name == "Dave Delgado"
    assert not list(tmp_path.iterdir())
