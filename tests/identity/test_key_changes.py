"""Blocks, distrust and private opinions follow a person, and never pass to anyone else."""

import random

import pytest
from pytest import approx

from tests.identity.changes import change_key, move, serve_as_own
from tests.support.gpg import GpgKey, needs_gpg
from tests.support.web import TEA

WAYS_TO_DISTRUST = {
    "mailbox": {"link": False},
    "mailbox and key": {"link": False, "fingerprint": True},
    "link": {},
    "link and key": {"fingerprint": True},
}


@pytest.fixture
def eve(web, sites):
    """Dan, whom Alice trusts, recommends Eve, who recommends her crony."""
    eve = web.person("eve", site=sites()).recommends("crony", 1)
    web.person("alice").recommends("dan", 0.9).recommends("carol", 0.9).knows("stranger")
    web.person("dan").recommends(eve, 0.9)
    return eve


def dan_describes(web, eve, **how):
    dan = web.person("dan")
    dan.statements.clear()
    dan.recommends(eve, 0.9, **how)


def leave_mirror(web, eve, site):
    web.person("stranger").says(f"<> rdfs:seeAlso <{eve.copied_to(site)}> .")


def spellings(person):
    return {"name": person.name, "url": person.url, "key": person.key.fingerprint, "box": person.mailboxes[0]}


def distrust_privately(foafrec, whom):
    foafrec("recommend", whom, "--subject", TEA, "--private", "--belief", 0, "--disbelief", 0.9)


@pytest.mark.parametrize("typed", ["name", "url", "key"])
@pytest.mark.parametrize("how", ["certified", "accepted", "unannounced"])
def test_a_block_follows_a_change_of_key(web, eve, foafrec, typed, how):
    web.crawl()
    foafrec("block", spellings(eve)[typed])
    eve.mailboxes = ["eva@example.net"]
    change_key(eve, how)
    if how == "unannounced":
        dan_describes(web, eve, fingerprint=True)
    web.crawl()
    assert web.beliefs().keys() == {"dan", "carol"}
    assert foafrec("keys", "list", eve.key.fingerprint, "--json").json["keys"][0]["standing"] == "blocked"
    foafrec("block", "--undo", eve.key.fingerprint)
    assert web.beliefs()["crony"] == approx(0.81)


@pytest.mark.parametrize("decision", ["url", "key", "distrust"])
def test_a_decision_follows_a_new_key_behind_a_redirect_after_the_link_is_updated(
    web, eve, foafrec, decision
):
    web.crawl()
    if decision == "distrust":
        distrust_privately(foafrec, eve.url)
    else:
        foafrec("block", spellings(eve)[decision])
    before = web.beliefs().get("crony", 0)
    change_key(eve)
    move(eve, "eva")
    if decision != "distrust":  # else the private opinion keeps the old URL in the crawl
        web.crawl()
    dan_describes(web, eve, fingerprint=True)
    web.crawl()
    assert web.beliefs().get("crony", 0) <= before + 1e-9


@needs_gpg
def test_a_block_follows_a_change_that_gnupg_certified(web, eve, foafrec):
    eve.key = old = GpgKey("eve <eve@example.org>")
    web.crawl()
    foafrec("block", old.fingerprint)
    eve.key = GpgKey("Eve <eve@example.org>")
    old.certify(eve.key)
    web.crawl()
    assert web.beliefs().keys() == {"dan", "carol"}


def test_a_block_follows_a_home_page_to_a_new_key_and_url(web, eve, foafrec):
    def home_page():
        link = f'<link rel="meta" type="application/rdf+xml" title="FOAF" href="{eve.url}">'
        return eve.site.put("eve.html", f"<!doctype html><html><head>{link}</head></html>")

    dan_describes(web, eve, link=home_page())
    web.crawl()
    foafrec("block", eve.key.fingerprint)
    eve.handle, eve.url = "eva", eve.site.url("eva.ttl")
    change_key(eve, "unannounced")
    home_page()
    web.crawl()
    assert web.beliefs().keys() == {"dan", "carol"}
    foafrec("block", "--undo", eve.url)
    assert "crony" in web.beliefs()


