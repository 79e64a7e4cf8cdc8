from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec.errors import Unreadable
from foafrec.model.subjects import Label, Mapping, Relation
from foafrec.subjects.sssom import read_sssom

HEAD = """\
# mapping_set_id: https://example.org/set
# curie_map:
#   a: "https://a.example/"
#   NO: https://b.example/terms#
# comment: a colon: which is not YAML
subject_id\tpredicate_id\tobject_id\tconfidence\tpredicate_modifier\tsubject_label
"""
GOOD = "a:green\tskos:broadMatch\tNO:tea\t0.9\t\tGreen tea\n"
GREEN = Mapping("https://a.example/green", "https://b.example/terms#tea", Relation.BROADER, 0.9)


def test_a_table_with_its_metadata():
    vocabulary, problems = read_sssom((HEAD + GOOD).encode())
    assert (vocabulary.mappings, problems) == ((GREEN,), [])
    assert vocabulary.labels == (Label(GREEN.source, "Green tea"),)
    assert dict(vocabulary.prefixes)["a"] == "https://a.example/"


def test_as_a_spreadsheet_saves_it():
    padded = "".join(line + "\t" * (5 - line.count("\t")) + "\r\n" for line in (HEAD + GOOD).splitlines())
    saved = padded.replace("\t", ";").replace("0.9", "0,9").encode("utf-8-sig")
    assert read_sssom(saved)[0].mappings == (GREEN,)


def test_metadata_in_a_file_of_its_own():
    metadata = b"curie_map: {a: 'https://a.example/', NO: 'https://b.example/terms#'}\n"
    assert read_sssom((HEAD[HEAD.index("subject_id") :] + GOOD).encode(), metadata)[0].mappings == (GREEN,)


@pytest.mark.parametrize(
    ("of_the_set", "confidence", "agreement", "degrees"),
    [
        ("", "", "", [None]),
        ("", "0.9", "-0.1", []),
        ("", "0.9", "0", [0.9]),
        ("0.5", "", "1", [0.5]),
        ("'0.5'  # a guess", "0.9", "", [0.45]),
    ],
)
@pytest.mark.parametrize("beside", [False, True])
def test_the_reviewer_and_the_confidence_of_the_set(of_the_set, confidence, agreement, degrees, beside):
    metadata = f"mapping_set_confidence: {of_the_set}\n"
    table = "subject_id,predicate_id,object_id,confidence,reviewer_agreement\n"
    table += f"urn:x:a,skos:exactMatch,urn:x:b,{confidence},{agreement}"
    files = (table, metadata) if beside else (f"# {metadata}{table}",)
    vocabulary, problems = read_sssom(*map(str.encode, files))
    assert ([mapping.degree for mapping in vocabulary.mappings], problems) == (degrees, [])


@pytest.mark.parametrize("value", ["high", "1.5", "[", "[1]"])
def test_a_confidence_of_the_set_that_is_no_share_stops_the_load(value):
    with pytest.raises(Unreadable, match="mapping_set_confidence"):
        read_sssom(f"# mapping_set_confidence: {value}\n{HEAD}{GOOD}".encode())


@pytest.mark.parametrize(
    "row", ["a:x\tskos:exactMatch\ta:y\t1\tNot", "a:x\tskos:exactMatch\tsssom:NoTermFound"]
)
def test_a_row_that_denies_a_match_maps_nothing(row):
    vocabulary, problems = read_sssom((HEAD + GOOD + row).encode())
    assert (vocabulary.mappings, problems) == ((GREEN,), [])


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("z:x\tskos:exactMatch\ta:y", 'the prefix of "z:x" is not in the curie_map'),
        ("a:x\tskos:exactMatch", "the object_id is missing"),
        ("a:x\tskos:exactMatch\ttea", "neither a CURIE nor a URI"),
        ("a:x\trdfs:seeAlso\ta:y", "not a known kind of match"),
        ("a:x\tskos:exactMatch\ta:y\thigh", "not a number"),
        ("a:x\tskos:exactMatch\ta:y\t85", "from 0 to 1"),
        ("a:x\tskos:exactMatch\ta:y\t1\tMaybe", "predicate_modifier"),
    ],
)
def test_a_faulty_row_is_reported_with_its_line(row, words):
    vocabulary, (problem,) = read_sssom(f"{HEAD}{row}\n{GOOD}".encode())
    assert vocabulary.mappings == (GREEN,)
    assert problem.message.startswith("line 7: ") and words in problem.message


def test_a_broken_curie_map_is_named():
    with pytest.raises(Unreadable, match="curie_map"):
        read_sssom((HEAD.replace('"https://a.example/"', "[") + GOOD).encode())


@given(st.integers(0, len(HEAD + GOOD)), st.text('#:\t\n "[{&*-a', max_size=6))
def test_damage_never_crashes_or_gives_an_impossible_degree(at, junk):
    text = HEAD + GOOD
    with suppress(Unreadable):
        mappings = read_sssom((text[:at] + junk + text[at:]).encode())[0].mappings
        assert all(0 <= (mapping.degree or 0) <= 1 for mapping in mappings)
