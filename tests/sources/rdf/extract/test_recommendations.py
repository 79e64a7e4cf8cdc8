"""Opinions, in each vocabulary."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from foafrec.model.documents import Recommendation
from foafrec.model.people import Mention
from foafrec.model.subjects import ANY_SUBJECT
from foafrec.sources.rdf.extract import RdfDocument
from tests.support.documents import ALICE, BOB, FINGERPRINT, KEY, PREFIXES, URL, describe, read, signed

HERE = "https://example.org/alice/"
IN_TEA = "rec:field <urn:tea> ; rec:belief 1"
THE_BOB = Mention("Bob", ("bob@example.org",))


def the_one(turtle):
    content = signed(turtle)
    assert content.problems == ()
    (recommendation,) = content.recommendations
    return recommendation


def test_a_whole_recommendation():
    assert the_one(f"""<#r> a rec:Recommendation ; rec:recommender <#me> ; rec:expert {BOB} ;
        rec:field <urn:tea> ; rec:belief 0.8 ; rec:disbelief 0.05 ; rec:uncertainty 0.15 ;
        dct:date "1970-01-02" ; rdfs:comment "Cups." .""") == Recommendation(
        "urn:tea", (0.8, 0.05, 0.15, 0.5), THE_BOB, iri=URL + "#r", date=86_400, comment="Cups."
    )


@pytest.mark.parametrize(
    ("numbers", "opinion"),
    [
        ("rec:belief 0.8", (0.8, 0, 0.2, 0.5)),
        ('rec:disbelief " .3 "@en', (0, 0.3, 0.7, 0.5)),
        ("rec:belief 0.5 ; rec:uncertainty 0.2", (0.5, 0.3, 0.2, 0.5)),
        ("rec:disbelief 0.5 ; rec:uncertainty 2e-1 ; rec:atomicity 0", (0.3, 0.5, 0.2, 0)),
        ("rec:belief 0.33 ; rec:disbelief 0.33 ; rec:uncertainty 0.33", (1 / 3, 1 / 3, 1 / 3, 0.5)),
        ("rec:belief 0.505 ; rec:disbelief 0.505", (0.5, 0.5, 0, 0.5)),
        ("rec:positiveEvidence 6 ; rec:negativeEvidence 2", (0.6, 0.2, 0.2, 0.5)),
        ("rec:belief 0.8, 0.8", (0.8, 0, 0.2, 0.5)),
    ],
)
def test_numbers(numbers, opinion):
    assert the_one(f"[] rec:expert {BOB} ; rec:field <t> ; {numbers} .").opinion == approx(opinion)


@pytest.mark.parametrize(
    ("written", "seconds"),
    [("1970-01-01T02:00:00+01:00", 3600), ("1970-02", 31 * 86_400), ("1971", 365 * 86_400), ("May", None)],
)
def test_dates(written, seconds):
    assert the_one(f'[] rec:expert {BOB} ; {IN_TEA} ; dct:date "{written}" .').date == seconds


@pytest.mark.parametrize(
    ("faulty", "kind", "message"),
    [
        (f"rec:expert {BOB} ; rec:belief 1", "no-subject", "of Bob: it has no field"),
        (
            f'rec:expert {BOB} ; rec:field <t> ; rec:belief "0,8"',
            "bad-number",
            '"0,8", not a number such as 0.8',
        ),
        (f"rec:expert {BOB} ; rec:field <t> ; rec:belief 80", "bad-number", "belief is 80, not from 0 to 1"),
        (f"rec:expert {BOB} ; rec:field <t> ; rec:positiveEvidence 1e999", "bad-number", "evidence"),
        (f"rec:expert {BOB} ; {IN_TEA} ; rec:disbelief 0.5", "bad-number", "sum to 1.5"),
        (f'rec:expert [ foaf:name "Eve" ] ; {IN_TEA}', "unidentified", "of Eve: its expert has no mailbox"),
        (f"rec:expert <#mistyped> ; {IN_TEA}", "unidentified", "#mistyped"),
        (f"a rec:Recommendation ; {IN_TEA}", "no-target", "whom or what"),
    ],
)
def test_a_faulty_one_is_reported_and_costs_no_other(faulty, kind, message):
    content = signed(f"[] {faulty} . [] rec:expert <carol#me> ; {IN_TEA} .")
    (problem,) = content.problems
    assert (problem.kind, len(content.recommendations)) == (kind, 1)
    assert message in problem.message


def test_each_field_gives_an_opinion():
    content = signed(f"[] rec:expert {BOB} ; {IN_TEA} ; rec:field rec:AnySubject .")
    assert [said.subject for said in content.recommendations] == [ANY_SUBJECT, "urn:tea"]


def test_a_recommendation_cannot_take_a_name_in_another_document():
    assert the_one(f"<carol#r> rec:expert {BOB} ; {IN_TEA} .").iri == ""


def test_an_endorsement_keeps_whom_it_was_about_and_does_not_repeat_what_it_quotes():
    turtle = f"[] rec:about <carol#r> ; {IN_TEA} . <carol#r> rec:expert {BOB} ; {IN_TEA} ."
    said = the_one(turtle)
    assert (said.about, said.endorsed_expert, said.expert) == (HERE + "carol#r", THE_BOB, None)
    assert describe(turtle).links == [HERE + "carol"]


def test_a_rated_thing_with_a_fragment_may_be_a_recommendation():
    assert describe(f"[] rec:about <carol#r> ; {IN_TEA} .").links == [HERE + "carol"]


def test_a_work_has_its_makers_and_is_not_fetched():
    turtle = f"""[] rec:about <essay> ; {IN_TEA} . <essay> foaf:maker {BOB}, [ foaf:name "Anon" ] .
        <carol#me> foaf:made <essay> ."""
    carol = Mention(webid=HERE + "carol#me", links=(HERE + "carol",))
    assert the_one(turtle).makers == signed(turtle).people == (carol, THE_BOB)
    assert describe(turtle).links == [HERE + "carol"]


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("<urn:c>", "<urn:c>"),
        ('"a \\"b\\"\\n"@EN', '"a \\"b\\"\\n"@en'),
        ('"a"^^xsd:string', '"a"'),
        ("1", '"1"^^<http://www.w3.org/2001/XMLSchema#integer>'),
    ],
)
def test_a_statement_is_named_by_its_triple(value, written):
    turtle = f"[] rec:about [ rdf:subject <urn:a> ; rdf:predicate <urn:b> ; rdf:object {value} ] ; {IN_TEA} ."
    assert the_one(turtle).about == f"<urn:a> <urn:b> {written}"


