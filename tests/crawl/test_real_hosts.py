"""Crawling hosts that behave as well-known services do, each played by a server on loopback."""

import itertools
import socket
import threading

import pytest

from foafrec import Settings, Store
from foafrec.crawl import fetching
from foafrec.sources.rdf.read import parse
from foafrec.web import fetch
from tests.crawl.looking import asked, crawl, documents, links, verdicts
from tests.support.web import PREFIXES
from tests.web.asking import moved

KEY_SERVER = "pks/lookup?op=get&search=0xA11CE"
KEY_DIRECTORY = ".well-known/openpgpkey/hu/kei1q4tipxxu1yj79k9kfukdhfy631xe"


@pytest.fixture
def alice(web):
    alice = web.person("alice").recommends(web.person("bob", publishes=False), 0.9)
    web.publish()
    return alice


def sign(person, body):
    person.site.put(f"{person.handle}.ttl", body)
    person.site.put(f"{person.handle}.ttl.asc", person.key.sign(body))


@pytest.mark.parametrize("path", [KEY_SERVER, KEY_DIRECTORY])
def test_a_key_service_that_forbids_robots_still_gives_its_key(alice, sites, path):
    service = sites()
    service.put("robots.txt", "User-agent: *\nDisallow: /")
    sign(alice, alice.body.replace(b"alice.key", service.put(path, alice.key.public).encode()))
    crawl(alice.url)
    assert verdicts() == {"alice.ttl": "valid"}


def test_a_key_directory_that_is_refused_gives_the_reason(alice, site, monkeypatch):
    site.remove("alice.key")
    monkeypatch.setenv("FOAFREC_KEY_DIRECTORY", "true")
    monkeypatch.setattr(fetching, "key_directory_urls", lambda _: [site.url(KEY_DIRECTORY)])
    crawl(alice.url)
    row = documents()["alice.ttl"]
    assert row["verdict"] == "no-key"
    assert "directory of alice@example.org" in row["reason"] and "private address" in row["reason"]


@pytest.mark.parametrize(("status", "verdict"), [(403, "unsigned"), (401, "unsigned"), (501, "unreachable")])
def test_a_guessed_signature_that_is_denied_is_missing(alice, site, status, verdict):
    site.put("alice.ttl", alice.body.replace(b"; wot:assurance <alice.ttl.asc>", b""))
    site.put("alice.ttl.asc", (status, {}, b"<Error><Code>AccessDenied</Code></Error>"))
    crawl(alice.url)
    assert verdicts() == {"alice.ttl": verdict}


def serve_from_opaque_urls(site, blobs, missing=404):
    """Each request is redirected to a new URL on another host, as for a release's files on GitHub."""
    numbers = itertools.count()

    def redirect_to(body):
        return lambda handler: handler.reply(*moved(blobs.put(f"blob/{next(numbers)}?token=x", body)))

    site.pages = {path: redirect_to(body) for path, body in site.pages.items()}
    blobs.put("blob/alice.ttl.asc", (missing, {}, b""))


@pytest.mark.parametrize("missing", [404, 403])
@pytest.mark.parametrize("named", [b"; wot:assurance <alice.ttl.asc>", b""])
def test_after_a_temporary_redirect_the_signature_may_be_beside_the_url_asked_for(
    web, alice, site, sites, named, missing
):
    sign(alice, alice.body.replace(b"; wot:assurance <alice.ttl.asc>", named))
    serve_from_opaque_urls(site, sites(), missing)
    vanity = sites().put("me", moved(alice.url))
    for _ in range(2):
        crawl("--all", vanity)
        assert [(row["url"], row["verdict"]) for row in documents().values()] == [(alice.url, "valid")]
    assert set(web.experts()) == {"bob"}


def test_whoever_redirects_to_a_document_cannot_sign_for_its_url(web, alice, site, sites):
    site.remove("alice.ttl.asc")
    crawl(alice.url)
    forger, key = sites(), web.person("mallory", mailboxes=alice.mailboxes).key
    forger.put("alice.ttl.asc", key.sign(alice.body))
    forger.put("alice.key", key.public)
    crawl(forger.put("copy.ttl", moved(alice.url)))
    assert verdicts() == {"alice.ttl": "unsigned", "copy.ttl": "valid"}


def test_after_a_permanent_redirect_nothing_is_sought_at_the_old_place(alice, site, sites):
    site.remove("alice.ttl.asc")
    old = sites()
    crawl(old.put("alice.ttl", moved(alice.url, 301)))
    assert asked(old) == [("alice.ttl", 301)]


