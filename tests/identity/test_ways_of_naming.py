"""However a document names a person, or leads to their key, they are one person and they are heard."""

from hashlib import sha1

import pytest
from pytest import approx

from tests.support.gpg import GpgKey, gpg, needs_gpg
from tests.support.web import TEA, Signer

HEARD = {"bob": 0.8, "dave": 0.4}


@pytest.fixture
def bob(web):
    return web.person("bob").recommends("dave", 0.5)


def test_a_webid_is_enough(web, bob):
    web.person("alice").recommends(bob.webid, 0.8)
    web.crawl()
    assert web.beliefs() == approx(HEARD)


@pytest.mark.parametrize("status", [301, 302, 303])
def test_a_webid_or_a_link_may_redirect(web, bob, status):
    alias = web.site.put("people/bob", (status, {"Location": bob.url}, b""))
    web.person("alice").recommends("carol", 0.5).recommends("erin", 0.5)
    web.person("carol").recommends(f"<{alias}>", 1)
    web.person("erin").recommends(bob, 1, link=alias)
    web.crawl()
    assert web.beliefs() == approx({"carol": 0.5, "erin": 0.5, "bob": 2 / 3, "dave": 1 / 3})
    assert web.beliefs("--as", alias) == {"dave": 0.5}


def test_a_link_may_lead_through_a_home_page(web, bob):
    link = '<link rel="meta" type="application/rdf+xml" title="FOAF" href="bob.ttl">'
    page = web.site.put("bob.html", f"<!doctype html><html><head>{link}</head></html>")
    web.person("alice").recommends(bob, 0.8, link=page)
    web.crawl()
    assert web.beliefs() == approx(HEARD)


@pytest.mark.parametrize("hashed", ["mailto:bob@example.org", "bob@example.org", "mailto:Bob@Example.org"])
def test_a_hash_may_be_of_another_spelling(web, hashed):
    bob = web.person("bob", mailboxes=["Bob@Example.org"]).recommends("dave", 0.5)
    digest = sha1(hashed.encode()).hexdigest().upper()
    web.person("alice").recommends(f'[ foaf:mbox_sha1sum " {digest}\\n" ]', 0.8).knows(bob)
    web.crawl()
    assert web.beliefs() == approx(HEARD)
    assert web.beliefs("--as", digest) == {"dave": 0.5}


@pytest.mark.parametrize("recommender", ["alice", "carol"])
@pytest.mark.parametrize("friends", ["alice", "friends"])
def test_a_friend_may_be_a_node_in_one_of_the_viewers_files(web, bob, friends, recommender):
    alice = web.person("alice").recommends("carol", 1)
    file = web.person(friends, name="alice", key=alice.key)
    file.says(f'<#bob> foaf:name "bob" ; foaf:mbox <mailto:bob@example.org> ; rdfs:seeAlso <{bob.url}> .')
    alice.says(f"<> rdfs:seeAlso <{file.url}> .")
    web.person(recommender).recommends(f"<{file.url}#bob>", 0.8)
    web.crawl()
    assert web.beliefs() == approx({"carol": 1} | HEARD)


def test_a_friend_in_the_viewers_other_file_is_not_the_viewer(web):
    alice = web.person("alice")
    file = web.person("friends", name="alice", key=alice.key).says(
        '<#grace> a foaf:Person ; foaf:name "Grace" .'
    )
    alice.recommends("bob", 0.5).says(f"<> rdfs:seeAlso <{file.url}> .")
    web.person("bob").recommends(f"<{file.url}#grace>", 1)
    web.crawl()
    assert list(web.beliefs().values()) == approx([0.5, 0.5])


def test_local_files_vouch_as_urls_do(web, foafrec, tmp_path, monkeypatch):
    web.person("alice").recommends("bob", 0.8, link="bob.ttl")
    web.person("bob").recommends("dave", 0.5, link=False)
    web.publish()
    for path, body in web.site.pages.items():
        (tmp_path / path[1:]).write_bytes(body)
    monkeypatch.chdir(tmp_path)
    foafrec("crawl", "--offline", "alice.ttl")
    assert web.beliefs() == approx(HEARD)
    assert web.beliefs("--as", "bob.ttl") == {"dave": 0.5}


def test_a_fuller_description_by_another_does_not_split_a_person(web, bob, foafrec):
    web.person("alice").recommends(bob, 0.5, link=False).recommends("carol", 0.9).recommends("erin", 0.2)
    web.person("carol").knows(bob)
    web.person("erin").says(f"{bob.webid} foaf:mbox <mailto:bob@example.org> .")
    web.person("dave").recommends(bob, 1)
    web.crawl()
    assert web.beliefs() == approx({"carol": 0.9, "erin": 0.2, "bob": 0.5, "dave": 0.25})


