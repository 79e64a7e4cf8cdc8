"""A wrong clock, our own outage and a passing 404 do no lasting harm, and a quiet crawl reports them once."""

from datetime import date, timedelta

import pytest

from tests.crawl.looking import asked, chain, crawl, documents, links, verdicts
from tests.support.gpg import GpgKey, needs_gpg
from tests.support.web import TEA

YEARS = 3 * 365


def in_days(days):
    return str(date.today() + timedelta(days))


@pytest.fixture
def bob(web, monkeypatch):
    monkeypatch.setenv("FOAFREC_RETRIES", "0")
    monkeypatch.setenv("FOAFREC_ME", "alice@example.org")
    return chain(web, "alice", "bob", "carol", "dave")[1]


@pytest.fixture
def cron(foafrec, later):
    """Run a quiet crawl some hours from now, and return what it printed."""

    def run(hours=24.1, **how):
        later(hours=hours)
        result = foafrec("crawl", "-q", **how)
        return result.out + result.err

    return run


def disconnect(*sites):
    """Make these sites hang up without an answer. Returns the function that undoes it."""
    saved = [(site, site.pages) for site in sites]
    for site in sites:
        hang_up = lambda handler: setattr(handler, "close_connection", True)  # noqa: E731
        site.pages = dict.fromkeys([*site.pages, "/robots.txt"], hang_up)

    def reconnect():
        for site, pages in saved:
            site.pages = pages

    return reconnect


@pytest.fixture
def local_seed(web, bob, tmp_path):
    web.publish()
    (tmp_path / "seed.ttl").write_text(links(web.person("alice").url))
    return tmp_path / "seed.ttl"


@needs_gpg
@pytest.mark.parametrize("what", ["key", "signature"])
@pytest.mark.parametrize("seen_before", [True, False])
def test_a_fast_clock_expires_nothing_for_good(bob, web, site, later, what, seen_before):
    bob.key = GpgKey("bob <bob@example.org>", expires=in_days(365) if what == "key" else "never")
    web.publish()
    if what == "signature":
        site.put("bob.ttl.asc", bob.key.sign(bob.body, "--default-sig-expire", "1y"))
    if seen_before:
        web.crawl()
    later(days=YEARS)
    web.crawl()
    assert verdicts()["bob.ttl"] == f"{what}-expired"
    assert "carol" not in web.experts()
    later(days=-YEARS)
    assert "carol" in web.experts()
    assert verdicts()["bob.ttl"] == "valid"
    assert crawl()["verdicts"] == {"valid": 4}


@needs_gpg
def test_a_forgery_under_an_expired_key_never_counts(bob, web, site, later):
    bob.key = GpgKey("bob <bob@example.org>", expires=in_days(365))
    web.publish()
    site.put("bob.ttl", bob.body + b"\n")
    later(days=YEARS)
    web.crawl()
    later(days=-YEARS)
    assert "carol" not in web.experts()
    crawl()
    assert verdicts()["bob.ttl"] == "bad"


@needs_gpg
def test_an_expired_documents_opinions_are_not_counted_under_its_subjects(bob, web, foafrec, later):
    bob.key = GpgKey("bob <bob@example.org>", expires=in_days(5))
    web.crawl()
    later(days=7)
    assert [row["recommendations"] for row in foafrec("subjects", "--json").json["subjects"]] == [2]


@pytest.mark.parametrize("failed_before", [True, False])
def test_a_stale_copy_outlasts_a_fast_clock_and_still_lapses(bob, web, site, later, failed_before):
    web.crawl()
    site.put("bob.ttl", (503, {}, b""))
    if failed_before:
        web.crawl()
    later(days=YEARS)
    web.crawl()
    later(days=-YEARS)
    web.crawl()
    assert "carol" in web.experts()
    assert documents()["carol.ttl"]["reached"]
    later(days=31)
    assert "carol" not in web.experts()


@needs_gpg
@pytest.mark.parametrize("edit_seen_early", [False, True])
def test_edits_count_after_signing_with_a_fast_clock(bob, web, site, later, edit_seen_early):
    bob.key = GpgKey("bob <bob@example.org>")
    web.publish()
    site.put("bob.ttl.asc", bob.key.sign(bob.body, on=in_days(365)))
    later(days=366)
    web.crawl()
    bob.recommends("erin", 0.9)
    if edit_seen_early:
        assert "now rollback" in web.crawl().out
    later(days=-366)
    web.crawl()
    assert "erin" in web.experts()


def test_a_slow_clock_keeps_the_last_good_copy_and_delays_an_edit_by_one_crawl(bob, web, later):
    web.crawl()
    bob.recommends("erin", 0.9)
    later(days=-YEARS)
    assert "now future" in web.crawl().out
    later(days=YEARS)
    assert "carol" in web.experts()
    crawl()
    assert "erin" in web.experts()


