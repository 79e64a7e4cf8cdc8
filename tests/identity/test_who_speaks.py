"""The rules of docs/identity.md, each as a story told through the real commands."""

import itertools
import shlex
import time

import pytest
from pytest import approx

from tests.support.web import TEA, Signer


def impostor_of(web, name, handle="impostor"):
    """A second key and document that claim somebody's name and mailbox."""
    return web.person(handle, name=name)


def apply_remedy(foafrec, warnings):
    """Run the command that the warnings offer."""
    [command] = [line for line in warnings.splitlines() if line.strip().startswith("foafrec keys pin")]
    foafrec(*shlex.split(command)[1:])


def test_the_diamond_is_the_papers_formula(web):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.6)
    web.person("bob").recommends("dave", 0.7, 0.1)
    web.person("carol").recommends("dave", 0.5, 0.2)
    web.crawl()
    (b1, d1), (b2, d2) = (0.9 * 0.7, 0.9 * 0.1), (0.6 * 0.5, 0.6 * 0.2)
    u1, u2 = 1 - b1 - d1, 1 - b2 - d2
    k = u1 + u2 - u1 * u2
    assert web.experts()["dave"][:2] == approx(((b1 * u2 + b2 * u1) / k, (d1 * u2 + d2 * u1) / k))


def test_alter_egos_add_nothing(web):
    web.person("alice").recommends("eve", 0.3)
    for ego in web.people(20):
        web.person("eve").recommends(ego, 1)
        ego.recommends("dave", 1)
    web.crawl()
    assert web.beliefs()["dave"] == approx(0.3)


def test_a_key_that_carries_a_trusted_mailbox_gets_none_of_its_voice(web, foafrec):
    web.person("alice").recommends("bob", 0.9).knows("mallory")
    web.person("bob").recommends("carol", 0.5)
    web.person("mallory").knows(impostor_of(web, "bob").recommends("crony", 1))
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.9, "carol": 0.45})
    assert len(foafrec("keys", "rivals", "--json").checked("keys")["keys"]) == 2
    assert "another key is vouched" in foafrec("explain", "crony", "-s", TEA).out


def test_a_rival_key_is_heard_only_on_its_own_vouchers_word(web, foafrec):
    web.person("alice").recommends("bob", 0.9).recommends("mallory", 0.1)
    web.person("mallory").recommends(impostor_of(web, "bob").recommends("crony", 1), 1)
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.9, "mallory": 0.1, "crony": 0.1})
    assert "Rival keys are vouched for as bob@example.org" in foafrec("experts", "-s", TEA).err
    assert foafrec("explain", "bob@example.org", "-s", TEA, "--json").json["belief"] == approx(0.9)


def test_claiming_someone_who_has_published_nothing_gains_no_voice(web):
    silent = [web.person(f"silent{n}", publishes=False) for n in range(5)]
    web.person("alice").recommends("mallory", 0.1)
    web.person("mallory").recommends("crony", 1)
    for person in silent:
        web.person("alice").recommends(person, 0.9)
        fake = web.person(f"fake-{person.name}", name="Buy pills", mailboxes=person.mailboxes)
        web.person("mallory").knows(fake.recommends("crony", 1))
    web.crawl()
    assert web.beliefs() == approx({"mallory": 0.1, "crony": 0.1} | {person.name: 0.9 for person in silent})


def test_saying_that_ones_own_key_is_a_stars_does_not_inherit_their_standing(web):
    star = web.person("star", publishes=False)
    mallory = web.person("mallory", mailboxes=["mallory@example.org", "star@example.org"])
    web.person("alice").recommends(star, 0.9).recommends(mallory, 0.2)
    mallory.recommends(web.person("sock").knows(mallory, mailbox="star@example.org"), 1).recommends(
        "crony", 1
    )
    web.crawl()
    assert web.beliefs() == approx({"star": 0.9, "mallory": 0.2, "sock": 0.2, "crony": 0.2})


@pytest.mark.parametrize(
    "claim",
    [
        "[] a foaf:Person ; foaf:mbox <mailto:bob@example.org>, <mailto:spammer@example.org> .",
        "[ foaf:mbox <mailto:bob@example.org> ] owl:sameAs [ foaf:mbox <mailto:spammer@example.org> ] .",
        "[] a foaf:Person ; foaf:mbox <mailto:spammer@example.org> ; rdfs:seeAlso <bob.ttl> .",
    ],
)
def test_a_third_party_cannot_make_two_people_one(web, claim):
    spammer = web.person("spammer", publishes=False)
    web.person("alice").recommends("bob", 0.9).recommends(spammer, 0, 0.9).recommends("mallory", 0.5)
    web.person("mallory").says(claim)
    web.crawl()
    found = web.experts()
    assert (found["bob"][:2], found["spammer"][:2]) == (approx((0.9, 0)), approx((0, 0.9)))


