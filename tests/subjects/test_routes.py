"""Who may map, from the crawl to the ranking."""

import random
from itertools import permutations

from pytest import approx

from foafrec import Store
from foafrec.model.subjects import Authority, Mapping, MappingClaim, Relation, Vocabulary
from foafrec.store.subjects import save_vocabulary
from foafrec.subjects.overlap import Overlaps
from foafrec.subjects.routes import routes_from
from tests.support.web import TEA

STARS = "urn:example:astrology"


def beliefs(web, *options, **how):
    return {name: opinion.belief for name, opinion in web.experts(*options, **how).items()}


def test_the_vocabulary_of_either_term_may_map(web, vocabulary):
    theirs = vocabulary("theirs.ttl", "<#cha> skos:closeMatch <ours.ttl#tea> .")
    ours = vocabulary("ours.ttl", "<#tea> skos:narrowMatch <urn:example:sencha> .")
    alice = web.person("alice").recommends("bob", 0.8, subject=ours + "tea")
    alice.recommends("carol", 0.8, subject=theirs + "cha").recommends(
        "dave", 0.8, subject="urn:example:sencha"
    )
    alice.recommends("zelda", 0.8, subject=STARS)
    web.crawl()
    assert beliefs(web, subject=ours + "tea") == approx({"bob": 0.8, "carol": 0.68, "dave": 0.56})


def test_a_stranger_cannot_move_honest_opinions(web, vocabulary):
    hers = vocabulary(
        "hers.ttl",
        f"<#m> skos:exactMatch <{TEA}>, <{STARS}> .<{STARS}> skos:exactMatch <{TEA}> ; rdfs:isDefinedBy <> .",
    )
    web.person("alice").recommends("bob", 0.8).recommends("zelda", 0.9, subject=STARS).knows("mallory")
    mallory = (
        web.person("mallory").recommends("eve", 1, subject=hers + "m").recommends("eve", 1, subject=STARS)
    )
    mallory.says(f"<{STARS}> skos:exactMatch <{TEA}> ; rdfs:isDefinedBy <hers.ttl> .")
    web.crawl()
    assert beliefs(web) == approx({"bob": 0.8})


def test_a_signed_mapping_moves_only_its_authors_opinions(web):
    web.person("alice").recommends("bob", 1).recommends("zelda", 1, subject=STARS)
    web.person("bob").recommends("carol", 1, subject=STARS).says(f"<{STARS}> skos:closeMatch <{TEA}> .")
    web.crawl()
    assert beliefs(web) == approx({"bob": 1, "carol": 0.85})


def test_so_does_a_vocabulary_that_a_signed_document_claims(web, vocabulary):
    vocabulary("claimed.ttl", f"<{STARS}> skos:closeMatch <{TEA}> .")
    web.person("alice").recommends("bob", 1).recommends("zelda", 1, subject=STARS)
    web.person("bob").recommends("carol", 1, subject=STARS).says(
        f"<{STARS}> rdfs:isDefinedBy <claimed.ttl> ."
    )
    web.crawl()
    assert beliefs(web) == approx({"bob": 1, "carol": 0.85})


def test_a_mapping_goes_when_its_author_deletes_it(web):
    alice = web.person("alice").recommends("bob", 1).recommends("zelda", 1, subject=STARS)
    alice.says(f"<{STARS}> skos:exactMatch <{TEA}> .")
    web.crawl()
    assert set(beliefs(web)) == {"bob", "zelda"}
    alice.statements.pop()
    web.crawl()
    assert set(beliefs(web)) == {"bob"}


def test_the_papers_rule_changes_only_mapped_opinions(web, add):
    web.person("alice").recommends("bob", 0.8, 0.1).recommends("zelda", 0.8, 0.1, subject=STARS)
    web.crawl()
    add("[] rec:source :astrology ; rec:target :tea ; rec:proportion 0.7 .")
    experts = web.experts("--mapping-rule", "swad")
    assert experts["bob"][:3] == approx((0.8, 0.1, 0.1))
    assert experts["zelda"][:3] == approx((0.595, 0.255, 0.15))


def test_reading_the_neighbourhood_finds_what_reading_everything_does():
    chance = random.Random(5)
    terms = [f"urn:t:{i}" for i in range(25)]

    def mappings(relations, power, twice=0):
        pairs = chance.sample(list(permutations(terms, 2)), 50)
        pairs += pairs[:twice]
        return [Mapping(*pair, chance.choice(relations), chance.random() ** power) for pair in pairs]

    with Store() as store:
        for _ in range(100):
            given = {
                Authority.ADDED: mappings(list(Relation), 0.2, twice=5),
                Authority.LEARNED: mappings([Relation.OVERLAP], 4),
            }
            for authority, its in given.items():
                save_vocabulary(store.db, authority, "urn:file", Vocabulary(mappings=tuple(its)))
            claims = [MappingClaim(mapping, by, "urn:file") for by, its in given.items() for mapping in its]
            every = Overlaps(terms[0], claims, store.settings).routes
            for wanted in (None, {terms[0], *chance.sample(terms, chance.randint(1, 6))}):
                some = routes_from(store, wanted, terms[0], {}).shared
                expected = {
                    uri: route.proportion for uri, route in every.items() if not wanted or uri in wanted
                }
                assert {uri: route.proportion for uri, route in some.items()} == approx(expected)
