"""Keys that foafrec keeps itself, and readers who have no GnuPG either."""

import shutil
import subprocess
import sys

import pytest

from foafrec.settings import Settings, private_folder
from tests.support.gpg import gpg, needs_gpg
from tests.support.web import TEA

pytestmark = pytest.mark.usefixtures("no_gpg")
CAROL = ("recommend", "carol@example.org", "--name", "Carol", "--subject", TEA, "--belief", 1)


@pytest.fixture
def join(foafrec, home, become):
    def run(name, *options, file=None, **how):
        become(name)
        file = file or home / "www" / name / "foaf.ttl"
        details = ("--name", name, "--email", f"{name}@example.org", "--file", file)
        return foafrec("init", *details, *(options or ["--no-passphrase"]), **how)

    return run


@pytest.fixture
def upload(site, home):
    def run(folder, to=None):
        for path in (home / "www" / folder).iterdir():
            site.put(f"{to or folder}/{path.name}", path.read_bytes())
        return site.url(f"{to or folder}/foaf.ttl")

    return run


@pytest.fixture
def heard(foafrec, become):
    """Whom a reader ranks, after crawling from Alice's document."""

    def run(reader, *seeds):
        become(reader)
        foafrec("crawl", *seeds, "--all", code=None)
        return {row["name"] for row in foafrec("experts", "-s", TEA, "--json").json["experts"]}

    return run


@pytest.fixture
def bob_and_alice(join, upload, foafrec):
    """Alice recommends Bob, who has said nothing yet. Returns her URL."""
    join("bob")
    url = upload("bob")
    join("alice")
    foafrec("recommend", url, "--subject", TEA, "--belief", 0.9)
    return upload("alice")


@needs_gpg
def test_gnupg_verifies_the_result_also_after_a_change_of_key(join, foafrec, home, no_gpg):
    folder = home / "www" / "bob"
    for step in (lambda: join("bob"), lambda: foafrec("init", "--new-key", "--no-passphrase")):
        step()
        foafrec(*CAROL)
        with no_gpg():
            gpg("--import", folder / "foaf.key")
            gpg("--verify", folder / "foaf.ttl.asc", folder / "foaf.ttl")
    assert sorted(path.name for path in folder.iterdir()) == ["foaf.key", "foaf.ttl", "foaf.ttl.asc"]
    assert "PRIVATE" not in (folder / "foaf.key").read_text()