def test_two_mailboxes_with_one_key_are_one_person(web):
    bob = web.person("bob", mailboxes=["bob@example.org", "robert@example.com"]).recommends("erin", 1)
    web.person("alice").recommends("carol", 0.5).recommends("dave", 0.5)
    web.person("carol").recommends(bob, 1)
    web.person("dave").recommends(bob, 1, mailbox="robert@example.com", name="Robert", hashed=True)
    web.crawl()
    assert web.beliefs() == approx({"carol": 0.5, "dave": 0.5, "bob": 2 / 3, "erin": 2 / 3})


def test_one_authors_newest_opinion_stands_however_the_person_is_named(web):
    bob = web.person("bob", mailboxes=["bob@example.org", "robert@example.com"])
    alice = web.person("alice").recommends(bob, 0.9, more='dct:date "2024-01-01"')
    alice.recommends(bob, 0.8, mailbox="robert@example.com", more='dct:date "2025-01-01"')
    alice.recommends(bob, 0.4, mailbox="BOB@Example.org", link=False, more='dct:date "2026-01-01"')
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.4})


def test_a_persons_linked_documents_are_all_theirs(web):
    bob = web.person("bob")
    more = web.person("bob-more", name="bob", key=bob.key).recommends("dave", 0.5).recommends("carol", 0.5)
    bob.recommends("carol", 0.5).says(f"<> rdfs:seeAlso <{more.url}> .")
    web.person("alice").recommends(bob, 0.8)
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.8, "carol": 0.4, "dave": 0.4})


def test_a_mirror_adds_nothing(web, sites):
    bob = web.person("bob").recommends("carol", 0.5)
    web.person("alice").recommends(bob, 0.8).says(f"<> rdfs:seeAlso <{bob.copied_to(sites())}> .")
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.8, "carol": 0.4})


def test_an_old_copy_hosted_elsewhere_counts_for_nothing(web, sites, foafrec):
    bob = web.person("bob").recommends("mallory", 0.9)
    old_copy = bob.copied_to(sites())
    bob.statements.clear()
    web.person("alice").recommends(bob, 0.9).recommends("eve", 0.5)
    web.person("eve").knows(bob, link=old_copy)
    web.crawl()
    assert "mallory" not in web.beliefs()
    assert "it is in a copy" in foafrec("explain", "mallory", "-s", TEA).out

    bob.site.remove("bob.ttl")
    web.crawl()
    assert "mallory" not in web.beliefs()


def test_a_key_that_only_someone_else_vouches_for_is_heard_no_louder_than_they_are(web, foafrec):
    bob = web.person("bob").recommends("dave", 0.8)
    web.person("alice").recommends(bob, 0.9, link=False, name="Bobby").recommends("carol", 0.5)
    web.person("carol").knows(bob)
    web.crawl()
    assert web.beliefs() == approx({"Bobby": 0.9, "carol": 0.5, "dave": 0.4})

    warnings = foafrec("explain", "dave", "-s", TEA).err
    assert "no louder than carol" in warnings
    apply_remedy(foafrec, warnings)
    assert web.beliefs() == approx({"bob": 0.9, "carol": 0.5, "dave": 0.72})


def test_a_lent_voice_is_no_louder_than_the_recommendation_either(web):
    bob = web.person("bob").recommends("dave", 1)
    web.person("alice").recommends(bob, 0.3, link=False).recommends("carol", 0.9)
    web.person("carol").knows(bob)
    web.crawl()
    assert web.beliefs()["dave"] == approx(0.3)


def test_a_lent_voice_does_not_echo(web):
    bob = web.person("bob").recommends("dave", 1)
    web.person("dave").recommends(bob, 1)
    web.person("alice").recommends(bob, 0.6, link=False).recommends("carol", 0.5)
    web.person("carol").knows(bob)
    web.crawl()
    assert web.beliefs()["bob"] == approx(0.6)


def test_distrust_that_gives_no_link_still_lowers_a_voice(web):
    mallory = web.person("mallory").recommends("crony", 1)
    web.person("alice").recommends("bob", 0.9).recommends(mallory, 0, 0.9, link=False)
    web.person("bob").recommends(mallory, 0.9)
    web.crawl()
    found = web.experts()
    assert found["crony"].belief == approx(found["mallory"].belief)
    assert found["crony"].belief < 0.4


