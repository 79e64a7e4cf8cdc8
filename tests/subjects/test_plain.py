"""Subjects that are named by a label alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from foafrec import Store
from foafrec.errors import InvalidValue
from foafrec.model.subjects import fold_label, is_uri, last_part, plain_subject_uri
from foafrec.subjects.starting import UnknownSubject, subject_for_opinion
from tests.support.web import TEA

PLAIN_TEA = "urn:foafrec:subject:tea"


@pytest.mark.parametrize(
    "label", ["Machine learning", "machine-learning", " MACHINE_learning ", "Machine\u00a0–\u00a0Learning"]
)
def test_case_and_separators_are_folded(label):
    assert plain_subject_uri(label) == "urn:foafrec:subject:machine%20learning"


def test_accents_and_signs_are_kept():
    assert len(set(map(plain_subject_uri, ["año", "ano", "C", "C++", "C#"]))) == 5
    assert plain_subject_uri("an\u0303o") == plain_subject_uri("AÑO")


@given(st.text().filter(fold_label))
def test_the_uri_gives_back_the_folded_label(label):
    uri = plain_subject_uri(label)
    assert is_uri(uri)
    assert plain_subject_uri(last_part(uri)) == uri


def test_it_matches_the_term_that_the_viewer_uses(web, foafrec, find):
    web.person("alice").recommends("bob", 1)
    web.person("bob").recommends("carol", 0.8, subject=PLAIN_TEA)
    web.crawl()
    assert web.beliefs() == web.beliefs(subject=PLAIN_TEA) == approx({"bob": 1, "carol": 0.8})
    assert find("tea") == (TEA, "tea", "")
    [entry] = foafrec("subjects", "--json").json["subjects"]
    assert (entry["uri"], entry["recommendations"], entry["authors"]) == (TEA, 2, 2)


def test_it_matches_a_term_whose_vocabulary_the_user_added(web, add):
    web.person("alice").recommends("bob", 1, subject=PLAIN_TEA).recommends("bob", 1, subject="urn:x:other")
    web.person("bob").recommends("carol", 0.8, subject="urn:example:42")
    web.crawl()
    assert set(web.beliefs(subject="tea")) == {"bob"}
    add(':42 skos:altLabel "Tea" .')
    assert set(web.beliefs(subject=PLAIN_TEA)) == {"bob"}
    add(':42 skos:prefLabel "TEA"@en .')
    assert set(web.beliefs(subject="tea")) == {"bob", "carol"}


def test_a_term_that_only_others_use_pulls_in_nothing(web, vocabulary):
    theirs = vocabulary("theirs.ttl", '<#t> skos:prefLabel "Tea" .') + "t"
    web.person("alice").recommends("bob", 1, subject=PLAIN_TEA)
    web.person("bob").recommends("carol", 0.8, subject=theirs)
    web.crawl()
    assert set(web.beliefs(subject="tea")) == {"bob"}


def test_a_label_does_not_join_two_of_the_viewers_terms(web, add, feeding):
    add(':island skos:prefLabel "Java" . :language skos:prefLabel "Java" .')
    web.person("alice").recommends("bob", 1, subject="urn:foafrec:subject:java")
    web.person("alice").recommends("carol", 1, subject="urn:example:island")
    web.crawl()
    assert feeding("urn:example:language") == {}


def test_uris_that_were_not_folded_are_the_same_subject(web):
    web.person("alice").recommends("bob", 1, subject="urn:foafrec:subject:Machine%20Learning")
    web.person("bob").recommends("carol", 0.8, subject=plain_subject_uri("machine-learning"))
    web.crawl()
    assert web.beliefs(subject="Machine learning") == approx({"bob": 1, "carol": 0.8})


@pytest.fixture
def choose(web, foafrec):
    alice = web.person("alice").recommends("bob", 1, subject="https://example.org/subjects/coffee")
    for subject in ("http://example.org/entity/Q6097", plain_subject_uri("año"), PLAIN_TEA):
        alice.recommends("bob", 1, subject=subject)
    foafrec("block", "example.org")  # so that the crawl looks nothing up there
    web.crawl()

    def subject(text, **how):
        with Store() as store:
            return subject_for_opinion(store, text, **how).uri

    return subject


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("cofee", "coffee"),
        ("ano", "año"),
        ("https://example.org/subjects/cofee", "https://example.org/subjects/coffee"),
        ("http://www.example.org/subjects/Coffee/", "https://example.org/subjects/coffee"),
        ("https://example.org/subject#coffee", "https://example.org/subjects/coffee"),
        ("https://exmaple.org/subjects/coffee", "https://example.org/subjects/coffee"),
        ("https://example.org/wiki/Q6097", "http://example.org/entity/Q6097"),
    ],
)
def test_a_near_miss_is_caught_unless_it_is_declared_new(choose, typed, meant):
    with pytest.raises(UnknownSubject, match="--new-subject") as caught:
        choose(typed)
    assert caught.value.near_matches == [meant]
    assert choose(typed, new=True) == (typed if is_uri(typed) else plain_subject_uri(typed))


def test_a_known_label_or_a_plainly_new_uri_is_taken(choose):
    assert choose("TEA") == PLAIN_TEA
    for uri in ("https://example.org/subjects/chess", "http://example.org/entity/Q6098", "urn:x:coffee"):
        assert choose(uri) == uri
    for label in (" - ", "x" * 201, "a\x1b[31m"):
        with pytest.raises(InvalidValue):
            choose(label, new=True)
