import json
from itertools import permutations
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from foafrec import Opinion, Settings
from foafrec.logic import VACUOUS, deduce
from foafrec.model.subjects import (
    ANY_SUBJECT,
    Authority,
    Mapping,
    MappingClaim,
    Relation,
    Route,
    Step,
    reexpress,
)
from foafrec.subjects.corpus import measure_overlaps
from foafrec.subjects.overlap import Overlaps

shares = st.floats(0, 1)
opinions = st.builds(
    lambda b, d, a: Opinion.clamped(b, (1 - b) * d, (1 - b) * (1 - d), a), shares, shares, shares
)


def said(source, relation, target, degree=None, *, fuzzy=False, by="added", owner=None):
    """`owner` names the one term whose vocabulary says it."""
    mapping = Mapping(source, target, Relation(relation), degree, fuzzy)
    if owner:
        return MappingClaim(mapping, Authority.FOUND, owner, source == owner, target == owner)
    return MappingClaim(mapping, Authority(by), by)


def feeding(subject, *claims, **settings):
    routes = Overlaps(subject, claims, Settings(**settings)).routes
    assert routes.pop(subject) == Route(1.0)
    return {source: route.proportion for source, route in routes.items()}


def mapped(p):
    return Route(p, (Step("a", "b", Relation.OVERLAP, p, ""),))


@given(opinions, shares)
def test_the_cautious_rule_is_deduction_whatever_the_publishers_base_rate(x, p):
    expected = deduce(Opinion(*x[:3]), Opinion(p, 0, 1 - p), Opinion(0, p, 1 - p))
    assert reexpress(x, mapped(p), "cautious")[:3] == approx(expected[:3], abs=1e-9)


@given(opinions, shares)
def test_the_papers_rule(x, p):
    e = x.expectation
    assert reexpress(x, mapped(p), "swad") == approx((p * e, (1 - p) * e, 1 - e, 0.5), abs=1e-9)


def test_the_papers_rule_gives_the_worked_examples(data):
    text = (data / "vectors.json").read_text()
    cases = [json.loads(line.strip(" ,")) for line in text.splitlines() if '"spec000-subject-map' in line]
    assert cases
    for case in cases:
        x, p = Opinion(*case["inputs"]["x"]), case["inputs"]["y_given_x"][0]
        assert reexpress(x, mapped(p), "swad") == approx(case["expected"])


@given(opinions, st.sampled_from(["cautious", "swad"]))
def test_an_opinion_in_the_subject_itself_is_never_changed(x, rule):
    assert reexpress(x, Route(1.0), rule) == x


def test_ignorance_stays_ignorance():
    assert reexpress(VACUOUS, mapped(0.9), "cautious") == approx(VACUOUS)


@pytest.mark.parametrize(
    ("relation", "forwards", "backwards"),
    [
        ("exact", 1, 1),
        ("close", 0.85, 0.85),
        ("major", 0.7, 0.25),
        ("minor", 0.25, 0.25),
        ("broader", 0.7, 0.4),
        ("narrower", 0.4, 0.7),
        ("related", 0.2, 0.2),
    ],
)
def test_defaults_by_direction(relation, forwards, backwards):
    assert feeding("b", said("a", relation, "b")) == {"a": forwards}
    assert feeding("a", said("a", relation, "b")) == {"b": backwards}


def test_defaults_are_adjustable():
    assert feeding("b", said("a", "close", "b"), overlap_close=0.5) == {"a": 0.5}


def test_an_overlap_runs_one_way():
    assert feeding("a", said("a", "overlap", "b", 0.6)) == {}


def test_a_stated_proportion_beats_a_link_and_any_way_round():
    others = [said("a", "exact", "q"), said("a", "exact", "b"), said("b", "exact", "q")]
    assert feeding("q", said("a", "overlap", "q", 0.3), *others) == {"a": 0.3, "b": 1}
    assert feeding("q", said("a", "overlap", "q", 0), *others) == {"b": 1}


def test_the_user_overrules_a_vocabulary():
    assert feeding("q", said("m", "overlap", "q", 1, owner="m"), said("m", "related", "q")) == {"m": 0.2}


def test_when_both_vocabularies_state_a_proportion_the_lower_stands():
    claims = said("m", "overlap", "q", 1, owner="m"), said("m", "overlap", "q", 0.1, owner="q")
    assert feeding("q", *claims) == {"m": 0.1}