def test_a_distrusted_voucher_cannot_take_a_voice_away(web):
    bob = web.person("bob").recommends("dave", 1)
    alice = web.person("alice").recommends(bob, 0.9, link=False).recommends("carol", 0.5)
    alice.recommends("naive", 0.9).recommends("mallory", 0, 0.95)
    web.person("naive").recommends(web.person("mallory").knows(impostor_of(web, "bob")), 0.9)
    web.person("carol").knows(bob)
    web.crawl()
    assert web.beliefs()["dave"] == approx(0.5)


def test_someone_unheard_for_want_of_a_voucher_is_reported_with_the_remedy(web, foafrec):
    bob = web.person("bob").recommends("dave", 0.5)
    web.person("alice").recommends(bob, 0.8, link=False).knows(web.person("stranger").knows(bob))
    web.crawl()
    assert "dave" not in web.beliefs()
    explained = foafrec("explain", "dave", "-s", TEA)
    assert "breaks at bob" in explained.out
    assert f"foafrec keys pin bob@example.org {bob.key.fingerprint}" in explained.err

    apply_remedy(foafrec, foafrec("experts", "-s", TEA).err)
    assert web.beliefs()["dave"] == approx(0.4)
    foafrec("keys", "unpin", "bob@example.org")
    assert "dave" not in web.beliefs()


@pytest.mark.parametrize("holder", ["<>", "<#me>"])
def test_a_link_on_the_document_or_its_author_will_do(web, holder):
    bob = web.person("bob").recommends("dave", 0.5)
    web.person("alice").recommends(bob, 0.8, link=False).says(f"{holder} rdfs:seeAlso <{bob.url}> .")
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.8, "dave": 0.4})


def test_a_link_on_the_document_yields_to_a_link_from_the_person(web):
    bob, impostor = web.person("bob").recommends("dave", 1), impostor_of(web, "bob").recommends("crony", 1)
    alice = (
        web.person("alice").recommends(bob, 0.8, link=False).recommends(web.person("carol").knows(bob), 0.5)
    )
    alice.says(f"<> rdfs:seeAlso <{impostor.url}> .")
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.8, "carol": 0.5, "dave": 0.5})


def test_a_link_on_some_other_person_never_does(web):
    mallory = web.person("mallory", mailboxes=["mallory@example.org", "bob@example.org"]).recommends(
        "crony", 1
    )
    alice = web.person("alice").recommends(web.person("bob", publishes=False), 0.9).knows(mallory)
    alice.says(f"<> rdfs:seeAlso <{mallory.url}> .")
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.9})


def test_a_link_to_a_friend_who_describes_the_person_is_no_vouch(web):
    bob, carol = web.person("bob", publishes=False), web.person("carol").recommends("dave", 1)
    carol.knows(bob)
    web.person("alice").recommends(bob, 0.9, link=carol.url)
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.9})


def test_a_fingerprint_outweighs_whoever_now_holds_the_url(web):
    bob = web.person("bob")
    web.person("alice").recommends(bob, 0.9, fingerprint=True)
    bob.key = Signer("bob", "bob@example.org")
    bob.recommends("crony", 1)
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.9})


def test_an_unsigned_document_vouches_for_nobody(web):
    bob, carol = web.person("bob").recommends("dave", 1), web.person("carol")
    web.person("alice").recommends(bob, 0.9, link=False).recommends(carol.knows(bob), 0.9)
    web.publish()
    web.site.remove("carol.ttl.asc")
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.9, "carol": 0.9})


def test_someone_with_no_key_goes_by_their_most_trusted_recommenders_name(web):
    grace = web.person("grace", publishes=False)
    web.person("alice").recommends("bob", 0.9).recommends("mallory", 0.2)
    web.person("mallory").recommends(grace, 1, name="A fraud")
    web.person("bob").recommends(grace, 0.5, name="Grace Hale", hashed=True)
    web.crawl()
    assert set(web.beliefs()) == {"bob", "mallory", "Grace Hale"}


@pytest.fixture
def rekeyed(web):
    """Bob's URL, once crawled, comes to hold another key and another opinion."""
    bob = web.person("bob").recommends("carol", 0.5)
    web.person("alice").recommends(bob, 0.8)
    web.crawl()
    bob.key, bob.statements = Signer("bob", "bob@example.org"), []
    bob.recommends("dave", 0.5)
    web.crawl()
    return bob


def test_a_new_key_waits_until_the_user_pins_it(web, rekeyed, foafrec):
    assert web.beliefs() == approx({"bob": 0.8, "carol": 0.4})
    warnings = foafrec("experts", "-s", TEA).err
    assert "their key has changed" in warnings
    apply_remedy(foafrec, warnings)
    assert web.beliefs() == approx({"bob": 0.8, "dave": 0.4})


