"""Finding keys, revocation, expiry, key changes and rollbacks."""

from datetime import date, timedelta

import pytest

from foafrec import Store, verify
from foafrec.crawl import fetching, reconsider
from foafrec.model.hosts import host_of
from foafrec.store.keys import save_key
from foafrec.web import Client
from tests.crawl.looking import asked, chain, crawl, documents, verdicts
from tests.support.gpg import GpgKey, gpg, needs_gpg
from tests.support.web import Signer

BOB = "bob <bob@example.org>"


def sign(person, *options, on=None, folder=""):
    """Publish the person's document as signed on a given day."""
    person.publish()
    person.site.put(f"{folder}{person.handle}.ttl", person.body)
    person.site.put(f"{folder}{person.handle}.key", person.key.public)
    person.site.put(f"{folder}{person.handle}.ttl.asc", person.key.sign(person.body, *options, on=on))


@pytest.fixture
def bob(web):
    _, bob, _ = chain(web, "alice", "bob", "carol")
    return bob


@pytest.fixture
def gpg_bob(bob):
    bob.key = GpgKey(BOB)
    return bob


@pytest.fixture
def empty_keyring(monkeypatch):
    """Hide the keyring in which the test makes its keys."""
    monkeypatch.setattr("foafrec.verify.keyring._has_keyring", lambda: False)


def test_a_key_that_turns_up_later_in_the_run_verifies_what_came_before(bob, web, site):
    web.publish()
    site.remove("bob.key")
    site.put("carol.key", web.person("carol").key.public + bob.key.public)
    assert crawl(web.person("alice").url)["verdicts"] == {"valid": 3}


def test_a_key_that_is_imported_needs_no_download(bob, web, site):
    web.publish()
    site.remove("bob.key")
    web.crawl()
    assert verdicts()["bob.ttl"] == "no-key"
    asked(site)
    with Store() as store:
        save_key(store, *verify.read_keys(bob.key.public, store.settings))
        reconsider(store)
    assert "carol" in web.experts()
    assert asked(site) == []


def test_a_key_that_is_published_late_is_found(bob, web, site):
    web.publish()
    site.remove("bob.key")
    web.crawl()
    site.put("bob.key", bob.key.public)
    assert "was no-key, now valid" in web.crawl().out


@needs_gpg
def test_the_keyring_supplies_a_missing_key(gpg_bob, web, site):
    web.publish()
    site.remove("bob.key")
    web.crawl()
    assert verdicts()["bob.ttl"] == "valid"


@pytest.mark.parametrize(("first", "verdict"), [(200, "valid"), (403, "valid"), (404, "no-key")])
def test_web_key_directory(bob, web, site, public, monkeypatch, first, verdict):
    """The second URL is tried only if the first cannot be reached."""
    monkeypatch.setenv("FOAFREC_KEY_DIRECTORY", "true")
    places = [public.put("advanced", (first, {}, bob.key.public)), public.put("direct", bob.key.public)]
    monkeypatch.setattr(
        fetching, "key_directory_urls", lambda box: places if box == "bob@example.org" else []
    )
    web.publish()
    site.remove("bob.key")
    web.crawl()
    assert verdicts()["bob.ttl"] == verdict


def test_no_key_directory_is_sought_under_a_reserved_name(bob, web, site, monkeypatch):
    hosts, send = set(), Client.send
    monkeypatch.setenv("FOAFREC_KEY_DIRECTORY", "true")
    monkeypatch.setattr(
        Client, "send", lambda self, request: hosts.add(host_of(request.url)) or send(self, request)
    )
    web.publish()
    site.remove("bob.key")
    web.crawl()
    assert (verdicts()["bob.ttl"], hosts) == ("no-key", {host_of(site.origin)})