def test_a_measurement_replaces_a_default_but_not_an_exact_match():
    learned = said("a", "overlap", "q", 0.1, by="learned")
    assert feeding("q", learned, said("a", "broader", "q")) == {"a": 0.1}
    assert feeding("q", learned, said("a", "exact", "q", owner="a")) == {"a": 1}


def test_probabilities_multiply_and_fuzzy_degrees_take_the_minimum():
    for fuzzy, expected in ((False, 0.48), (True, 0.6)):
        chain = said("a", "exact", "b", 0.6, fuzzy=fuzzy), said("b", "exact", "q", 0.8, fuzzy=fuzzy)
        assert feeding("q", *chain)["a"] == approx(expected)


def test_a_path_that_is_weaker_halfway_can_be_the_best_at_the_end():
    ways = said("b", "exact", "q", 0.9), said("b", "exact", "q", 0.7, fuzzy=True)
    assert feeding("q", said("a", "exact", "b", 0.7, fuzzy=True), *ways) == approx({"a": 0.7, "b": 0.9})


def test_paths_are_short_and_not_too_faint():
    assert set(feeding(0, *(said(i + 1, "exact", i) for i in range(6)))) == {1, 2, 3}
    assert set(feeding("q", said("a", "related", "b"), said("b", "related", "q"))) == {"b"}


def test_siblings_do_not_overlap_through_their_parent():
    tree = said("tea", "broader", "hobbies"), said("astrology", "broader", "hobbies")
    assert feeding("tea", *tree) == {"hobbies": 0.4}


def test_nothing_passes_through_any_subject():
    assert feeding("q", said("a", "exact", ANY_SUBJECT), said(ANY_SUBJECT, "exact", "q")) == {}


def test_a_strangers_term_joins_nothing():
    bridge = said("m", "exact", "tea", owner="m"), said("m", "exact", "astrology", owner="m")
    assert feeding("tea", *bridge) == {"m": 1}


def test_nor_do_two_of_her_terms():
    ends = said("m", "exact", "tea", owner="m"), said("n", "exact", "astrology", owner="n")
    assert feeding("tea", *ends, said("m", "exact", "n", by="found")) == {"m": 1, "n": 1}


def test_two_vocabularies_meet_at_a_term_that_both_name():
    hub = said("tea", "exact", "hub", owner="tea"), said("cha", "exact", "hub", owner="cha")
    assert feeding("tea", *hub) == {"hub": 1, "cha": 1}


@given(st.dictionaries(st.sampled_from(list(permutations("qabcd", 2))), st.floats(0.1, 1), max_size=14))
def test_routes_are_the_best_of_all_short_paths(links):
    claims = [said(s, "overlap", t, p, by="learned") for (s, t), p in links.items()]
    best = {}
    for path in (path for length in (1, 2, 3) for path in permutations("abcd", length)):
        share = prod(links.get(pair, 0) for pair in zip(path, (*path[1:], "q"), strict=True))
        if share > best.get(path[0], 0):
            best[path[0]] = share
    assert feeding("q", *claims, min_overlap=0) == approx(best)


links_among_five = st.lists(
    st.builds(
        lambda ends, relation, degree: said(ends[0], relation, ends[1], degree, by="signed"),
        st.sampled_from(list(permutations("qabcd", 2))),
        st.sampled_from(["exact", "close", "broader"]),
        st.floats(0.5, 1),
    ),
    max_size=6,
)


@given(links_among_five, links_among_five)
def test_further_mappings_gain_what_a_fresh_search_would(shared, own):
    overlaps = Overlaps("q", shared, Settings())
    routes = overlaps.routes | overlaps.improved_by(own)
    assert {source: routes[source].proportion for source in routes.keys() - {"q"}} == feeding(
        "q", *shared, *own
    )


def test_an_author_cannot_overrule_the_user():
    own = [said("a", "overlap", "q", 1, by="signed"), said("a", "exact", "b", by="signed")]
    overlaps = Overlaps("q", [said("a", "overlap", "q", 0), said("b", "exact", "q")], Settings())
    assert overlaps.improved_by(own) == {}


def test_two_documents_in_common_do_not_count_like_two_thousand():
    few, many = (measure_overlaps([{"a", "b"}] * count)[0].degree for count in (2, 2000))
    assert (few, many) == approx((0.5, 0.999), abs=1e-3)


def test_overlap_is_measured_in_each_direction():
    measured = measure_overlaps([{"green", "tea"}] * 98 + [{"tea"}] * 300 + [{"coffee"}])
    assert {m[:2]: m.degree for m in measured} == approx({("green", "tea"): 0.98, ("tea", "green"): 0.245})
