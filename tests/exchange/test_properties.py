"""Loading only the properties that a query names must never change its result."""

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec.exchange.properties import properties_matched

PREFIXES = {"x": "urn:x:"}
DATA = b"""PREFIX x: <urn:x:>
x:a x:p x:b, 1, true ; x:q x:c, "#" ; a x:c ; x:unnamed x:d, 1, true, "#", (1) .
x:b x:p x:c ; x:a.b x:a . x:a x:p x:b {| x:q 1 |} ."""
QUADS = list(ox.parse(DATA, ox.RdfFormat.TURTLE))

NODES = st.sampled_from(
    ["?s", "$o", "x:a", "<urn:x:b>", "[]", "_:b", "1", "true", "'#'", "(1)", "[ x:p ?o ]"]
)
VERBS = st.sampled_from(
    ["?p", "a", "x:p", "y:q", "x:a.b", r"x:a\.b", "x:p*", "(x:p|x:q)?", "!x:p", "!(a)", "x:p/^x:q", "x:p+"]
)
ENDS = st.sampled_from(
    [
        ".",
        "; ?p ?z .",
        ", ?z.",
        "FILTER(?s<?o)",
        "FILTER(1>0)",
        "OPTIONAL { ?s x:q ?z }",
        "{| x:q ?z |} .",
        "~ ?r .",
    ]
)


def rows(query, quads):
    store = ox.Store()
    store.extend(quads)
    return sorted(str(tuple(row)) for row in store.query(query, prefixes=PREFIXES))


@given(
    st.lists(st.tuples(NODES, VERBS, NODES, ENDS), min_size=1, max_size=2), st.sampled_from([" ", " #?\n"])
)
def test_the_other_properties_change_no_result(patterns, space):
    query = "PREFIX y: <urn:x:> SELECT * {" + space.join(part for one in patterns for part in one) + "}"
    try:
        expected = rows(query, QUADS)
    except SyntaxError:
        return
    wanted = properties_matched(query, PREFIXES)
    assert rows(query, [x for x in QUADS if wanted is None or x.predicate.value in wanted]) == expected


@pytest.mark.parametrize(
    "query",
    [
        "SELECT DISTINCT ?a ?b ?c { ?a x:p ?b ; x:p/^x:q ?c . } ORDER BY ?a ?b ?c",
        "SELECT ?a (count(*) AS ?n) { GRAPH ?g { ?a x:p [ x:q '?a ?b ?c' ] } } GROUP BY ?a",
        "PREFIX y: <urn:x:> ASK { ?a y:p ?b OPTIONAL { ?b <urn:x:q> ?c } FILTER(!bound(?c) && ?b > 0.5) }",
    ],
)
def test_an_ordinary_query_needs_only_the_properties_that_it_names(query):
    assert properties_matched(query, PREFIXES) == {"urn:x:p", "urn:x:q"}
