"""Documents as they are really found, and the same graph from each syntax."""

import bz2
import codecs
import gzip
import json
import lzma
import subprocess
import sys
import tarfile
from decimal import Decimal

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.compare import isomorphic

from foafrec.errors import Refused, Unreadable
from foafrec.exchange.documents import to_rdflib
from foafrec.model.triples import Literal
from foafrec.sources.rdf.read import NotRdf
from tests.support.command import ROOT
from tests.support.documents import NAMESPACES, PREFIXES, URL, XMLNS, rdf_xml, read

FOAF = NAMESPACES["foaf"]
ME = URL + "#me"
NAMED = (ME, FOAF + "name", Literal("Zoë"))
PERSON = '<foaf:Person rdf:about="#me"><foaf:name>Zoë</foaf:name></foaf:Person>'
TURTLE = PREFIXES + '\n<#me> foaf:name "Zoë" .\n'
JSON_LD = json.dumps({"@id": "#me", FOAF + "name": "Zoë"}, ensure_ascii=False)
RDFA = '<!DOCTYPE html><title>Me</title><p about="#me" property="foaf:name">Zo<b>ë</b></p>'


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{rdf_xml(PERSON)}'


def with_person(inside):
    return rdf_xml(f'<foaf:Person rdf:about="#me">{inside}<foaf:name>Zoë</foaf:name></foaf:Person>')


@pytest.mark.parametrize(
    "document", [rdf_xml(PERSON), TURTLE, JSON_LD, RDFA], ids=["xml", "turtle", "json", "html"]
)
class TestEverySyntax:
    @pytest.mark.parametrize(
        "media_type", ["", "text/plain", "text/xml", "text/html", "text/turtle; charset=x"]
    )
    def test_however_it_is_served(self, document, media_type):
        assert NAMED in read(document, media_type).triples

    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
    def test_as_windows_saves_it(self, document, encoding):
        assert NAMED in read(("\n" + document).replace("\n", "\r\n").encode(encoding)).triples

    def test_gzipped(self, document):
        packed = gzip.compress(document.encode() + b" " * 1000)
        assert NAMED in read(packed).triples
        with pytest.raises(Refused, match="Unpacked, it is larger than the limit"):
            read(packed, max_document_bytes=1000)
        with pytest.raises(Unreadable, match="cut short"):
            read(packed[:-10])

    @pytest.mark.parametrize("charset", ["ISO-8859-1", "koi8-r", "shift_jis", "utf-16le", "utf-16be"])
    def test_with_its_charset_only_in_the_content_type(self, document, charset):
        name = "Zoë" if charset == "ISO-8859-1" else "Зоя"
        body = document.replace("<b>ë</b>", "ë").replace("Zoë", name).encode(charset)
        assert (ME, FOAF + "name", Literal(name)) in read(body, f'text/plain; Charset="{charset}"').triples

    def test_utf_8_under_a_servers_default_charset(self, document):
        assert NAMED in read(document, "text/plain; charset=iso-8859-1").triples


@pytest.mark.parametrize("charset", ["utf-8", "koi8-r", "unicode_escape"])
def test_a_declared_encoding_outranks_the_servers(charset):
    assert NAMED in read(declared("ISO-8859-1").encode("latin-1"), f"text/xml; charset={charset}").triples


@pytest.mark.parametrize(
    ("pack", "kind"),
    [
        (bz2.compress, "bzip2"),
        (lzma.compress, "xz"),
        (lambda body: gzip.compress(gzip.compress(body)), "compressed twice"),
        (lambda body: gzip.compress(tarfile.TarInfo("foaf.ttl").tobuf() + body), "tar archive"),
        (lambda body: b"%PDF-1.7" + body, "PDF"),
    ],
)
def test_another_kind_of_file_is_refused_by_its_kind(pack, kind):
    with pytest.raises(NotRdf, match=kind):
        read(pack(TURTLE.encode()))


def script(text):
    return f'<html><script type="application/ld+json">{text}</script>'


@pytest.mark.parametrize("inside", [JSON_LD, f"[\n{JSON_LD}\n]"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("//<![CDATA[\n", "\n//]]>"),
        ("/* <![CDATA[ */", "/* ]]> */"),
        ("<![CDATA[", "]]>"),
        ("<!--\n", "\n-->"),
        ("<!--//--><![CDATA[//><!--\n", "\n//--><!]]>"),
        ("\ufeff", ";"),
    ],
)
def test_json_ld_in_a_wrapper(before, inside, after):
    assert read(script(before + inside + after)) == ([NAMED], (), ())


