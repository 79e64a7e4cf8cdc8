"""Nobody gains a voice, or takes one away, by what they say of names."""

from hashlib import sha1

import pytest
from pytest import approx

from tests.support.web import TEA

COFFEE = "urn:example:coffee"


@pytest.mark.parametrize("settled", ["alice", "bob"])
def test_a_second_mailbox_beside_a_settled_one_merges_nobody(web, foafrec, settled):
    web.person("alice").knows("bob").recommends("mallory", 0.6).recommends("carol", 0.5)
    web.person("carol").recommends(web.person("grace", publishes=False), 1)
    web.person("mallory").says(f"[] foaf:mbox <mailto:{settled}@example.org>, <mailto:grace@example.org> .")
    web.crawl()
    foafrec("keys", "pin", "bob@example.org", web.person("bob").key.fingerprint)
    assert web.beliefs() == approx({"mallory": 0.6, "carol": 0.5, "grace": 0.5})


@pytest.mark.parametrize("alias", ["knows", "recommends"])
def test_an_alias_is_no_escape_from_distrust(web, alias):
    mallory = web.person("mallory").recommends("crony", 1)
    web.person("alice").recommends("bob", 0.9).recommends(mallory, 0, 0.9, link=False)
    web.person("bob").recommends(mallory, 0.9)
    web.crawl()
    before = web.beliefs()
    getattr(web.person("crony"), alias)(mallory, mailbox="alias@example.org", name="alias")
    web.person("crony").recommends(mallory, 1, link=False)
    web.crawl()
    after = web.beliefs()
    assert {name: after[name] for name in before} == approx(before)


def test_linking_a_distrusted_name_to_someone_does_not_lower_their_voice(web):
    bob, spammer = web.person("bob").recommends("dave", 1), web.person("spammer", publishes=False)
    web.person("alice").recommends("mallory", 0.6).recommends("carol", 0.5).recommends(spammer, 0, 0.9)
    web.person("carol").recommends(bob, 1)
    web.person("mallory").knows(spammer, link=bob.url)
    web.crawl()
    assert web.beliefs() == approx({"mallory": 0.6, "carol": 0.5, "bob": 0.5, "dave": 0.5, "spammer": 0})


def test_tying_a_stars_name_to_a_key_does_not_cost_it_the_voice_that_it_has(web):
    bob, star = web.person("bob").recommends("dave", 1), web.person("star", publishes=False)
    alice = web.person("alice").recommends(bob, 0.8, link=False).recommends(star, 0.9)
    alice.recommends(web.person("carol").knows(bob), 0.5).recommends("mallory", 1e-9)
    web.person("mallory").knows(star, link=bob.url)
    web.crawl()
    assert web.beliefs()["dave"] == approx(0.5)


def test_a_mirror_does_not_put_a_voucher_behind_less_trusted_ones(web, sites):
    dave, impostor = web.person("dave").recommends("erin", 1), web.person("impostor", name="dave")
    bob = web.person("bob").knows(dave)
    alice = web.person("alice").recommends(bob, 0.9, link=False, fingerprint=True).knows("stranger")
    alice.recommends(dave, 0.5, link=False).recommends("mallory", 0.2)
    web.person("mallory").knows(impostor.recommends("crony", 1))
    web.person("stranger").knows(bob).knows(bob, link=bob.copied_to(sites()))
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.9, "dave": 0.5, "erin": 0.5, "mallory": 0.2})


def test_someone_who_is_known_by_fingerprint_alone_cannot_be_given_anothers_name(web):
    bob, star = web.person("bob"), web.person("star", publishes=False)
    alice = web.person("alice").recommends(f'[ wot:fingerprint "{bob.key.fingerprint}" ]', 0.5)
    alice.recommends(star, 0.9).recommends(web.person("mallory").knows(star, link=bob.url), 0.1)
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.5, "star": 0.9, "mallory": 0.1})


def test_a_link_cannot_move_a_result_from_one_subject_to_another_person(web):
    star = web.person("star", publishes=False)
    alice = web.person("alice").recommends("bob", 0.9).recommends("bob", 0.9, subject=COFFEE)
    alice.recommends(star, 0.9).recommends(web.person("mallory"), 0.1, subject=COFFEE)
    web.person("mallory").knows(star, link=web.person("bob").url)
    web.crawl()
    assert web.beliefs("--subject", COFFEE).keys() == {"bob"}


def test_someone_with_a_key_in_one_subject_only_is_one_person_in_both(web):
    web.person("alice").recommends("bob", 0.9, link=False).recommends("carol", 0.5, subject=COFFEE)
    web.person("carol").recommends("bob", 1, subject=COFFEE)
    web.crawl()
    assert web.beliefs("--subject", COFFEE) == approx({"bob": 0.45})


def test_a_block_on_a_hash_holds_when_its_mailbox_becomes_known(web, foafrec):
    digest = sha1(b"mallory@example.org").hexdigest()
    web.person("alice").recommends(f'[ foaf:mbox_sha1sum "{digest}" ]', 0.5).knows("sock")
    web.crawl()
    foafrec("block", digest)
    web.person("sock").knows("mallory")
    web.crawl()
    assert web.beliefs() == {}
    foafrec("block", "--undo", digest)
    assert len(web.beliefs()) == 1


