"""Documents built to crash a reader or fill its memory, each under the default size limit.

Run as a module, it reads those that are named and prints what became of each, with the peak memory.
"""

import json
import resource
import sys
from pathlib import Path

from foafrec.errors import FoafrecError
from foafrec.settings import Settings
from foafrec.sources.rdf.extract import RdfDocument
from foafrec.sources.rdf.read import parse
from tests.support.documents import PREFIXES, URL, rdf_xml

LONG = "http://example.org/" + "x" * 1_000_000
ATTRIBUTE = 'a:p@N="" '
NAMESPACE = f'xmlns:a@N="{LONG[:200]}" '


def numbered(template, count):
    return "".join(template.replace("@N", str(n)) for n in range(count))


def entities(declarations, body):
    return f"<!DOCTYPE rdf:RDF [{declarations}]>" + rdf_xml(body)


def laughs():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return entities('<!ENTITY e0 "ha">' + levels, "<foaf:Person><foaf:name>&e10;</foaf:name></foaf:Person>")


def json_ld(body, **context):
    return json.dumps(
        {"@context": {"@vocab": "http://example.org/", **context}, **body}, separators=(",", ":")
    )


def nested(depth, innermost):
    return innermost if depth == 0 else {"a": nested(depth - 1, innermost)}


def page(body):
    return f'<!doctype html><body vocab="http://xmlns.com/foaf/0.1/" typeof="Person">{body}'


REFUSED = {
    "xml: a billion laughs": laughs,
    "xml: one big entity, many times": lambda: entities(
        f'<!ENTITY e "{"x" * 100_000}">',
        f"<foaf:Person><foaf:name>{'&e;' * 100_000}</foaf:name></foaf:Person>",
    ),
    "xml: elements from entities": lambda: entities(
        f'<!ENTITY e "{"<a/>" * 1000}">', f"<!--{' ' * 4_500_000}-->{'&e;' * 5000}"
    ),
    "xml: deep": lambda: rdf_xml(
        "<foaf:Person><foaf:knows>" * 50_000 + "</foaf:knows></foaf:Person>" * 50_000
    ),
    "xml: deep but small": lambda: rdf_xml("<foaf:P><foaf:k>" * 60 + "</foaf:k></foaf:P>" * 60),
    "xml: a million elements": lambda: rdf_xml("<a/>" * 1_200_000),
    "xml: long namespace": lambda: rdf_xml(f'<foaf:P xmlns:a="{LONG}" {numbered(ATTRIBUTE, 100_000)}/>'),
    "xml: many attributes": lambda: rdf_xml(
        f'<foaf:P xmlns:a="{LONG[:250]}" rdf:about="{LONG[:9999]}" {numbered(ATTRIBUTE, 400_000)}/>'
    ),
    "xml: long base, long list": lambda: rdf_xml(
        f'<foaf:P xml:base="{LONG}"><foaf:k rdf:parseType="Collection">'
        + '<foaf:P rdf:about=""/>' * 100_000
        + "</foaf:k></foaf:P>"
    ),
    "xml: namespaces copied into a literal": lambda: rdf_xml(
        f'<foaf:P {numbered(NAMESPACE, 400)}><foaf:k rdf:parseType="Literal">'
        + "<b/>" * 300_000
        + "</foaf:k></foaf:P>"
    ),
    "turtle: deep blank nodes": lambda: "<a> <b> " + "[ <b> " * 500_000,
    "turtle: deep lists": lambda: "<a> <b> " + "(" * 4_000_000,
    "turtle: deep triple terms": lambda: "<a> <b> " + "<<( <a> <b> " * 50_000 + "<c>" + " )>>" * 50_000 + ".",
    "turtle: depth behind quoted brackets": lambda: "<a> <b> " + '[ <b> "]", <]>; # ]\n <b> ' * 100_000,
    "turtle: a million links": lambda: PREFIXES + "<a> rdfs:seeAlso " + "<b>," * 1_000_000 + "<c>.",
    "turtle: long prefix": lambda: f"@prefix a: <{LONG}>. a:a a:a " + "a:a," * 100_000 + "a:a.",
    "turtle: prefixes on a long base": lambda: f"BASE <{LONG}> " + numbered("PREFIX a@N: <> ", 100_000),
    "turtle: a base that grows": lambda: "@base <aaaaaaaa/>. " * 200_000,
    "turtle: long subject": lambda: f"<{LONG}> <b> " + numbered("@N,", 100_000) + "0.",
    "turtle: long subject in wide characters": lambda: (
        f"<😀{LONG[:200]}> <b> " + numbered("@N,", 190_000) + "0."
    ),
    "json: deep": lambda: '{"a":' * 500_000,
    "json: deep over many values": lambda: json_ld(nested(90, list(range(100_000)))),
    "json: many values": lambda: json_ld({"a": [{}] * 1_500_000}),
    "json: many nodes": lambda: json_ld({"a": [{"b": n} for n in range(190_000)]}),
    "json: long subject": lambda: json_ld({"id": LONG, "a": list(range(50_000))}, id="@id"),
    "json: long property": lambda: json_ld({LONG: list(range(50_000))}),
    "json: long vocabulary": lambda: json_ld({"a": [{"b": 1}] * 50_000}, **{"@vocab": LONG}),
    "json: terms on a long prefix": lambda: json_ld(
        {}, a=LONG + "/", **{f"t{n}": "a:b" for n in range(1900)}
    ),
    "json: a chain of terms": lambda: json_ld({"t0": 1}, **{f"t{n}": f"t{n + 1}:x/" for n in range(100_000)}),
    "json: a context applied again and again": lambda: json_ld(
        {"a": [{"@type": "T"}] * 50_000},
        T={"@id": "T", "@context": {f"t{n}": "http://a/" for n in range(1900)}},
    ),
    "html: deep": lambda: page('<i property="name">' * 100_000),
    "html: a million elements": lambda: page("<br>" * 1_200_000),
    "html: many terms": lambda: page(f'<i property="{"a " * 1000}"></i>' * 2000),
    "html: many properties, each with many values": lambda: page(
        f'<p rel="{numbered("a@N ", 300)}">' + numbered('<a href="@N"></a>', 20_000)
    ),
    "html: a long vocabulary": lambda: page(
        f'<p vocab="urn:{"😀" * 2000}">' + numbered('<i property="a@N"></i>', 40_000)
    ),
    "html: nested copies of long text": lambda: page('<i property="name">' * 90 + "x" * 4_000_000),
}