@pytest.mark.parametrize(
    "namespace",
    [
        "http://www.konfidi.org/ns/trust/1.2#",
        "http://www.konfidi.org/ns/trust/1.4#",
        "http://svn.berlios.de/viewcvs/*checkout*/konfidi/schema/trunk/trust.owl#",
    ],
)
def test_konfidi(namespace):
    content = describe(f"""@prefix : <{namespace}> .
        [] a :Relationship ; :truster [ wot:fingerprint "{FINGERPRINT}" ] ; :trusted _:b ;
            :about [ :topic <urn:mail> ; :rating ".8" ], [ :topic <urn:tea> ; :rating "0" ],
                [ :topic <t> ; :rating 2 ] .
        [] :truster _:b ; :trusted {BOB} ; :about [ :topic <urn:tea> ; :rating 1 ] .
        _:b wot:fingerprint "{"B" * 40}" .""").content(KEY)
    assert [(said.subject, said.opinion[:3]) for said in content.recommendations] == [
        ("urn:mail", (0.72, 0.18, 0.1)),
        ("urn:tea", (0, 0.9, 0.1)),
    ]
    assert [problem.kind for problem in content.problems] == ["bad-number", "not-the-signer"]


def test_golbeck():
    topical = the_one(f"""<#me> trust:trustsRegarding
        [ trust:trustedPerson {BOB} ; trust:trustSubject <urn:tea> ; trust:trustValue "8" ] .""")
    general = the_one(f"<#me> trust:trust8 {BOB} .")
    assert topical == ("urn:tea", (0.72, 0.18, 0.1, 0.5), THE_BOB, *topical[3:])
    assert general == topical._replace(subject=ANY_SUBJECT)
    assert signed(f"<carol#me> trust:trust10 {BOB} .").recommendations == ()


