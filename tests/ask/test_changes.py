"""`changes`, and the history that crawls keep for it."""

import sqlite3
import time
from contextlib import contextmanager

import pytest

from foafrec import Opinion, Snapshot, Store, ask
from foafrec.crawl import crawl, history
from foafrec.errors import NotFound, StoreError
from foafrec.model.documents import Recommendation
from foafrec.model.people import Mention
from foafrec.settings import DAY
from foafrec.store.private import save_private
from tests.identity.changes import change_key
from tests.support.command import run
from tests.support.gpg import GpgKey, needs_gpg
from tests.support.web import TEA, Signer

COFFEE = "urn:example:coffee"


@pytest.fixture
def club(web):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.8)
    web.person("bob").recommends("dave", 0.9).recommends("erin", 0.5)
    web.person("dave").knows("stranger")
    web.person("stranger").recommends("bob", 0.5)
    web.crawl()
    return web


def rows(*options):
    return run("changes", "--json", *options).checked("changes")["changes"]


def changes(*options, new=False):
    """Each as its author, kind, and person or state."""
    found = [x for x in rows(*options) if (x["state"] == "new") == new]
    return [(x["author"]["name"], x["kind"], x["state"] or x["person"]["name"]) for x in found]


def rewritten(web, name):
    web.person(name).statements.clear()
    return web.person(name)


def stored(query):
    with Store() as store:
        return store.db.execute(query).fetchone()[0]


@contextmanager
def days_later(days):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time", lambda now=time.time: now() + days * DAY)
        yield


def test_a_first_crawl_notes_each_document_and_copies_no_opinion(club):
    club.crawl()
    assert changes() == []
    assert sorted(name for name, *_ in changes(new=True)) == ["alice", "bob", "carol", "dave", "erin"]
    assert stored("SELECT count(*) FROM edits") == 0
    assert " new document" in run("changes").out


def test_opinions_are_added_changed_and_withdrawn(club):
    rewritten(club, "bob").recommends("dave", 0.4, more='rdfs:comment "Rusty\\u001b[2J"').recommends(
        "carol", 0.6
    )
    club.person("stranger").recommends("dave", 0.5)
    club.crawl()
    assert set(changes()) == {
        ("bob", "changed", "dave"),
        ("bob", "added", "carol"),
        ("bob", "withdrawn", "erin"),
    }
    [changed] = [x for x in rows() if x["kind"] == "changed"]
    assert (changed["previous"]["belief"], changed["opinion"]["belief"]) == (0.9, 0.4)
    assert (changed["subject"]["uri"], changed["person"]["id"]) == (TEA, club.person("dave").key.fingerprint)
    text = run("changes").out
    assert 'bob changed their opinion of dave in tea: 0.40 for (was 0.90 for). "Rusty' in text
    assert "\x1b" not in text
    assert ("stranger", "added", "dave") in changes("--as", "stranger")
    with Store() as store:
        assert (
            ask.changes(store).records()
            == Snapshot(store, include_private=True).changes().records()
            == rows()
        )


def test_describing_someone_in_other_words_changes_no_opinion(club):
    bob = rewritten(club, "bob")
    bob.recommends("erin", 0.5, more='dct:date "2020-01-01"').recommends(
        "dave", 0.9, name="D", fingerprint=True
    )
    club.crawl()
    assert changes() == []


def test_ratings_and_referrals_are_told_from_opinions_of_expertise(club):
    judge = f"rec:judge {club.person('dave').described()} ; rec:field rec:AnySubject ; rec:belief 0.7"
    club.person("bob").says(f"[] a rec:Recommendation ; {judge} .").rates("urn:example:book", 0.5).web.crawl()
    found = {(x["kind"], x["person"]["name"], x["referral"], x["about"]) for x in rows() if x["person"]}
    assert found == {("added", "dave", True, ""), ("added", "urn:example:book", False, "urn:example:book")}


