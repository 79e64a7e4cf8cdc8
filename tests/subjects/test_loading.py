"""Vocabularies and corpora as people publish them."""

import gzip
import lzma

import pytest

from tests.support.command import ROOT

FAULTS = ROOT / "tests/fixtures/faults"
SKOS = "PREFIX s: <http://www.w3.org/2004/02/skos/core#> PREFIX xl: <http://www.w3.org/2008/05/skos-xl#> "


@pytest.fixture
def load(foafrec, tmp_path):
    def load(name, body, command="add", code=0):
        (tmp_path / name).write_bytes(body)
        outcome = foafrec("subjects", command, tmp_path / name, "--json", code=code)
        return outcome.err if code else outcome.json

    return load


@pytest.fixture
def find(foafrec):
    def find(text):
        return [
            (found["uri"], found["label"]) for found in foafrec("subjects", text, "--json").json["subjects"]
        ]

    return find


def test_relative_iris_are_pointed_out_and_a_base_mends_them(foafrec, find):
    assert "--base" in foafrec("subjects", "add", FAULTS / "relative-scheme.xml").err
    assert not foafrec(
        "subjects", "add", FAULTS / "relative-scheme.xml", "--base", "https://example.org/ccs/"
    ).err
    assert find("tea") == [("https://example.org/ccs/100.200", "Tea")]
    assert "http" in foafrec("subjects", "add", FAULTS / "relative-scheme.xml", "--base", "ccs/", code=2).err


def test_a_label_over_several_lines_is_tidied(foafrec, find):
    foafrec("subjects", "add", FAULTS / "wrapped-label.ttl")
    assert find("leaf tea") == [("https://example.org/tea", "Green leaf tea")]


@pytest.mark.parametrize("text", ["green tea", "thé vert", "sencha", "gren tee"])
def test_every_kind_of_skos_xl_label_is_found(load, find, text):
    turtle = """<urn:x:a> xl:prefLabel [ xl:literalForm "Green\\n  tea"@en, "Thé vert"@fr ] ;
        xl:altLabel <urn:x:label> ; xl:hiddenLabel [ xl:literalForm "gren tee" ] .
        <urn:x:label> xl:literalForm "Sencha" ."""
    load("a.ttl", (SKOS + turtle).encode())
    assert find(text) == [("urn:x:a", "Green tea")]


def test_a_namespace_that_is_nearly_skos_is_named(load):
    turtle = SKOS.replace("http:", "https:") + "<urn:x:a> s:prefLabel 'Tea' ."
    assert "exactly <http://www.w3.org/2004/02/skos/core#>" in load("a.ttl", turtle.encode(), code=1)


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("a.ttl", SKOS + "<urn:x:a> s:broader <urn:x:b> .", "add"),
        ("a.sssom.tsv", "subject_id\tpredicate_id\tobject_id\nurn:x:a\tskos:broadMatch\turn:x:b\n", "add"),
        ("a.csv", "document,subject\n1,urn:x:a|urn:x:b\n", "learn"),
    ],
    ids=["skos", "sssom", "corpus"],
)
def test_a_gzipped_file_loads_within_the_limit(load, monkeypatch, name, text, command):
    body = text.encode() + b"\n" * 1000
    plain, packed = load(name, body, command), load(name + ".gz", gzip.compress(body), command)
    assert packed["source"]["mappings"] == plain["source"]["mappings"] > 0
    assert "compressed with xz" in load(name + ".xz", lzma.compress(body), command, code=1)
    monkeypatch.setenv("FOAFREC_MAX_VOCABULARY_BYTES", "1000")
    monkeypatch.setenv("FOAFREC_MAX_TABLE_BYTES", "1000")
    assert "Unpacked, it is larger" in load(name + ".gz", gzip.compress(body), command, code=1)
