"""Space and time go first to what the viewer can reach, and strangers share an allowance."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec import Settings
from foafrec.crawl.frontier import CrawlPath, Tier
from foafrec.crawl.space import Space
from tests.support.command import run
from tests.support.web import PREFIXES, TEA

KIB = 1024


@pytest.fixture(autouse=True)
def small_allowance(monkeypatch):
    monkeypatch.setenv("FOAFREC_MAX_STRANGER_BYTES", str(1024 * KIB))


def padded(person, size=300 * KIB):
    return person.says(f"# {random.Random(person.handle).randbytes(size // 2).hex()}")


def farm(web, site, count=12, name="fake"):
    """An unsigned page of links to large signed documents that nobody recommends."""
    fakes = [padded(web.person(f"{name}{n}", site=site)) for n in range(count)]
    return site.put("farm.ttl", PREFIXES + "".join(f"<> rdfs:seeAlso <{x.url}> .\n" for x in fakes))


def verdicts():
    rows = run("status", "--json").checked("status")["documents"]
    return {row["url"].rpartition("/")[2].removesuffix(".ttl"): row["verdict"] for row in rows}


def store_size(home):
    return sum(path.stat().st_size for path in home.glob("store.db*"))


def test_strangers_share_an_allowance_and_cron_hears_once(web, sites, home):
    web.person("alice").recommends("bob", 0.9)
    web.person("bob").says(f"<> rdfs:seeAlso <{farm(web, sites('127.0.0.2'))}> .").knows("carol")
    web.publish()
    assert "max_stranger_bytes" in run("crawl", "-q", web.person("alice").url).err
    found = verdicts()
    assert [found[name] for name in ("alice", "bob", "carol")] == ["valid"] * 3
    assert list(found.values()).count("refused") == 9
    assert store_size(home) < 1600 * KIB
    assert run("crawl", "-q", "--all").err == ""
    assert list(verdicts().values()).count("refused") == 9


def test_a_farm_that_moves_each_night_does_not_pile_up(web, sites, home):
    host = sites("127.0.0.2")
    web.person("alice").recommends("bob", 0.9)
    web.person("bob").says(f"<> rdfs:seeAlso <{host.url('farm.ttl')}> .")
    for night in range(4):
        farm(web, host, 4, f"night{night}-")
        web.crawl()
    kept = [name for name, verdict in verdicts().items() if "night" in name and verdict == "valid"]
    assert [name.partition("-")[0] for name in kept] == ["night3"] * 3
    assert store_size(home) < 2200 * KIB


def test_a_refused_document_is_fetched_once_it_is_recommended(web, site):
    web.person("alice").recommends("bob", 0.9)
    web.person("bob").knows(padded(web.person("carol"), 1500 * KIB).recommends("dave", 0.9))
    web.crawl()
    assert verdicts()["carol"] == "refused"
    web.person("alice").recommends("carol", 0.9).publish()
    run("crawl", web.person("alice").url)
    assert "dave" in web.beliefs()


def test_the_seeds_links_and_a_trusted_authors_further_documents_have_room(web, monkeypatch):
    monkeypatch.setenv("FOAFREC_MAX_STRANGER_BYTES", "0")
    bob = web.person("bob")
    more = web.person("more", name="bob", key=bob.key).recommends(padded(web.person("carol")), 0.9)
    bob.says(f"<> rdfs:seeAlso <{more.url}>, <{web.person('mallory').url}> .")
    web.person("alice").recommends(bob, 0.9).knows("friend")
    bob.recommends("eve", 0, 0.9)
    for _ in range(2):
        web.crawl()
        assert {name for name, verdict in verdicts().items() if verdict != "valid"} == {"mallory", "eve"}
    assert "carol" in web.beliefs()


@pytest.mark.parametrize("link", ["knows", "distrusts", "distrusts privately"])
def test_those_whom_the_user_only_links_to_pass_on_no_trust(web, monkeypatch, link):
    monkeypatch.setenv("FOAFREC_MAX_STRANGER_BYTES", "0")
    alice, eve = web.person("alice").recommends("bob", 0.9), web.person("eve").recommends("fake", 1)
    if link == "knows":
        alice.knows(eve)
    elif link == "distrusts":
        alice.recommends(eve, 0, 0.9)
    else:
        web.crawl()
        run("recommend", eve.url, "-s", TEA, "--disbelief", 0.9, "--private")
    web.crawl()
    assert verdicts() == {"alice": "valid", "bob": "valid", "eve": "valid", "fake": "refused"}
    run("recommend", eve.url, "-s", TEA, "--belief", 0.9, "--private")
    run("crawl")
    assert verdicts()["fake"] == "valid"


def test_a_seeds_further_document_passes_on_trust(web, monkeypatch):
    monkeypatch.setenv("FOAFREC_MAX_STRANGER_BYTES", "0")
    alice = web.person("alice").recommends("bob", 0.9)
    more = web.person("more", name="alice", key=alice.key).recommends("carol", 0.9)
    alice.says(f"<> rdfs:seeAlso <{more.url}> .")
    for _ in range(2):
        web.crawl()
        assert set(verdicts().values()) == {"valid"}


def test_refused_documents_return_when_the_limit_is_raised_and_not_before(web, sites, monkeypatch):
    host = sites("127.0.0.2")
    web.person("alice").recommends("bob", 0.9)
    web.person("bob").says(f"<> rdfs:seeAlso <{farm(web, host, 5)}> .")
    web.crawl()
    host.requests.clear()
    run("crawl", web.person("alice").url)
    assert not host.requests
    monkeypatch.setenv("FOAFREC_MAX_STRANGER_BYTES", str(2048 * KIB))
    run("crawl")
    assert "refused" not in verdicts().values()


def test_a_stranger_who_rewrites_everything_each_night_leaves_nothing_behind(web, sites, home):
    mallory = web.person("mallory", site=sites("127.0.0.2"))
    web.person("alice").recommends(web.person("bob").knows(mallory), 0.9)
    sizes = []
    for night in range(4):
        mallory.statements.clear()
        for n in range(100):
            word = f"{night}-{n}-" + "x" * 900
            mallory.rates(f"urn:thing:{word}", 0.9, subject=f"urn:subject:{word}")
            person = f"[ foaf:mbox <mailto:{word[:150]}@example.org> ]"
            mallory.recommends(person, 0.9, node=f"<#{n}>")
        web.crawl()
        sizes.append(store_size(home))
    assert sizes[3] < sizes[1] + 100 * KIB
    run("block", "127.0.0.2")
    run("seeds", "prune")
    assert store_size(home) < 500 * KIB


def test_faint_trust_buys_little_room(web):
    web.person("alice").recommends("bob", 0.9).recommends("eve", 0.0001)
    for n in range(6):
        web.person("eve").recommends(padded(web.person(f"fake{n}")), 1)
        web.person("bob").recommends(padded(web.person(f"friend{n}")), 1)
    web.crawl()
    refused = [name for name, verdict in verdicts().items() if verdict == "refused"]
    assert len(refused) == 3
    assert all(name.startswith("fake") for name in refused)


def test_a_full_store_refuses_the_least_trusted(web, monkeypatch):
    monkeypatch.setenv("FOAFREC_MAX_STORE_BYTES", str(250 * KIB))
    for name, belief in {"bob": 0.9, "carol": 0.2, "dave": 0.6}.items():
        web.person("alice").recommends(padded(web.person(name), 100 * KIB), belief)
    assert "max_store_bytes" in web.crawl().err
    assert verdicts() == {"alice": "valid", "bob": "valid", "carol": "refused", "dave": "valid"}


@pytest.mark.parametrize("blocked", ["127.0.0.2", "eve@example.org"])
def test_blocking_and_pruning_give_the_space_back(web, sites, home, blocked):
    web.person("alice").recommends("bob", 0.9).recommends("eve", 0.5)
    web.person("eve").says(f"<> rdfs:seeAlso <{farm(web, sites('127.0.0.2'), 3)}> .")
    web.crawl()
    before = store_size(home)
    run("block", blocked)
    assert "Pruned 4 URLs" in run("seeds", "prune").out
    assert store_size(home) < before - 800 * KIB
    web.crawl()
    assert set(verdicts()) == {"alice", "bob", "eve"}


def test_a_slow_stranger_neither_delays_vocabularies_nor_stays_unvisited(web, site, sites, monkeypatch):
    monkeypatch.setenv("FOAFREC_MAX_STRANGER_SECONDS", "0.3")
    slow = sites("127.0.0.2")
    slow.put("robots.txt", "User-agent: *\nCrawl-delay: 0.1")
    pages = [slow.put(f"{n}.ttl", f"<> <urn:x:n> {n} .") for n in range(20)]
    index = slow.put("index.ttl", PREFIXES + "".join(f"<> rdfs:seeAlso <{url}> .\n" for url in pages))
    asked_before = []

    def vocabulary(handler):
        asked_before.append(len(slow.requests))
        handler.reply(200, {}, f"{PREFIXES}<#green> skos:exactMatch <{TEA}> .".encode())

    green = site.put("drinks.ttl", vocabulary) + "#green"
    web.person("alice").recommends("bob", 0.9)
    web.person("bob").recommends("carol", 0.9, subject=green).says(f"<> rdfs:seeAlso <{index}> .")
    assert "time for strangers" in web.crawl().err
    assert "carol" in web.beliefs()
    assert len(asked_before) == 1
    assert asked_before[0] < len(pages) / 2
    for _ in pages:
        assert run("crawl", "-q", "--all").err == ""
        if len(verdicts()) == len(pages) + 4:
            break
    assert len(verdicts()) == len(pages) + 4


def test_a_strangers_vocabulary_comes_out_of_the_allowance(web, site):
    labels = "".join(f'<#t{n}> skos:prefLabel "Term {n}" .\n' for n in range(8000))
    for name in ("bob", "mallory"):
        web.person(name).recommends("zed", 0.9, subject=site.put(f"by-{name}.ttl", PREFIXES + labels) + "#t0")
    web.person("alice").recommends(web.person("bob").knows("mallory"), 0.9)
    web.crawl()
    sources = run("subjects", "sources").out
    assert "by-bob" in sources
    assert "by-mallory" not in sources


@given(
    st.lists(st.tuples(st.sampled_from(Tier), st.floats(0, 20), st.integers(500, 400 * KIB)), max_size=30),
    st.integers(0, 2000 * KIB),
    st.integers(0, 500 * KIB),
)
def test_what_is_kept_is_within_the_limits(documents, store_limit, stranger_limit):
    space = Space({}, Settings(max_store_bytes=store_limit, max_stranger_bytes=stranger_limit))
    for number, (tier, cost, size) in enumerate(documents):
        space.place(str(number), CrawlPath(tier, cost, 1, 0), size)
    seeds = {str(number) for number, (tier, *_) in enumerate(documents) if tier is Tier.SEED}
    kept = {url: usage for url, usage in space.usage.items() if not usage.refused}
    assert seeds <= kept.keys()
    assert sum(usage.size for usage in kept.values() if usage.stranger) <= stranger_limit
    assert kept.keys() == seeds or sum(usage.size for usage in kept.values()) <= store_limit


def test_strangers_run_out_of_time_while_a_resumed_crawl_defers_trusted_documents(web, sites, monkeypatch):
    slow = sites("127.0.0.2")
    slow.put("robots.txt", "User-agent: *\nCrawl-delay: 0.1")
    pages = [slow.put(f"{n}.ttl", f"<> <urn:x:n> {n} .") for n in range(30)]
    alice = web.person("alice").recommends("bob", 0.9)
    web.person("bob").says("".join(f"<> rdfs:seeAlso <{url}> .\n" for url in pages))
    web.publish()
    assert "Stopped at the limit of 2" in run("crawl", "-q", alice.url, "--max-documents", 2).err
    monkeypatch.setenv("FOAFREC_MAX_STRANGER_SECONDS", "0.3")
    monkeypatch.setattr("foafrec.crawl.workers.pool._VISITS_PER_WORKER", 2)  # so that strangers fill the pool
    assert "time for strangers" in run("crawl", "--all").err
    assert 0 < len(slow.requests) < len(pages)
