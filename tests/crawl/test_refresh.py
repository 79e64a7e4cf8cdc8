from itertools import pairwise

import pytest

from foafrec import Store, verify
from foafrec.crawl import reading, take_in
from foafrec.store.decisions import Block, add_block, remove_block
from tests.crawl.looking import asked, chain, crawl, documents, verdicts
from tests.support.web import TEA


@pytest.fixture
def bob(web, monkeypatch):
    """The middle of a crawled chain."""
    monkeypatch.setenv("FOAFREC_RETRIES", "0")
    _, bob, _ = chain(web, "alice", "bob", "carol")
    web.crawl()
    asked(web.site)
    return bob


def test_nothing_is_asked_for_before_it_is_due(bob, site, later):
    assert crawl()["visited"] == 0
    assert site.requests == []
    later(days=1)
    assert crawl()["unchanged"] == 3


def test_an_unchanged_web_is_neither_sent_nor_read_again(bob, site, monkeypatch):
    monkeypatch.delattr(reading.ParsedDocument, "__init__")
    monkeypatch.setattr(verify, "check_signature", None)
    assert crawl("--all")["unchanged"] == 3
    assert [status for _, status in asked(site)] == [304] * 9


def test_a_server_without_validators_changes_nothing_either(bob, site):
    site.pages = {path: (200, {}, body) for path, body in site.pages.items()}
    assert crawl("--all")["unchanged"] == 3


def test_an_edit_replaces_the_opinions(bob, web):
    bob.statements.clear()
    bob.recommends("dave", 0.9)
    assert "bob.ttl: edited" in web.crawl().out
    assert web.experts().keys() == {"bob", "dave"}


def test_the_last_opinion_can_be_withdrawn_from_a_document_that_names_no_signature(bob, web, site):
    for _ in range(2):
        body = bob.body.replace(b"; wot:assurance <bob.ttl.asc>", b"")
        site.put("bob.ttl", body)
        site.put("bob.ttl.asc", bob.key.sign(body))
        crawl("--all")
        assert verdicts()["bob.ttl"] == "valid"
        assert ("carol" in web.experts()) is bool(bob.statements)
        bob.statements.clear()


def test_a_crawl_says_what_it_passed_over(bob, web, foafrec):
    assert "Not due: 2. `foafrec crawl --all`" in foafrec("crawl", web.person("alice").url).out
    bob.statements.clear()  # so that no seed leads to Carol
    assert "Not due" not in web.crawl().out


@pytest.mark.parametrize("status", [404, 410, 301])
def test_a_document_that_is_gone_is_withdrawn(bob, web, site, later, status):
    site.put("bob.ttl", (status, {"Location": "/nowhere.ttl"}, b""))
    assert "1 gone" in web.crawl().out
    assert ("carol" in web.experts()) is (status != 410)
    later(hours=24.1)
    assert ("bob.ttl: withdrawn" in web.crawl().out) is (status != 410)
    assert "carol" not in web.experts()


@pytest.mark.parametrize(
    ("name", "page", "verdict"),
    [
        ("bob.ttl", (503, {}, b""), "unreachable"),
        ("bob.ttl", b"", "unreadable"),
        ("bob.ttl", b"<a> <b> <c> .", "bad"),
        ("bob.ttl", (302, {"Location": "/robots.txt"}, b""), "unreadable"),
        ("bob.ttl.asc", (404, {}, b""), "unsigned"),
        ("bob.ttl.asc", (503, {}, b""), "unreachable"),
        ("bob.ttl.asc", b"half", "malformed"),
        ("robots.txt", b"User-agent: *\nDisallow: /bob", "refused"),
    ],
)
def test_the_last_good_copy_outlasts_trouble_for_a_time(bob, web, site, later, name, page, verdict):
    good = dict(site.pages)
    site.put("robots.txt", b"# Back soon")
    site.put(name, page)
    web.crawl()
    row = documents()["bob.ttl"]
    assert (row["verdict"], row["stale"]) == (verdict, True)
    assert ("carol.ttl", 304) in asked(site)
    later(days=29)
    web.crawl()
    assert "carol" in web.experts()
    later(days=2)
    assert "carol" not in web.experts()
    site.pages = good
    web.crawl()
    assert "carol" in web.experts()
    assert not documents()["bob.ttl"]["stale"]


def test_a_half_finished_upload_is_tried_again_soon(bob, web, site, later):
    bob.recommends("dave", 0.9)
    site.put("bob.ttl", bob.body)
    crawl("--all")
    assert verdicts()["bob.ttl"] == "bad"
    assert "dave" not in web.experts()
    web.publish()
    later(hours=2)
    assert [change["url"] for change in crawl()["changes"] if change["before"] == "bad"] == [bob.url]
    assert "dave" in web.experts()


@pytest.mark.parametrize(("max_age", "hours"), [(7200, 2), (3 * 86_400, 72), (10**9, 7 * 24)])
def test_what_is_due_follows_cache_control(bob, site, later, max_age, hours):
    site.put("bob.ttl", (200, {"Cache-Control": f"max-age={max_age}"}, bob.body))
    crawl("--all")
    for step, wanted in ((hours - 0.5, False), (1, True)):
        later(hours=step)
        asked(site)
        crawl()
        assert (("bob.ttl", 200) in asked(site)) is wanted