def test_the_list_is_narrowed_to_a_subject_or_a_person(club):
    rewritten(club, "bob").recommends("dave", 0.9).recommends("carol", 0.6, subject=COFFEE)
    club.person("carol").recommends("zoe", 0.7)
    club.person("zoe").recommends("alice", 0.7, subject=COFFEE).web.crawl()
    assert changes("-s", COFFEE) == [("bob", "added", "carol")]
    assert set(changes("--person", "carol")) == {("bob", "added", "carol"), ("carol", "added", "zoe")}
    assert changes("--person", "carol@example.org", "-s", TEA) == [("carol", "added", "zoe")]
    assert changes("--person", "alice", "-s", COFFEE, new=True) == [("zoe", "document", "new")]


def test_someone_whom_only_the_history_names_can_be_asked_about(club):
    rewritten(club, "bob").web.crawl()
    run("seeds", "prune")
    for erin in ("erin", "erin@example.org"):
        assert changes("--person", erin) == [("bob", "withdrawn", "erin")]


@pytest.mark.parametrize(
    ("option", "text", "hint"),
    [("--person", "carel", "carol"), ("-s", "teaa", "tea"), ("--since", "3 dys", "3day")],
)
def test_what_is_unknown_is_an_error_with_near_matches(club, option, text, hint):
    outcome = run("changes", option, text, code=None)
    assert outcome.code and hint in outcome.err.replace(text, "")


def test_the_default_is_a_week_and_a_year_is_kept(club):
    club.person("bob").recommends("carol", 0.6).web.crawl()
    with days_later(10):
        club.person("bob").recommends("zoe", 0.6).web.crawl()
        assert changes() == [("bob", "added", "zoe")]
        assert changes("--since", "2w") == [("bob", "added", "zoe"), ("bob", "added", "carol")]
    with days_later(370):
        club.crawl()
        assert changes("--since", "2y") == [("bob", "added", "zoe")]
        assert stored("SELECT count(*) FROM edits") == 2  # one crawl's clock may be wrong
        club.crawl()
        assert stored("SELECT count(*) FROM edits") == 1


def test_a_document_breaks_is_mended_and_is_withdrawn(club):
    good = club.site.pages["/bob.ttl"]
    club.site.put("bob.ttl", club.person("bob").body + b"\n# altered")
    club.crawl()
    club.site.put("bob.ttl", good)
    club.crawl()
    assert changes() == [("bob", "document", "valid"), ("bob", "document", "bad")]
    club.site.put("bob.ttl", (410, {}, b""))
    club.crawl()
    assert set(changes()[:3]) == {
        ("bob", "document", "gone"),
        ("bob", "withdrawn", "dave"),
        ("bob", "withdrawn", "erin"),
    }


def test_a_moved_document_is_compared_with_what_it_was(club, sites):
    bob = rewritten(club, "bob").recommends("dave", 0.9)
    url, bob.publishes = bob.copied_to(sites()), False
    club.site.put("bob.ttl", (301, {"Location": url}, b""))
    club.crawl()
    assert changes() == [("bob", "document", "moved"), ("bob", "withdrawn", "erin")]


def test_a_new_key_speaks_for_its_url_only_once_it_is_confirmed(club):
    bob = rewritten(club, "bob").recommends("dave", 0.9).recommends("erin", 0, 0.9)
    bob.key = Signer("bob", *bob.mailboxes)
    club.crawl()
    assert changes() == [("bob", "key", "key-changed")]
    run("keys", "pin", "bob@example.org", bob.key.fingerprint)
    assert changes() == [("bob", "key", "valid"), ("bob", "key", "key-changed"), ("bob", "changed", "erin")]


def test_a_history_outlives_a_hand_over(club):
    club.person("bob").recommends("carol", 0.6).web.crawl()
    change_key(club.person("bob"), "accepted")
    club.crawl()
    assert changes() == [("bob", "key", "valid"), ("bob", "key", "key-changed"), ("bob", "added", "carol")]


