"""Limits, the order of visits, and what a link may reach."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec.crawl.frontier import Frontier, Tier
from foafrec.model.crawl import UrlState
from tests.crawl.looking import asked, chain, crawl, documents, links, verdicts


def farm(site, size=300):
    pages = [site.put(f"farm{n}.ttl", links(f"farm{n + 1}.ttl")) for n in range(size)]
    return site.put("farm.ttl", links(*pages))


def held_until(event, body):
    def page(handler):
        event.wait(10)
        handler.reply(200, {}, body)

    return page


def test_recommended_documents_come_before_a_link_farm(web, sites, foafrec):
    alice, *_ = people = chain(web, *"abcdefgh")
    alice.says(f"<> rdfs:seeAlso <{farm(sites())}> .")
    web.publish()
    assert "Stopped at the limit of 9" in foafrec("crawl", "-q", alice.url, "--max-documents", 9).err
    assert documents().keys() == {"farm.ttl", *(f"{person.handle}.ttl" for person in people)}


def test_a_signed_farm_shares_out_only_what_it_was_given(web, sites):
    alice, *_ = chain(web, "alice", "bob", "carol", "dave")
    eve, elsewhere = web.person("eve", site=sites()), sites()
    alice.recommends(eve, 0.1)
    for n in range(300):
        eve.recommends(web.person("ego", publishes=False), 1, link=elsewhere.url(f"{n}.ttl"))
    web.publish()
    crawl(alice.url, "--max-documents", 10)
    assert verdicts()["dave.ttl"] == "valid"


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_each_run_goes_on_from_the_last(web, options):
    alice, *_ = chain(web, *"abcdefg")
    web.publish()
    runs = [crawl(alice.url, "--max-documents", 3, *options) for _ in range(3)]
    assert [(run["new"], run["left"]) for run in runs] == [(3, 1), (3, 1), (1, 0)]


def test_nightly_runs_both_refresh_the_nearest_and_go_on(web, site, later):
    alice, *_ = chain(web, *"abcdefgh")
    web.publish()
    crawl(alice.url, "--max-documents", 4)
    for _ in range(2):
        later(days=1)
        asked(site)
        assert crawl("--max-documents", 4)["new"] == 2
        assert ("b.ttl", 304) in asked(site)


def test_the_limit_on_depth_is_reported_and_can_be_raised(web):
    alice, *_ = chain(web, *"abcd")
    web.publish()
    first, second = crawl(alice.url, "--max-depth", 1), crawl()
    assert [(run["new"], run["too_deep"]) for run in (first, second)] == [(2, True), (2, False)]


def test_a_slow_host_holds_up_no_other(web, site, sites):
    slow, finished = sites(), threading.Event()
    alice, *_, last = chain(web, *"abcdef")
    for n in range(200):
        page = slow.put(f"{n}.ttl", held_until(finished, b""))
        alice.recommends(web.person("slow", publishes=False), 0.5, link=page)
    web.publish()
    waiting = []

    def last_page(handler):
        waiting.append(len(asked(slow)))
        finished.set()
        handler.reply(200, {}, last.body)

    site.put("f.ttl", last_page)
    crawl(alice.url)
    assert waiting[0] <= 2


def test_a_public_document_leads_to_nothing_private(web, site, public, tmp_path):
    secret = site.put("secret.ttl", links())
    crawl(public.put("eve.ttl", links(secret, (tmp_path / "local.ttl").as_uri())))
    assert verdicts()["secret.ttl"] == "refused"
    assert site.requests == []


def test_a_shared_url_is_not_refused_because_a_stranger_got_there_first(web, site, public):
    alice, *_, last = chain(web, *"abcde")
    eve = public.put("eve.ttl", links(last.url))
    web.publish()
    crawl(alice.url, eve)
    assert verdicts()["e.ttl"] == "valid"
    assert crawl("--all")["changes"] == []


def test_a_private_link_does_not_widen_the_scope_of_a_public_document(site, public):
    eve = public.put("eve.ttl", links(site.put("secret.ttl", links("more.ttl"))))
    crawl(site.put("seed.ttl", links(eve)))
    assert [path for path, _ in asked(site)] == ["seed.ttl"]


NODES = st.integers(0, 7)


@given(
    st.dictionaries(NODES, st.tuples(st.sets(NODES), st.sets(NODES), st.integers(0, 2))),
    st.integers(0, 4),
    st.randoms(use_true_random=False),
)
def test_the_order_in_which_visits_end_decides_nothing(web, max_depth, chance):
    def state(url):
        recommended, linked, scope = web.get(int(url), ((), (), 0))
        return UrlState(
            url,
            scope=scope,
            recommended=dict.fromkeys(map(str, recommended), 0.5),
            linked=tuple(map(str, linked)),
        )

    def walk(pick):
        frontier = Frontier(
            max_depth=max_depth, capacity=100, per_host=2, host_of=lambda url: str(int(url) % 2)
        )
        frontier.offer({"0": 0}, Tier.SEED, 0, 2)
        under_way = []
        while (entry := frontier.peek()) or under_way:
            if entry:
                frontier.take()
                frontier.acquire(entry.url)
                under_way.append(entry.url)
            else:
                url = under_way.pop(pick(len(under_way)))
                frontier.release(url)
                frontier.follow(state(url))
        assert not len(frontier)
        return {
            url: (path.tier, path.depth, path.scope) for url, path in frontier.paths.items()
        }, frontier.is_cut_short()

    assert walk(chance.randrange) == walk(lambda _: 0)


def test_the_frontier_forgets_what_lies_far_beyond_the_budget():
    frontier = Frontier(max_depth=9, capacity=100, per_host=2, host_of=str)
    frontier.offer({"honest": 1}, Tier.TRUSTED, 1, 0)
    for page in range(50):
        frontier.offer({f"{page}/{n}": 9 for n in range(100)}, Tier.STRANGER, 1, 0)
    assert len(frontier.paths) <= 150
    assert frontier.peek().url == "honest"


def test_a_run_that_drags_on_stops_and_the_next_goes_on(web, site, later, foafrec):
    alice, bob, _ = chain(web, "alice", "bob", "carol")
    web.publish()
    site.put("bob.ttl", lambda handler: later(hours=7) or handler.reply(200, {}, bob.body))
    assert "limit on its time" in foafrec("crawl", "-q", alice.url).err
    assert crawl()["new"] == 1


def test_a_refresh_that_waits_behind_strangers_does_not_prolong_their_time():
    frontier = Frontier(max_depth=9, capacity=100, per_host=2, host_of=str)
    frontier.offer({"honest": 1}, Tier.TRUSTED, 1, 0)
    assert frontier.has_trusted
    frontier.queue("honest", deferred=True)
    assert not frontier.has_trusted
