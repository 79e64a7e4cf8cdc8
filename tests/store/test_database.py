import os
import sqlite3

import pytest

from foafrec import Store
from foafrec.errors import StoreError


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
