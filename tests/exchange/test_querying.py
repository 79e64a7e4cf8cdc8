import csv
import io

import pytest
import rdflib
from rdflib.namespace import FOAF

from foafrec.exchange import dataset, query
from foafrec.exchange.properties import properties_matched
from foafrec.exchange.sparql import PREFIXES
from foafrec.store import Store
from tests.support.web import TEA

WORKS = "SELECT DISTINCT ?name ?title { [] rank:name ?name ; rank:person/^foaf:maker/dct:title ?title }"


@pytest.fixture
def ask(foafrec):
    def ask(sparql, *options):
        bindings = foafrec("query", sparql, "--json", *options).checked("query")["results"]["bindings"]
        return sorted(tuple(term["value"] for term in row.values()) for row in bindings)

    return ask


@pytest.fixture
def friends(web):
    web.person("alice").recommends("bob", 0.9).recommends("eve", 0.2)
    web.crawl()
    return web


def test_each_verified_document_is_a_graph_and_no_other_is(friends, ask, site):
    friends.person("alice").knows("fay").knows("gus")
    friends.person("fay").recommends("bob", 1)
    friends.publish()
    site.put("fay.ttl", friends.person("fay").body + b"# altered")
    site.remove("gus.ttl.asc")
    friends.crawl()
    found = dict(ask("SELECT ?g ?name { GRAPH ?g { ?g foaf:maker/foaf:name ?name } }"))
    assert found == {site.url(f"{name}.ttl"): name for name in ("alice", "bob", "eve")}
    assert ask(f"SELECT ?name FROM <{site.url('bob.ttl')}> {{ [] foaf:name ?name }}") == [("bob",)]
    with Store() as store:
        graphs = dataset(store)
    assert {str(g.identifier) for g in graphs.graphs() if len(g)} == set(found)
    assert rdflib.Literal("bob") in graphs.graph(rdflib.URIRef(site.url("bob.ttl"))).objects(None, FOAF.name)


def test_a_shared_triple_counts_once_and_blank_nodes_stay_apart(web, ask):
    for person in (web.person("alice").knows("bob"), web.person("bob")):
        person.says('<urn:x> dct:title "x" . _:same dct:title "y" .')
    web.crawl()
    assert ask("SELECT ?title { ?s dct:title ?title }") == [("x",), ("y",), ("y",)]


def test_the_ranking_is_joined_to_people_however_they_are_named(web, ask):
    bob, cy = web.person("bob"), web.person("cy", publishes=False)
    alice = web.person("alice").recommends(bob, 0.9).recommends(cy, 0.8).recommends("dee", 0.1)
    bob.says('[] dct:title "own" ; foaf:maker <#me> .')
    web.person("dee").says('[] dct:title "below the top" ; foaf:maker <#me> .')
    makers = {
        "hash": bob.described(link=False, hashed=True),
        "iri": f"<{bob.url}#me>",
        "key": f'[ wot:fingerprint "{bob.key.fingerprint}" ]',
        "mailbox": cy.described(),
        "mailto": "<mailto:cy@example.org>",
    }
    for title, maker in makers.items():
        alice.says(f'[] dct:title "{title}" ; foaf:maker {maker} .')
    web.crawl()
    assert ask(WORKS, "--subject", TEA, "--top", 2) == [
        *(("bob", title) for title in ("hash", "iri", "key", "own")),
        *(("cy", title) for title in ("mailbox", "mailto")),
    ]


def test_a_document_cannot_rank_itself_or_take_anothers_place(web, ask):
    bob, eve = web.person("bob"), web.person("eve", mailboxes=["eve@example.org", "bob@example.org"])
    web.person("alice").recommends(bob, 0.9).recommends(eve, 0.1)
    bob.says('[] dct:title "good" ; foaf:maker <#me> .')
    eve.says('[] dct:title "spam" ; foaf:maker <#me> .')
    eve.says(f"<{bob.url}#me> foaf:mbox <mailto:eve@example.org> .")
    eve.says(f'[] <{PREFIXES["rank"]}name> "boss" ; <{PREFIXES["rank"]}person> <#me> .')
    web.crawl()
    assert ask(WORKS, "--subject", TEA) == [("bob", "good"), ("eve", "spam")]


def test_a_blocked_persons_document_is_left_out(friends, ask, foafrec):
    foafrec("block", "eve@example.org")
    assert ask("SELECT ?name { [] foaf:maker/foaf:name ?name }") == [("alice",), ("bob",)]


@pytest.mark.parametrize(
    "sparql",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { FILTER EXISTS { sErViCe SILENT <URL> { ?s ?p ?o } } }",
        "SELECT * { BIND(<URL> AS ?u) SERVICE?u{ ?s ?p ?o } }",
        r"SELECT * { \u0053ERVICE <URL> { ?s ?p ?o } }",
        "PREFIX : <URL> SELECT * { ?s ?p trueSERVICE:x { ?s ?p ?o } }",
        "LOAD <URL>",
        "DELETE WHERE { ?s ?p ?o }",
    ],
)
def test_services_and_updates_are_refused(friends, foafrec, sites, sparql):
    other = sites()
    assert "is not allowed" in foafrec("query", sparql.replace("URL", other.url("x")), code=2).err
    assert other.requests == []


def test_from_reads_neither_the_network_nor_a_file(friends, ask, sites, tmp_path):
    other, triple = sites(), "<urn:a> <urn:b> <urn:c> ."
    (tmp_path / "local.ttl").write_text(triple)
    for source in (other.put("x.ttl", triple), (tmp_path / "local.ttl").as_uri()):
        assert ask(f"SELECT * FROM <{source}> FROM NAMED <{source}> {{ ?s ?p ?o }}") == []
    assert other.requests == []