@pytest.mark.parametrize(
    ("review", "subject", "belief"),
    [
        ("rev:rating 5 ; rev:reviewer <#me>", ANY_SUBJECT, 1),
        ('rev:rating "2" ; dct:subject "a keyword"', ANY_SUBJECT, 0.25),
        ("rev:rating 7 ; rev:minRating 0 ; rev:maxRating 10 ; dct:subject <urn:tea>", "urn:tea", 0.7),
        ("rev:rating 1 ; rec:field <urn:tea>", "urn:tea", 0),
    ],
)
def test_reviews(review, subject, belief):
    said = the_one(f"<urn:film> rev:hasReview [ {review} ], [ rev:text 'No stars.' ] .")
    assert (said.about, said.subject, said.opinion[:3]) == (
        "urn:film",
        subject,
        approx((belief, 1 - belief, 0)),
    )


@pytest.mark.parametrize(
    "review", ["rev:rating 6", "rev:rating 5 ; rev:minRating 5", f"rev:rating 5 ; rev:reviewer {BOB}"]
)
def test_faulty_reviews(review):
    content = signed(f"<urn:film> rev:hasReview [ {review} ] .")
    assert (len(content.recommendations), len(content.problems)) == (0, 1)


def test_a_signature_is_worth_looking_for_only_with_opinions():
    assert not describe(f"{ALICE} <#me> foaf:knows {BOB} .").holds_opinions
    assert describe(f"<#me> trust:trust1 {BOB} .").holds_opinions
    assert describe("[] a rec:Recommendation .").holds_opinions


def test_a_flood_of_problems_is_cut_short():
    problems = signed("[] a rec:Recommendation ." * 150).problems
    assert (len(problems), problems[-1].message) == (101, "50 more problems are not listed.")


def test_a_shared_text_cannot_flood_the_store():
    statement = f"<#s> rdf:subject <a> ; rdf:predicate <b> ; rdf:object '{'x' * 8000}' ."
    content = signed(statement + "".join(f"<#r{n}> rec:about <#s> ; {IN_TEA} ." for n in range(3000)))
    assert (content.recommendations, content.problems[0].kind) == ((), "too-many")


TANGLE = read(f"""{PREFIXES}{ALICE}
    [] foaf:name "A", "Al" ; foaf:mbox "alice@example.org" ; rdfs:seeAlso <a1>, <a2> ;
        wot:pubkeyAddress <k1>, <k2> .
    [] foaf:name "Bobby" ; foaf:mbox "bob@example.org" ; rdfs:seeAlso <b1> .
    [] foaf:name "Rob" ; foaf:mbox "bob@example.org" ; rdfs:seeAlso <b2> .
    [] rec:expert [ foaf:mbox "bob@example.org" ] ; {IN_TEA} ; dct:date "2020", "2021" ;
        rdfs:comment "a", "b" .
    [] rec:expert {BOB} ; {IN_TEA} . [] rec:expert {BOB} ; rec:field <urn:tea> ; rec:belief 0.5 .
    [] rec:expert [] ; {IN_TEA} . [] rec:expert {BOB} ; rec:field [], "a", "b" . [] rec:about [] ; {IN_TEA} .
    [] rec:expert {BOB} ; {IN_TEA} ; rec:recommender [] . [] wot:assurance <s1>, <s2> .
    [] rec:about <essay> ; {IN_TEA} . <essay> foaf:maker {BOB}, <carol#me> .
    <urn:tea> rdfs:label "Tea", "Thé"@fr .""").triples
LABELS = sorted({node for node, _, _ in TANGLE if node.startswith("_:")})


def everything(triples):
    found = RdfDocument(triples, URL)
    return found.content(KEY), found.content(None), found.links, found.signatures, found.keys


@given(st.permutations(TANGLE), st.permutations(LABELS))
def test_neither_order_nor_blank_node_labels_matter(shuffled, labels):
    renamed = dict(zip(LABELS, labels, strict=True))
    assert everything(
        [tuple(renamed.get(term, term) for term in triple) for triple in shuffled]
    ) == everything(TANGLE)