@needs_gpg
def test_a_revoked_key_is_listed(web):
    bob = web.person("bob", key=GpgKey("bob <bob@example.org>"))
    web.person("alice").recommends(bob, 0.9).web.crawl()
    web.site.put("bob.key", bob.key.revocation)
    web.crawl()
    assert changes() == [("bob", "key", "key-revoked")]
    assert "bob's key: revoked" in run("changes").out


def test_someone_elses_copy_of_a_document_has_no_say(club, sites):
    bob, mirror = club.person("bob"), sites()
    club.person("carol").says(f"<#me> foaf:knows {bob.described(link=bob.copied_to(mirror))} .").web.crawl()
    bob.recommends("carol", 0.6).copied_to(mirror)
    club.crawl()
    mirror.put("bob.ttl", (410, {}, b""))
    club.crawl()
    assert changes() == [("bob", "added", "carol")]


def test_private_opinions_and_what_they_lead_to_are_shown_to_nobody_else(club):
    zoltan = club.person("zoltan")
    said = Recommendation(TEA, Opinion(0.9, 0, 0.1), Mention("zoltan", links=(zoltan.url,)))
    with Store() as store:
        save_private(store, club.person("alice").key.fingerprint, said)
    club.person("bob").recommends("alice", 0.9).web.crawl()
    zoltan.recommends("yolanda", 0.5, link=False).web.crawl()
    assert changes() == [("zoltan", "added", "yolanda"), ("bob", "added", "alice")]
    assert "zoltan" not in run("changes", "--as", "bob", "--json").out
    with Store() as store:
        snapshot = Snapshot(store)
    assert "zoltan" not in repr(snapshot.changes())
    with pytest.raises(NotFound):
        snapshot.changes(person="yolanda")


def test_an_edit_is_stored_with_its_history_or_not_at_all(club, monkeypatch):
    def full_disk(*_):
        raise sqlite3.OperationalError("database or disk is full")

    club.person("bob").recommends("carol", 0.6).publish()
    with monkeypatch.context() as patch, pytest.raises(StoreError), Store() as store:
        patch.setattr(history, "save_event", full_disk)
        crawl(store, everything=True)
    assert "carol" not in club.experts("--as", "bob")
    club.crawl()
    assert changes() == [("bob", "added", "carol")]


@pytest.mark.parametrize(("editor", "limit"), [("stranger", "STRANGER"), ("carol", "STORE")])
def test_endless_editing_stays_within_the_limits_and_costs_others_nothing(club, monkeypatch, editor, limit):
    monkeypatch.setenv(f"FOAFREC_MAX_{limit}_BYTES", "150000")
    club.person("bob").recommends("carol", 0.6).web.crawl()
    for edit in range(8):
        rewritten(club, editor)
        for number in range(50):
            club.person(editor).recommends(f"[ foaf:mbox <mailto:{edit}.{number}@example.org> ]", 0.5)
        club.crawl()
    mine = f"WHERE url = '{club.person(editor).url}'"
    history_size = stored(f"SELECT total(size) FROM history {mine}")
    assert 50_000 < history_size < 150_000 - stored(f"SELECT size FROM space {mine}")
    assert stored("SELECT count(*) FROM space WHERE refused") == 0
    assert stored("SELECT count(*) FROM mentions") < 300
    assert changes("--person", "bob") == [("bob", "added", "carol")]

    rewritten(club, "alice").web.crawl()
    run("seeds", "prune")
    assert stored(f"SELECT count(*) FROM history {mine}") == 0
    assert stored("SELECT count(*) FROM mentions") < 10


def test_no_history_is_kept_if_the_setting_is_0(web, monkeypatch):
    monkeypatch.setenv("FOAFREC_HISTORY_SECONDS", "0")
    web.person("alice").recommends("bob", 0.9).web.crawl()
    assert stored("SELECT count(*) FROM history") == 0
    assert "No crawl has found" in run("changes").out
