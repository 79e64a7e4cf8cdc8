"""Opinions of works, of recommendations and of claims."""

from pytest import approx

from tests.support.web import TEA

FILM = "urn:example:film"


def rates_work(rater, maker, number, belief=1, disbelief=0):
    work = f"urn:example:work{number}"
    rater.rates(work, belief, disbelief).says(f"<{work}> foaf:maker {maker.described()} .")


def test_three_full_marks_give_belief_three_fifths(web):
    for number in range(3):
        rates_work(web.person("alice"), web.person("bob"), number)
    web.crawl()
    assert web.experts()["bob"].belief == approx(0.6)


def test_a_work_rated_twice_is_one_piece_of_evidence(web):
    rates_work(web.person("alice"), web.person("bob"), 1, 0.5, 0.5)
    web.person("alice").rates("urn:example:work1", 0.5, 0.5, more='rdfs:comment "again"')
    web.crawl()
    assert web.experts()["bob"][:2] == approx((1 / 6, 1 / 6))


def test_an_explicit_recommendation_stands_instead_of_the_evidence(web):
    rates_work(web.person("alice").recommends("bob", 0.1), web.person("bob"), 1)
    web.crawl()
    assert web.experts()["bob"].belief == approx(0.1)


def test_claiming_a_praised_work_earns_nothing(web):
    web.person("alice").rates(FILM, 1).recommends("mallory", 0.1)
    web.person("mallory").says(f"<{FILM}> foaf:maker <#me> .")
    web.crawl()
    assert web.experts()["mallory"].belief == approx(0.1)


def endorsed(web, belief, disbelief=0):
    web.person("alice").recommends("bob", 0.5).recommends("carol", 0.5)
    bob = web.person("bob").recommends("dave", 0.9, node="<#r>")
    web.person("carol").rates(f"{bob.url}#r", belief, disbelief)
    return bob


def test_an_endorsement_raises_a_recommendation_which_still_counts_once(web, foafrec):
    bob = endorsed(web, 1)
    web.crawl()
    assert web.experts().keys() == {"bob", "carol", "dave"}
    assert web.experts()["dave"].belief == approx(2 / 3 * 0.9)
    assert foafrec("assess", f"{bob.url}#r", "-s", TEA, "--json").checked("assess")["belief"] == approx(2 / 3)
    assert "bob's recommendation" in foafrec("explain", "dave", "-s", TEA).out


def test_a_dissent_lowers_a_recommendation(web):
    endorsed(web, 0, 1)
    web.crawl()
    assert web.experts()["dave"].belief == approx(1 / 3 * 0.9)


def test_an_endorsement_does_not_survive_a_change_of_expert(web):
    bob = endorsed(web, 1)
    web.crawl()
    bob.statements.clear()
    bob.recommends("crony", 0.9, node="<#r>")
    web.crawl()
    assert web.experts()["crony"].belief == approx(0.45)

    web.person("carol").knows("alice")  # signing again does not renew it
    web.crawl()
    assert web.experts()["crony"].belief == approx(0.45)


def test_an_endorsement_survives_a_change_of_degree(web):
    bob = endorsed(web, 1)
    web.crawl()
    bob.statements.clear()
    bob.recommends("dave", 0.6, node="<#r>")
    web.crawl()
    assert web.experts()["dave"].belief == approx(0.4)


def test_an_endorsement_that_names_the_expert_needs_no_history(web):
    bob = endorsed(web, 1)
    web.person("carol").says(f"<{bob.url}#r> rec:expert {web.person('erin').described()} .")
    web.crawl()
    assert web.experts()["dave"].belief == approx(0.45)


def test_an_endorsed_recommendation_counts_even_if_its_author_is_a_stranger(web):
    stranger = web.person("stranger").recommends("dave", 0.9, node="<#r>").recommends("crony", 1)
    web.person("alice").rates(f"{stranger.url}#r", 0.5)
    web.crawl()
    assert {name: opinion.belief for name, opinion in web.experts().items()} == approx({"dave": 0.45})


def test_raters_of_a_thing_are_weighed_as_experts_and_fakes_gain_nothing(web, foafrec):
    web.person("alice").recommends("bob", 0.8).recommends("eve", 0.2)
    web.person("bob").rates(FILM, 0, 1)
    for ego in web.people(10):
        web.person("eve").recommends(ego.rates(FILM, 1), 1)
    web.crawl()
    found = foafrec("assess", FILM, "-s", TEA, "--json").checked("assess")
    assert (found["belief"], found["disbelief"]) == approx((0.25 / 5.25, 4 / 5.25))


def test_a_triple_is_the_same_claim_in_everyones_document(web, foafrec):
    claim = 'a rdf:Statement ; rdf:subject <urn:x:tea> ; rdf:predicate <urn:x:cures> ; rdf:object "a cold"'
    for name in ("bob", "carol"):
        web.person("alice").recommends(name, 0.5)
        web.person(name).says(
            f"[] a rec:Recommendation ; rec:field <{TEA}> ; rec:belief 1 ; rec:about [ {claim} ] ."
        )
    web.crawl()
    found = foafrec("assess", '<urn:x:tea> <urn:x:cures> "a cold" .', "-s", TEA, "--json").json
    assert found["belief"] == approx(2 / 3)


def test_a_thing_that_nobody_rated_is_wholly_uncertain(web, foafrec):
    web.crawl()
    found = foafrec("assess", FILM, "-s", TEA, "--json").checked("assess")
    assert (found["reached"], found["uncertainty"]) == (False, 1)
    assert "No verified document gives an opinion" in found["why_none"]
