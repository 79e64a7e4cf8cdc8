import os
import subprocess
import tomllib
from pathlib import Path

import pytest

from foafrec.settings import Settings, settings_file
from foafrec.verify import certifies, read_keys
from tests.support.gpg import GpgKey, gpg
from tests.support.web import PREFIXES, TEA

ALICE = ("--name", "Alice", "--email", "alice@example.org")
NEW_KEY = ("--create-key", "--no-passphrase")
OLD_PROFILES = {
    "foaf.ttl": (
        PREFIXES + '<#i> a foaf:Person ; foaf:name "Alice" ; foaf:mbox <mailto:alice@example.org> .\n',
        "<#i> rdfs:seeAlso <recommendations.ttl> .",
    ),
    "foaf.rdf": (
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://xmlns.com/foaf/0.1/">'
        "<Person><name>Alice</name></Person></rdf:RDF>",
        '<rdfs:seeAlso xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"'
        ' rdf:resource="recommendations.rdf"/>',
    ),
}


def published_key(folder):
    (key,) = read_keys((folder / "foaf.key").read_bytes(), Settings())
    return key


def test_the_folder_verifies_on_any_host(me_in_each_syntax, site, foafrec, home):
    me = me_in_each_syntax
    me.assert_publishable()
    assert len(me.files) == 3
    for name, body in me.files.items():
        site.put(f"deep/down/{name}", body)
    found = foafrec("--db", home / "other.db", "verify", site.url(f"deep/down/{me.path.name}"), "--json").json
    assert (found["verdict"], found["fingerprint"]) == ("valid", Settings.load().me)
    assert Settings.load().document == str(me.path)


def test_the_rest_of_the_settings_file_is_kept(foafrec, home):
    settings_file().write_bytes(b'# Mine\r\nme = "someone"  # who I am\r\ndelay = 2')
    foafrec("init", *ALICE, *NEW_KEY, "--file", home / 'my "site" é' / "my foaf.ttl")
    text = settings_file().read_bytes().decode()
    assert text.startswith(f'# Mine\r\nme = "{Settings.load().me}"  # who I am\r\ndelay = 2\r\n')
    assert tomllib.loads(text)["document"] == str(home / 'my "site" é' / "my foaf.ttl")
    assert foafrec("verify", Settings.load().document, "--json").json["verdict"] == "valid"


def test_with_no_terminal_nothing_is_asked(foafrec, home):
    file = ("--file", home / "site" / "foaf.ttl")
    assert "--name" in foafrec("init", *file, code=2).err
    assert "--create-key" in foafrec("init", *ALICE, *file, code=1).err
    assert "--no-passphrase" in foafrec("init", *ALICE, *file, "--create-key", code=1).err
    assert not (home / "site").exists()
    assert not settings_file().exists()


def test_on_a_terminal_a_key_is_offered(foafrec, home, monkeypatch):
    monkeypatch.setattr("foafrec.cli.publish._on_terminal", lambda: True)
    arguments = ("init", "--file", home / "foaf.ttl", "--no-passphrase")
    foafrec(*arguments, stdin="Åsa Berg\nasa@example.org\nn\n", code=1)
    assert "Made the key" in foafrec(*arguments, stdin="Åsa Berg\nasa@example.org\ny\n").out
    assert published_key(home).name == "Åsa Berg"


def test_a_locked_key_fails_at_once_or_takes_a_passphrase_file(foafrec, home):
    (home / "secret").write_bytes("öppna\r\n".encode())
    Path(os.environ["GNUPGHOME"], "gpg-agent.conf").write_text("s2k-count 65536\n")  # for speed
    (home / "wrong").write_text("guess\n")
    foafrec("init", *ALICE, "--file", home / "foaf.ttl", "--create-key", "--passphrase-file", home / "secret")
    subprocess.run(["gpgconf", "--reload", "gpg-agent"], check=True)  # forget the passphrase
    before = (home / "foaf.ttl").read_bytes(), (home / "foaf.ttl.asc").read_bytes()
    recommend = ("recommend", "bob@example.org", "--subject", TEA, "--word", "good")
    assert "--passphrase-file" in foafrec(*recommend, code=1).err
    assert "Bad passphrase" in foafrec(*recommend, "--passphrase-file", home / "wrong", code=1).err
    assert before == ((home / "foaf.ttl").read_bytes(), (home / "foaf.ttl.asc").read_bytes())
    foafrec(*recommend, "--passphrase-file", home / "secret")


def test_the_users_own_key_is_used_and_its_other_addresses_stay_private(foafrec, home):
    GpgKey("Alice (lapsed) <alice@example.org>", expires="1y")
    GpgKey("Malice <malice@example.org>")
    key = GpgKey("Alice <Alice@Example.org>")
    gpg("--quick-add-uid", key.fingerprint, "Alice <secret@example.org>")
    foafrec("init", *ALICE, *NEW_KEY, "--file", home / "foaf.ttl")
    assert published_key(home).fingerprint == key.fingerprint
    assert published_key(home).mailboxes == ("Alice@Example.org",)


def test_several_keys_are_listed_and_a_document_can_move_to_another(me, foafrec, web):
    me.recommend("bob@example.org", "--name", "Bob", "--belief", 0.5)
    old, new = published_key(me.path.parent), GpgKey("Alice II <alice@example.org>")
    assert new.fingerprint in foafrec("init", *ALICE, "--file", me.path.with_name("b.ttl"), code=1).err
    gpg("--local-user", old.fingerprint, "--quick-sign-key", new.fingerprint)
    foafrec(*me.init_arguments, "--key", new.fingerprint[-16:])
    me.assert_publishable()
    assert old.fingerprint not in me.text
    assert certifies(old, published_key(me.path.parent))
    assert web.experts()["Bob"].belief == pytest.approx(0.5)


def test_running_it_again_keeps_the_document(me, foafrec):
    me.recommend("bob@example.org", "--word", "good")
    before = me.text
    foafrec(*me.init_arguments)
    assert (me.text, len(me.files)) == (before, 3)


@pytest.mark.parametrize("name", OLD_PROFILES)
def test_an_existing_foaf_file_is_left_alone(foafrec, home, name):
    text, line = OLD_PROFILES[name]
    (home / name).write_text(text)
    (home / "recommendations.key").write_text("something else")
    assert f"    {line}\n" in foafrec("init", *ALICE, *NEW_KEY, "--file", home / name).out
    assert (home / name).read_text() == text
    assert (home / "recommendations.key").read_text() == "something else"
    assert Settings.load().document == str(home / name.replace("foaf", "recommendations"))


@pytest.mark.parametrize(
    "option, value, cause",
    [
        ("--email", "alice", "not a mail address"),
        ("--name", "A <b>", "must not"),
        ("--name", "A\x1b[2J", "control character"),
        ("--file", "foaf.json", ".ttl"),
        ("--file", ".", "is a folder"),
    ],
)
def test_mistakes_are_named_before_a_key_is_made(foafrec, home, monkeypatch, option, value, cause):
    monkeypatch.chdir(home)
    assert cause in foafrec("init", *ALICE, *NEW_KEY, option, value, code=2).err
    assert not gpg("--list-secret-keys")


def test_without_gpg_it_says_so(foafrec, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    assert "not installed" in foafrec("init", *ALICE, "--file", home / "foaf.ttl", code=1).err
