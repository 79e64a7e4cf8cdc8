"""The published shapes and the extractor accept and reject the same things."""

import re

import pyshacl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.command import ROOT
from tests.support.documents import ALICE, BOB, FINGERPRINT, NAMESPACES, PREFIXES, URL, signed

SHAPES = rdflib.Graph().parse(ROOT / "schemas" / "shapes.ttl")
EMPTY_HASHES = ("da39a3ee5e6b4b0d3255bfef95601890afd80709", "08445a31a78661b5c746feff39a9db6e4e2cc5cf")
STATEMENT = "a rdf:Statement ; rdf:subject <urn:tea> ; rdf:predicate rdfs:label"


def recommendation(opinion="rec:belief 0.8", of=f"rec:expert {BOB}", field="rec:field <urn:tea>"):
    return f"[] a rec:Recommendation ; {opinion} ; {of} ; {field} ."


def overlap(proportion="0.5", target="<urn:b>"):
    return f"[] a rec:Overlap ; rec:source <urn:a> ; rec:target {target} ; rec:proportion {proportion} ."


GOOD = [
    recommendation(),
    recommendation('rec:belief "0.8" ; rec:disbelief ".05" ; rec:uncertainty 1.5e-1'),
    recommendation("rec:belief 0.33 ; rec:disbelief 0.33 ; rec:uncertainty 0.325"),
    recommendation("rec:belief 0.515 ; rec:disbelief 0.5"),
    recommendation("rec:disbelief 1"),
    recommendation("rec:disbelief 0.2 ; rec:uncertainty 0.2 ; rec:atomicity 0"),
    recommendation("rec:positiveEvidence 8"),
    recommendation('rec:positiveEvidence 0 ; rec:negativeEvidence "2.5"'),
    recommendation(field="rec:field <urn:tea>, rec:AnySubject ; rec:recommender <#me>"),
    recommendation(of="rec:expert <https://example.org/bob#me>"),
    recommendation(of='rec:expert [ foaf:mbox "bob@example.org" ]'),
    recommendation(of=f'rec:expert [ foaf:mbox_sha1sum "{"AB" * 20}"@en ]'),
    recommendation(of=f'rec:expert [ wot:fingerprint "{"b0b0 " * 10}" ]'),
    recommendation(of=f'rec:expert [ wot:hasKey [ wot:fingerprint "{"B" * 64}" ] ]'),
    recommendation(of="rec:expert _:bob") + f'[] wot:identity _:bob ; wot:fingerprint "{"B" * 40}" .',
    recommendation(of="rec:expert [ rdfs:seeAlso <bob.ttl> ]"),
    recommendation(of="rec:about <urn:film>"),
    recommendation(of="rec:about [ foaf:homepage <https://example.org/film> ]"),
    recommendation(of=f'rec:about [ {STATEMENT} ; rdf:object "Tea" ]'),
    recommendation(of="rec:about <carol#r>") + f"<carol#r> a rec:Recommendation ; rec:expert {BOB} .",
    overlap(),
]
FAULTY = [
    recommendation(field=""),
    recommendation(field='rec:field "tea"'),
    recommendation(field="rec:field <urn:tea>, []"),
    recommendation(field=f'rec:field <urn:tea> ; rec:recommender "{FINGERPRINT}"'),
    recommendation(field="rec:field <urn:tea> ; rec:recommender <#me>, <#you>"),
    *(
        recommendation(f"rec:belief {bad}")
        for bad in ("1.2", '"1.2"', "-0.1", '"0,8"', '"NaN"', "<urn:x>", "0.1, 0.2")
    ),
    recommendation("rdfs:comment 'no numbers'"),
    recommendation("rec:uncertainty 0.3"),
    recommendation("rec:belief 0.6 ; rec:disbelief 0.42"),
    recommendation("rec:belief 0.5 ; rec:disbelief 0.2 ; rec:uncertainty 0.28"),
    recommendation("rec:belief 0.5 ; rec:atomicity 2"),
    recommendation("rec:positiveEvidence -1"),
    recommendation("rec:positiveEvidence 3 ; rec:uncertainty 0.4"),
    recommendation(of=""),
    recommendation(of=f"rec:expert {BOB}, <https://example.org/carol#me>"),
    recommendation(of=f"rec:expert {BOB} ; rec:about <urn:film>"),
    recommendation(of='rec:expert "Bob"'),
    recommendation(of='rec:expert [ foaf:name "Bob" ]'),
    recommendation(of="rec:expert [ foaf:mbox <mailto:> ]"),
    recommendation(of='rec:expert [ wot:hasKey [ wot:hex_id "B0B0B0B0" ; wot:fingerprint "B0B0B0B0" ] ]'),
    *(recommendation(of=f'rec:expert [ foaf:mbox_sha1sum "{digest}" ]') for digest in EMPTY_HASHES),
    recommendation(of='rec:about "a film"'),
    recommendation(of="rec:about []"),
    recommendation(of=f"rec:about [ {STATEMENT} ]"),
    recommendation(of=f"rec:about [ {STATEMENT} ; rdf:object [] ]"),
    overlap(proportion="1.5"),
    overlap(target='"b"'),
]


def conforms(turtle):
    graph = rdflib.Graph().parse(data=PREFIXES + ALICE + turtle, format="turtle", publicID=URL)
    return pyshacl.validate(graph, shacl_graph=SHAPES)[0]


def extracted(turtle):
    content = signed(turtle)
    assert bool(content.recommendations or content.vocabulary.mappings) != bool(content.problems)
    return not content.problems


@pytest.mark.parametrize("turtle", GOOD)
def test_both_accept(turtle):
    assert (conforms(turtle), extracted(turtle)) == (True, True)


@pytest.mark.parametrize("turtle", FAULTY)
def test_both_reject(turtle):
    assert (conforms(turtle), extracted(turtle)) == (False, False)


@settings(max_examples=25)
@given(
    st.dictionaries(
        st.sampled_from(["belief", "disbelief", "uncertainty", "atomicity", "negativeEvidence"]),
        st.sampled_from(["0", "0.01", '"0.33"', "0.49", "0.5", "5.1e-1", "1", "1.01"]),
        max_size=3,
    )
)
def test_both_judge_any_numbers_alike(numbers):
    turtle = recommendation(" ; ".join(f"rec:{name} {value}" for name, value in numbers.items()))
    assert conforms(turtle) == extracted(turtle)


def test_the_vocabulary_defines_and_explains_every_term_of_the_shapes():
    vocabulary = rdflib.Graph().parse(ROOT / "schemas" / "vocabulary.ttl")
    used = set(re.findall(r"\brec:(\w+)", (ROOT / "schemas" / "shapes.ttl").read_text())) | {"AnySubject"}
    explained = set(vocabulary.subjects(rdflib.RDFS.label)) & set(vocabulary.subjects(rdflib.RDFS.comment))
    assert {str(term).removeprefix(NAMESPACES["rec"]) for term in explained} == used


def test_the_manual_s_examples_are_sound():
    turtle = "".join(
        re.findall(r"```turtle\n(.*?)```", (ROOT / "docs" / "vocabulary.md").read_text(), re.DOTALL)
    )
    assert conforms(turtle)
    assert (len(signed(turtle).recommendations), signed(turtle).problems) == (4, ())