def test_the_secret_is_encrypted_and_only_its_owner_can_read_it(join, foafrec, home):
    (home / "right").write_bytes("öppna\r\n".encode())
    (home / "wrong").write_text("guess\n")
    assert "--no-passphrase" in join("bob", "--create-key", code=1).err
    join("bob", "--passphrase-file", home / "right")
    (secret,) = private_folder().glob("*.asc")
    assert b"PRIVATE KEY" not in secret.read_bytes()
    if sys.platform != "win32":
        assert (secret.stat().st_mode & 0o777, secret.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert "--passphrase-file" in foafrec(*CAROL, code=1).err
    assert "does not unlock" in foafrec(*CAROL, "--passphrase-file", home / "wrong", code=1).err
    foafrec(*CAROL, "--passphrase-file", home / "right")
    assert "--no-hand-over" in foafrec("init", "--new-key", "--no-passphrase", code=1).err
    assert list(private_folder().glob("*.asc")) == [secret]
    assert "no hand-over" in foafrec("init", "--new-key", "--no-passphrase", "--no-hand-over").out
    foafrec(*CAROL)


def test_a_terminal_asks_for_the_passphrase(join, foafrec, terminal):
    join("bob", "--create-key", stdin="open\nopen\n")
    foafrec(*CAROL, stdin="shut\n", code=1)
    foafrec(*CAROL, stdin="open\n")


def test_the_secret_is_never_kept_in_the_published_folder(join, foafrec, home, monkeypatch):
    assert "folder of its own" in join("bob", file=home / "foaf.ttl", code=1).err
    assert not list(private_folder().glob("*.asc"))
    monkeypatch.chdir(home)
    foafrec("init", "--name", "Bob", "--email", "bob@example.org", "--no-passphrase")
    assert Settings.load().document == str(home / "public" / "foaf.ttl")
    assert "outside" in foafrec("keys", "backup", home / "public" / "secret.asc", code=1).err


def test_a_backup_is_restored_on_another_computer(join, foafrec, home, become):
    join("bob")
    fingerprint, document = Settings.load().me, Settings.load().document
    foafrec("keys", "backup", home / "backup.asc")
    assert "exists" in foafrec("keys", "backup", home / "backup.asc", code=1).err
    become("laptop")
    assert "restore a backup" in foafrec("init", "--file", document, code=1).err
    assert "is not a key" in foafrec("init", "--file", document, "--key", document, code=1).err
    foafrec("init", "--file", document, "--key", home / "backup.asc")
    foafrec(*CAROL)
    assert Settings.load().me == fingerprint


@pytest.mark.parametrize("changes", [1, 2])
def test_old_and_new_readers_follow_hand_overs(bob_and_alice, foafrec, become, upload, heard, changes):
    assert heard("alice") == {"bob"}
    become("bob")
    for _ in range(changes):
        foafrec("init", "--new-key", "--no-passphrase")
    foafrec(*CAROL)
    upload("bob")
    assert heard("alice") == {"bob", "Carol"}
    assert heard("newcomer", bob_and_alice) == {"bob", "Carol"}
    assert "No two keys" in foafrec("keys", "rivals").out


def test_after_a_hand_over_the_new_key_is_recommended_in_place_of_the_old(
    bob_and_alice, foafrec, become, upload
):
    become("bob")
    foafrec("init", "--new-key", "--no-passphrase")
    url = upload("bob")
    become("alice")
    assert "holds 1 recommendation" in foafrec("recommend", url, "--subject", TEA, "--belief", 0.5).out


def test_after_a_lost_key_readers_wait_for_a_recommender(bob_and_alice, foafrec, become, upload, heard):
    become("bob")
    shutil.rmtree(private_folder())
    assert "no hand-over" in foafrec("init", "--new-key", "--no-passphrase").out
    foafrec(*CAROL)
    fingerprint, url = Settings.load().me, upload("bob")
    assert heard("alice") == {"bob"}
    foafrec("recommend", url, "--subject", TEA, "--belief", 0.9, "--fingerprint", fingerprint)
    assert heard("alice") == {"bob", "Carol"}


def test_a_revocation_reaches_readers(bob_and_alice, foafrec, become, upload, heard):
    become("bob")
    foafrec(*CAROL)
    url = upload("bob")
    assert "Carol" in heard("alice")
    become("bob")
    assert "--yes" in foafrec("keys", "revoke", code=1).err
    foafrec("keys", "revoke", "--yes")
    assert "revoked" in foafrec(*CAROL, code=1).err
    foafrec("init", "--new-key", "--no-passphrase")  # before readers have seen the revocation
    upload("bob")
    assert "Carol" not in heard("alice")
    assert foafrec("verify", url, "--json").json["verdict"] == "valid"


def test_a_key_is_revoked_without_its_passphrase(join, foafrec, home):
    (home / "forgotten").write_text("secret\n")
    join("bob", "--passphrase-file", home / "forgotten")
    foafrec("keys", "revoke", "--yes")
    become_stranger = ("--db", home / "other.db")
    found = foafrec("verify", Settings.load().document, "--json", *become_stranger, code=None).json
    assert found["verdict"] == "key-revoked"


def test_readers_follow_a_move_from_a_site_that_cannot_redirect(
    bob_and_alice, foafrec, become, upload, heard, site, home
):
    become("bob")
    foafrec("move", site.url("new/foaf.ttl"), home / "www" / "forwarding")
    foafrec(*CAROL)
    upload("bob", to="new")
    upload("forwarding", to="bob")
    assert heard("alice") == {"bob", "Carol"}
    assert heard("newcomer", bob_and_alice) == {"bob", "Carol"}


def test_a_member_leaves(bob_and_alice, foafrec, become, upload, heard):
    become("bob")
    foafrec(*CAROL)
    upload("bob")
    assert "Carol" in heard("alice")
    become("bob")
    assert "holds 0 " in foafrec("withdraw", "--all").out
    upload("bob")
    assert heard("alice") == {"bob"}


@pytest.mark.parametrize(
    "file, link", [("foaf.ttl", "<bob/foaf.ttl>"), ("club/foaf.ttl", "<../bob/foaf.ttl>")]
)
def test_a_group_hosts_a_members_folder_and_cannot_alter_it(join, foafrec, become, home, file, link):
    join("bob")
    foafrec(*CAROL)
    bob, club = home / "www" / "bob" / "foaf.ttl", home / "www" / file
    become("club")
    foafrec("init", "--group", "--name", "Club", "--file", club, "--no-passphrase")
    foafrec("recommend", bob, "--subject", TEA, "--belief", 1)
    assert link in club.read_text()
    assert "Carol" in foafrec("experts", "-s", TEA).out
    foafrec("sign", bob, code=1)
    foafrec("init", "--file", bob, "--key", Settings.load().me, code=1)
    bob.write_text(bob.read_text().replace("Carol", "Mallory"))
    foafrec("crawl", "--all", code=None)
    assert "Mallory" not in foafrec("experts", "-s", TEA).out


def test_the_main_job_needs_no_fcntl_resource_or_fork(home, web, monkeypatch):
    (home / "sitecustomize.py").write_text(  # so that worker processes lack them too
        "import os, sys\n"
        "sys.modules.update(fcntl=None, resource=None, pwd=None, grp=None, termios=None)\n"
        "del os.fork, os.forkpty, os.register_at_fork\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(home))

    def command(*arguments):
        call = [sys.executable, "-m", "foafrec", *map(str, arguments)]
        done = subprocess.run(call, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    web.person("bob").recommends("carol", 0.9)
    for number in range(150):  # enough to start a worker
        web.person("bob").says(f"<> rdfs:seeAlso <{number}.ttl> .")
    web.publish()
    document = home / "www" / "foaf.ttl"
    command("init", "--name", "Ann", "--email", "ann@example.org", "--file", document, "--no-passphrase")
    command("recommend", web.person("bob").url, "--referral")
    command("crawl", "--all", "--jobs", 2)
    assert "carol" in command("experts", "-s", TEA)
    command("report", "-s", TEA, "-o", home / "page.html")


def test_a_thief_with_the_key_but_not_the_site_moves_nothing(bob_and_alice, foafrec, become, upload, heard):
    become("bob")
    foafrec(*CAROL)
    upload("bob")
    foafrec("init", "--new-key", "--no-passphrase")  # the thief, on a copy of the folder
    foafrec("withdraw", "--all")
    foafrec("recommend", "Mallory <mallory@example.org>", "--subject", TEA, "--belief", 1)
    assert heard("alice", upload("bob", to="thief")) == {"bob", "Carol"}