def test_a_304_need_not_repeat_cache_control(bob, site, later):
    site.put("bob.ttl", (200, {"Cache-Control": "max-age=60", "ETag": '"1"'}, bob.body))
    crawl("--all")
    site.put("bob.ttl", (304, {}, b""))
    for _ in range(2):
        later(hours=1)
        assert crawl()["visited"] == 1


def test_a_dead_url_is_asked_less_and_less(bob, site, later):
    site.remove("bob.ttl")
    days = []
    for day in range(1, 26):
        later(hours=24.1)
        crawl()
        days += [day] * (("bob.ttl", 404) in asked(site))
    gaps = [second - first for first, second in pairwise(days)]
    assert gaps == sorted(gaps)
    assert (gaps[0], gaps[-1]) == (1, 7)


def test_what_no_seed_leads_to_is_left_alone_and_can_be_pruned(bob, web, site, foafrec):
    bob.statements.clear()
    web.crawl()
    asked(site)
    web.crawl()
    assert ("carol.ttl", 304) not in asked(site)
    assert not documents()["carol.ttl"]["reached"]
    assert foafrec("seeds", "prune", "-n", "--json").checked("seeds-prune")["pruned"] == [
        site.url("carol.ttl")
    ]
    assert "carol.ttl" in documents()
    foafrec("seeds", "prune")
    assert documents().keys() == {"alice.ttl", "bob.ttl"}
    assert "bob" in web.experts()


def test_a_seed_can_be_dropped(bob, web, foafrec):
    alice = web.person("alice")
    web.crawl(bob)
    assert "not a seed" in foafrec("seeds", "drop", bob.url, "typo.ttl", code=1).err
    foafrec("seeds", "drop", alice.url)
    listed = foafrec("seeds", "--json").checked("seeds")
    assert ([seed["url"] for seed in listed["seeds"]], listed["unreached"]) == ([bob.url], 1)
    assert bob.url in foafrec("seeds", "list").out


def move(site, name, status, folder="new"):
    for file in (f"{name}.ttl", f"{name}.ttl.asc", f"{name}.key"):
        site.put(f"{folder}/{file}", site.pages.pop(f"/{file}"))
    site.put(f"{name}.ttl", (status, {"Location": f"/{folder}/{name}.ttl"}, b""))


def test_a_permanent_redirect_is_remembered(bob, web, site, later):
    move(site, "bob", 301)
    web.crawl()
    assert documents()["bob.ttl"]["url"] == site.url("new/bob.ttl")
    site.remove("bob.ttl")
    asked(site)
    web.crawl()
    assert ("bob.ttl", 404) not in asked(site)
    later(days=40)
    web.crawl()
    assert "carol" in web.experts()


def test_a_temporary_redirect_is_asked_again_and_its_target_once(bob, web, site):
    before = dict(site.pages)
    move(site, "bob", 302)
    web.crawl()
    asked(site)
    web.crawl()
    assert [each for each in asked(site) if each[0].endswith("bob.ttl")] == [
        ("bob.ttl", 302),
        ("new/bob.ttl", 304),
    ]
    site.pages = before
    web.crawl()
    assert "carol" in web.experts()


def test_a_move_is_undone_when_its_target_dies(bob, web, site):
    before = dict(site.pages)
    move(site, "bob", 301)
    web.crawl()
    site.pages = before
    web.crawl()
    crawl()
    assert "carol" in web.experts()


def test_an_unblocked_host_is_visited_though_nothing_else_is_due(web, sites):
    other = sites()
    web.person("alice").recommends(web.person("bob", site=other), 0.9)
    block = Block("host", other.origin.removeprefix("http://"), "")
    with Store() as store:
        add_block(store, block)
        web.crawl()
        remove_block(store, block)
    assert crawl()["new"] == 1


def test_the_links_of_a_document_ingested_between_crawls_are_followed(bob, web):
    bob.recommends("dave", 0.9)
    web.publish()
    with Store() as store:
        take_in(store, bob.url)
    assert crawl()["new"] == 1


def test_a_visit_made_under_a_wrong_clock_does_not_put_off_the_next(bob, later):
    later(days=400)
    crawl()
    later(days=-400)
    assert crawl()["visited"] == 3


def test_a_privately_recommended_document_is_crawled_like_a_public_one(bob, web, site, foafrec, monkeypatch):
    monkeypatch.setenv("FOAFREC_ME", "alice@example.org")
    dave, _ = chain(web, "dave", "erin")
    web.publish()
    opinion = (dave.url, "--subject", TEA, "--private")
    foafrec("recommend", *opinion, "--belief", 0.9)
    assert crawl()["new"] == 1
    asked(site)
    crawl("--all")
    assert ("dave.ttl", 304) in asked(site)
    assert foafrec("seeds", "prune", "--json").json["pruned"] == []
    foafrec("withdraw", *opinion)
    assert len(foafrec("seeds", "prune", "--json").json["pruned"]) == 2


def test_a_document_with_no_recorded_version_is_not_reported_as_edited(site):
    crawl(site.put("list.ttl", "<> <urn:x:n> 1 ."))
    with Store() as store, store.transaction() as db:
        db.execute("UPDATE addresses SET versions = ''")  # as the upgrade from format 1 does
    summary = crawl("--all")
    assert (summary["unchanged"], summary["changes"]) == (1, [])
