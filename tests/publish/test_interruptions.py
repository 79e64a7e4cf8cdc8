"""A killed command, a wrong clock, and a file that changes meanwhile."""

import os
import subprocess
import sys
import time

import pytest

from foafrec.publish.gnupg_keys import GnuPGKey
from foafrec.settings import Settings
from tests.support.gpg import gpg
from tests.support.web import TEA

BOB = ("bob@example.org", "--name", "Bob", "--belief", "0.5")
KILLED_BEFORE_THE_SIGNATURE = """
import os, pathlib
from foafrec.cli import run
replace = pathlib.Path.replace
pathlib.Path.replace = lambda draft, to: os._exit(9) if to.suffix == ".asc" else replace(draft, to)
run()
"""


@pytest.fixture
def killed(me):
    before = me.files
    command = [sys.executable, "-c", KILLED_BEFORE_THE_SIGNATURE, "recommend", *BOB, "--subject", TEA]
    assert subprocess.run(command, stdin=subprocess.DEVNULL).returncode == 9
    assert [name for name, body in me.files.items() if body != before.get(name)] == ["foaf.ttl"]


def test_the_next_command_finishes_a_killed_one(me, killed, foafrec):
    outcome = foafrec("experts", "--subject", TEA)
    assert ("Bob" in outcome.out, "Finished saving" in outcome.err) == (True, True)
    me.assert_publishable()
    assert "Finished" not in foafrec("experts", "--subject", TEA).err


def test_an_edit_after_the_kill_is_not_overwritten(me, killed, foafrec):
    me.append("# Mine\n")
    foafrec("sign")
    assert me.text.endswith("# Mine\n")
    me.assert_publishable()


def test_a_file_that_cannot_be_renamed_over_is_written_in_place(me, monkeypatch):
    def in_use(draft, target):
        if os.path.dirname(target) == str(me.path.parent):  # noqa: PTH120
            raise PermissionError(13, "The file is being used by another process")
        return replace(draft, target)

    replace = type(me.path).replace
    monkeypatch.setattr(type(me.path), "replace", in_use)
    me.recommend(*BOB)
    me.assert_publishable()


def test_an_edit_during_signing_is_not_overwritten(me, monkeypatch):
    sign = GnuPGKey.sign
    monkeypatch.setattr(GnuPGKey, "sign", lambda key, body: me.append("# Mine\n") or sign(key, body))
    assert "meanwhile" in me.recommend(*BOB, code=1).err
    assert me.text.endswith("# Mine\n")


def sign_ahead(me, seconds):
    ahead = ("--faked-system-time", f"{time.time() + seconds:.0f}!")
    gpg(*ahead, "--local-user", Settings.load().me, "--armor", "--detach-sign", me.path)


def test_edits_count_after_signing_with_a_clock_a_year_fast(me, web, foafrec, monkeypatch):
    sign_ahead(me, 365 * 86400)
    with monkeypatch.context() as fast:
        fast.setattr(time, "time", lambda true=time.time: true() + 365 * 86400 + 5)
        foafrec("crawl", "--all")
    assert "last signature was dated" in me.recommend(*BOB).err
    assert set(web.experts()) == {"Bob"}


def test_no_signature_is_older_than_one_that_readers_accepted(me, web, foafrec):
    sign_ahead(me, 1.5)
    foafrec("crawl", "--all")
    me.recommend(*BOB)
    assert set(web.experts()) == {"Bob"}
    sign_ahead(me, 300)
    before = me.files
    assert "Try again in" in me.withdraw("Bob", code=1).err
    assert me.files == before