@pytest.mark.parametrize("how", ["certified", "accepted"])
def test_distrust_that_gives_no_link_follows_despite_a_mirror(web, eve, sites, how):
    web.person("carol").recommends(eve, 0.05, 0.85, link=False, fingerprint=True)
    leave_mirror(web, eve, sites())
    web.crawl()
    before = web.experts()
    change_key(eve, how)
    web.crawl()
    assert web.experts() == {name: approx(opinion) for name, opinion in before.items()}
    assert len(web.ranking()["experts"]) == len(before)


@pytest.mark.parametrize("how", ["certified", "accepted"])
def test_a_strangers_mirror_does_not_hold_praise_back_at_the_old_key(web, eve, sites, how):
    web.person("carol").recommends(eve, 0.5, link=False, fingerprint=True)
    leave_mirror(web, eve, sites())
    web.crawl()
    before = web.beliefs()
    eve.statements.clear()
    change_key(eve, how)
    web.crawl()
    assert web.beliefs() == approx({name: before[name] for name in ("dan", "carol", "eve")})


def test_an_old_key_that_keeps_its_praise_in_a_mirror_answers_for_the_new_one(web, eve, sites, foafrec):
    web.person("dan").statements.clear()
    web.person("alice").recommends(eve, 0.8, link=False, fingerprint=True)
    web.person("carol").recommends(eve, 0, 0.9)
    mirror = eve.copied_to(sites())
    web.person("alice").recommends(web.person("sock").knows(eve, link=mirror), 0.3)
    web.crawl()
    before = web.beliefs()["crony"]
    change_key(eve)
    web.crawl()
    assert 0 < web.beliefs()["crony"] <= before
    foafrec("block", eve.url)
    assert web.beliefs().keys() == {"dan", "carol", "sock"}


def test_distrust_of_a_mailbox_reaches_a_key_that_is_known_by_another(web, eve):
    web.person("carol").recommends(eve, 0, 0.9, link=False)
    web.crawl()
    before = web.beliefs()["crony"]
    eve.mailboxes = ["eva@example.net"]
    dan_describes(web, eve)
    web.crawl()
    assert web.beliefs()["crony"] == approx(before)


@pytest.mark.parametrize("claims_his_mailbox", [False, True])
@pytest.mark.parametrize("decision", ["nothing", "block", "late block", "distrust"])
def test_nothing_passes_to_a_key_that_is_someone_elses(web, sites, foafrec, decision, claims_his_mailbox):
    mailboxes = ["eve@example.org", "bob@example.org"][: 1 + claims_his_mailbox]
    eve, bob = web.person("eve", site=sites(), mailboxes=mailboxes), web.person("bob").recommends("dave", 1)
    web.person("alice").recommends(bob, 0.8).recommends(eve, 0.25).recommends("carol", 0.9)
    if decision == "distrust":
        web.person("carol").recommends(eve, 0, 0.9, fingerprint=True)
    web.crawl()
    if decision == "block":
        foafrec("block", "eve")
    serve_as_own(eve, bob)
    web.crawl()
    if decision == "late block":
        foafrec("block", eve.url)
    found = web.experts()
    assert (found["bob"][:2], found["dave"].belief) == (approx((0.8, 0)), approx(0.8))
    assert ("eve" in found) == ("block" not in decision)
    assert bob.key.fingerprint not in foafrec("experts", "-s", TEA).err


def test_whose_a_key_is_does_not_depend_on_the_subject(web, eve):
    bob = web.person("bob").recommends("dave", 1)
    web.person("alice").recommends(web.person("erin").knows(bob), 0.5, subject="urn:example:coffee")
    web.crawl()
    serve_as_own(eve, bob)
    web.crawl()
    assert web.beliefs().keys() == {"dan", "carol", "eve"}


def test_a_key_that_accepts_the_hand_over_takes_all_that_goes_with_it(web, eve):
    bob = web.person("bob")
    web.person("alice").recommends(bob, 0.8)
    web.person("carol").recommends(eve, 0, 0.9)
    web.crawl()
    serve_as_own(eve, bob, accepted=True)
    web.crawl()
    assert "eve" not in web.experts()
    assert web.experts()["bob"].disbelief > 0


