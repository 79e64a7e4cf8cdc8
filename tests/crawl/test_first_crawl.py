import pytest

from foafrec import Store
from foafrec.crawl import crawl as crawl_store
from foafrec.crawl import take_in
from foafrec.crawl.fetching import LARGE
from foafrec.crawl.lock import crawl_lock
from foafrec.sources.rdf.extract import RdfDocument
from foafrec.store.decisions import Block, add_block
from foafrec.store.status import status_of
from tests.crawl.looking import asked, chain, crawl, documents, links, verdicts


def test_every_kind_of_trouble_is_named_and_none_stops_the_crawl(web, site):
    for name in ("forged", "unsigned", "keyless", "garbled", "cut", "gone", "down", "hidden", "bob"):
        web.person("alice").recommends(
            web.person(name).recommends(web.person(f"of-{name}", publishes=False), 1), 0.9
        )
    web.publish()
    site.put("forged.ttl", web.person("forged").body + b"\n")
    site.remove("unsigned.ttl.asc")
    site.remove("keyless.key")
    site.put("garbled.ttl.asc", "<html>Oops</html>")
    site.put("cut.ttl", web.person("cut").body[:-30])
    site.remove("gone.ttl")
    site.put("down.ttl", (403, {}, b""))
    site.put("robots.txt", "User-agent: *\nDisallow: /hidden")
    web.crawl()
    assert verdicts() == {
        "alice.ttl": "valid",
        "bob.ttl": "valid",
        "forged.ttl": "bad",
        "unsigned.ttl": "unsigned",
        "keyless.ttl": "no-key",
        "garbled.ttl": "malformed",
        "cut.ttl": "unreadable",
        "gone.ttl": "gone",
        "down.ttl": "unreachable",
        "hidden.ttl": "refused",
    }
    assert all(row["reason"] for row in documents().values() if not row["counts"])
    assert [name for name in web.experts() if name.startswith("of-")] == ["of-bob"]


def test_a_forged_documents_links_are_followed(web, site):
    _, bob, _ = chain(web, "alice", "bob", "carol")
    web.publish()
    site.put("bob.ttl", bob.body + b"\n")
    web.crawl()
    assert verdicts()["carol.ttl"] == "valid"


def test_a_faulty_recommendation_is_listed_and_the_rest_kept(web, foafrec):
    web.person("alice").recommends("bob", 0.9).recommends("carol", 7)
    web.crawl()
    assert documents()["alice.ttl"]["recommendations"] == 1
    (problem,) = foafrec("status", "--json").json["problems"]
    assert problem["message"] in foafrec("status").out


def test_a_signature_is_guessed_only_beside_a_document_with_opinions(web, site):
    alice, bob = chain(web, "alice", "bob")
    web.publish()
    for person in (alice, bob):
        body = person.body.replace(f"; wot:assurance <{person.handle}.ttl.asc>".encode(), b"")
        site.put(f"{person.handle}.ttl", body)
        site.put(f"{person.handle}.ttl.asc", person.key.sign(body))
    crawl(alice.url)
    assert verdicts() == {"alice.ttl": "valid", "bob.ttl": "unsigned"}
    assert ("bob.ttl.asc", 200) not in asked(site)


def test_a_home_page_leads_to_its_own_document(web, site):
    page = site.put(
        "bob.html", '<html><head><link rel="meta" href="bob.ttl"></head><body>Hello</body></html>'
    )
    web.person("alice").recommends(web.person("bob").recommends("carol", 1), 0.9, link=page)
    web.crawl()
    assert "carol" in web.experts()


def test_an_unforeseen_failure_costs_only_its_document(web, monkeypatch):
    chain(web, "alice", "bob")
    read = RdfDocument.__init__

    def flawed(self, triples, url):
        if "bob" in url:
            raise ZeroDivisionError
        read(self, triples, url)

    monkeypatch.setattr(RdfDocument, "__init__", flawed)
    web.crawl()
    assert verdicts() == {"alice.ttl": "valid", "bob.ttl": "unreadable"}


def test_quiet_says_nothing_of_other_peoples_trouble(web, site, foafrec):
    alice, _ = chain(web, "alice", "bob")
    web.publish()
    site.put("bob.ttl", "not RDF")
    assert foafrec("crawl", "-q", alice.url) == (0, "", "")


def test_quiet_speaks_up_when_the_seed_does_not_count(web, site, foafrec):
    alice, _ = chain(web, "alice", "bob")
    web.publish()
    site.put("alice.ttl", alice.body + b"\n")
    assert "does not count: bad" in foafrec("crawl", "-q", alice.url).err


def test_a_mistyped_seed_fails_and_is_not_kept(site, foafrec):
    assert "HTTP 404" in foafrec("crawl", site.url("typo.ttl"), code=1).err
    assert "no seed" in foafrec("crawl", code=1).err


