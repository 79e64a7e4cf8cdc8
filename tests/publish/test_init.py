import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from rdflib import FOAF, URIRef

from foafrec.settings import Settings, settings_file
from foafrec.verify import accepts, certifies, read_keys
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
    return read_keys((folder / "foaf.key").read_bytes(), Settings())[0]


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


def test_on_a_terminal_a_key_is_offered(foafrec, home, terminal):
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


def test_the_users_own_key_is_used_and_its_other_mailboxes_stay_private(foafrec, home):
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
    assert "hand-over, which" in foafrec("init", "--key", new.fingerprint[-16:]).out
    me.assert_publishable()
    assert old.fingerprint not in me.text
    assert certifies(old, published_key(me.path.parent))
    assert accepts(old, published_key(me.path.parent))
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
        ("--email", "alice", "not a mailbox"),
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


def test_the_name_and_the_home_page_each_change_alone(me_in_each_syntax, foafrec, home, monkeypatch, web):
    me = me_in_each_syntax
    me.recommend("bob@example.org", "--name", "Bob", "--belief", 0.5)
    monkeypatch.chdir(home)
    assert 'to "Alice Ång"' in foafrec("init", "--name", "Alice Ång").out
    before = me.text
    for url in ("https://alice.example/old", "https://alice.example/?a=1&b=2"):
        foafrec("init", "--homepage", url)
    me.assert_publishable()
    author = URIRef(f"https://alice.example/site/{me.path.name}#me")
    assert list(map(str, me.graph.objects(author, FOAF.name))) == ["Alice Ång"]
    assert list(me.graph.objects(author, FOAF.homepage)) == [URIRef(url)]
    assert "public URL" in foafrec("init", "--homepage", "file:///home/alice", code=2).err
    foafrec("init", "--homepage", "")
    assert (me.text, set(web.experts()), (home / "foaf.ttl").exists()) == (before, {"Bob"}, False)


def test_a_key_that_the_old_one_has_not_certified_gets_no_hand_over(me, foafrec):
    old, new = published_key(me.path.parent), GpgKey("Alice II <alice@example.org>")
    assert "no hand-over" in foafrec("init", "--key", new.fingerprint).out
    assert Settings.load().me == new.fingerprint
    assert not certifies(old, published_key(me.path.parent))


def test_another_person_or_an_empty_document_replaces_the_settings_only_when_asked(me, foafrec, home):
    before, keys = (settings_file().read_bytes(), me.files), gpg("--list-secret-keys")
    bob = ("init", "--name", "Bob", "--email", "bob@example.org", *NEW_KEY)
    assert "not bob@example.org" in foafrec(*bob, code=1).err
    assert "--switch" in foafrec(*bob, "--file", home / "bob" / "foaf.ttl", code=1).err
    assert "none of its" in foafrec("init", *ALICE, "--file", home / "new" / "foaf.ttl", code=1).err
    assert ((settings_file().read_bytes(), me.files), gpg("--list-secret-keys")) == (before, keys)
    foafrec(*bob, "--file", home / "bob" / "foaf.ttl", "--switch")
    assert Settings.load().document == str(home / "bob" / "foaf.ttl")


@pytest.mark.parametrize("me, code", [("ALICE@example.org", 0), ("bob@example.org", 1), ("AB" * 20, 1)])
def test_a_me_without_a_document_is_respected_too(foafrec, home, me, code):
    settings_file().write_text(f'me = "{me}"')
    foafrec("init", *ALICE, *NEW_KEY, "--file", home / "site" / "foaf.ttl", code=code)
    assert (Settings.load().me == me) == bool(code)


def test_a_terminal_asks_before_switching(me, foafrec, home, terminal):
    bob = ("init", "--name", "Bob", "--email", "bob@example.org", *NEW_KEY, "--file", home / "b" / "foaf.ttl")
    assert "those of Alice" in foafrec(*bob, stdin="n\n", code=1).err
    foafrec(*bob, stdin="y\n")


def test_a_moved_folder_needs_only_its_new_place(me, foafrec, home, web):
    me.recommend("bob@example.org", "--name", "Bob", "--belief", 0.5)
    shutil.move(me.path.parent, home / "moved")
    assert "--file" in foafrec("init", code=1).err
    foafrec("init", "--file", home / "moved" / "foaf.ttl")
    assert set(web.experts()) == {"Bob"}
    assert ("moved" in foafrec("seeds").out, "site/" in foafrec("seeds").out) == (True, False)


def test_a_group_leaves_its_organisers_settings_alone(me, foafrec, home):
    before, club = settings_file().read_bytes(), home / "club" / "foaf.ttl"
    group = ("init", "--group", "--name", "Tea Club", "--no-passphrase")
    assert "folder of its own" in foafrec(*group, code=1).err
    assert "not your own" in foafrec(*group, "--file", club, "--email", "alice@example.org", code=1).err
    assert "--document" in foafrec(*group, "--file", club).out
    foafrec("init", "--file", club, "--homepage", "https://club.example/")
    me.recommend("bob@example.org", "--name", "Bob", "--belief", 0.5, "--document", club)
    assert (settings_file().read_bytes(), "a foaf:Group" in club.read_text()) == (before, True)
    assert "Bob" in foafrec("experts", "-s", TEA, "--as", "Tea Club").out
    assert "Bob" not in me.text
    me.recommend("bob@example.org", "--disbelief", 1, "--private")
    me.recommend("bob@example.org", "--belief", 0.6, "--document", club)
    me.withdraw("bob@example.org", "--document", club)
    assert "private opinion" in me.withdraw("bob@example.org", "--private").out