@pytest.mark.parametrize(
    "replacement", [Signer("bob", "bob@example.org").public, b"junk"], ids=["key", "junk"]
)
def test_the_stored_key_outlives_its_file(bob, web, site, replacement):
    web.crawl()
    bob.recommends("dave", 1)
    web.publish()
    site.put("bob.key", replacement)
    web.crawl()
    assert "dave" in web.experts()


@needs_gpg
@pytest.mark.parametrize("place", ["bob.key", "carol.key"])
def test_a_revocation_seen_anywhere_holds_for_good(gpg_bob, web, site, empty_keyring, place):
    web.crawl()
    good = site.pages[f"/{place}"]
    revoked = gpg("--armor", "--export", gpg_bob.key.fingerprint) + gpg_bob.key.revocation
    site.put(place, revoked if place == "bob.key" else good + revoked)
    assert "was valid, now key-revoked" in web.crawl().out
    site.put(place, good)
    gpg_bob.recommends("dave", 1)
    web.crawl()
    assert verdicts()["bob.ttl"] == "key-revoked"
    assert web.experts().keys() == {"bob"}


@needs_gpg
@pytest.mark.parametrize(
    "new_key", [b"", Signer("bob", "bob@example.org").public], ids=["alone", "with a key"]
)
def test_a_revocation_certificate_needs_no_key_beside_it(gpg_bob, web, site, empty_keyring, foafrec, new_key):
    web.crawl()
    site.put("bob.key", new_key + gpg_bob.key.revocation)
    assert "key-revoked" in foafrec("verify", gpg_bob.url, code=3).out
    assert "was valid, now key-revoked" in web.crawl().out


@needs_gpg
def test_a_forged_revocation_certificate_revokes_nothing(gpg_bob, web, site, empty_keyring):
    web.crawl()
    genuine = gpg("--dearmor", given=b"-----BEGIN" + gpg_bob.key.revocation.partition(b"-----BEGIN")[2])
    site.put("bob.key", genuine[:-1] + bytes([genuine[-1] ^ 1]))
    web.crawl()
    assert verdicts()["bob.ttl"] == "valid"
    site.put("bob.key", genuine)
    assert "now key-revoked" in web.crawl().out


@needs_gpg
@pytest.mark.parametrize(
    "page", [(403, {}, b""), b"<html><body>My key was stolen.", (302, {"Location": "/carol.ttl"}, b"")]
)
def test_the_key_of_a_stale_copy_is_still_checked(gpg_bob, web, site, empty_keyring, page):
    web.crawl()
    site.put("bob.ttl", page)
    web.crawl()
    assert "carol" in web.experts()
    site.put("bob.key", gpg("--armor", "--export", gpg_bob.key.fingerprint) + gpg_bob.key.revocation)
    crawl("--all")
    assert "carol" not in web.experts()


@needs_gpg
def test_a_revocation_in_the_keyring_reaches_a_stored_key(gpg_bob, web, foafrec):
    web.crawl()
    gpg("--import", given=gpg_bob.key.revocation)
    assert "key-revoked" in foafrec("verify", gpg_bob.url, code=3).out
    assert [change["verdict"] for change in crawl()["changes"]] == ["key-revoked"]
    assert "carol" not in web.experts()


@needs_gpg
def test_a_renewal_in_the_keyring_reaches_a_stored_key(bob, web, later):
    bob.key = GpgKey(BOB, expires=str(date.today() + timedelta(5)))
    web.crawl()
    gpg("--quick-set-expire", bob.key.fingerprint, "never")
    later(days=7)
    crawl()
    assert "carol" in web.experts()


@needs_gpg
@pytest.mark.parametrize("outage", [False, True])
def test_a_revoked_subkey_takes_what_it_signed_with_it(gpg_bob, web, site, outage):
    gpg("--quick-add-key", gpg_bob.key.fingerprint, "ed25519", "sign", "never", on="2020-02-01")
    web.crawl()
    if outage:
        site.put("bob.ttl", (403, {}, b""))
        web.crawl()
    assert "carol" in web.experts()
    gpg("--edit-key", gpg_bob.key.fingerprint, answers="1 revkey y 1 _ y save")
    site.put(
        "carol.key", gpg("--armor", "--export", gpg_bob.key.fingerprint) + web.person("carol").key.public
    )
    crawl("--all")
    assert "carol" not in web.experts()