def test_the_word_service_is_harmless_elsewhere(friends, ask):
    assert ask('SELECT ?service { BIND("SERVICE <urn:x> {}" AS ?service) } # service') == [
        ("SERVICE <urn:x> {}",)
    ]


@pytest.mark.parametrize(
    ("sparql", "cause"),
    [
        ("SELECT * {\n ?s foaf:name\n}", "line 3"),
        ("SELECT * { ?s ex:name ?o }", "unknown prefix ex:"),
        ("SELECT * { ?s ?p “x” }", "curly"),
        ("SELECT * { ?s rank:name ?o }", "--subject"),
        ("ASK { FILTER(<urn:f>(1)) }", "urn:f"),
        ("ASK " + "{" * 5000 + "}" * 5000, "nests"),
        ("ASK {}" + " " * 100_000, "characters long"),
        ("", "empty"),
        ("missing.rq", "no file missing.rq"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_query_is_told_why(friends, foafrec, sparql, cause):
    outcome = foafrec("query", sparql, code=None)
    assert outcome.code in (1, 2) and cause in outcome.err


def test_loading_only_the_properties_named_changes_no_answer(friends, monkeypatch):
    queries = [
        "SELECT ?n { [] a rec:Recommendation ; rec:expert/foaf:name ?n }",
        "PREFIX foaf: <https://w3id.org/foafrec/ns#> SELECT ?b { [] foaf:belief ?b }",
        "SELECT (EXISTS { [] wot:hasKey [] } AS ?any) {}",
        "BASE <http://xmlns.com/foaf/0.1/> SELECT ?n { [] <name> ?n }",
        "SELECT (count(*) AS ?n) { ?a foaf:knows* ?b }",
        "SELECT (count(*) AS ?n) { ?a !foaf:name ?b }",
        "SELECT ?p { [] rec:expert [ ?p 'bob' ] }",
        "CONSTRUCT WHERE { ?s foaf:maker ?o }",
    ]
    assert properties_matched(queries[0], PREFIXES) is not None
    with Store() as store:
        narrowed = [sorted(map(str, query(store, sparql).rows)) for sparql in queries]
        monkeypatch.setattr("foafrec.exchange.querying.properties_matched", lambda *_: None)
        assert narrowed == [sorted(map(str, query(store, sparql).rows)) for sparql in queries]
    assert all(narrowed)


def test_other_peoples_text_stays_text(web, foafrec):
    web.person("alice").says(r'[] dct:title "=cmd()\u001b[2J;@x" ; rdf:value -5 ; dct:source <tel:1%zz> .')
    web.crawl()
    sparql = "SELECT ?title ?n { [] dct:title ?title ; rdf:value ?n }"
    rows = list(csv.reader(io.StringIO(foafrec("query", sparql, "--csv").out)))
    assert rows == [["title", "n"], ["'=cmd() [2J;'@x", "-5"]]
    for shown in (sparql, "CONSTRUCT WHERE { ?s ?p ?o }"):
        out = foafrec("query", shown).out
        assert "=cmd()" in out and "\x1b" not in out


def test_a_query_may_come_from_a_file_or_a_pipe(friends, foafrec, tmp_path):
    (tmp_path / "my query.rq").write_bytes("\ufeff# Bob?\r\nASK { [] foaf:name 'bob' }\r\n".encode())
    assert foafrec("query", tmp_path / "my query.rq").out == "true\n"
    assert (
        foafrec("query", "-", "--json", stdin="ASK { [] foaf:name 'x' }").checked("query")["boolean"] is False
    )


def test_json_gives_every_kind_of_term_exactly(friends, foafrec):
    def bindings(sparql):
        return foafrec("query", sparql, "--json").checked("query")["results"]["bindings"]

    text, nested = r"""'a\t\n\u0001\\b"'@en""", "<<( <urn:s> <urn:p> <<( <urn:s> <urn:p> true )>> )>>"
    values = f"<urn:a> {text} 1.5 {nested} UNDEF"
    iri, word, number, triple, unbound = bindings(f"SELECT ?x {{ VALUES ?x {{ {values} }} }}")
    assert iri == {"x": {"type": "uri", "value": "urn:a"}}
    assert word == {"x": {"type": "literal", "value": 'a\t\n\x01\\b"', "xml:lang": "en"}}
    assert number == {"x": {"type": "literal", "value": "1.5", "datatype": PREFIXES["xsd"] + "decimal"}}
    assert triple["x"]["value"]["object"]["value"]["object"]["value"] == "true"
    assert unbound == {}
    assert bindings("SELECT * {}") == [{}]
    assert bindings("SELECT * { FILTER(false) }") == []
    assert bindings("CONSTRUCT { [] a <urn:a> } {}")[0]["subject"]["type"] == "bnode"


def test_a_runaway_query_is_stopped(friends, foafrec, monkeypatch):
    endless = "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?n ?o . ?p ?q ?r }"
    monkeypatch.setenv("FOAFREC_QUERY_SECONDS", "0.2")
    assert "query_seconds" in foafrec("query", endless, code=1).err
    monkeypatch.delenv("FOAFREC_QUERY_SECONDS")
    monkeypatch.setenv("FOAFREC_MAX_QUERY_ROWS", "5")
    assert "over 5 rows" in foafrec("query", endless, code=1).err
    assert foafrec("query", f"{endless} LIMIT 5", "--csv").out.count("\n") == 6