@pytest.mark.parametrize("page", [b"<html><p>Hello", b"Hello there", b""])
def test_a_link_header_leads_to_the_document_even_if_it_is_added_later(alice, site, page):
    crawl(site.put("seed.ttl", links(site.put("home", (200, {}, page)))))
    assert "alice.ttl" not in verdicts()
    site.put("home", (200, {"Link": '<alice.ttl>; rel="alternate"; type="text/turtle"'}, page))
    crawl("--all")
    assert verdicts()["alice.ttl"] == "valid"


XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:foaf="http://xmlns.com/foaf/0.1/">
<foaf:Person><foaf:name>Зоя</foaf:name></foaf:Person></rdf:RDF>"""
HTML = (
    '<html prefix="foaf: http://xmlns.com/foaf/0.1/"><p typeof="foaf:Person"><b property="foaf:name">Зоя</b>'
)


@pytest.mark.parametrize(
    ("text", "actual", "claimed"),
    [
        (PREFIXES + '[] foaf:name "Зоя" .', "koi8-r", "KOI8-R"),
        (XML, "cp1251", '"windows-1251"'),
        (HTML, "cp1251", "windows-1251"),
        (XML, "utf-8", "ISO-8859-1"),
        (XML, "utf-8", "nonsense"),
        ('<?xml version="1.0" encoding="koi8-r"?>' + XML, "koi8-r", "ISO-8859-1"),
    ],
)
def test_the_charset_in_content_type_is_used_unless_the_bytes_say_otherwise(site, text, actual, claimed):
    url = site.put("a", (200, {"Content-Type": f"text/plain; charset={claimed}"}, text.encode(actual)))
    response = fetch(url, Settings(), max_bytes=9999)
    triples = parse(response.body, url, response.content_type, Settings()).triples
    assert "Зоя" in [getattr(value, "text", "") for _, _, value in triples]


def test_a_stored_document_keeps_its_charset(web, site, foafrec):
    alice = web.person("alice").recommends(
        web.person("bob", name="Зоя", mailboxes=["z@example.org"], publishes=False), 0.9
    )
    web.publish()
    sign(alice, body := alice.body.decode().encode("koi8-r"))
    site.put("alice.ttl", (200, {"Content-Type": "text/turtle; charset=koi8-r"}, body))
    crawl(alice.url)
    assert set(web.experts()) == {"Зоя"}
    assert "Зоя" in foafrec("query", "SELECT ?name { ?someone foaf:name ?name }").out


@pytest.mark.parametrize("blocked", ["127.0.0.1:{}", "http://127.1:{}/", "127.0.0.1"])
def test_no_spelling_of_a_blocked_host_is_fetched(web, site, sites, foafrec, tmp_path, blocked):
    port = site.origin.rpartition(":")[2]
    hosts = [
        "x@127.0.0.1",
        "x:y@127.0.0.1.",
        "127.1",
        "0x7f.0.0.1",
        "2130706433",
        "[::ffff:127.0.0.1]",
        "１２７.0.0.1",
    ]
    urls = [f"http://{host}:{zero}{port}/a.ttl" for host in hosts for zero in ("", "0")]
    (seed := tmp_path / "seed.ttl").write_text(links(*urls), encoding="utf-8")
    Store().close()
    foafrec("block", "--host", blocked.format(port))
    crawl(seed)
    assert site.requests == []
    foafrec("block", "--undo", blocked.format(port))
    crawl("--all", seed)
    assert asked(site) == [("a.ttl", 404)] * len(hosts)


@pytest.mark.parametrize("blocked", ["bücher.test", "XN--BCHER-KVA.test."])
def test_a_blocked_name_is_the_same_in_unicode_and_punycode(site, foafrec, tmp_path, monkeypatch, blocked):
    hosts = ["bücher.test", "www.BÜCHER.test.", "xn--bcher-kva.test", "other.test"]
    (seed := tmp_path / "seed.ttl").write_text(
        links(*(f"http://{host}/a" for host in hosts)), encoding="utf-8"
    )
    monkeypatch.setenv("http_proxy", site.origin)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: [])
    Store().close()
    foafrec("block", blocked)
    crawl(seed)
    assert {request.headers["Host"] for request in site.requests} == {"other.test"}


def test_the_signature_and_the_key_are_fetched_at_the_same_time(alice, site):
    both_asked = threading.Barrier(2, timeout=10)

    def once_both_are_asked(body):
        return lambda handler: (both_asked.wait(), handler.reply(200, {}, body))

    for path in ("/alice.ttl.asc", "/alice.key"):
        site.pages[path] = once_both_are_asked(site.pages[path])
    crawl(alice.url)
    assert verdicts() == {"alice.ttl": "valid"}
