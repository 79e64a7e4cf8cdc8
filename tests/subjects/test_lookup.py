import time

import httpx
import pytest

from foafrec import Settings, Store
from foafrec.errors import InvalidValue, NotFound
from foafrec.model.subjects import ANY_SUBJECT, Authority, Label, Mapping, Relation, Vocabulary
from foafrec.settings import DAY
from foafrec.store.subjects import save_vocabulary
from foafrec.subjects import relevance
from foafrec.subjects.discovery.vocabularies import VocabularyLookups
from foafrec.web import Client, NetworkScope, threads
from tests.support.web import PREFIXES, TEA

GREEN = f'<#green> skos:prefLabel "Green tea" ; skos:broadMatch <{TEA}> .'


def refresh(*, everything=False, scope=NetworkScope.PRIVATE, transport=None, **settings):
    async def run():
        with Store(settings=Settings.load(**settings)) as store:
            async with Client(store.settings, transport=transport) as client:
                lookups = VocabularyLookups(store, client, everything=everything, scope_of=lambda _: scope)
                return await lookups.refresh_all()

    return [problem.message for _, problem in threads.run(run())]


def requests(site, path):
    return [request.status for request in site.requests if request.path == f"/{path}"]


@pytest.fixture
def uses(web, monkeypatch):
    """Gather Alice's recommendations in these subjects, looking nothing up."""

    def gather(*subjects):
        for subject in subjects:
            web.person("alice").recommends("bob", 1, subject=subject)
        with monkeypatch.context() as patch:
            patch.setenv("FOAFREC_MAX_LOOKUPS", "0")
            web.crawl()

    return gather


@pytest.fixture
def later(monkeypatch):
    clock = time.time
    return lambda days: monkeypatch.setattr(time, "time", lambda: clock() + days * DAY)


def test_a_hash_vocabulary_is_fetched_once_and_again_only_when_due(site, vocabulary, uses, later, feeding):
    terms = vocabulary("v.ttl", GREEN)
    uses(terms + "green", terms + "black")
    assert refresh() == refresh() == []
    assert requests(site, "v.ttl") == [200]
    later(2)
    refresh()
    assert requests(site, "v.ttl") == [200, 304]
    assert feeding(TEA) == {terms + "green": 0.7}


def test_a_term_that_redirects(site, vocabulary, uses, feeding, find):
    term = site.put("id/green", (303, {"Location": "/all.ttl"}, b""))
    vocabulary(
        "all.ttl", f'<id/green> rdfs:label "Sencha" ; skos:broader <{TEA}> . <{TEA}> rdfs:label "Mud" .'
    )
    uses(term)
    refresh()
    assert (feeding(TEA), find("sencha").uri) == ({term: 0.7}, term)
    with pytest.raises(NotFound):
        find("mud")


def test_pages_of_broader_terms_are_followed(site, vocabulary, uses, feeding, find):
    vocabulary("1", "<> skos:broader <2> .")
    vocabulary("2", "<> skos:broader <3> .")
    vocabulary("3", '<> skos:prefLabel "Drinks" .')
    uses(site.url("1"))
    refresh()
    assert feeding(find("drinks").uri) == pytest.approx({site.url("1"): 0.49})


def test_the_definition_that_a_terms_own_page_names(site, vocabulary, uses, feeding):
    term = vocabulary("term.ttl", "<#it> rdfs:isDefinedBy <all.ttl> .") + "it"
    vocabulary(
        "all.ttl", f"<term.ttl#it> skos:exactMatch <{TEA}> . <urn:example:stars> skos:exactMatch <{TEA}> ."
    )
    uses(term, "urn:example:stars")
    refresh()
    assert feeding(TEA) == {term: 1}
    vocabulary("term.ttl", '<#it> rdfs:label "It" .')
    refresh(everything=True)
    assert feeding(TEA) == {}


