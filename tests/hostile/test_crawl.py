"""Hostile input beside an honest web: each gets a named refusal, memory stays low, and the rest is whole."""

import re
import time

import pytest

from tests.hostile import documents, servers
from tests.hostile.capped import crawl, verdicts
from tests.hostile.documents import DEEP, RDF
from tests.hostile.servers import compressed
from tests.support.web import PREFIXES
from tests.web.asking import moved, paths

LARGE = 5_000_000  # just within the limit on a document
CONTROLS = r"\u001b]0;owned\u0007\u001b[2J\u009b31m\u202e\r\u0000"


@pytest.fixture
def mallory(web):
    """Someone whom the last of an honest chain knows. Afterwards, the chain must be whole."""
    web.person("alice").recommends("bob", 0.9)
    web.person("bob").recommends("carol", 0.8)
    web.person("carol").recommends("dave", 0.5)
    web.person("bob").knows("mallory")
    yield web.person("mallory")
    beliefs = {name: opinion.belief for name, opinion in web.experts().items() if name in web.everyone}
    assert beliefs == pytest.approx({"bob": 0.9, "carol": 0.72, "dave": 0.36})
    found = verdicts()
    assert all(found[web.person(name).url].startswith("valid") for name in ("alice", "bob", "carol", "dave"))


def lead_to(mallory, urls, *options, **how):
    """Crawl a web in which Mallory links to these."""
    for url in urls:
        mallory.says(f"<#me> rdfs:seeAlso <{url}> .")
    mallory.web.publish()
    return crawl(mallory.web.person("alice").url, *options, **how)


def unexpected(expected):
    """The verdicts that do not match the pattern for their URL."""
    found = verdicts()
    return {
        url: found.get(url)
        for url, pattern in expected.items()
        if not re.match(pattern, found.get(url, "")) or "unexpectedly" in found[url]
    }


def check(mallory, sites, cases):
    """Serve each page from a host of its own."""
    expected = {sites().put(name, page): pattern for name, (page, pattern) in cases.items()}
    lead_to(mallory, expected)
    assert unexpected(expected) == {}


def test_hostile_servers(mallory, sites, monkeypatch):
    monkeypatch.setenv("FOAFREC_TIMEOUT", "2")
    cases = {
        "gzip-bomb": (servers.gzip_bomb(2000), "refused.*once decompressed"),
        "double-gzip": (compressed(bytes(10**7), times=2), "refused.*compressed 2 times"),
        "endless": (servers.ENDLESS, "refused.*limit of 5 MiB"),
        "endless-chunks": (servers.ENDLESS_CHUNKS, "refused.*limit of 5 MiB"),
        "dripping": (servers.DRIPPING, "refused.*too slowly"),
        "dripping-headers": (servers.DRIPPING_HEADERS, "unreachable.*time limit"),
        "silent": (servers.silent, "unreachable.*time limit"),
        "endless-header": (servers.ENDLESS_HEADER, "refused.*headers"),
        "endless-headers": (servers.ENDLESS_HEADERS, "refused.*headers"),
        "endless-interim": (servers.ENDLESS_INTERIM, "refused.*headers"),
        "loop": (moved("loop"), "refused.*loop"),
        "come-back-never": ((503, {"Retry-After": "9" * 400}, b""), "unreachable.*503"),
    }
    check(mallory, sites, cases)


def test_hostile_documents(mallory, sites):
    nested, large = "refused.*nest", "refused.*(limit|max_|expand)"
    cases = {
        "laughs.rdf": (documents.billion_laughs(), "refused.*entit"),
        "repeats.rdf": (documents.one_entity_many_times(), "refused.*entit"),
        "deep.rdf": (RDF.format("<x:a><x:p>" * DEEP + "</x:p></x:a>" * DEEP), nested),
        "deep-nodes.ttl": ("<a> <p> " + "[ <p> " * DEEP + "1" + "]" * DEEP + " .", nested),
        "deep-lists.ttl": ("<a> <p> " + "(" * DEEP + ")" * DEEP + " .", nested),
        "deep-terms.ttl": ("<a> <p> " + "<<( <a> <p> " * DEEP + "1" + " )>>" * DEEP + " .", nested),
        "deep.jsonld": ('{"urn:p":' * DEEP + "1" + "}" * DEEP, nested),
        "deep.html": ("<!DOCTYPE html><body>" + '<div typeof="foaf:Person" rel="foaf:knows">' * DEEP, nested),
        "prefix.ttl": (documents.long_prefix(), large),
        "namespace.rdf": (documents.long_namespace(), large),
        "vocabulary.jsonld": (documents.long_vocabulary(), large),
        "a-million-links.ttl": (compressed(documents.links(1_000_000).encode()), large),
        "half-a-million-links.ttl": (documents.links(500_000), large),
        "two-million-triples.ttl": ("<a> <p> (" + "1 " * 2_000_000 + ") .", large),
    }
    check(mallory, sites, cases)