@needs_gpg
def test_expiry_takes_effect_by_the_clock_and_a_renewal_undoes_it(bob, web, site, later):
    bob.key = GpgKey(BOB, expires=str(date.today() + timedelta(5)))
    web.crawl()
    later(days=7)
    assert verdicts()["bob.ttl"] == "key-expired"
    assert "was valid, now key-expired" in web.crawl().out
    gpg("--quick-set-expire", bob.key.fingerprint, "never")
    site.put("bob.key", bob.key.public)
    crawl("--all")
    assert "carol" in web.experts()


@needs_gpg
def test_a_signature_from_the_future_counts_when_its_day_comes(gpg_bob, web, later):
    sign(gpg_bob, on=str(date.today() + timedelta(2)))
    web.crawl()
    assert verdicts()["bob.ttl"] == "future"
    later(days=3)
    crawl()
    assert verdicts()["bob.ttl"] == "valid"


@needs_gpg
def test_each_crawl_applies_its_own_view_of_weak_signatures(bob, web, site):
    bob.key = GpgKey(BOB, algorithm="dsa1024")
    web.crawl()
    asked(site)
    for options in (["--accept-weak"], []):
        crawl(*options)
        assert verdicts()["bob.ttl"] == "weak"
        assert ("carol" in web.experts()) is bool(options)
    assert asked(site) == []


@needs_gpg
@pytest.mark.parametrize("way", ["in place", "after it was gone", "through a redirect"])
def test_an_older_signature_is_a_rollback(gpg_bob, web, site, way):
    gpg_bob.recommends("eve", 1)
    sign(gpg_bob, on="2021-01-01", folder="old/")
    gpg_bob.statements.pop()
    sign(gpg_bob, on="2022-01-01")
    web.crawl()
    if way == "after it was gone":
        site.put("bob.ttl", (410, {}, b""))
        web.crawl()
    if way == "through a redirect":
        site.put("bob.ttl", (301, {"Location": "/old/bob.ttl"}, b""))
    else:
        site.pages |= {
            path.removeprefix("/old"): page for path, page in site.pages.items() if "/old/" in path
        }
    for _ in range(2):
        web.crawl()
        assert documents(gpg_bob.url)["bob.ttl"]["verdict"] == "rollback"
        assert "eve" not in web.experts()
        assert ("carol" in web.experts()) is (way != "after it was gone")


@needs_gpg
def test_an_edit_within_the_same_second_is_no_rollback(gpg_bob, web):
    for name in ("dave", "erin"):
        sign(gpg_bob.recommends(name, 1), on="2021-01-01")
        web.crawl()
        assert name in web.experts()


def change_key(bob, key=None):
    bob.web.crawl()
    bob.key = key or Signer("bob", "bob@example.org")
    bob.statements.clear()
    bob.recommends("dave", 0.9)


def is_waiting(web):
    heard = web.experts().keys() & {"carol", "dave"}
    assert heard == ({"carol"} if verdicts()["bob.ttl"] == "key-changed" else {"dave"})
    return heard == {"carol"}


def test_a_new_key_waits_and_its_owner_is_told_once(bob, web, foafrec):
    change_key(bob)
    web.publish()
    assert f"keys pin PERSON {bob.key.fingerprint}" in foafrec("crawl", "-q", "--all").err
    assert foafrec("crawl", "-q", "--all").err == ""
    assert is_waiting(web)


@pytest.mark.parametrize("order", [1, -1])
def test_a_hand_over_signed_by_both_keys_counts(bob, web, site, order):
    old = bob.key
    change_key(bob)
    web.publish()
    site.put("bob.ttl.asc", b"".join(key.sign(bob.body) for key in (old, bob.key)[::order]))
    web.crawl()
    assert not is_waiting(web)


