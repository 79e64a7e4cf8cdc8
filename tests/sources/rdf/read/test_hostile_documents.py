"""Whatever a document holds, reading ends in triples or in a named refusal."""

import json
import random
import subprocess
import sys

import pytest
import rdflib

from foafrec.errors import Refused, Unreadable
from foafrec.exchange.documents import to_rdflib
from foafrec.sources.rdf.extract import RdfDocument
from tests.support.bombs import REFUSED, SURVIVED
from tests.support.command import ROOT
from tests.support.documents import ALICE, BOB, KEY, PREFIXES, URL, rdf_xml, read


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
@pytest.mark.parametrize("syntax", ["xml", "turtle", "json", "html"])
def test_bombs_neither_crash_nor_fill_memory(syntax):
    names = [name for name in REFUSED | SURVIVED if name.startswith(syntax)]
    command = [sys.executable, "-m", "tests.support.bombs", *names]
    result = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    ends = {name: outcome.split()[0] for name, outcome in result["outcomes"].items()}
    assert ends == {name: "Refused:" if name in REFUSED else "read" for name in names}
    assert result["megabytes"] < 300


@pytest.mark.parametrize(
    "nested",
    [
        lambda depth: "<a> <b> " + "[ <b> " * depth + "1" + " ]" * depth + " .",
        lambda depth: rdf_xml(
            "<foaf:P>"
            + '<foaf:k rdf:parseType="Resource">' * (depth - 2)
            + "</foaf:k>" * (depth - 2)
            + "</foaf:P>"
        ),
        lambda depth: '{"urn:a":' * (depth - 1) + "1" + "}" * (depth - 1),
    ],
    ids=["turtle", "xml", "json"],
)
def test_the_limits_are_the_settings(nested):
    count = len(read(nested(10), max_nesting=10).triples)
    with pytest.raises(Refused, match="max_nesting"):
        read(nested(11), max_nesting=10)
    assert len(read(nested(10), max_triples=count).triples) == count
    with pytest.raises(Refused, match="max_triples"):
        read(nested(10), max_triples=count - 1)


def test_brackets_and_keywords_in_text_are_only_text():
    brackets = "[(" * 200
    photo = "data:," + "x" * 20_000
    document = f"""{PREFIXES} # {brackets}
        <a{brackets}> foaf:database <{photo}> ; foaf:base <{photo}>, "\\"{brackets}", '''it's
        {brackets}''' ."""
    assert len(read(document).triples) == 4


SAMPLE = f"""{PREFIXES}{ALICE} <> wot:assurance "a.asc" . <#me> wot:hasKey [ wot:pubkeyAddress <a.key> ] ;
    trust:trust9 <b#me> ; trust:trustsRegarding [ trust:trustedPerson {BOB} ; trust:trustValue 3 ] .
    <#r> rec:expert {BOB} ; rec:field <urn:tea> ; rec:belief 0.8 ; dct:date "2026-05-01" ;
        rdfs:comment "Hi"@en .
    [] rec:about [ rdf:subject <a> ; rdf:predicate <b> ; rdf:object "c" ] ;
        rec:field <t> ; rec:positiveEvidence 2 .
    <film> rev:hasReview [ rev:rating 4 ; rev:maxRating 5 ] ; foaf:maker <mailto:c@example.org> ."""
PAGE = """<html prefix="rec: https://w3id.org/foafrec/ns#"><base href="/a/"><link rel="meta" href="a.rdf">
    <script type="application/ld+json">
    {"@context": ["https://schema.org", {"a": {"@id": "b"}}], "name": "A"}</script>
    <body vocab="http://xmlns.com/foaf/0.1/" lang="en"><p typeof="rec:Recommendation" about="#r">
    <a rel="rec:expert" href="b#me">B</a><i property="rec:belief" datatype="xsd:decimal">0.8</i>
    <a property="rec:field" href="tea"></a>
    <time property="dc:date" datetime="2026-05-01"></time></p></html>"""
SPLINTERS = [
    *rb"""< > " ' [ ] { } : # @ % & \ / = , . - _: \u0000 \ud800 \u001b &#0; &#x9b;""".split(),
    *b"1e999 http://[ file:///".split(),
    *rb"""null true "@context": "@list" "@value" </html> <body>""".split(),
    *rb"""rdf:ID="" rdf:li <![CDATA[ xmlns="" xml:base="::" """.split(),
    *(b"\0", b"\xff", b" ", b"\n", b"\x1b", "\u202e".encode()),
]


def sample(syntax):
    if syntax in ("turtle", "html"):
        return (SAMPLE if syntax == "turtle" else PAGE).encode()
    return to_rdflib(read(SAMPLE).triples).skolemize().serialize(format=syntax, encoding="utf-8")


def damaged(body, chance):
    for _ in range(chance.randint(1, 3)):
        at, other = chance.randrange(len(body)), chance.randrange(len(body))
        put = chance.choice([chance.choice(SPLINTERS), body[other : other + chance.randrange(60)]])
        body = body[:at] + put + body[at + chance.choice([0, 0, 1, 10]) :]
    return body


def texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list | dict):
        for item in value:
            yield from texts(item)


def check(body):
    """Whether it could be read. Nothing but a refusal is raised, and no text comes out that could do harm."""
    try:
        triples = read(body).triples
    except (Unreadable, Refused) as error:
        assert str(error).isprintable()
        return False
    described = RdfDocument(triples, URL)
    for text in texts([described.links, described.signatures, described.keys]):
        assert text.startswith("http") and text.isprintable() and " " not in text
    for text in texts([described.content(KEY), described.content(None), triples]):
        assert b"\0" not in text.encode()
    rdflib.Graph().parse(data=to_rdflib(triples).serialize(format="nt"), format="nt")
    return True


@pytest.mark.parametrize("syntax", ["turtle", "pretty-xml", "json-ld", "html"])
def test_damaged_documents(syntax):
    chance, body = random.Random(1), sample(syntax)
    assert sum(check(damaged(body, chance)) for _ in range(300)) > 15  # so the extractor is tried too