def test_a_web_page_that_points_at_its_rdf(site, vocabulary, uses, feeding):
    page = site.put("v.html", '<html><link rel="alternate" type="text/turtle" href="v.ttl"></html>')
    vocabulary("v.ttl", f"<v.html#green> skos:broader <{TEA}> .")
    uses(page + "#green")
    refresh()
    assert feeding(TEA) == {page + "#green": 0.7}


@pytest.mark.parametrize("page", [b"<html><p>Tea", b"%PDF-1.7"])
def test_a_page_that_points_at_its_rdf_in_a_link_header(site, vocabulary, uses, feeding, page):
    url = site.put("v", (200, {"Link": '<v.ttl>; rel="describedby"; type="text/turtle"'}, page))
    vocabulary("v.ttl", f"<v#green> skos:broader <{TEA}> .")
    uses(url + "#green")
    refresh()
    assert feeding(TEA) == {url + "#green": 0.7}


def test_a_wikidata_entity_is_read_from_the_turtle_that_robots_txt_allows(site, vocabulary, uses, find):
    data = "wiki/Special:EntityData/"
    site.put("robots.txt", f"User-agent: *\nDisallow: /wiki/Special:\nDisallow: /{data}\nAllow: /{data}*.")
    term = site.put("entity/Q6097", (303, {"Location": f"/{data}Q6097"}, b""))
    vocabulary(f"{data}Q6097.ttl", '</entity/Q6097> rdfs:label "Camellia"@en .')
    uses(term)
    assert refresh() == refresh(everything=True) == []
    assert find("camellia").uri == term
    assert (requests(site, f"{data}Q6097"), requests(site, f"{data}Q6097.ttl")) == ([], [200, 304])


def test_a_redirect_to_a_blocked_host_is_not_followed(site, sites, uses, foafrec):
    blocked = sites()
    uses(site.put("tea", (303, {"Location": blocked.url("v.ttl")}, b"")))
    foafrec("block", blocked.origin)
    assert "blocked" in refresh()[0]
    assert blocked.requests == []


@pytest.mark.parametrize("page", [b"<html><p>Tea", b"plain words", b"", b"\x89PNG\r\n", (404, {}, b"")])
def test_a_url_with_no_rdf_is_no_cause_for_alarm(site, uses, page):
    uses(site.put("tea", page))
    assert refresh() == refresh() == []
    assert len(requests(site, "tea")) == 1


@pytest.mark.parametrize(
    "outage", [(500, {}, b""), (404, {}, b""), b"<html>Back soon", PREFIXES + "<#green> a"]
)
def test_the_last_good_copy_outlasts_an_outage_until_it_is_stale(
    site, vocabulary, uses, later, feeding, outage
):
    uses(vocabulary("v.ttl", GREEN) + "green")
    refresh()
    site.put("v.ttl", outage)
    (message,) = refresh(everything=True, retries=0)
    assert "last good copy" in message and feeding(TEA)
    later(31)
    refresh(retries=0)
    assert not feeding(TEA)


def test_a_vocabulary_that_is_gone_or_no_longer_used_is_dropped(web, site, vocabulary, uses, foafrec):
    uses(vocabulary("v.ttl", GREEN) + "green", vocabulary("w.ttl", GREEN) + "green")
    refresh()
    assert len(foafrec("subjects", "sources", "--json").json["sources"]) == 2
    site.put("v.ttl", (410, {}, b""))
    web.person("alice").statements.pop()
    web.crawl()
    assert foafrec("subjects", "sources", "--json").json["sources"] == []


def test_a_public_document_cannot_lead_to_a_private_address_or_a_file(
    site, vocabulary, uses, tmp_path, feeding
):
    (tmp_path / "v.ttl").write_text(PREFIXES + GREEN)
    uses(vocabulary("v.ttl", GREEN) + "green", (tmp_path / "v.ttl").as_uri() + "#green")
    assert len(refresh(scope=NetworkScope.PUBLIC)) == 2
    assert (requests(site, "v.ttl"), feeding(TEA)) == ([], {})