EXPERT = "a rec:Recommendation; rec:field <t>; rec:belief 1; rec:expert"
SURVIVED = {
    "turtle: a huge name": lambda: PREFIXES + f'<#me> a foaf:Person; foaf:name "{"é" * 2_000_000}".',
    "turtle: a crowd": lambda: PREFIXES + "<#me> foaf:knows " + numbered("</@N>,", 30_000) + "<c>.",
    "turtle: one huge person, much recommended": lambda: (
        PREFIXES + f"<#b> rdfs:seeAlso {numbered('</@N>,', 20_000)} <c>." + f"[] {EXPERT} <#b>." * 10_000
    ),
    "turtle: one huge key, much shared": lambda: (
        PREFIXES
        + f"<#k> wot:fingerprint {','.join(repr(f'{n:040}') for n in range(10_000))}."
        + "[] wot:hasKey <#k>." * 10_000
    ),
    "turtle: one mailbox, much shared": lambda: (
        PREFIXES + numbered("[] foaf:mbox <mailto:a@b>; foaf:name '@N'.", 10_000)
    ),
    "turtle: long links, much borrowed": lambda: (
        PREFIXES
        + f"[] foaf:mbox <mailto:a@b>; rdfs:seeAlso {numbered(f'<{LONG[:2000]}@N>,', 49)} <c>."
        + numbered("[] foaf:mbox <mailto:a@b>; foaf:name '@N'.", 5000)
    ),
    "json: the longest chain of terms": lambda: json_ld(
        {"t0": 1}, t1990="http://a/", **{f"t{n}": f"t{n + 1}:/" for n in range(1990)}
    ),
    "html: a number that never ends": lambda: page('<i property="a" datatype="xsd:decimal">1e999999999</i>'),
    "html: many copies of a large pattern": lambda: page(
        '<p prefix="x: http://www.w3.org/ns/rdfa#co"><b resource="#p" typeof="rdfa:Pattern">'
        + numbered('<i property="a@N"></i>', 2000)
        + "</b>"
        + numbered('<i about="#@N" property="x:py" resource="#p"></i>', 2000)
    ),
    "html: one prefix, declared again and again": lambda: page(
        numbered('<i prefix="a: urn:@N:" property="a:b"></i>', 1200)
    ),
    "html: many attributes": lambda: page(f"<p {numbered('a@N ', 500_000)}>"),
}


def outcome(name):
    body = (REFUSED | SURVIVED)[name]().encode()
    assert len(body) <= Settings().max_document_bytes, name
    try:
        description = RdfDocument(parse(body, URL, "", Settings()).triples, URL)
        return f"read {len(description.links)} {len(description.content(None).people)}"
    except FoafrecError as error:
        return f"{type(error).__name__}: {error}"


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    outcomes = {name: outcome(name) for name in sys.argv[1:]}
    # Unlike getrusage, this does not count the memory of the process that started this one.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    print(json.dumps({"outcomes": outcomes, "megabytes": peak // 1024}))