@pytest.mark.parametrize(
    "broken",
    [
        '{"foaf:name": }',
        '{"@context": "https://example.org/foaf.jsonld"}',
        '[{"@id": "#me", "foaf:nick": "z"}, {"@id": 1}]',
    ],
)
def test_a_broken_script_costs_a_page_nothing_else(broken):
    page = read(script(broken) + script(JSON_LD) + '<link rel="meta" href="foaf.ttl">')
    assert (page.triples, page.pointers) == ([NAMED], (URL + ".ttl",))
    assert [problem.kind for problem in page.problems] == ["script"]


def test_json_ld_follows_its_specification():
    context = {"@propagate": False, "name": FOAF + "name"}
    inner = {"@id": "#you", "name": "not a term here", "@reverse": {"undefined": {"@id": "x"}}}
    document = {"@context": context, "@id": "#me", "name": "Zoë", "urn:p": [inner, {"@id": "tel:1 2"}]}
    assert set(read(json.dumps(document)).triples) == {NAMED, (ME, "urn:p", URL + "#you")}


FOUND_IN_THE_WILD = {
    "ISO-8859-1": declared("ISO-8859-1").encode("latin-1"),
    "windows-1252": declared("windows-1252").encode("cp1252"),
    "UTF-16": declared("UTF-16").encode("utf-16"),
    "UTF-16, big end first": codecs.BOM_UTF16_BE + declared("UTF-16").encode("utf-16-be"),
    "UTF-16 that says UTF-8": declared("UTF-8").encode("utf-16"),
    "utf8": declared("utf8"),
    "a blank line first": "\ufeff\n\n" + declared("UTF-8"),
    "a comment first": "<!-- <html> -->" + rdf_xml(PERSON),
    "a style sheet": '<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?>' + rdf_xml(PERSON),
    "internal entities": '<!DOCTYPE rdf:RDF [<!ENTITY e "ë">]>' + rdf_xml(PERSON.replace("ë", "&e;")),
    "a DTD, never fetched": '<!DOCTYPE rdf:RDF SYSTEM "absent.dtd">' + rdf_xml(PERSON),
    "bare attributes": rdf_xml(
        '<foaf:Person ID="me"><foaf:knows resource="b"/><foaf:name>Zoë</foaf:name></foaf:Person>'
    ),
    "bare about": rdf_xml(PERSON.replace("rdf:about", "about")),
    "an empty language": rdf_xml(PERSON.replace("<foaf:name", '<foaf:name xml:lang=""')),
    "no rdf:RDF": PERSON.replace("<foaf:Person", f"<foaf:Person {XMLNS}"),
    "inside another root": f'<page id="1">{rdf_xml(PERSON)}text</page>',
    "a space in an IRI": with_person('<foaf:phone rdf:resource="tel:+1 555 0100"/>'),
    "one ID twice": rdf_xml('<foaf:Person rdf:ID="b"/>' * 2 + PERSON),
    "an ID that is no name": rdf_xml('<foaf:Person rdf:ID="http://a/#b"/>' + PERSON),
    "a nodeID that is no name": with_person('<foaf:knows rdf:nodeID="8A33 5B"/>'),
    "an empty XML literal": with_person('<foaf:plan rdf:parseType="Literal"/>'),
    "a page with a malformed link": RDFA + '<a href="http://[your site]/">me</a>',
    "stray text": with_person("oops"),
    "markup in a text": with_person("<foaf:plan>Drink <b>more</b> tea</foaf:plan>"),
    "an element in no namespace": with_person("<hobby>tea</hobby>"),
    "a resource with text": with_person('<foaf:homepage rdf:resource="h">home</foaf:homepage>'),
    "a resource with a node": with_person('<foaf:knows rdf:resource="b"><foaf:Person/></foaf:knows>'),
    "an ID beside about": rdf_xml(PERSON.replace("rdf:about", 'rdf:ID="x" rdf:about')),
    "a namespace with an accent": rdf_xml(
        PERSON.replace("rdf:about", 'xmlns:a="http://a/données#" rdf:about')
    ),
    "N-Triples": f'<{ME}> <{FOAF}name> "Zo\\u00EB" .',
    "Turtle that starts like a tag": f'<p> <q> <r> . <#me> <{FOAF}name> "Zoë" .',
    "SPARQL prefixes": f'PREFIX f: <{FOAF}>\n<#me> f:name "Zoë" .',
    "Turtle with a space in an IRI": TURTLE + "<#me> foaf:phone <tel:+1 555> .",
    "RDF 1.2 annotations": TURTLE + "<#me> foaf:knows <b> {| rdfs:comment 'since school' |} .",
    "the FOAF context": '[{"@context": "http://xmlns.com/foaf/context", "@id": "#me", "name": "Zoë"}]',
    "@import": '{"@context": {"@import": "http://xmlns.com/foaf/0.1/"}, "id": "#me", "name": "Zoë"}',
    "JSON-LD in a page": f'<html><script type="application/ld+json">{JSON_LD}</script>',
    "a page in ISO-8859-1": RDFA.replace("<title>", '<meta charset="iso-8859-1"><title>').encode("latin-1"),
    "XHTML": f'<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml" xmlns:f="{FOAF}">'
    '<body><p about="#me"><a name="x"/><b property="f:name" content="Zoë"/></p></body></html>',
}