def test_a_new_key_counts_once_its_recommender_names_it(web, rekeyed):
    web.person("alice").statements.clear()
    web.person("alice").recommends(rekeyed, 0.8, fingerprint=True)
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.8, "dave": 0.4})


def test_a_stranger_cannot_confirm_a_new_key(web, rekeyed):
    web.person("alice").recommends(web.person("mallory").knows(rekeyed, fingerprint=True), 0.1)
    web.crawl()
    assert web.beliefs() == approx({"bob": 0.8, "carol": 0.4, "mallory": 0.1})


def test_a_pin_overrules_a_recommenders_link(web, foafrec):
    bob = web.person("bob").recommends("dave", 1)
    web.person("alice").recommends(impostor_of(web, "bob").recommends("crony", 1), 0.9)
    web.crawl("alice", "bob")
    foafrec("keys", "pin", "bob@example.org", bob.key.fingerprint)
    assert web.beliefs("--as", "alice") == approx({"bob": 0.9, "dave": 0.9})


def test_a_key_stops_counting_when_it_expires_with_no_crawl(web, monkeypatch):
    from datetime import UTC, datetime, timedelta

    bob = web.person("bob").recommends("dave", 1)
    bob.key.cert = bob.key.cert.set_expiration(
        datetime.now(UTC) + timedelta(days=1), bob.key.secret.certifier()
    )
    web.person("alice").recommends(bob, 0.9)
    web.crawl()
    assert "dave" in web.beliefs()
    later = time.time() + 2 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert "dave" not in web.beliefs()


def test_crawl_order_changes_nothing(web, foafrec, monkeypatch, tmp_path):
    bob, impostor = web.person("bob").recommends("dave", 1), impostor_of(web, "bob").recommends("crony", 1)
    web.person("alice").recommends(bob, 0.9, link=False).recommends("carol", 0.5).recommends("mallory", 0.5)
    web.person("carol").knows(bob)
    web.person("mallory").knows(impostor)
    web.publish()
    rankings = []
    for number, order in enumerate(itertools.permutations(["alice", "carol", "mallory"])):
        monkeypatch.setenv("FOAFREC_DB", str(tmp_path / f"{number}.db"))
        for seed in order:
            foafrec("crawl", web.person(seed).url)
        rankings.append(web.ranking("--as", "alice"))
    assert all(ranking == rankings[0] for ranking in rankings)


def test_blocking_a_person_and_undoing_it_need_no_crawl(web, foafrec):
    web.person("alice").recommends(web.person("mallory").recommends("crony", 1), 0.5).recommends("bob", 0.9)
    web.crawl()
    before = web.beliefs()
    for name in ("mallory", "mallory@example.org", web.person("mallory").url):
        foafrec("block", name)
        assert web.beliefs() == approx({"bob": 0.9})
        assert len(foafrec("block", "--json").checked("block")["blocks"]) == 1
        foafrec("block", "--undo", name)
        assert web.beliefs() == before


def test_blocking_an_impostor_spares_the_person_they_claim_to_be(web, foafrec):
    impostor = impostor_of(web, "bob")
    web.person("alice").recommends(web.person("bob").recommends("dave", 1), 0.9).knows(impostor)
    web.crawl()
    foafrec("block", impostor.key.fingerprint)
    assert web.beliefs() == approx({"bob": 0.9, "dave": 0.9})


def test_blocking_a_host_silences_what_it_serves(web, sites, foafrec):
    mallory = web.person("mallory", site=sites("127.0.0.2")).recommends("crony", 1)
    web.person("alice").recommends(mallory, 0.5)
    web.crawl()
    foafrec("block", "127.0.0.2")
    assert "crony" not in web.beliefs()
    foafrec("block", "--undo", "127.0.0.2")
    assert "crony" in web.beliefs()


def test_the_users_standpoint_settles_whom_as_means(web, foafrec):
    bob, impostor = web.person("bob").recommends("dave", 1), impostor_of(web, "bob").recommends("crony", 1)
    alice = web.person("alice").knows(web.person("stranger").knows(bob).knows(impostor))
    web.crawl()
    refusal = foafrec("experts", "-s", TEA, "--as", "bob@example.org", code=1).err
    assert bob.key.fingerprint in refusal
    assert impostor.key.fingerprint in refusal

    alice.knows(bob)
    web.crawl()
    for name in ("bob@example.org", "bob", bob.url, f"{bob.url}#me", bob.key.fingerprint):
        assert web.beliefs("--as", name) == {"dave": 1}