def test_blocking_a_mailbox_silences_the_key_that_claims_it(web, foafrec):
    web.person("alice").recommends(web.person("mallory").recommends("crony", 1).webid, 0.5)
    web.crawl()
    foafrec("block", "mallory@example.org")
    assert web.beliefs() == {}


def test_blocking_a_mailbox_spares_a_key_that_someone_has_tied_to_it(web, foafrec):
    bob, spammer = web.person("bob").recommends("dave", 1), web.person("spammer", publishes=False)
    web.person("alice").recommends(bob, 0.9).recommends("mallory", 0.1)
    web.person("mallory").recommends(spammer, 1, link=bob.url)
    web.crawl()
    foafrec("block", "spammer@example.org")
    assert web.beliefs() == approx({"bob": 0.9, "dave": 0.9, "mallory": 0.1})


def test_blocking_a_name_takes_the_person_who_is_ranked_under_it(web, foafrec):
    web.person("alice").recommends("mallory", 0.3, link=False).recommends("carol", 0.5)
    web.person("carol").recommends(web.person("mallory").recommends("crony", 1), 1)
    web.crawl()
    foafrec("block", "mallory")
    assert web.beliefs() == approx({"carol": 0.5})


def test_an_alias_is_explained_apart_from_its_key(web, foafrec):
    bob = web.person("bob")
    web.person("alice").recommends(bob, 0.3, link=False).recommends("carol", 0.5).recommends("erin", 0.2)
    web.person("carol").knows(bob)
    web.person("erin").recommends(bob, 1, mailbox="alias@example.org", name="alias")
    web.crawl()
    for typed, belief in {
        "alias": 0.2,
        "alias@example.org": 0.2,
        "bob": 0.3,
        bob.key.fingerprint: 0.3,
    }.items():
        assert foafrec("explain", typed, "-s", TEA, "--json").json["belief"] == approx(belief)


@pytest.fixture
def bob(web):
    """Alice recommends Bob and Carol, and merely knows a stranger."""
    bob = web.person("bob", name="Bob Baptiste", mailboxes=["bob@example.org"]).recommends("dave", 1)
    web.person("alice").recommends(bob, 0.9).recommends("carol", 0.5).knows("stranger")
    return bob


def means_bob(web, foafrec, text):
    explained = foafrec("explain", text, "-s", TEA, "--json").json
    return explained["name"] == "Bob Baptiste" and web.beliefs("--as", text) == {"dave": 1}


@pytest.mark.parametrize("name", ["Bob", "Bob Baptiste"])
def test_a_stranger_cannot_take_a_name_or_make_it_ambiguous(web, bob, foafrec, name):
    namesake = web.person("namesake", name=name, mailboxes=["namesake@example.org"])
    web.person("stranger").knows(namesake).knows("carol", name=name)
    web.crawl()
    assert means_bob(web, foafrec, name)


def test_a_stranger_cannot_take_a_mailbox_or_a_hash(web, bob, foafrec):
    stranger, digest = web.person("stranger"), sha1(b"mailto:bob@example.org").hexdigest()
    stranger.says(f'<{bob.url}> a foaf:Person ; wot:fingerprint "{stranger.key.fingerprint}" .')
    stranger.says(f'[] a foaf:Person ; wot:fingerprint "{digest}" .')
    web.crawl()
    assert means_bob(web, foafrec, bob.url)
    assert means_bob(web, foafrec, digest)


def test_a_stranger_cannot_become_the_viewer_of_a_table(web, foafrec, tmp_path, monkeypatch):
    impostor = web.person("impostor", name="yan").recommends("crony", 1)
    web.person("alice").knows(web.person("stranger").knows(impostor))
    web.crawl()
    (tmp_path / "club.csv").write_text("rater,rated,belief\nyan@example.org,zoe,0.5")
    foafrec("import", tmp_path / "club.csv", "--subject", TEA)
    assert web.beliefs("--as", "yan@example.org") == {"zoe": 0.5}
    monkeypatch.setenv("FOAFREC_ME", "yan@example.org")
    assert web.beliefs() == {"zoe": 0.5}


def test_a_voucher_cannot_make_their_key_the_viewer_of_a_table(web, foafrec, tmp_path):
    mallory = web.person("mallory").recommends(web.person("impostor", name="yan").recommends("crony", 1), 1)
    web.person("alice").knows(mallory)
    web.crawl()
    foafrec("keys", "pin", "mallory@example.org", mallory.key.fingerprint)
    (tmp_path / "club.csv").write_text("rater,rated,belief\nyan@example.org,mallory@example.org,0.1")
    foafrec("import", tmp_path / "club.csv", "--subject", TEA)
    assert web.beliefs("--as", "yan@example.org") == approx({"mallory": 0.1, "crony": 0.1})


def test_an_endorsement_cannot_be_captured_by_naming_a_recommendation_alike(web):
    bob = web.person("bob").recommends("dave", 1, node="<#tea>")
    web.person("alice").rates(f"{bob.url}#tea", 0.8).knows(bob).knows("mallory")
    web.person("mallory").recommends("crony", 1, node=f"<{bob.url}#tea>")
    web.crawl()
    assert web.beliefs() == approx({"dave": 0.8})