def test_hostile_keys_and_signatures(mallory, web, sites):
    bomb = documents.compressed_packet(500)
    cases = {
        "huge.key": (b"x" * 20_000_000, "no-key.*limit of 1 MiB"),
        "endless.key": (servers.ENDLESS, "no-key.*limit of 1 MiB"),
        "bomb.key": (bomb, "malformed|refused"),
        "armoured-bomb.key": (documents.armoured("PUBLIC KEY BLOCK", bomb), "malformed|refused"),
        "tiny-packets.key": (b"\xcd\x01x" * 300_000, "malformed|refused"),
        "huge.ttl.asc": (b"x" * 20_000_000, "refused.*signature.*limit"),
        "bomb.ttl.asc": (bomb, "malformed|refused"),
        "armoured-bomb.ttl.asc": (documents.armoured("SIGNATURE", bomb), "malformed|refused"),
    }
    expected = {}
    for number, (name, (page, pattern)) in enumerate(cases.items()):
        handle, _, extension = name.partition(".")
        person = web.person(f"{handle}{number}", site=sites()).recommends("mallory", 1)
        person.publish()
        person.site.put(f"{person.handle}.{extension}", page)
        expected[person.url] = pattern
    lead_to(mallory, expected)
    assert unexpected(expected) == {}


def test_hostile_robots_files(mallory, sites):
    agents = "".join(f"User-agent: bot{n}\n" for n in range(10_000))
    rules = "".join(f"Disallow: /*{n}*$\n" for n in range(15_000))
    hosts = [sites() for _ in range(30)]
    for host in hosts:
        host.put("robots.txt", f"{agents}User-agent: *\nDisallow: /a\n{rules}")
    lead_to(mallory, [host.url("a") for host in hosts])
    assert unexpected({host.url("a"): "refused.*[Rr]obots" for host in hosts}) == {}


def slowly(page):
    def later(handler):
        time.sleep(0.05)
        handler.reply(200, {}, page)

    return later


def test_many_large_documents_at_once(mallory, sites, monkeypatch):
    monkeypatch.setenv("FOAFREC_MAX_STRANGER_BYTES", str(2**30))  # so that every one is stored
    signed = '<x:a rdf:about=""><assurance xmlns="http://xmlns.com/wot/0.1/" rdf:resource="slow.asc"/></x:a>'
    padded = RDF.format(signed).encode().ljust(LARGE)
    dense = (PREFIXES + "<#me> foaf:nick " + ",".join(f'"{n:020}"' for n in range(190_000)) + " .").encode()
    hosts = [sites() for _ in range(24)]
    pages = [(200, {}, padded), compressed(padded)] * 2
    urls = [host.put(f"{n}.ttl", page) for host in hosts for n, page in enumerate(pages)]
    urls += [host.put("dense.ttl", dense) for host in hosts[:1]]
    for host in hosts:
        host.put("slow.asc", slowly(b"not a signature"))
    lead_to(mallory, urls, "--jobs", 1)
    assert unexpected(dict.fromkeys(urls, "malformed") | {urls[-1]: "unsigned"}) == {}


@pytest.mark.parametrize(
    ("nicks", "host_count"),
    [("(" + "1 " * 30_000 + ")", 4), ("(" + ":𝔞 " * 950 + ")", 16)],
    ids=["many", "long"],
)
def test_many_small_documents_of_many_or_long_triples_at_once(mallory, sites, nicks, host_count):
    body = f"{PREFIXES}@prefix : <urn:{'x' * 2000}> . <> wot:assurance <slow.asc> ; foaf:nick {nicks} ."
    hosts = [sites() for _ in range(host_count)]
    urls = [host.put(f"{n}.ttl", body) for host in hosts for n in range(4)]
    for host in hosts:
        host.put("slow.asc", slowly(b"not a signature"))
    lead_to(mallory, urls, "--jobs", 1)
    assert unexpected(dict.fromkeys(urls, "malformed")) == {}