def test_one_readable_seed_is_enough(web, site, foafrec):
    (alice,) = chain(web, "alice")
    web.publish()
    assert "typo.ttl" in foafrec("crawl", alice.url, site.url("typo.ttl")).err


@pytest.mark.parametrize("way", ["link", "redirect", "key"])
def test_a_blocked_host_is_never_asked(web, site, sites, way):
    blocked = sites()
    alice, _ = chain(web, "alice", "bob")
    if way == "link":
        alice.recommends(web.person("eve", site=blocked), 0.5)
    web.publish()
    if way != "link":
        site.put("bob.key" if way == "key" else "bob.ttl", (302, {"Location": blocked.url("x")}, b""))
    with Store() as store:
        add_block(store, Block("host", blocked.origin.removeprefix("http://"), ""))
    web.crawl()
    assert blocked.requests == []


def test_offline_leaves_the_web_as_it_was(web, site):
    chain(web, "alice", "bob")
    web.crawl()
    asked(site)
    assert crawl("--all", "--offline")["visited"] == 0
    assert set(verdicts().values()) == {"valid"}
    assert asked(site) == []


def test_the_library_takes_one_path_and_reports_progress(tmp_path):
    (tmp_path / "a b.ttl").write_text(links("c.ttl"))
    (tmp_path / "c.ttl").write_text(links("a%20b.ttl"))
    seen = []
    with Store() as store:
        summary = crawl_store(store, tmp_path / "a b.ttl", progress=lambda *counts: seen.append(counts))
    assert (summary.new, seen[-1]) == (2, (2, 0))


def test_one_document_is_ingested_while_a_crawl_holds_the_store(web):
    alice, bob = chain(web, "alice", "bob")
    web.publish()
    with Store() as store, crawl_lock(store):
        assert take_in(store, alice.url, seed=True).counts
        assert (status_of(store, alice.url).verdict, status_of(store, bob.url)) == ("valid", None)
    assert crawl()["new"] == 1


def test_a_large_document_waits_on_disk_and_is_read_whole(web):
    alice = web.person("alice")
    for n in range(500):
        alice.recommends(web.person("many", publishes=False), 0.5, mailbox=f"{n}@example.org")
    assert len(alice.body) > LARGE
    web.crawl()
    row = documents()["alice.ttl"]
    assert (row["verdict"], row["recommendations"]) == ("valid", 500)


def test_links_past_the_limit_are_cut_and_reported(site, monkeypatch, foafrec):
    monkeypatch.setenv("FOAFREC_MAX_LINKS", "2")
    assert crawl(site.put("seed.ttl", links(*"abcde")))["visited"] == 3
    assert "Only the first 2" in foafrec("status").out


@pytest.mark.parametrize(
    ("right", "slip", "said"),
    [
        (b"rec:belief 0.2", b"rec:belief 1.9", "not from 0 to 1"),
        (b"rec:disbelief", b"rec:disbeleif", "did you mean rec:disbelief?"),
        (b"https://w3id.org", b"http://w3id.org", "the namespace must be exactly"),
    ],
)
def test_a_slip_in_a_seed_is_told_once_even_when_quiet(web, site, foafrec, right, slip, said):
    alice = web.person("alice").recommends("bob", 0.2, 0.7)
    web.publish()
    site.put("alice.ttl", body := alice.body.replace(right, slip))
    site.put("alice.ttl.asc", alice.key.sign(body))
    assert said in foafrec("crawl", "-q", alice.url).err
    assert documents()["alice.ttl"]["recommendations"] == 0
    assert foafrec("crawl", "-q", "--all").err == ""


def test_a_mistyped_seed_leaves_no_trace(web, site):
    web.person("alice").publish()
    assert crawl(web.person("alice").url, site.url("typo.ttl"))["verdicts"] == {"valid": 1}
    assert verdicts() == {"alice.ttl": "valid"}


def test_a_seed_whose_signature_is_forbidden_is_kept(web, site):
    web.person("alice").recommends("bob", 0.9)
    site.put("robots.txt", b"User-agent: *\nDisallow: /alice.ttl.asc")
    assert "robots.txt" in web.crawl().err
    assert crawl("--all")["visited"] == 2


def test_status_finds_a_url_as_it_is_typed(tmp_path):
    (tmp_path / "борис.ttl").write_text(links("urn:nowhere"))
    crawl(tmp_path / "борис.ttl")
    assert len(documents("борис")) == 1


def test_people_are_counted_even_if_nothing_tells_who_they_are(web):
    web.person("alice").says('<#me> foaf:knows [ a foaf:Person ; foaf:name "Bob" ] .')
    web.crawl()
    assert documents()["alice.ttl"]["people"] == 2