def test_a_table_and_a_document_by_one_person_count_once(web, bob, foafrec, tmp_path):
    web.person("alice").recommends(bob, 0.8)
    web.crawl()
    rows = ["bob@example.org,dave@example.org,0.25", "bob@example.org,zoe,0.5", "alice@example.org,yan,0.3"]
    (tmp_path / "club.csv").write_text("\n".join(["rater,rated,belief", *rows]))
    foafrec("import", tmp_path / "club.csv", "--subject", TEA)
    assert web.beliefs() == approx({"bob": 0.8, "dave": 0.2, "zoe": 0.4, "yan": 0.3})
    assert web.beliefs("--as", "bob@example.org") == approx({"dave": 0.25, "zoe": 0.5})


@needs_gpg
@pytest.mark.parametrize("certified", [False, True])
def test_a_key_that_is_valid_in_the_keyring_settles_it(web, bob, foafrec, certified):
    user = GpgKey("alice <alice@example.org>", on=None)
    gpg("--import", given=bob.key.public)
    if certified:
        user.certify(bob.key)
    impostor = web.person("impostor", name="bob").recommends("crony", 0.5)
    web.person("alice", key=user).recommends(impostor, 0.8).knows(web.person("stranger").knows(bob))
    web.crawl()
    assert web.beliefs() == approx(HEARD if certified else {"bob": 0.8, "crony": 0.4})


@needs_gpg
def test_an_old_copy_does_not_undo_a_certified_change_of_key(web, sites, foafrec):
    old = GpgKey("bob <bob@example.org>")
    bob = web.person("bob", key=old).recommends("mallory", 1)
    web.person("alice").recommends(bob, 0.8, fingerprint=True).knows("mallory")
    web.person("mallory").says(f"<> rdfs:seeAlso <{bob.copied_to(sites())}> .")
    web.crawl()
    bob.key, bob.statements = GpgKey("Robert <bob@example.org>"), []
    old.certify(bob.key)
    bob.recommends("dave", 0.5)
    web.publish()
    gpg("--delete-secret-and-public-key", old.fingerprint, bob.key.fingerprint)
    foafrec("crawl", "--all")
    assert web.beliefs() == approx(HEARD)


@needs_gpg
def test_a_friend_whose_key_was_certified_cannot_pose_as_the_successor(web, sites, foafrec):
    bob, site = web.person("bob", key=GpgKey("bob <bob@example.org>")), sites()
    mallory = web.person("mallory", key=GpgKey("mallory <mallory@example.org>")).recommends("crony", 1)
    bob.key.certify(mallory.key)
    stranger = web.person("stranger").says(f"<> rdfs:seeAlso <{bob.copied_to(site)}> .")
    web.person("alice").recommends(bob, 0.8, fingerprint=True).knows(stranger)
    web.crawl()
    site.put("bob.ttl", mallory.body)
    site.pages |= {path: page for path, page in web.site.pages.items() if "mallory" in path}
    site.put("mallory.ttl.asc", mallory.key.sign(mallory.body))
    gpg("--delete-secret-and-public-key", bob.key.fingerprint, mallory.key.fingerprint)
    web.site.put("bob.ttl", (410, {}, b""))
    foafrec("crawl", "--all")
    assert "crony" not in web.beliefs()


def test_a_trusted_recommender_may_name_the_new_key_where_others_do_not(web, bob, foafrec):
    web.person("alice").recommends("carol", 1).knows(web.person("stranger").knows(bob))
    carol = web.person("carol").recommends(bob, 0.8)
    web.crawl()
    bob.key, carol.statements = Signer("bob", "bob@example.org"), []
    bob.recommends("erin", 0.5)
    carol.recommends(bob, 0.8, fingerprint=True)
    web.crawl()
    assert web.beliefs() == approx({"carol": 1, "erin": 0.4} | HEARD)
    assert [row["verdict"] for row in foafrec("status", "bob.ttl", "--json").json["documents"]] == ["valid"]


@needs_gpg
@pytest.mark.parametrize("revoked", ["key", "subkey"])
def test_an_imported_revocation_silences_at_once(web, foafrec, tmp_path, revoked):
    key = GpgKey("bob <bob@example.org>")
    gpg("--quick-add-key", key.fingerprint, "ed25519", "sign", on="2020-02-01")
    web.person("alice").recommends(web.person("bob", key=key).recommends("dave", 0.5), 0.8)
    web.crawl()
    assert web.beliefs() == approx(HEARD)
    if revoked == "subkey":
        gpg("--edit-key", key.fingerprint, "key 1", "revkey", answers="y 1 _ y save")
    (tmp_path / "news").write_bytes(key.revocation if revoked == "key" else key.public)
    foafrec("keys", "import", tmp_path / "news")
    assert web.beliefs() == approx({"bob": 0.8})
    assert "bob is not heard: their document is marked key-revoked" in foafrec("experts", "-s", TEA).err


def test_a_person_may_be_typed_as_mail_programs_and_turtle_write_them(web, bob):
    web.person("alice").recommends(bob, 0.8).recommends(web.person("grace", publishes=False), 0.5)
    web.crawl()
    for typed in ("Bob B. <BOB@example.org>", "mailto:bob@example.org", bob.webid):
        assert web.beliefs("--as", typed) == {"dave": 0.5}
    assert web.ranking("--as", "grace@example.org")["viewer"]["name"] == "grace"