@pytest.mark.parametrize("trick", ["copy", "redirect"])
def test_critics_cannot_be_sent_on_to_someone_else_before_the_first_crawl(web, eve, trick):
    bob = web.person("bob")
    web.person("alice").recommends(bob, 0.8)
    web.person("carol").recommends(eve, 0, 0.9)
    serve_as_own(eve, bob, certified=False)
    if trick == "redirect":
        eve.site.put("eve.ttl", (302, {"Location": bob.url}, b""))
    web.crawl()
    assert web.experts()["bob"][:2] == approx((0.8, 0))
    assert web.experts()["eve"].disbelief > 0


def test_blocking_whoever_took_over_a_url_spares_its_owner(web, eve, foafrec):
    web.crawl()
    own = eve.key
    change_key(eve, "unannounced")
    web.crawl()
    foafrec("block", eve.key.fingerprint)
    eve.key = own
    web.crawl()
    assert web.beliefs()["crony"] == approx(0.81)


def test_a_pin_means_that_key_and_not_its_successor(web, eve, foafrec):
    web.crawl()
    foafrec("keys", "pin", "eve@example.org", eve.key.fingerprint)
    change_key(eve, "accepted")
    web.crawl()
    assert "crony" not in web.beliefs()
    assert f"keys pin eve@example.org {eve.key.fingerprint}" in foafrec("experts", "-s", TEA).err
    foafrec("keys", "unpin", "eve@example.org")
    assert "crony" in web.beliefs()


def test_an_unconfirmed_key_is_explained_as_leaving_the_old_copy_in_force(web, eve, foafrec):
    web.crawl()
    change_key(eve, "unannounced")
    web.crawl()
    explained = foafrec("explain", "crony", "-s", TEA)
    assert "the old copy counts until the new key is confirmed" in explained.err
    assert "not heard" not in explained.out + explained.err


def make_a_change(web, eve, sites, chance, step):
    """One change by which Eve keeps Dan's praise."""
    change = chance.choice(["key", "key", "key and mailbox", "mailbox", "url", "mirror", "dan updates"])
    if "mailbox" in change:
        eve.mailboxes = [f"eve{step}@example.net"]
    if "key" in change:
        how = chance.choice(["certified", "accepted", "unannounced"])
        change_key(eve, how)
        if how == "unannounced":
            dan_describes(web, eve, fingerprint=True)
    elif change == "url":
        move(eve, f"eve{step}")
    elif change == "mirror":
        leave_mirror(web, eve, sites())
    elif change == "dan updates":
        dan_describes(web, eve, fingerprint=chance.random() < 0.5)


@pytest.mark.parametrize("decision", ["block", "private", "distrust"])
@pytest.mark.parametrize("seed", range(8))
def test_no_history_sheds_a_decision_while_it_keeps_praise(web, eve, sites, foafrec, decision, seed):
    chance = random.Random(f"{decision} {seed}")
    if decision == "distrust":
        web.person("carol").recommends(eve, 0, 0.9, **chance.choice(list(WAYS_TO_DISTRUST.values())))
    web.crawl()
    typed = chance.choice(list(spellings(eve).values()))
    if decision == "block":
        foafrec("block", typed)
    elif decision == "private":
        distrust_privately(foafrec, typed)
    most = web.beliefs()
    assert most.get("crony", 0) < 0.5

    for step in range(5):
        make_a_change(web, eve, sites, chance, step)
        web.crawl()
        for row in web.ranking()["experts"]:
            assert row["belief"] <= most[row["name"]] + 1e-9, f"step {step}"

    typed = chance.choice([eve.url, eve.key.fingerprint, eve.mailboxes[0]])
    if decision == "block":
        assert len(foafrec("block", "--json").json["blocks"]) == 1
        foafrec("block", "--undo", typed)
    elif decision == "private":
        assert "your private opinions" in foafrec("explain", typed, "-s", TEA).out
        foafrec("withdraw", typed, "--subject", TEA)
    else:
        web.person("carol").statements.clear()
        web.crawl()
    assert web.beliefs()["crony"] >= 0.81 - 1e-9
