import pytest

from foafrec import Settings
from foafrec.model.subjects import Label, Mapping, Relation
from foafrec.sources.rdf.extract.vocabulary import extract_vocabulary
from foafrec.sources.rdf.read import parse
from tests.support.web import PREFIXES

MORE = """@prefix : <urn:x:> . @prefix map: <http://www.w3.org/2004/02/skos/mapping#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> ."""


def extract(turtle):
    return extract_vocabulary(parse(f"{PREFIXES}{MORE}{turtle}".encode(), "urn:doc", "", Settings()).triples)


@pytest.mark.parametrize(
    "turtle",
    [
        ":green skos:broader :tea .",
        ":green skos:broadMatch :tea .",
        ":green map:broadMatch :tea .",
        ":green rdfs:subClassOf :tea , [ a owl:Restriction ] .",
        ":tea skos:narrowMatch :green .",
        ":tea map:narrowMatch :green .",
        ":tea skos:narrower :green . :green skos:broader :tea .",
    ],
)
def test_every_way_to_say_that_tea_is_broader(turtle):
    vocabulary, problems = extract(turtle)
    assert (vocabulary.mappings, problems) == ((Mapping("urn:x:green", "urn:x:tea", Relation.BROADER),), [])


def test_labels():
    vocabulary, _ = extract(
        ':tea skos:prefLabel " Tea "@en-GB ; skos:altLabel "Char" ;'
        ' xl:prefLabel [ xl:literalForm "Thé"@fr ] .'
        '[] rdfs:label "Nobody" .'
    )
    assert set(vocabulary.labels) == {
        Label("urn:x:tea", "Tea", "en-gb"),
        Label("urn:x:tea", "Char", preferred=False),
        Label("urn:x:tea", "Thé", "fr"),
    }


@pytest.mark.parametrize(
    ("faulty", "words"),
    [
        ("[] rec:source :c ; rec:target :d ; rec:proportion 1.5 .", "from <urn:x:c> to <urn:x:d>"),
        (':o rec:source :c ; rec:target :d ; rec:proportion "NaN" .', "<urn:x:o>"),
        ("[] rec:source :c ; rec:proportion 0.5 .", "needs one rec:target"),
        ("[] rec:source :c ; rec:target :d ; rec:proportion 0.5, 0.6 .", "has 2"),
        (':c skos:exactMatch "Tea" .', 'from <urn:x:c> to the text "Tea"'),
        (":c map:exactMatch [ a map:AND ] .", "both ends must be URIs"),
    ],
)
def test_a_faulty_mapping_is_named_and_the_rest_is_kept(faulty, words):
    vocabulary, (problem,) = extract(faulty + '[] rec:source :a ; rec:target :b ; rec:proportion "0.6" .')
    assert vocabulary.mappings == (Mapping("urn:x:a", "urn:x:b", Relation.OVERLAP, 0.6),)
    assert words in problem.message