def test_the_rightful_key_can_come_back(bob, web, site):
    web.publish()
    rightful = dict(site.pages)
    change_key(bob)
    web.crawl()
    site.pages = rightful
    web.crawl()
    assert verdicts()["bob.ttl"] == "valid"
    assert web.experts().keys() == {"bob", "carol"}


def test_the_recommender_confirms_a_new_key(bob, web):
    change_key(bob)
    web.person("alice").statements.clear()
    web.person("alice").recommends(bob, 0.9, fingerprint=True)
    web.crawl()
    assert not is_waiting(web)


@pytest.mark.parametrize("as_seed", [False, True])
def test_a_stranger_confirms_nothing(bob, web, as_seed):
    change_key(bob)
    web.person("alice").knows(web.person("eve").recommends(bob, 1, fingerprint=True))
    web.crawl("alice", *["eve"] * as_seed)
    assert verdicts()["bob.ttl"] == "key-changed"
    assert "dave" not in web.experts("--as", "alice@example.org")


def test_a_pin_confirms_a_new_key_without_a_crawl(bob, web, foafrec):
    change_key(bob)
    web.crawl()
    foafrec("keys", "pin", "bob@example.org", bob.key.fingerprint)
    assert not is_waiting(web)


def test_a_key_pinned_for_someone_else_does_not_take_the_url(bob, web, foafrec):
    eve = web.person("eve")
    web.person("alice").knows(eve)
    change_key(bob, eve.key)
    foafrec("keys", "pin", "eve@example.org", eve.key.fingerprint)
    web.crawl()
    assert web.experts().keys() == {"bob", "carol"}


@needs_gpg
@pytest.mark.parametrize("revoked", [False, True])
def test_the_old_key_confirms_the_new_unless_it_is_revoked(gpg_bob, web, site, empty_keyring, revoked):
    old, new = gpg_bob.key, GpgKey("Robert <bob@example.org>")
    change_key(gpg_bob, new)
    web.crawl()
    assert is_waiting(web)
    old.certify(new)
    lapsed = gpg("--armor", "--export", old.fingerprint) + old.revocation
    site.put("bob.key", gpg("--armor", "--export", new.fingerprint) + lapsed * revoked)
    crawl("--all")
    assert verdicts()["bob.ttl"] == ("key-changed" if revoked else "valid")
    assert ("dave" in web.experts()) is not revoked


@needs_gpg
def test_the_keyring_confirms_a_new_key(bob, web):
    change_key(bob, GpgKey(BOB))
    web.crawl()
    assert not is_waiting(web)


def test_a_stranger_who_redirects_to_an_honest_url_does_it_no_harm(bob, web, site):
    web.person("alice").knows("eve")
    web.crawl()
    site.put("eve.ttl", (301, {"Location": "/bob.ttl"}, b""))
    web.crawl()
    assert verdicts()["bob.ttl"] == "valid"
    assert "carol" in web.experts()


def test_a_redirect_does_not_get_a_new_key_past_the_wait(bob, web, site):
    web.crawl()
    web.person("thief", name="bob").recommends("dave", 1)
    site.put("bob.ttl", (301, {"Location": "/thief.ttl"}, b""))
    assert "keys pin PERSON" in web.crawl().err
    assert web.crawl().err == ""
    assert (documents()["bob.ttl"]["verdict"], documents()["bob.ttl"]["stale"]) == ("key-changed", True)
    assert web.experts().keys() == {"bob", "carol"}


def test_status_agrees_with_a_ranking_that_hears_a_waiting_key(web):
    alice, erin, bob, _ = chain(web, "alice", "erin", "bob", "carol")
    alice.knows(web.person("eve").knows(bob))
    change_key(bob)
    erin.statements.clear()
    erin.recommends(bob, 0.9, fingerprint=True)
    web.crawl()
    assert not is_waiting(web)