def test_offline_reads_files_only(site, vocabulary, uses, tmp_path, feeding):
    (tmp_path / "v.ttl").write_text(PREFIXES + GREEN)
    local = (tmp_path / "v.ttl").as_uri() + "#green"
    uses(vocabulary("v.ttl", GREEN) + "green", local)
    assert refresh(scope=NetworkScope.FILES, offline=True) == []
    assert (requests(site, "v.ttl"), feeding(TEA)) == ([], {local: 0.7})


def test_a_faulty_proxy_setting_is_the_users_to_correct(site, uses, monkeypatch):
    uses(site.url("tea"))
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1")
    with pytest.raises(InvalidValue, match="ALL_PROXY"):
        refresh()


def test_robots_txt_is_obeyed(site, vocabulary, uses):
    site.put("robots.txt", "User-agent: *\nDisallow: /v.ttl")
    uses(vocabulary("v.ttl", GREEN) + "green")
    assert "robots.txt" in refresh()[0]
    assert requests(site, "v.ttl") == []


def test_example_domains_and_the_projects_own_vocabulary_are_not_looked_up(site, uses):
    hosts = set()
    uses("https://example.org/tea", "https://drinks.example/tea", ANY_SUBJECT, site.url("tea"))
    refresh(transport=httpx.MockTransport(lambda request: hosts.add(request.url.host) or httpx.Response(404)))
    assert hosts == {"127.0.0.1"}


def test_a_strangers_many_terms_do_not_crowd_out_the_users(web, site, vocabulary, uses, feeding):
    web.person("alice").knows("mallory")
    for number in range(20):
        web.person("mallory").recommends("eve", 1, subject=site.url(f"junk{number}"))
    uses(vocabulary("v.ttl", GREEN) + "green")
    (message,) = refresh(max_lookups=5)
    assert "max_lookups" in message and feeding(TEA)
    assert sum("junk" in request.path for request in site.requests) == 4
    assert refresh(max_lookups=16) == []


def test_size_and_time_are_bounded(site, vocabulary, uses):
    uses(vocabulary("v.ttl", GREEN) + "green")
    assert "larger than" in refresh(max_lookup_bytes=100)[0]
    site.put("v.ttl", lambda _: time.sleep(2))
    assert any("lookup_seconds" in message for message in refresh(everything=True, lookup_seconds=0.2))


@pytest.mark.parametrize(
    "page",
    [
        "# prefix x: <//℀>\n<#it> <http://www.w3.org/2004/02/skos/core#broader> <http://[x> .",
        '{"@id": "#it", "http://www.w3.org/2000/01/rdf-schema#label": "a\\ud800\\u0000"}',
    ],
)
def test_odd_text_in_a_vocabulary_does_not_stop_the_rest(site, vocabulary, uses, feeding, page):
    uses(site.put("odd", page) + "#it", vocabulary("v.ttl", GREEN) + "green")
    refresh()
    assert feeding(TEA)


def test_a_faulty_mapping_shows_in_status(web, vocabulary, foafrec, feeding):
    terms = vocabulary("v.ttl", GREEN + '<#green> skos:exactMatch "Sencha" .')
    web.person("alice").recommends("bob", 1, subject=terms + "green")
    web.crawl()
    foafrec("crawl")
    (problem,) = foafrec("status", "--json").json["problems"]
    assert problem["url"] + "#" == terms and "Sencha" in problem["message"]
    assert feeding(TEA)


def test_a_blocked_host_stops_counting_at_once(foafrec, find):
    green = "https://terms.example/#green"
    with Store() as store:
        said = Vocabulary((Label(green, "Sencha"),), (Mapping(green, TEA, Relation.EXACT),))
        save_vocabulary(store.db, Authority.FOUND, "https://terms.example/", said)
        assert relevance(store, TEA, unused=True).shared.keys() == {TEA, green}
        assert find("sencha").uri == green
        foafrec("block", "terms.example")
        assert relevance(store, TEA, unused=True).shared.keys() == {TEA}
    with pytest.raises(NotFound):
        find("sencha")
