import pytest

from foafrec import Settings, Store
from foafrec.errors import NotFound
from foafrec.model.subjects import ANY_SUBJECT, Subject
from foafrec.subjects import complete_subject, label_of
from tests.support.web import TEA

STARS = "urn:example:astrology"
GREEN = ':t1 skos:prefLabel "Green tea"@en, "Thé vert"@fr, "緑茶"@ja ; skos:altLabel "Ryokucha" .'


@pytest.mark.parametrize(
    "typed",
    [
        "Green tea",
        " green-TEA ",
        "GreenTea",
        "the vert",
        "The\u0301 vert",
        "緑茶",
        "ryokucha",
        "<urn:example:t1>",
    ],
)
def test_labels_as_people_type_them(add, find, typed):
    add(GREEN)
    assert find(typed) == Subject("urn:example:t1", "Green tea")


def test_the_label_shown_is_in_the_users_language(add, find, monkeypatch):
    add(GREEN)
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    assert find("green tea").label == "Thé vert"


def test_a_subject_with_no_label_answers_to_the_end_of_its_uri(web, find):
    web.person("alice").recommends("bob", 1, subject="https://example.org/wiki/Caf%C3%A9_culture/")
    web.crawl()
    assert find("cafe culture").label == "Café_culture"


def test_curies(web, add, find):
    web.person("alice").recommends("bob", 1).says("@prefix mine: <urn:example:> .")
    web.crawl()
    add("@prefix drinks: <urn:drinks:> . drinks:cha skos:related :tea .")
    assert [find(text).uri for text in ("mine:tea", "drinks:cha", "rec:AnySubject")] == [
        TEA,
        "urn:drinks:cha",
        ANY_SUBJECT,
    ]
    assert find("wd:Q6097", allow_new=True).uri == "http://www.wikidata.org/entity/Q6097"
    with pytest.raises(NotFound):
        find("mien:tea", allow_new=True)


def test_near_misses(add, find):
    add(GREEN)
    with pytest.raises(NotFound, match='Did you mean "Green tea"'):
        find("gren tee")
    with pytest.raises(NotFound, match='Did you mean "urn:example:t1"'):
        find("urn:example:green-tea")


def test_homonyms_are_listed(add, find):
    add(':island skos:prefLabel "Java" . :language skos:prefLabel "Java" .')
    with pytest.raises(NotFound, match=r"(?s)ambiguous.*urn:example:island.*urn:example:language"):
        find("java")


def test_a_preferred_label_beats_an_alternative(add, find):
    add(':island skos:prefLabel "Java" . :coffee skos:altLabel "Java" .')
    assert find("java").uri == "urn:example:island"


def test_labels_of_exactly_matching_subjects_are_not_ambiguous(add, find):
    add(':a skos:prefLabel "Tea" ; skos:exactMatch :hub . :b skos:prefLabel "Tea" ; owl:sameAs :hub .')
    assert find("tea") == Subject("urn:example:a", "Tea")


def test_a_strangers_term_neither_captures_a_label_nor_spoils_it(web, vocabulary, find, foafrec):
    hers = vocabulary("hers.ttl", '<#m> skos:prefLabel "Tea" .')
    web.person("alice").recommends("bob", 1, subject=ANY_SUBJECT).knows("mallory")
    web.person("bob").recommends("carol", 1)
    for puppet in web.people(3):
        web.person("mallory").recommends(puppet, 1, subject=hers + "m")
        puppet.recommends("mallory", 1, subject=hers + "m")
    web.crawl()
    assert find("tea").uri == TEA
    assert hers + "m" in foafrec("experts", "--subject", "tea").err


def test_of_two_synonyms_the_one_that_is_pointed_at_stands(web, vocabulary, find):
    hers = vocabulary("hers.ttl", f'<#m> skos:prefLabel "Tea" ; skos:exactMatch <{TEA}>, <{STARS}> .')
    web.person("alice").recommends("bob", 1).recommends("carol", 1, subject=hers + "m")
    web.crawl()
    assert find("tea") == Subject(TEA, "tea")


def test_a_strangers_labels_for_other_peoples_terms(web, vocabulary, find):
    lies = f'<{STARS}> skos:prefLabel "Tea" . <{TEA}> skos:prefLabel "Rubbish" .'
    hers = vocabulary("hers.ttl", lies)
    web.person("alice").recommends("bob", 1).recommends("zelda", 1, subject=STARS).knows("mallory")
    for subject in (TEA, STARS, hers + "m"):
        web.person("mallory").recommends("eve", 1, subject=subject).says(lies)
    web.crawl()
    assert find("tea")[:2] == (TEA, "tea")
    assert "nobody near you" in find("rubbish").note
    with Store() as store:
        assert label_of(store, STARS) == "astrology"


def test_a_friends_label_names_an_opaque_term(web, find):
    web.person("alice").recommends("bob", 1, subject="urn:example:q6097")
    web.person("bob").recommends("carol", 1, subject="urn:example:q6097")
    web.person("bob").says('<urn:example:q6097> rdfs:label "Tea" . <#me> rdfs:label "Tea" .')
    web.crawl()
    assert find("tea") == Subject("urn:example:q6097", "Tea")


def test_a_label_means_what_it_does_to_the_viewer(web):
    web.person("alice").recommends("bob", 1).knows("carol")
    web.person("carol").recommends("dave", 1, subject="urn:other:tea")
    web.crawl()
    assert set(web.experts(subject="tea")) == {"bob"}
    assert set(web.experts("--as", "carol", subject="tea")) == {"dave"}


def test_completion_gives_words_that_name_the_subject_and_are_safe_to_paste(add, find):
    assert complete_subject(Settings.load(), "gr") == []
    add(GREEN + ':t2 skos:prefLabel "Grab $(this); `that`" . :t3 skos:prefLabel "Greek (modern)" .')
    assert complete_subject(Settings.load(), "gr") == ["greek-modern", "green-tea"]
    assert find("greek-modern").uri == "urn:example:t3"
