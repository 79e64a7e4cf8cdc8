import pytest

from tests.support.documents import NAMESPACES, describe, signed


@pytest.mark.parametrize(
    ("prefix", "written"),
    [
        ("foaf", "https://xmlns.com/foaf/0.1/"),
        ("foaf", "http://xmlns.com/foaf/0.1"),
        ("foaf", "http://xmlns.com/foaf/0.1#"),
        ("foaf", "http://xmlns.com/foaf/0.1/#"),
        ("foaf", "http://www.xmlns.com/FOAF/1.0/"),
        ("foaf", "http://xmlns.com/foaf/spec/"),
        ("wot", "https://xmlns.com/wot/0.1/"),
        ("rdfs", "https://www.w3.org/2000/01/rdf-schema#"),
        ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns/"),
        ("dct", "https://purl.org/dc/terms/"),
        ("rev", "http://purl.org/stuff/rev/"),
        ("rec", "http://w3id.org/foafrec/ns#"),
    ],
)
def test_a_namespace_that_is_nearly_right_is_named(prefix, written):
    [problem] = signed(f"<#me> <{written}name> 'x' .").problems
    assert f"<{written}name>" in problem.message and f"<{NAMESPACES[prefix]}>" in problem.message


def test_other_vocabularies_are_no_problem():
    others = ["http://xmlns.com/foaf/corp#owns", "http://www.w3.org/2008/05/skos-xl#labelRelation"]
    assert signed("".join(f"<#me> <{term}> 'x' ." for term in others)).problems == ()


def test_only_a_near_miss_of_our_own_namespace_is_worth_seeking_a_signature_for():
    assert describe("[] <http://w3id.org/foafrec/ns#expert> <b> .").holds_opinions
    assert not describe("<#me> <https://xmlns.com/foaf/0.1/name> 'x' .").holds_opinions