@pytest.mark.parametrize("form", FOUND_IN_THE_WILD)
def test_found_in_the_wild(form):
    assert NAMED in read(FOUND_IN_THE_WILD[form]).triples


def test_several_friends_in_one_property_are_all_kept():
    friends = '<foaf:Person rdf:about="b"/>, <foaf:Person rdf:about="c"/>'
    triples = read(with_person(f"<foaf:knows>{friends}</foaf:knows>")).triples
    assert sorted(o[-1] for s, p, o in triples if (s, p) == (ME, FOAF + "knows")) == ["b", "c"]


def test_mending_changes_nothing_that_was_right():
    valid = """<foaf:Person rdf:ID="me" foaf:nick="z" xml:lang="en">
        <foaf:knows rdf:parseType="Resource"><foaf:age rdf:datatype="urn:n">3</foaf:age></foaf:knows>
        <foaf:list rdf:parseType="Collection"><rdf:Description rdf:nodeID="b"/></foaf:list>
        <foaf:knows rdf:nodeID="b" foaf:nick="b"/><foaf:plan rdf:ID="s">a</foaf:plan>
        <foaf:page foaf:nick="p"/>
        <foaf:made xml:base="/other/"><rdf:Bag rdf:about="bag"><rdf:li>one</rdf:li></rdf:Bag></foaf:made>
    </foaf:Person>"""
    oracle = rdflib.Graph().parse(data=rdf_xml(valid), format="xml", publicID=URL)
    for document in (valid, valid + "stray text"):
        assert isomorphic(to_rdflib(read(rdf_xml(document)).triples), oracle)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("", "empty"),
        (" \n", "empty"),
        (PREFIXES, "ends before its first statement"),
        (TURTLE[:-6], "Turtle at line 2"),
        (TURTLE + "<a> dc:title 'x' .", "Turtle at line 3.*dc:"),
        (TURTLE.encode("latin-1"), "line 2.*not UTF-8"),
        (declared("UTF-8")[:-12], "XML at line 2.*cut short"),
        (declared("UTF-8").removesuffix("</rdf:RDF>"), "XML at line 2.*cut short"),
        (declared("UTF-8").encode("latin-1"), "line 2.*encoding"),
        ("\n\n" + with_person("\n<dc:title/>"), "XML at line 4.*prefix dc"),
        ("---\nlayout: none\n---\n" + declared("UTF-8"), "line 1"),
        ('<rdf:RDF xmlns:rdf="http://example.org/"/>', "not in the namespace"),
        (JSON_LD[:-1], "JSON at line 1"),
        ("// my profile\n" + JSON_LD, "^Not valid JSON at line 1"),
        ('{"urn:p": NaN}', "NaN is not a number"),
        ('{"@id": 1}', "JSON-LD.*@id"),
        ('<html><script type="application/ld+json">{"foaf:name": </script>', "JSON"),
    ],
)
def test_a_broken_document_gives_its_line_and_cause(document, message):
    with pytest.raises(Unreadable, match=message):
        read(document)


@pytest.mark.parametrize(
    "document",
    [
        "<html><h1>404 Not Found</h1></html>",
        '<!doctype html><meta property="og:title" content="Blog">',
        "<html><link rel=alternate href=feed type=application/rss+xml>",
        '<html><script type="application/ld+json">{"@context": "https://example.org/seo"}</script>',
        f'<?xml version="1.0"?><rss {XMLNS}><channel/></rss>',
        f'<feed xmlns="http://www.w3.org/2005/Atom" {XMLNS}/>',
        '{"error": "not found"}',
        "Not Found",
        b"\x89PNG\r\n\x1a\n",
    ],
)
def test_other_kinds_of_thing_are_told_from_broken_documents(document):
    with pytest.raises(NotRdf):
        read(document)


def test_a_home_page_points_at_its_profile():
    page = read("""<html><head><base href="/zoe/">
        <link rel="meta" href="foaf.rdf"><LINK REL="Alternate" TYPE="text/turtle" HREF="card.ttl#me">
        <link rel="alternate" hreflang="fr" href="fr/"><link rel="meta" href="file:///etc/passwd">""")
    assert page.pointers == ("https://example.org/zoe/foaf.rdf", "https://example.org/zoe/card.ttl")


def test_a_relative_base():
    assert NAMED in read(rdf_xml(PERSON).replace("<rdf:RDF", '<rdf:RDF xml:base="../alice/foaf#x"')).triples


