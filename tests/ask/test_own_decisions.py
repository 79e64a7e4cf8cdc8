"""The user's private opinions and own document stay theirs, whatever key or name they go by."""

import shutil

import pytest
from pytest import approx

from foafrec import Opinion, Store
from foafrec.model.documents import PRIVATE, Content, Copy, Recommendation, SourceKind
from foafrec.model.people import Mention
from foafrec.store.copies import CopyWriter
from tests.identity.changes import change_key
from tests.support.web import TEA


@pytest.fixture
def document(web, foafrec, home):
    """The user has a document of their own, which recommends Bob, who recommends Dave."""
    path = home / "site" / "foaf.ttl"
    web.person("bob").recommends("dave", 0.9)
    web.publish()
    identity = ["--name", "Alice", "--email", "alice@example.org"]
    foafrec("init", *identity, "--file", path, "--create-key", "--no-passphrase")
    foafrec("recommend", web.person("bob").url, "--subject", TEA, "--belief", 0.8)
    foafrec("crawl")
    return path


def distrust_dave(foafrec):
    foafrec("recommend", "dave@example.org", "--subject", TEA, "--private", "--belief", 0, "--disbelief", 0.9)


def assert_counts_until_withdrawn(web, foafrec):
    assert web.experts()["dave"].disbelief > 0.5
    foafrec("withdraw", "dave@example.org", "--subject", TEA)
    assert web.experts()["dave"].disbelief == 0


@pytest.mark.parametrize("options", [[], ["--no-hand-over"]])
def test_a_private_opinion_outlasts_a_change_of_ones_own_key(web, foafrec, document, options):
    distrust_dave(foafrec)
    foafrec("init", "--new-key", "--no-passphrase", *options)
    assert_counts_until_withdrawn(web, foafrec)


def test_a_private_opinion_outlasts_a_change_of_the_seeds_key(web, foafrec):
    alice = web.person("alice").recommends(web.person("bob").recommends("dave", 0.9), 0.8)
    web.crawl()
    distrust_dave(foafrec)
    change_key(alice)
    web.crawl()
    assert_counts_until_withdrawn(web, foafrec)


def test_one_that_was_left_under_a_forgotten_key_comes_back(web, foafrec, document):
    dave = Mention("dave", ("dave@example.org",))
    content = Content(people=(dave,), recommendations=(Recommendation(TEA, Opinion(0, 0.9, 0.1), dave),))
    with Store() as store, store.transaction():
        CopyWriter(store).save(Copy(PRIVATE, "AB" * 20, 1.0, content, kind=SourceKind.PRIVATE))
    assert web.experts("--as", "bob")["dave"].disbelief == 0
    assert_counts_until_withdrawn(web, foafrec)


@pytest.mark.parametrize("me", ["alice@example.org", "Ann"])
def test_one_that_was_given_before_init_is_still_the_users(web, foafrec, home, me):
    (home / "club.csv").write_text(f"rater,rated,belief\n{me},dave@example.org,0.5")
    foafrec("import", home / "club.csv", "--subject", TEA)
    (home / "settings.toml").write_text(f'me = "{me}"')
    distrust_dave(foafrec)
    identity = ["--name", "Alice", "--email", "alice@example.org", "--switch"]
    foafrec("init", *identity, "--file", home / "site/foaf.ttl", "--create-key", "--no-passphrase")
    alice = foafrec("verify", home / "site/foaf.ttl", "--json").json["fingerprint"]
    assert [opinion.disbelief for opinion in web.experts("--as", alice).values()] == approx([0.9])
    foafrec("withdraw", "dave@example.org", "--subject", TEA)
    assert all(opinion.disbelief == 0 for opinion in web.experts("--as", alice).values())


def test_people_who_share_a_store_keep_their_private_opinions_apart(web, foafrec, monkeypatch):
    web.person("alice").recommends(web.person("bob").recommends("dave", 0.9), 0.8)
    web.crawl()
    distrust_dave(foafrec)
    monkeypatch.setenv("FOAFREC_ME", "bob@example.org")
    assert web.experts()["dave"].disbelief == 0
    assert "private" not in foafrec("explain", "dave", "-s", TEA).out
    foafrec("withdraw", "dave@example.org", "--subject", TEA, code=1)


def test_a_link_back_to_the_published_document_makes_no_second_one(web, foafrec, document, sites, home):
    site, uploaded = sites(), shutil.copytree(document.parent, home / "uploaded")
    urls = {path.name: site.put(path.name, path.read_bytes()) for path in uploaded.iterdir()}
    web.person("bob").says(f"<> rdfs:seeAlso <{urls['foaf.ttl']}> .").publish()
    before = foafrec("subjects", "--json").json
    for belief in (None, 0.7):  # and again once the local file is ahead of the upload
        if belief:
            foafrec("recommend", "bob@example.org", "--subject", TEA, "--belief", belief)
        foafrec("crawl", "--all")
        assert foafrec("status", urls["foaf.ttl"], "--json").json["documents"][0]["verdict"] == "valid"
        assert foafrec("subjects", "--json").json == before
        assert "copy" not in foafrec("explain", "bob", "-s", TEA).out