def test_a_month_offline_is_reported_once_and_ages_nothing(local_seed, web, site, cron, foafrec):
    crawl(local_seed)
    site.put("carol.ttl", (503, {}, b""))
    cron()
    reconnect = disconnect(site)
    assert "No host answered" in cron()
    assert [cron(hours=6 * 24) for _ in range(6)] == [""] * 6
    assert "dave" in web.experts()
    assert not documents()["bob.ttl"]["stale"]
    note = "No host has answered since"
    assert note in foafrec("experts", "--subject", TEA).err
    assert note in foafrec("explain", "dave", "--subject", TEA).err
    assert web.ranking()["offline_since"] > 0
    reconnect()
    asked(site)
    assert cron(hours=0.1) == ""
    assert {("bob.ttl", 304), ("carol.ttl", 503)} <= set(asked(site))
    assert "dave" in web.experts()
    assert note not in foafrec("experts", "--subject", TEA).err
    assert web.ranking()["offline_since"] is None
    assert "No host answered" in (disconnect(site) and cron())


def test_a_first_crawl_while_offline_starts_no_back_off(local_seed, site):
    reconnect = disconnect(site)
    assert crawl(local_seed)["unanswered"] == 1
    assert verdicts()["alice.ttl"] == "unreachable"
    reconnect()
    assert crawl()["verdicts"]["valid"] == 4


def test_a_seed_on_the_web_fails_the_first_run_while_offline_and_does_not_age(bob, web, site, cron):
    web.crawl()
    disconnect(site)
    assert "No seed could be read" in cron(code=1)
    assert cron(hours=40 * 24) == ""
    assert "dave" in web.experts()


def test_one_dead_host_is_no_outage_even_if_only_it_is_due(bob, web, sites, cron):
    erin = web.person("erin", site=sites()).recommends("frank", 0.9)
    bob.recommends(erin, 0.9)
    web.crawl()
    disconnect(erin.site)
    assert cron() == ""
    assert documents()["erin.ttl"]["stale"]
    assert cron(hours=1.1) == ""
    assert "erin.ttl does not count: unreachable" in cron(hours=31 * 24)


def test_a_passing_404_withdraws_no_distrust(bob, web, site, cron):
    web.person("alice").recommends(web.person("critic").recommends("carol", 0, 0.9), 0.9)
    web.crawl()
    before, page = web.experts(), site.pages.pop("/critic.ttl")
    assert "critic.ttl does not count: gone" in cron()
    assert (web.experts(), documents()["critic.ttl"]["stale"]) == (before, True)
    site.put("critic.ttl", page)
    assert cron(hours=1.1) == ""
    assert (web.experts(), verdicts()["critic.ttl"]) == (before, "valid")


@pytest.mark.parametrize("page", [(404, {}, b""), (410, {}, b""), (503, {}, b""), b"<a> <b> <c> ."])
def test_a_recommended_document_that_fails_is_reported_once_each_time(bob, web, site, cron, page):
    web.crawl()
    for _ in range(2):
        site.put("bob.ttl", page)
        assert "The recommended document" in cron()
        assert [cron(), cron()] == ["", ""]
        site.put("bob.ttl", bob.body)
        assert cron(hours=8 * 24) == ""


@pytest.mark.parametrize("how", [{}, {"hashed": True}, {"fingerprint": True}])
def test_it_is_reported_also_if_the_recommendation_has_no_link(bob, web, site, cron, how):
    web.person("alice").recommends("carol", 0.9, link=False, **how)
    web.crawl()
    site.put("carol.ttl", (503, {}, b""))
    assert "carol.ttl does not count" in cron()
    assert cron() == ""


def test_the_viewer_need_not_be_a_seed(bob, web, site, cron):
    web.person("host").knows("alice")
    web.crawl("host")
    site.put("bob.ttl", (503, {}, b""))
    assert "bob.ttl does not count" in cron()


def test_a_distant_document_is_reported_when_its_opinions_are_lost(bob, web, site, cron):
    web.crawl()
    site.remove("carol.ttl")
    assert cron() == ""
    assert "carol.ttl does not count: gone" in cron()
    assert cron() == ""


@needs_gpg
def test_an_expiry_is_reported_though_nothing_is_due(bob, web, site, cron, monkeypatch):
    monkeypatch.setenv("FOAFREC_REFRESH_SECONDS", str(7 * 86_400))
    bob.key = GpgKey("bob <bob@example.org>", expires=in_days(2))
    web.crawl()
    asked(site)
    assert "bob.ttl does not count: key-expired" in cron(hours=4 * 24)
    assert (cron(), asked(site)) == ("", [])


def test_a_strangers_failure_is_not_reported(bob, web, site, cron):
    web.person("alice").knows(web.person("eve").recommends("mallory", 1))
    web.crawl()
    site.put("eve.ttl", (410, {}, b""))
    assert cron() == ""
