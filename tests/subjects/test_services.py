"""Mapping services, against Oxigraph's SPARQL server."""

import shutil
import socket
import subprocess
import sysconfig
from urllib.parse import unquote_plus

import httpx
import pytest
from pytest import approx

from tests.support.web import PREFIXES, TEA

MAPPINGS = """@prefix : <urn:example:> .
:tea skos:prefLabel "Camellia"@en ; skos:narrower :green .
:sencha skos:broader :green .
:shincha skos:exactMatch :sencha .
[] a rec:Overlap ; rec:source :herbs ; rec:target :tea ; rec:proportion 0.3 .
:astrology skos:related :tarot ; skos:prefLabel "Astrology" .
"""


@pytest.fixture
def service(monkeypatch):
    program = shutil.which("oxigraph", path=sysconfig.get_path("scripts"))
    assert program, "install the dev dependencies, which include oxigraph"
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with subprocess.Popen([program, "serve", "--bind", address], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "Listening" in server.stderr.readline()
            turtle = {"content": PREFIXES + MAPPINGS, "headers": {"Content-Type": "text/turtle"}}
            httpx.put(f"http://{address}/store?default", **turtle).raise_for_status()
            monkeypatch.setenv("FOAFREC_MAPPING_SERVICES", f"http://{address}/query")
            yield server
        finally:
            server.kill()


def test_answers_are_stored_so_that_asking_needs_no_service(web, service, foafrec, monkeypatch):
    web.person("alice").recommends("bob", 1, subject="urn:example:shincha")
    web.person("alice").recommends("carol", 1, subject="urn:example:herbs")
    web.crawl()
    service.kill()
    service.wait()
    expected = approx({"bob": 0.49, "carol": 0.3})
    assert {name: x.belief for name, x in web.experts(subject="camellia").items()} == expected
    assert foafrec("subjects", "astrology", "--json").json["subjects"] == []

    monkeypatch.setenv("FOAFREC_RETRIES", "0")
    web.crawl()
    assert [problem["kind"] for problem in foafrec("status", "--json").json["problems"]] == ["service"]
    assert {name: x.belief for name, x in web.experts().items()} == expected

    monkeypatch.delenv("FOAFREC_MAPPING_SERVICES")
    web.crawl()
    assert web.experts() == {}


def test_many_terms_and_ill_formed_ones_do_not_break_the_query(web, service, feeding, foafrec):
    alice = web.person("alice").recommends("bob", 1, subject="urn:example:sencha")
    odd = [r"urn:x\u003E\u007D\u0020?term\u0020?link\u0020?other#", r"urn:x\u005Cu003E", "urn:%zz", "urn:é'"]
    for term in [*odd, "urn:" + "x" * 1500, *(f"urn:example:unknown{i}" for i in range(300))]:
        alice.recommends("bob", 1, subject=term)
    web.crawl()
    assert feeding(TEA) == approx({"urn:example:sencha": 0.49})
    assert "service" not in [problem["kind"] for problem in foafrec("status", "--json").json["problems"]]
    assert foafrec("subjects", "astrology", "--json").json["subjects"] == []


def test_a_service_is_asked_only_when_due_or_about_new_subjects(web, site, foafrec, monkeypatch):
    class Empty(dict):
        def get(self, path, default):
            answer = (200, {"Content-Type": "text/turtle"}, b"")
            return answer if path.startswith("/sparql?") else super().get(path, default)

    def queries():
        return [unquote_plus(request.path) for request in site.requests if "query=" in request.path]

    site.pages = Empty()
    monkeypatch.setenv("FOAFREC_MAPPING_SERVICES", site.url("sparql"))
    web.person("alice").recommends("bob", 1).recommends("bob", 1, subject="file:///home/alice/v.ttl#tea")
    web.crawl()
    foafrec("crawl")
    (query,) = queries()
    assert TEA in query and "file:" not in query
    carol = web.person("carol").recommends("bob", 1, subject="urn:example:coffee")
    web.publish()
    foafrec("crawl", carol.url)
    assert "urn:example:coffee" in queries()[1]


@pytest.mark.parametrize(
    ("media_type", "empty"),
    [
        ("text/turtle; charset=UTF-8", b"# Empty TURTLE\n"),  # as Virtuoso answers
        ("application/n-triples", b"# Empty NT\n"),
        ("text/turtle", PREFIXES.encode()),
        ("application/rdf+xml", b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>'),
    ],
)
def test_an_answer_with_no_statements_is_empty(web, site, feeding, monkeypatch, media_type, empty):
    mapping = f"{PREFIXES} <{TEA}> skos:narrower <urn:example:green> .".encode()
    answers = [(200, {"Content-Type": "text/turtle"}, mapping)]

    class Service(dict):
        def get(self, path, default):
            if not path.startswith("/sparql?"):
                return super().get(path, default)
            return answers.pop() if answers else (200, {"Content-Type": media_type}, empty)

    site.pages = Service()
    monkeypatch.setenv("FOAFREC_MAPPING_SERVICES", site.url("sparql"))
    web.person("alice").recommends("bob", 1, subject="urn:example:green")
    web.crawl()
    assert sum("query=" in request.path for request in site.requests) == 2
    assert feeding(TEA) == {"urn:example:green": 0.7}