def test_many_documents_with_large_keys_at_once(mallory, web, sites):
    stranger = web.person("stranger")
    keys = ", ".join(f"[ a wot:PubKey ; wot:pubkeyAddress <{n}.key> ]" for n in range(4))
    body = (PREFIXES + f"<> foaf:maker <#me> ; wot:assurance <a.asc> . <#me> wot:hasKey {keys} .").encode()
    wrong_key = b"x" * 1_000_000 + b"\n" + mallory.key.public
    urls = []
    for host in [sites() for _ in range(32)]:
        host.put("a.asc", stranger.key.sign(body))
        for n in range(4):
            host.put(f"{n}.key", slowly(wrong_key))
            urls.append(host.put(f"{n}.ttl", body))
    stranger.publishes = False
    lead_to(mallory, urls, "--jobs", 1)
    assert unexpected(dict.fromkeys(urls, "no-key")) == {}


def test_a_million_links_spread_over_a_farm(mallory, sites):
    farm = sites()
    urls = [farm.put(f"{n}.ttl", documents.links(9_999, f"{n}/")) for n in range(101)]
    assert "--max-documents" in lead_to(mallory, urls, "--max-documents", 300, "--jobs", 1)


def test_nothing_from_the_network_leads_to_a_file(mallory, sites, tmp_path, foafrec):
    secret = tmp_path / "secret.ttl"
    secret.write_text(PREFIXES + '<#me> a foaf:Person ; foaf:name "Rumpelstiltskin" .')
    file, host = secret.as_uri(), sites()
    expected = {
        host.put("redirect", moved(file)): "refused.*local file",
        host.put("entity.rdf", documents.entity_from(file)): "refused|unreadable",
        host.put("context.jsonld", f'{{"@context": "{file}", "name": "x"}}'): "refused.*context",
        host.put("signed.ttl", PREFIXES + f"<> wot:assurance <{file}> ."): "refused.*local file|unsigned",
    }
    lead_to(mallory, [file, *expected])
    assert unexpected(expected) == {}
    assert verdicts().get(file, "refused").startswith("refused")
    assert not any(b"Rumpelstiltskin" in path.read_bytes() for path in tmp_path.glob("store.db*"))


def test_a_public_document_leads_to_no_private_address(mallory, web, sites):
    # No test leaves loopback, so the command is told that 127.0.0.2 is the open internet.
    program = (
        "from foafrec.web import guard; guard.is_public = '127.0.0.2'.__eq__\n"
        "from foafrec.cli import main; main()"
    )
    try:
        public, intranet = sites("127.0.0.2"), sites()
    except OSError:
        pytest.skip("this system has only one loopback address")
    inside = intranet.put("a.ttl", PREFIXES)
    spellings = [inside.replace("127.0.0.1", host) for host in ("localhost", "127.1", "[::ffff:127.0.0.1]")]
    links = [inside, *spellings, public.put("redirect", moved(inside))]
    eve = web.person("eve", site=public).recommends("dave", 1, link=False, subject=intranet.url("subject"))
    for link in links:
        eve.says(f"<#me> rdfs:seeAlso <{link}> .")
    signed = public.put("signed.ttl", PREFIXES + f"<> wot:assurance <{inside}> .")
    lead_to(mallory, [eve.url, signed], "--jobs", 1, program=("-c", program))
    assert unexpected(dict.fromkeys([*links, signed], "refused.*address") | {eve.url: "valid"}) == {}
    assert paths(intranet) == []


def test_control_characters_reach_no_terminal(mallory, web, foafrec):
    web.person("alice").recommends(web.person("eve", publishes=False), 0.5, name=f"Eve{CONTROLS}")
    web.person("alice").says(f'[] a rec:Recommendation ; rec:expert <#x> ; rec:belief "{CONTROLS}" .')
    host = mallory.site
    broken = host.put("broken.ttl", "<a> <b> \x1b[2J\x07 .")
    redirected = host.put("redirected", moved("/\xc2\x9b31m\xe2\x80\xae"))
    shown = [lead_to(mallory, [broken, redirected])]
    subject = ("--subject", "urn:example:tea")
    for command in (["status"], ["experts", *subject], ["explain", "eve@example.org", *subject]):
        outcome = foafrec(*command)
        shown += [outcome.out, outcome.err]
    assert "Eve" in shown[3]
    assert not re.search("[\0\a\r\x1b\x9b\u202e]", "".join(shown))