def test_nothing_is_fetched(site, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("<!ENTITY broken")
    for url in (site.put("x", '{"@context": {}}'), secret.as_uri()):
        for context in (url, {"@import": url}, {"a": {"@id": "urn:a", "@context": [url]}}):
            with pytest.raises(Refused, match=url):
                read(json.dumps({"@context": context, "a": 1}))
        with pytest.raises(Unreadable):
            read(f'<!DOCTYPE rdf:RDF [<!ENTITY e SYSTEM "{url}">]>' + rdf_xml(PERSON.replace("ë", "&e;")))
        assert NAMED in read(f'<!DOCTYPE rdf:RDF SYSTEM "{url}">' + rdf_xml(PERSON)).triples
        assert NAMED in read(RDFA + f'<p vocab="{url}" property="a">b</p>').triples
    assert site.requests == []


NODES = st.sampled_from([rdflib.URIRef(ME), rdflib.URIRef("urn:a?b&c"), rdflib.BNode("a"), rdflib.BNode("b")])
TEXTS = st.text("a é😀<>&\"'\\\n#[(]")
INTEGERS = st.integers(1 - 10**20, 10**20 - 1)  # larger ones have a test of their own
LITERALS = st.builds(rdflib.Literal, TEXTS, st.sampled_from([None, "en-gb"])) | INTEGERS.map(rdflib.Literal)
PROPERTIES = st.sampled_from([rdflib.FOAF.knows, rdflib.FOAF.name, rdflib.RDFS.seeAlso])


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph")  # rdflib's own use of it
@pytest.mark.parametrize("syntax", ["xml", "turtle", "nt", "json-ld"])
@settings(max_examples=50)
@given(st.lists(st.tuples(NODES, PROPERTIES, NODES | LITERALS), max_size=8))
def test_what_rdflib_writes_is_read_as_it_reads_it(syntax, triples):
    graph = rdflib.Graph()
    graph += [(rdflib.URIRef(ME), rdflib.RDF.type, rdflib.FOAF.Person), *triples]
    text = graph.serialize(format=syntax)
    oracle = rdflib.Graph().parse(data=text, format=syntax)
    assert isomorphic(to_rdflib(read(text).triples), oracle)
    padded = text + " " * 20_000  # only a long document is checked against the limits beforehand
    assert isomorphic(to_rdflib(read(padded).triples), oracle)


@pytest.mark.parametrize("number", [10**20 - 1, 10**20, -(10**20), 10**21])
def test_a_huge_json_number_keeps_its_value(number):
    """JSON-LD makes a double of an integer from 10²¹ up. rdflib never does, and pyoxigraph does from 10²⁰."""
    [(_, _, literal)] = read(json.dumps({"urn:p": number})).triples
    assert Decimal(literal.text) == number


def test_blank_nodes_of_separate_documents_stay_apart():
    triples = read("_:a <urn:p> <tel:1 2> .").triples
    merged = to_rdflib(triples) + to_rdflib(triples)
    assert merged.serialize(format="nt").count("<tel:1%202>") == 2


def test_turtle_and_rdf_xml_do_not_wait_for_rdflib():
    script = f"""
import sys
from tests.support.command import ROOT
from tests.support.documents import *
for document in {[TURTLE, rdf_xml(PERSON)]!r}:
    RdfDocument(read(document).triples, URL).content(KEY)
sys.exit("rdflib" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=False).returncode == 0


@pytest.mark.parametrize("typed", [" urn:x:tea", "urn:x:tea ", "\n  urn:x:tea\n"])
def test_space_around_a_url_in_xml_is_no_part_of_it(typed):
    node = f'<rdf:Description rdf:about="{typed}"><foaf:page rdf:resource="{typed}"/></rdf:Description>'
    assert read(rdf_xml(node)).triples == [("urn:x:tea", FOAF + "page", "urn:x:tea")]


@pytest.mark.parametrize(
    "value", ['{"@value": "Bob", "@language": "en_US"}', '{"@id": "http://b.example/a b"}']
)
@pytest.mark.parametrize("page", ["%s", '<html><script type="application/ld+json">%s</script>'])
def test_an_ill_formed_json_ld_statement_is_reported(value, page):
    parsed = read(page % f'{{"@id": "#me", "urn:x:good": "http://a.example and more", "urn:x:bad": {value}}}')
    assert len(parsed.triples) == 1
    assert ["ill-formed" in problem.message for problem in parsed.problems] == [True]


def test_a_context_inside_a_json_literal_is_only_data():
    context = '"@context": {"data": {"@id": "urn:x:data", "@type": "@json"}}'
    parsed = read(f'{{{context}, "data": {{"@context": "https://remote.example/"}}}}')
    assert ([value.text for *_, value in parsed.triples], parsed.problems) == (
        ['{"@context":"https://remote.example/"}'],
        (),
    )
